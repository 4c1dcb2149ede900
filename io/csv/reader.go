package csv

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unsafe"

	"flint/io/record"
)

// Options describes a file.
type Options struct {
	Dialect
	Header    bool
	SkipLines int      // lines above the header, or the first record
	Null      []string // unquoted words that mean no value, as an empty cell does
	Syntax    *record.Syntax
	MaxSpan   int64 // 0 for the constant MaxSpan

	// ByPosition lets a header that does not name the columns stand for them in order.
	ByPosition bool
	// ExactWidth makes a bad record of a row with more or fewer cells, even empty ones at its end.
	ExactWidth bool
	// ParseAll turns off the picker, whose results are the same.
	ParseAll bool
	// Unread has a bit for each field of a struct that need not be set, though its cells must be good.
	Unread uint64

	Spreadsheet bool // when writing, keep text from being run as a formula
}

type decoder struct {
	Options
	recordType reflect.Type
	columns    []record.Column // nil if records are []string
	table      *record.Table   // nil if the Go type describes the records
	slab       []string        // from which []string records are cut
}

// IsRow reports whether t holds a record's cells as they are.
func IsRow(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.String
}

// NewReader returns a reader of records of type t: a struct, a single value, or []string.
func NewReader(t reflect.Type, opts Options) (record.Reader, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	d := &decoder{Options: opts, recordType: t}
	d.MaxSpan = cmp.Or(d.MaxSpan, MaxSpan)
	if !IsRow(t) {
		var err error
		if d.columns, err = opts.Syntax.Columns(t, "csv"); err != nil {
			return nil, err
		}
	}
	return d.read, nil
}

// NewTableReader returns a reader of a table's records. An optional column that a file lacks is null.
func NewTableReader(t *record.Table, opts Options) (record.Reader, error) {
	d := &decoder{Options: opts, recordType: t.Type, columns: t.Columns, table: t}
	d.MaxSpan = cmp.Or(d.MaxSpan, MaxSpan)
	return d.read, opts.Check()
}

func (d *decoder) read(in *record.Range) (more bool, err error) {
	r := &rows{parser: newParser(d.Dialect), maxSpan: d.MaxSpan}
	if in.Start == 0 {
		r.lines, err = in.Scan(0)
	} else {
		r.lines, err = in.File.Scan(0, in.End)
	}
	if err != nil {
		return false, err
	}
	defer func() { r.lines.Close() }()
	l, onData, err := d.readPreamble(r, in.Folders)
	if l == nil {
		return true, err
	}
	if d.table != nil {
		l.cells = slices.DeleteFunc(l.cells, func(c cell) bool { return c.Parse == nil })
		l.constants = append(l.constants, d.table.Constants(in.Folders)...)
	}
	floor := r.lines.Offset()
	if line, ending := r.lines.Raw(); !onData {
		floor += int64(len(line) + len(ending))
	}
	if floor >= in.End {
		return true, nil
	}
	if in.Start > floor {
		onData = false
		if err := r.jump(in, floor); err != nil {
			return false, err
		}
	}
	in.Locate = r.reject
	return d.readRecords(in, r, l, onData)
}

// jump moves to just before the first record that starts in the range.
func (r *rows) jump(in *record.Range, floor int64) error {
	open, err := startsInQuotes(in.File, r.Dialect, floor, in.Start, r.maxSpan)
	if err != nil {
		return err
	}
	lines, err := in.Scan(in.Start)
	if err != nil {
		return err
	}
	r.lines.Close()
	for r.lines, r.open = lines, open; r.open && r.lines.Scan(); {
		r.forget()
		r.resume(r.lines.Text())
	}
	return nil
}

