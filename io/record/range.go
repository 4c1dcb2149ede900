package record

import (
	"errors"
	"unsafe"

	"flint/io/column"
	"flint/io/text"
)

// Range is a byte range of a file, and where its records go.
type Range struct {
	File       *text.File
	Columns    column.File // the same file, for a columnar format
	Start, End int64
	Folders    []Folder

	// Emit takes a record, valid during the call, and reports whether it wants more.
	Emit func(unsafe.Pointer) bool
	// Reject takes a bad record. Its error ends the read.
	Reject func(*text.BadRecord) error
	// Progress, if set, is told of bytes as they are read.
	Progress func(bytes int)
	// Narrowing is the scanners' field of that name.
	Narrowing *text.Narrowing
	// Sieves name records that are not wanted. A reader need not heed them.
	Sieves []Sieve

	// The reader sets these. Rows counts calls of Emit, during which Locate describes the record.
	Rows   int64
	Locate func(reason string) *text.BadRecord
}

// Scan opens the lines of the range from start on.
func (r *Range) Scan(start int64) (*text.Scanner, error) {
	s, err := r.File.Scan(start, r.End)
	if err == nil {
		s.Progress, s.Narrowing, r.Locate = r.Progress, r.Narrowing, s.Reject
	}
	return s, err
}

// Reader reads a range, and reports whether Emit still wants more.
type Reader func(*Range) (more bool, err error)

// Writer turns records into the bytes of a file.
type Writer struct {
	Header []byte // starts each file
	Append func(dst []byte, record unsafe.Pointer) ([]byte, error)
}

// ReadLines reads a format that has at most one record on each line. The function parse stores a
// line's record in *value and reports whether there is one, or says why the line is bad.
// A *text.Error from it says that the whole file is, and ends the read.
func ReadLines(in *Range, value unsafe.Pointer, parse func(*text.Scanner) (bool, error)) (more bool, err error) {
	lines, err := in.Scan(in.Start)
	if err != nil {
		return false, err
	}
	defer lines.Close()
	for lines.Scan() {
		bad := lines.Invalid()
		if bad == nil {
			if found, err := parse(lines); err != nil {
				if _, whole := errors.AsType[*text.Error](err); whole {
					return false, err
				}
				bad = lines.Reject(err.Error())
			} else if !found {
				continue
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
	return true, lines.Err()
}

// ReadText reads lines as they are. Each is stored in *line, which is a part of the record *value.
func ReadText(in *Range, value unsafe.Pointer, line *string) (more bool, err error) {
	lines, err := in.Scan(in.Start)
	if err != nil {
		return false, err
	}
	defer lines.Close()
	for lines.Scan() {
		if bad := lines.Invalid(); bad != nil {
			if err := in.Reject(bad); err != nil {
				return false, err
			}
			continue
		}
		*line = lines.Narrowed()
		if in.Rows++; !in.Emit(value) {
			return false, nil
		}
		n, more := lines.Each(line, value, in.Emit)
		if in.Rows += int64(n); !more {
			return false, nil
		}
	}
	return true, lines.Err()
}

// A Sieve passes the records whose int64 field at Offset is Least+i, for a bit i that is set.
type Sieve struct {
	Offset uintptr
	Least  int64
	Words  []uint64
}
