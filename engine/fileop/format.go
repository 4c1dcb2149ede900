// Package fileop holds the operators that read and write files, and TryMap, which sets bad records
// aside as they do. Package files plans them.
//
// A worker reads and writes plain local files itself, and decodes UTF-8, GBK and GB18030. For other
// stores, compression and other encodings it calls the executor's services; see service.go.
package fileop

import (
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"flint/engine/columnar"
	"flint/engine/task"
	"flint/engine/value"
	"flint/io/csv"
	"flint/io/jsonl"
	"flint/io/record"
	"flint/io/text"
)

func init() { task.Register(Scan{}, Write{}, TryMap{}, Rejected{}) }

// Kind is a way to turn files into records.
type Kind string

// The kinds, and the records that they give.
const (
	Text  Kind = "text"  // a string for each line
	Lines Kind = "lines" // a struct{File string; Offset int64; Text string} for each line
	Whole Kind = "whole" // a pair of a name and a content for each file
	CSV   Kind = "csv"
	JSON  Kind = "json"

	Parquet Kind = "parquet"
)

// Format says how the bytes of a file and its records correspond. It is plain data.
type Format struct {
	Kind    Kind
	Charset text.Charset
	// Narrowing, if set, lets a Text reader empty the fields of a line that nothing reads.
	Narrowing *text.Narrowing
	// Unread has a bit for each field of a struct that nothing reads.
	Unread uint64

	Dialect     csv.Dialect
	Header      bool
	SkipLines   int
	Null        []string
	Spreadsheet bool

	Zone        string // for times that name none
	DateLayout  string
	DecimalMark byte

	Where []columnar.Condition

	// Table, if set, describes the records in place of their Go type.
	Table                            Table
	ByPosition, ExactWidth, ParseAll bool // as in csv.Options
}

// Syntax returns how the format spells values.
func (f *Format) Syntax() (*record.Syntax, error) {
	zone, err := value.LoadZone(f.Zone)
	if err != nil {
		return nil, err
	}
	s := withValues(record.Syntax{Zone: zone, DateLayout: f.DateLayout, DecimalMark: f.DecimalMark, PointOnly: f.Kind != CSV})
	json := withValues(record.Syntax{Zone: zone, DateLayout: f.DateLayout, PointOnly: true}) // in a cell too
	s.Composite = func(t reflect.Type) (record.Scalar, error) { return jsonl.Cell(t, json) }
	return s, nil
}

// withValues returns a syntax that also spells Decimal and Date.
func withValues(base record.Syntax) *record.Syntax {
	s := &base
	s.Custom = map[reflect.Type]record.Scalar{
		reflect.TypeFor[value.Decimal](): decimalScalar(s),
		reflect.TypeFor[value.Date]():    dateScalar(s),
	}
	return s
}

func decimalScalar(s *record.Syntax) record.Scalar {
	general := s.Number("Decimal", func(text string, p unsafe.Pointer) (err error) {
		*(*value.Decimal)(p), err = value.ParseDecimal(text)
		return err
	})
	return record.Scalar{
		Kind: record.Number,
		Parse: func(text string, p unsafe.Pointer) error {
			if n, places, ok := record.Fixed(text); ok && s.DecimalMark != ',' {
				*(*value.Decimal)(p) = value.NewDecimal(n, places)
				return nil
			}
			return general(text, p)
		},
		Append: func(dst []byte, p unsafe.Pointer) ([]byte, error) { return (*value.Decimal)(p).AppendText(dst) },
	}
}

func dateScalar(s *record.Syntax) record.Scalar {
	return record.Scalar{
		Kind: record.Moment,
		Parse: func(text string, p unsafe.Pointer) error {
			if days, ok := s.ISODay(text); ok {
				*(*value.Date)(p) = value.Date{}.AddDays(int(days))
				return nil
			}
			t, err := s.Time(text, time.UTC)
			if err != nil {
				return err
			}
			if hour, minute, second := t.Clock(); hour|minute|second|t.Nanosecond() != 0 {
				return fmt.Errorf("%.60q has a time of day, which a Date would lose; make the field a time.Time", text)
			}
			*(*value.Date)(p) = value.DateOf(t)
			return nil
		},
		Append: func(dst []byte, p unsafe.Pointer) ([]byte, error) { return (*value.Date)(p).AppendText(dst) },
	}
}

// CSVOptions returns the format as package csv takes it.
func (f *Format) CSVOptions(s *record.Syntax) csv.Options {
	return csv.Options{Dialect: f.Dialect, Header: f.Header, SkipLines: f.SkipLines, Null: f.Null, Spreadsheet: f.Spreadsheet, Syntax: s,
		ByPosition: f.ByPosition, ExactWidth: f.ExactWidth, ParseAll: f.ParseAll, Unread: f.Unread}
}

// Typed reports whether reading needs the record type, which the other kinds fix themselves.
func (f *Format) Typed() bool {
	return f.Table == nil && (f.Kind == CSV || f.Kind == JSON || f.Kind == Parquet)
}

// NewReader returns the reader of records of type t, or says why the format cannot give them.
func (f *Format) NewReader(t reflect.Type) (record.Reader, error) {
	if f.Table != nil {
		return f.newTableReader()
	}
	switch f.Kind {
	case Text:
		return f.readText, nil
	case Lines:
		return readLines, nil
	case Whole:
		return readWhole, nil
	case Parquet:
		return f.newParquetReader(t)
	}
	s, err := f.Syntax()
	if err != nil {
		return nil, err
	}
	if f.Kind == CSV {
		return csv.NewReader(t, f.CSVOptions(s))
	}
	return jsonl.NewReader(t, s)
}

// newWriter returns the writer of records of type t and, given the names of columns, what takes
// those out to name each record's folder.
func (f *Format) newWriter(t reflect.Type, partitionBy []string) (w record.Writer, p *record.Partitioning, err error) {
	s, err := f.Syntax()
	if err != nil {
		return w, nil, err
	}
	var columns, by []record.Column
	if len(partitionBy) > 0 || f.Kind == CSV && !csv.IsRow(t) {
		if columns, err = s.Columns(t, string(f.Kind)); err != nil {
			return w, nil, err
		}
	}
	if len(partitionBy) > 0 {
		if p, err = record.Partition(columns, partitionBy); err != nil {
			return w, nil, err
		}
		columns, by = p.Rest, p.By
	}
	switch f.Kind {
	case CSV:
		w, err = csv.NewWriter(columns, f.CSVOptions(s))
	case JSON:
		w, err = jsonl.NewWriter(t, s, by)
	default:
		w, err = newTextWriter(t, columns)
	}
	return w, p, err
}
