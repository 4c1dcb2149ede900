package op

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"flint/engine/task"
	"flint/shuffle"
)

// errEnough unwinds an operator whose consumer wants no more. It never leaves the operator.
var errEnough = errors.New("the consumer has had enough")

func send(next task.Sink, record task.Ref) error {
	if !next(record) {
		return errEnough
	}
	return nil
}

// stream makes a stream of a function that may end with errEnough.
func stream(run func(next task.Sink) error) (task.Stream, error) {
	return func(next task.Sink) error {
		if err := run(next); !errors.Is(err, errEnough) {
			return err
		}
		return nil
	}, nil
}

// each calls f for the records of in, until it returns an error.
func each(t *task.Task, in task.Stream, f func(task.Ref) error) error {
	var failed error
	err := in(func(record task.Ref) bool {
		if err := f(record); err != nil {
			failed = err
			return false
		}
		return true
	})
	return firstError(t.Err(), err, failed)
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// A consumer takes an encoded record, which is valid during the call.
type consumer = func(key, value []byte) error

// consumeAll gives the records of c to consume.
func consumeAll(c shuffle.Cursor, consume consumer) error {
	for key, value, ok := c.Next(); ok; key, value, ok = c.Next() {
		if err := consume(key, value); err != nil {
			return err
		}
	}
	return c.Err()
}

// A source yields encoded records, several at a time. They are valid during the call.
type source func(yield func(records []byte) error) error

func (s source) each(consume consumer) error {
	return s(func(records []byte) error { return eachRecord(records, consume) })
}

func eachRecord(records []byte, consume consumer) error {
	for len(records) > 0 {
		var key, value []byte
		key, value, records = shuffle.CutRecord(records)
		if err := consume(key, value); err != nil {
			return err
		}
	}
	return nil
}

// open returns the input's records in format f, in which a shuffle must hold them already.
func (in Input) open(t *task.Task, f *format) (source, error) {
	if in.Node == nil {
		return shuffleSource(t, in.Segments), nil
	}
	records, err := in.Node.Open(t)
	return encoded(t, records, f), err
}

// packSize is about how much a source yields at once, if its records come one at a time.
const packSize = 8 << 10

// A packer encodes records, and passes them on several at a time.
type packer struct {
	format  *format
	yield   func(records []byte) error
	records []byte
	failed  error
}

// take is a sink.
func (p *packer) take(record task.Ref) bool {
	records, err := p.format.appendRecord(p.records, record)
	if err != nil {
		p.failed = err
		return false
	}
	p.records = records
	return len(records) < packSize || p.flush() == nil
}

// add is a consumer.
func (p *packer) add(key, value []byte) error {
	if p.records = shuffle.AppendRecord(p.records, key, value); len(p.records) < packSize {
		return nil
	}
	return p.flush()
}

// flush passes on what is left, and returns the first error so far.
func (p *packer) flush() error {
	if records := p.records; len(records) > 0 && p.failed == nil {
		p.records = records[:0]
		p.failed = p.yield(records)
	}
	return p.failed
}

// encoded makes a source of a stream.
func encoded(t *task.Task, in task.Stream, f *format) source {
	return func(yield func([]byte) error) error {
		p := &packer{format: f, yield: yield}
		err := in(p.take)
		if err := firstError(t.Err(), err); err != nil {
			return err
		}
		return p.flush()
	}
}

// A segmentReader reads segments one after another, through one buffer, and counts what it reads.
type segmentReader struct {
	*task.RangeReader
	frames      shuffle.Reader
	bytes, rows *atomic.Int64
	count       func(records []byte) int64
}

func newShuffleReader(t *task.Task, segments []Segment) *segmentReader {
	return &segmentReader{
		RangeReader: t.NewRangeReader(segments), count: shuffle.CountRecords,
		bytes: &t.Meter.ShuffleReadBytes, rows: &t.Meter.ShuffleReadRows,
	}
}

// source returns the source of the n segments that are next when it is read.
func (r *segmentReader) source(n int) source {
	return func(yield func([]byte) error) error {
		return r.Read(n, func(s Segment, frames io.Reader) error {
			r.frames.Reset(frames, s.Length)
			var counted int64
			for records := r.frames.Frame(); records != nil; records = r.frames.Frame() {
				r.bytes.Add(r.frames.Offset() - counted)
				r.rows.Add(r.count(records))
				counted = r.frames.Offset()
				if err := yield(records); err != nil {
					return err
				}
			}
			if r.frames.Err() != nil {
				return task.Unreadable(s, r.frames.Err())
			}
			return nil
		})
	}
}

// shuffleSource reads segments of a shuffle, any number of times.
func shuffleSource(t *task.Task, segments []Segment) source {
	return func(yield func([]byte) error) error {
		r := newShuffleReader(t, segments)
		defer r.Close()
		return r.source(len(segments))(yield)
	}
}

// bucketSource reads one sealed bucket.
func bucketSource(b *shuffle.Buckets, i int) source {
	var r shuffle.Reader
	return func(yield func([]byte) error) error {
		b.Open(&r, i)
		for records := r.Frame(); records != nil; records = r.Frame() {
			if err := yield(records); err != nil {
				return err
			}
		}
		return r.Err()
	}
}

// spaceOf returns the task's memory and folder as the structures of package shuffle use them.
func spaceOf(t *task.Task) shuffle.Space {
	return shuffle.Space{Budget: &t.Memory, NewFile: func() (shuffle.File, error) {
		f, err := unnamedFile(t)
		if err != nil {
			return nil, err
		}
		return spillFile{f, &t.Meter.SpillBytes}, nil
	}}
}

// unnamedFile returns a temporary file whose space is freed as soon as it is closed.
func unnamedFile(t *task.Task) (*os.File, error) {
	f, err := t.NewTemp()
	if err != nil {
		return nil, fmt.Errorf("spill to disk: %w", err)
	}
	return f, os.Remove(f.Name())
}

// A spillFile counts what is written to it.
type spillFile struct {
	shuffle.File
	bytes *atomic.Int64
}

func (f spillFile) Write(p []byte) (int, error) {
	n, err := f.File.Write(p)
	f.bytes.Add(int64(n))
	if err != nil {
		err = fmt.Errorf("spill to disk: %w", err)
	}
	return n, err
}

// A tally counts records, and tells a meter now and then.
type tally struct {
	n     int64
	meter *atomic.Int64
}

const tallyStep = 1 << 12

func (c *tally) add() {
	if c.n++; c.n&(tallyStep-1) == 0 {
		c.meter.Add(tallyStep)
	}
}

func (c *tally) addMany(n int64) {
	before := c.n
	c.n += n
	c.meter.Add((c.n/tallyStep - before/tallyStep) * tallyStep)
}

// finish tells the meter the rest. It is called once.
func (c *tally) finish() { c.meter.Add(c.n % tallyStep) }
