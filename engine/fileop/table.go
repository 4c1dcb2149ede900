package fileop

import (
	"reflect"
	"time"
	"unsafe"

	"flint/engine/columnar"
	"flint/engine/task"
	"flint/io/csv"
	"flint/io/jsonl"
	"flint/io/record"
	"flint/io/text"
)

// Table describes records column by column, where their Go type does not: the rows of SQL. It is
// plain data, of a type that is registered with package task.
type Table interface {
	// Describe returns the columns, spelled in a syntax.
	Describe(*record.Syntax) (*record.Table, error)
	// Columnar says how to read those of t's columns that are needed from a columnar file.
	Columnar(t *record.Table) ([]columnar.TableColumn, error)
	// Storable returns the Go type as which the files' columns go into a columnar file, and a
	// function that makes one from a record.
	Storable() (reflect.Type, func(from, to task.Ref) error, error)
	// Reword puts the advice in a reader's message in the terms in which the table was defined.
	Reword(message string) string
}

func (f *Format) reword(err error) error {
	if err == nil || f.Table == nil || task.FailureOf(err).Kind != task.BadData {
		return err
	}
	return &task.Failure{Kind: task.BadData, Message: f.Table.Reword(err.Error())}
}

func (f *Format) describe() (*record.Table, *record.Syntax, error) {
	s, err := f.Syntax()
	if err != nil {
		return nil, nil, err
	}
	t, err := f.Table.Describe(s)
	return t, s, err
}

// columnarSyntax keeps the clock of a table's local times as it is, whatever the session's zone.
func columnarSyntax() *record.Syntax {
	return withValues(record.Syntax{Zone: time.UTC, PointOnly: true})
}

// TableSchema returns how the columns of f.Table are read from Parquet.
func (f *Format) TableSchema() (*columnar.Schema, error) {
	t, _, err := f.describe()
	if err != nil {
		return nil, err
	}
	columns, err := f.Table.Columnar(t)
	if err != nil {
		return nil, err
	}
	return columnar.NewTableSchema(t, columns, columnarSyntax())
}

func (f *Format) newTableReader() (record.Reader, error) {
	if f.Kind == Parquet {
		schema, err := f.TableSchema()
		if err != nil {
			return nil, err
		}
		return schema.NewReader(f.Where)
	}
	t, s, err := f.describe()
	switch {
	case err != nil:
		return nil, err
	case f.Kind == CSV:
		return csv.NewTableReader(t, f.CSVOptions(s))
	case f.Kind == JSON:
		return jsonl.NewTableReader(t), nil
	}
	return func(in *record.Range) (bool, error) {
		p, line := reflect.New(t.Type).UnsafePointer(), &t.Columns[0]
		if err := record.SetConstants(t.Constants(in.Folders), p); err != nil {
			return false, &text.Error{File: in.File.Name, Reason: err.Error()}
		}
		to := new(string)
		if !line.Unstored {
			to = (*string)(unsafe.Add(p, line.Offset))
		}
		in.Narrowing = f.Narrowing
		return record.ReadText(in, p, to)
	}, nil
}

// newTableEncoder writes the table's columns to files, in the folders of those of t.Folders that are named.
func (f *Format) newTableEncoder(partitionBy []string) (e Encoder, err error) {
	t, s, err := f.describe()
	if err != nil {
		return e, err
	}
	var p *record.Partitioning
	if len(partitionBy) > 0 {
		if p, err = record.Partition(append(t.Folders, t.Columns...), partitionBy); err != nil {
			return e, err
		}
	}
	var w record.Writer
	switch f.Kind {
	case CSV:
		w, err = csv.NewWriter(t.Columns, f.CSVOptions(s))
	case JSON:
		w = jsonl.NewTableWriter(t.Columns)
	case Parquet:
		e, err = f.newStorableEncoder()
		e.partitioning = p
		return e, err
	default:
		w, err = newTextWriter(t.Type, t.Columns)
	}
	return textEncoder(w, p), err
}

func (f *Format) newStorableEncoder() (e Encoder, err error) {
	stored, convert, err := f.Table.Storable()
	if err != nil {
		return e, err
	}
	schema, err := columnar.NewSchema(stored, columnarSyntax())
	if err != nil {
		return e, err
	}
	w, err := schema.NewWriter(nil)
	if err != nil {
		return e, err
	}
	scratch := reflect.New(stored).UnsafePointer()
	e.schema, e.newBuffer = w.Schema, func() buffer { return &convertingBuffer{w.NewBatch(), convert, scratch} }
	return e, nil
}

// convertingBuffer holds records as another type.
type convertingBuffer struct {
	buffer
	convert func(from, to task.Ref) error
	scratch task.Ref
}

func (b *convertingBuffer) Add(p task.Ref) error {
	if err := b.convert(p, b.scratch); err != nil {
		return err
	}
	return b.buffer.Add(b.scratch)
}
