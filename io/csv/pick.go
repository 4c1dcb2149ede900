package csv

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"flint/io/record"
	"flint/io/text"
)

// picker reads the usual line, which has no quote, the right number of cells and only good values,
// without touching the cells that are not wanted. It leaves every other line to the parser, so it
// has no rule or message of its own.
type picker struct {
	text.Picker
	*decoder
	*layout
	rows      *rows
	cells     []cell // those of the layout that matter
	shortcuts []shortcut
	narrowing *text.Narrowing
	keeps     bool // a record may hold the text of a cell
	// fresh says that the constants hold pointers, which no two records may share.
	fresh bool
	// stale says that the parser has read a line, which may have had cells for the constants.
	stale bool
	// credit is positive while most lines are usual. Otherwise the scanner does better to decode whole blocks.
	credit int
}

// A shortcut stores a cell that needs no trimming and cannot be null, which its first byte tells.
type shortcut struct {
	least, span uint // of that byte
	parse       func(string, unsafe.Pointer) error
	value       unsafe.Pointer
	null        *bool
}

func (d *decoder) shortcutOf(c cell, r *rows, value unsafe.Pointer) shortcut {
	s := shortcut{least: '!', span: utf8.RuneSelf - '!', parse: c.Parse, value: unsafe.Add(value, c.Offset), null: new(bool)}
	if c.Flagged {
		s.null = (*bool)(unsafe.Add(value, c.Flag))
	}
	if len(d.Null) > 0 || r.Trim || c.Boxed() {
		s.span = 0
	} else if c.Kind == record.Text {
		s.least, s.span = 0, 256
	}
	return s
}

// newPicker returns nil if the file's dialect has no usual lines.
func (d *decoder) newPicker(r *rows, l *layout, value unsafe.Pointer) *picker {
	if d.ParseAll || d.columns == nil || len(r.Sep) != 1 || r.Sep[0] >= utf8.RuneSelf || record.SetConstants(l.constants, value) != nil {
		return nil
	}
	p := &picker{Picker: text.Picker{Sep: r.Sep[0]}, decoder: d, layout: l, rows: r}
	if !r.NoQuotes {
		r.lines.Quote = `"`
	}
	p.cells = slices.DeleteFunc(slices.Clone(l.cells), d.canSkip)
	for _, c := range p.cells {
		p.Fields = append(p.Fields, text.Field{Index: c.index})
		p.shortcuts = append(p.shortcuts, d.shortcutOf(c, r, value))
		p.keeps = p.keeps || c.Kind == record.Text || c.Kind == record.Nested
	}
	p.narrowing = p.Narrowing()
	for _, c := range l.constants {
		p.fresh = p.fresh || c.Column.Indirect()
	}
	return p
}

// canSkip reports whether a cell is for a field that is not read, and that any text is good for.
func (d *decoder) canSkip(c cell) bool {
	if d.Unread == 0 || d.recordType.Kind() != reflect.Struct || c.Type != reflect.TypeFor[string]() {
		return false
	}
	for i := range min(d.recordType.NumField(), 63) {
		if f := d.recordType.Field(i); f.Offset <= c.Offset && c.Offset < f.Offset+f.Type.Size() {
			return d.Unread>>i&1 != 0
		}
	}
	return false
}

// bind stores the present line in a record, and reports whether it was a usual one.
func (p *picker) bind(value unsafe.Pointer) bool {
	const most, penalty = 1000, 4
	usual := p.try(value)
	if p.credit = min(p.credit+1, most); !usual {
		p.credit, p.stale = max(p.credit-penalty, -most), true
	}
	if lines := p.rows.lines; p.credit <= 0 {
		lines.Lazy, lines.Narrowing = false, nil
	} else if lines.Lazy = !p.keeps; lines.Narrowing != p.narrowing {
		lines.Narrowing = p.narrowing
	}
	return usual
}

func (p *picker) try(value unsafe.Pointer) bool {
	if !p.rows.lines.Pick(&p.Picker, p.fullWidth) {
		return false
	}
	fields := p.Fields[:len(p.shortcuts)]
	for i := range p.shortcuts {
		s := fields[i].Text
		if q := &p.shortcuts[i]; s != "" && uint(s[0])-q.least < q.span {
			if *q.null = false; q.parse(s, q.value) != nil {
				return false
			}
			continue
		}
		c := p.cells[i]
		if p.rows.Trim {
			s = strings.TrimSpace(s)
		}
		var err error
		if p.isNull(s, c.Kind, false) {
			err = c.SetNull(value)
		} else {
			err = c.Set(value, s)
		}
		if err != nil {
			return false
		}
	}
	p.rows.spanning = nil
	if p.fresh || p.stale {
		p.stale = false
		return record.SetConstants(p.constants, value) == nil
	}
	return true
}
