package fileop

import (
	"errors"
	"io"
	"reflect"

	"flint/engine/columnar"
	"flint/engine/task"
	"flint/io/record"
	"flint/io/text"
)

// Scan yields the records of some splits, in order.
type Scan struct {
	Format  Format
	Type    task.Type // needed only if Format.Typed
	Splits  []Split
	Rejects Rejects
	Sieves  []Sieve
}

// A Sieve says that an int64 field is the key for which a join may make an offer; see [task.Task.Offer].
type Sieve struct {
	Offset int
	Offer  int64
}

// Split is the records that start in a byte range of a file. A compressed file is one split.
type Split struct {
	File       File
	Start, End int64
}

// Pruned returns a node, which may leave some fields of its structs unset if it is a scan.
func Pruned(node task.Node, unread uint64) task.Node {
	if scan, ok := node.(Scan); ok {
		scan.Format.Unread = unread
		return scan
	}
	return node
}

// Open implements task.Node.
func (s Scan) Open(t *task.Task) (task.Stream, error) { return watchedScan{s, new(origin)}.Open(t) }

// maxCounted is how far into a file lines are counted, for a message.
const maxCounted = 4 << 30

// origin holds the range whose record is passing through a task.
type origin struct{ in *record.Range }

// watchedScan is a Scan that says where it is, for a TryMap downstream.
type watchedScan struct {
	Scan
	origin *origin
}

func (s watchedScan) Open(t *task.Task) (task.Stream, error) {
	var recordType reflect.Type
	if s.Format.Typed() {
		recordType = t.Type(s.Type)
	}
	read, err := s.Format.NewReader(recordType)
	if err != nil {
		return nil, task.DataError(err)
	}
	return func(sink task.Sink) error {
		bin := s.Rejects.newBin()
		defer bin.report(t)
		for i := range s.Splits {
			more, err := s.readSplit(t, &s.Splits[i], read, sink, bin)
			_, inText := errors.AsType[*text.Error](err)
			if _, inColumns := errors.AsType[*columnar.FileError](err); inText || inColumns {
				err = task.DataError(err)
			}
			if err != nil || !more {
				return s.Format.reword(err)
			}
		}
		return nil
	}, nil
}

func (s watchedScan) readSplit(t *task.Task, split *Split, read record.Reader, sink task.Sink, bin *bin) (bool, error) {
	in := &record.Range{
		File: &text.File{
			Name:    split.File.URL,
			Open:    func(offset int64) (io.ReadCloser, error) { return split.File.open(t.Host, offset) },
			Charset: s.Format.Charset,
			Decoder: func(c text.Charset) (text.Decoder, error) { return decoderFor(t.Host, c) },
		},
		Columns: parquetFile{t.Host, &split.File},
		Start:   split.Start, End: split.End, Folders: split.File.Folders,
		Emit: sink, Reject: bin.add,
	}
	if s.Format.Table != nil && s.Format.Kind != Parquet && s.Rejects.Log == 0 && !s.Rejects.Drop {
		in.Reject = func(bad *text.BadRecord) error { // the task is about to fail, so it has time to count
			if bad.Error.Line == 0 && bad.Error.Offset < maxCounted {
				bad.Error.Line = in.File.LineAt(bad.Error.Offset)
			}
			return bin.add(bad)
		}
	}
	for _, sieve := range s.Sieves {
		if keys, ok := t.Offers[sieve.Offer]; ok {
			in.Sieves = append(in.Sieves, record.Sieve{Offset: uintptr(sieve.Offset), Least: keys.Least, Words: keys.Words})
		}
	}
	compressed := split.File.Compression != ""
	if compressed {
		in.End = text.ToEnd
	}
	// Progress is in the split's own bytes, so that a stage's add up to the size of its files.
	left := split.End - split.Start
	advance := func(bytes int64) {
		bytes = min(bytes, left)
		t.Meter.InputBytes.Add(bytes)
		t.Meter.InputRows.Add(in.Rows)
		left, in.Rows = left-bytes, 0
	}
	in.Progress = func(bytes int) {
		if compressed {
			bytes = 0
		}
		advance(int64(bytes))
	}
	s.origin.in = in
	more, err := read(in)
	if !more {
		left = 0
	}
	advance(left)
	return more, err
}