func (d *decoder) readRecords(in *record.Range, r *rows, l *layout, onData bool) (more bool, err error) {
	value := reflect.New(d.recordType).UnsafePointer()
	// An empty row is data only where it is how a record of nulls is written.
	nullRows := d.columns != nil && !slices.ContainsFunc(l.cells, func(c cell) bool { return !c.Nullable() })
	picker := d.newPicker(r, l, value)
	for ; onData || r.lines.Scan(); onData = false {
		if picker != nil && picker.bind(value) {
			if in.Rows++; !in.Emit(value) {
				return false, nil
			}
			continue
		}
		bad, err := r.read()
		if err != nil {
			return false, err
		}
		if bad == nil {
			if r.empty() && (!nullRows || len(r.cells) < l.width) {
				continue
			}
			if d.columns == nil {
				*(*[]string)(value) = d.row(r.cells, in.Folders)
			} else if err := d.bind(value, r, l); err != nil {
				bad = r.reject(err.Error())
			}
		}
		if bad != nil {
			if err := in.Reject(bad); err != nil {
				return false, err
			}
		} else if in.Rows++; !in.Emit(value) {
			return false, nil
		}
	}
	return true, r.lines.Err()
}

// row returns a copy of cells for the user to keep, followed by the values of folders.
func (d *decoder) row(cells []string, folders []record.Folder) []string {
	if need := len(cells) + len(folders); cap(d.slab) < need {
		d.slab = make([]string, 0, max(need, 1024))
	}
	row := append(d.slab, cells...)
	for _, f := range folders {
		if f.Below {
			row = append(row, f.Value)
		}
	}
	d.slab = row[len(row):]
	return slices.Clip(row)
}

func (d *decoder) bind(value unsafe.Pointer, r *rows, l *layout) (err error) {
	if len(r.cells) != l.fullWidth {
		if !d.Header && len(r.cells) == len(d.columns) { // the file repeats what its folders say
			l = d.positional(nil)
		} else if err := d.checkWidth(r.cells, l); err != nil {
			return err
		}
	}
	for _, c := range l.cells {
		if s := r.cells[c.index]; d.isNull(s, c.Kind, r.isQuoted(c.index)) {
			err = c.SetNull(value)
		} else if err = c.Set(value, s); err != nil && !c.Given && c.Kind != record.Text && !strings.ContainsFunc(s, unicode.IsDigit) {
			return fmt.Errorf("column %s: %.60q is not a valid %s; if it means no value, add Null(%.60[2]q) and make the field a pointer",
				c.Name, strings.TrimSpace(s), strings.TrimPrefix(record.TypeName(c.Type), "*"))
		}
		if err != nil {
			return fmt.Errorf("column %s: %w", c.Name, err)
		}
	}
	return record.SetConstants(l.constants, value)
}

// checkWidth allows a row to differ from the header only by empty cells at its end.
func (d *decoder) checkWidth(cells []string, l *layout) error {
	if !d.ExactWidth && len(cells) >= l.width && strings.TrimSpace(strings.Join(cells[min(l.fullWidth, len(cells)):], "")) == "" {
		return nil
	}
	switch {
	case d.Header:
		return fmt.Errorf("the header has %d cells, but this row has %d", l.width, len(cells))
	case d.table != nil && len(cells) == 1:
		return fmt.Errorf("the row has one cell, but the table has %d columns; give the file's separator with Sep", l.width)
	case d.table != nil:
		return fmt.Errorf("the row has %d cells, but the table has %d columns", len(cells), l.width)
	case len(cells) == 1:
		return fmt.Errorf("the row has one cell, but the record has %d fields; give the file's separator with Sep", l.width)
	}
	return fmt.Errorf("the row has %d cells, but the record has %d fields", len(cells), l.width)
}

// isNull reports whether a cell has no value. Text in quotes always has one.
func (d *decoder) isNull(s string, kind record.Kind, quoted bool) bool {
	if kind != record.Text {
		s = strings.TrimSpace(s)
	} else if quoted {
		return false
	}
	return s == "" || len(d.Null) > 0 && slices.Contains(d.Null, s)
}
