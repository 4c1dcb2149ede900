package fileop

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"flint/engine/task"
	"flint/io/record"
	"flint/io/text"
)

// maxWhole is the size in bytes of the largest file that is read as one record.
const maxWhole = 1 << 30

// Narrowed returns a node, which leaves out the other fields of its lines if it is a scan of text.
func Narrowed(node task.Node, n *text.Narrowing) task.Node {
	if scan, ok := node.(Scan); ok && scan.Format.Kind == Text {
		scan.Format.Narrowing = n
		return scan
	}
	return node
}

func (f *Format) readText(in *record.Range) (bool, error) {
	line := new(string)
	in.Narrowing = f.Narrowing
	return record.ReadText(in, unsafe.Pointer(line), line)
}

func readLines(in *record.Range) (bool, error) {
	var line struct {
		file   string
		offset int64
		text   string
	}
	return record.ReadLines(in, unsafe.Pointer(&line), func(s *text.Scanner) (bool, error) {
		line.file, line.offset, line.text = in.File.Name, s.Offset(), s.Text()
		return true, nil
	})
}

func readWhole(in *record.Range) (bool, error) {
	tooLarge := &text.Error{File: in.File.Name, Reason: fmt.Sprintf("the file is larger than the limit of %d GiB for one record; read it with Lines", maxWhole>>30)}
	if in.End != text.ToEnd && in.End > maxWhole {
		return false, tooLarge
	}
	in.File.MaxLine = maxWhole
	lines, err := in.Scan(0)
	if err != nil {
		return false, err
	}
	defer lines.Close()
	var content strings.Builder
	for lines.Scan() {
		if bad := lines.Invalid(); bad != nil {
			return true, in.Reject(bad)
		}
		content.WriteString(lines.Text())
		content.WriteString(lines.Ending())
		if content.Len() > maxWhole {
			return false, tooLarge
		}
	}
	if err := lines.Err(); err != nil {
		return false, err
	}
	in.Rows++
	in.Locate = func(reason string) *text.BadRecord {
		return &text.BadRecord{Error: text.Error{File: in.File.Name, Reason: reason}}
	}
	return in.Emit(unsafe.Pointer(&struct{ name, content string }{in.File.Name, content.String()})), nil
}

// newTextWriter writes a line for each record: the one column that PartitionBy leaves, or else
// what fmt prints.
func newTextWriter(t reflect.Type, columns []record.Column) (w record.Writer, err error) {
	switch {
	case len(columns) > 1:
		err = fmt.Errorf("a text file holds one column, but PartitionBy leaves %s; use SaveAsCSV", strings.Join(record.Names(columns), ", "))
	case len(columns) == 1:
		w.Append = func(dst []byte, p unsafe.Pointer) (_ []byte, err error) {
			if v := columns[0].Value(p); v != nil {
				dst, err = columns[0].Append(dst, v)
			}
			return append(dst, '\n'), err
		}
	case t == reflect.TypeFor[string]():
		w.Append = func(dst []byte, p unsafe.Pointer) ([]byte, error) {
			return append(append(dst, *(*string)(p)...), '\n'), nil
		}
	default:
		w.Append = func(dst []byte, p unsafe.Pointer) ([]byte, error) {
			return fmt.Appendln(dst, reflect.NewAt(t, p).Elem().Interface()), nil
		}
	}
	return w, err
}
