package op

import (
	"bytes"
	"reflect"
	"slices"

	"flint/engine/task"
	"flint/shuffle"
)

// A window stores the sorted rows of a task, in memory or on disk, and walks them with cursors that
// only go forward. So each function takes linear time, however wide its frames are.
//
// Rows are known by their positions in the task, and every range of them is half-open.
type window struct {
	task   *task.Task
	rows   *shuffle.Buckets // the key of each says how it differs from the row before
	typ    reflect.Type     // of a row
	out    task.Ref
	failed error // of a cursor

	current            *rowCursor
	start, end         int // of its partition
	peerStart, peerEnd int
	denseRank          int
}

// How a row differs from the one before it.
const (
	peer byte = iota
	newPeers
	newPartition
)

// Open implements [task.Node].
func (n Window) Open(t *task.Task) (task.Stream, error) {
	typ := t.Type(n.Input.Type)
	order := newRowOrder(typ, n.Columns)
	in, err := openSlices(t, []Input{n.Input}, &format{order: order, value: newPart(t, 0, typ)})
	if err != nil {
		return nil, err
	}
	return stream(func(next task.Sink) error {
		w := &window{task: t, rows: shuffle.NewBuckets(spaceOf(t), 1), typ: typ, out: variable(t.Type(n.Type))}
		defer w.rows.Close()
		if err := withSorted(t, in, nil, func(sorted shuffle.Cursor) error { return w.store(sorted, order[:n.Partitioning]) }); err != nil {
			return err
		}
		w.rows.Seal()
		var funcs []func()
		for _, f := range n.Funcs {
			compute, release := w.bind(f, t.Type(n.Type))
			defer release()
			funcs = append(funcs, compute)
		}
		return w.run(funcs, next)
	})
}

// A keyTracker tells how the key of each sorted row differs from that of the row before.
type keyTracker struct {
	partitioning    rowOrder
	partition, last []byte
}

// compare takes the next key. If that starts a partition, the caller then calls begin with its row.
func (k *keyTracker) compare(key []byte) (difference byte) {
	switch {
	case k.last == nil || !bytes.HasPrefix(key, k.partition):
		difference = newPartition
	case bytes.Equal(key, k.last):
		return peer
	default:
		difference = newPeers
	}
	k.last = append(slices.Grow(k.last[:0], 1), key...)
	return difference
}

func (k *keyTracker) begin(row task.Ref) { k.partition = k.partitioning.Append(k.partition[:0], row) }

func (w *window) store(sorted shuffle.Cursor, partitioning rowOrder) error {
	values, row := newPart(w.task, 0, w.typ), variable(w.typ)
	keys, difference := keyTracker{partitioning: partitioning}, make([]byte, 1)
	return consumeAll(sorted, func(key, value []byte) error {
		if difference[0] = keys.compare(key); difference[0] == newPartition {
			if _, err := values.View(value, row); err != nil {
				return err
			}
			keys.begin(row)
		}
		return w.rows.Add(0, difference, value)
	})
}

func (w *window) run(funcs []func(), next task.Sink) error {
	w.current = w.newCursor()
	w.current.record = w.out
	partitions, peers := w.newCursor(), w.newCursor()
	for c := w.current; !c.ended && w.failed == nil; c.advance() {
		if c.position == w.end {
			w.start, w.end, w.denseRank = w.end, partitions.skipTo(newPartition), 0
		}
		if c.position == w.peerEnd {
			w.peerStart, w.peerEnd = w.peerEnd, peers.skipTo(newPeers)
			w.denseRank++
		}
		c.row()
		for _, compute := range funcs {
			compute()
		}
		if w.failed != nil {
			break
		}
		if err := send(next, w.out); err != nil {
			return err
		}
	}
	return w.failed
}

// A rowCursor stands on one row of a window, which it decodes only on demand.
type rowCursor struct {
	window   *window
	reader   shuffle.Reader
	position int
	ended    bool

	difference byte
	value      []byte // nil once it is in record
	values     *part
	record     task.Ref
}

func (w *window) newCursor() *rowCursor {
	c := &rowCursor{window: w, position: -1, values: newPart(w.task, 0, w.typ), record: variable(w.typ)}
	w.rows.Open(&c.reader, 0)
	c.advance()
	return c
}

func (c *rowCursor) advance() {
	c.position++
	key, value, ok := c.reader.Next()
	if !ok {
		c.ended, c.difference, c.value = true, newPartition, nil
		c.window.fail(c.reader.Err())
		return
	}
	c.difference, c.value = key[0], value
}

func (w *window) fail(err error) {
	if w.failed == nil {
		w.failed = err
	}
}

// skipTo moves on to the next row that differs at least so much, and returns its position.
func (c *rowCursor) skipTo(difference byte) int {
	for c.advance(); c.difference < difference; {
		c.advance()
	}
	return c.position
}

// seek moves on to a position, unless the cursor is past it.
func (c *rowCursor) seek(position int) {
	for c.position < position {
		c.advance()
	}
}

func (c *rowCursor) row() task.Ref {
	if c.value != nil {
		c.window.fail(c.values.decode(c.value, c.record))
		c.value = nil
	}
	return c.record
}

// edge returns a function that gives one end of the current row's frame. after says that the edge
// lies after the bound, as the end of a half-open range does.
func (w *window) edge(b Bound, after bool) func() int {
	first, last, past := &w.start, &w.end, 0
	if b.Kind == ByPeers {
		first, last = &w.peerStart, &w.peerEnd
	}
	if after {
		first, past = last, 1
	}
	switch b.Kind {
	case ByRows:
		return func() int { return min(max(w.current.position+b.Rows+past, w.start), w.end) }
	case ByValue:
		c, keys, limits := w.newCursor(), newRowOrder(w.typ, []SortColumn{b.Key}), newRowOrder(w.typ, []SortColumn{b.Limit})
		var key, limit []byte
		return func() int {
			limit = limits.Append(limit[:0], w.current.row())
			for c.seek(w.start); c.position < w.end; c.advance() {
				if key = keys.Append(key[:0], c.row()); bytes.Compare(key, limit) >= past {
					break
				}
			}
			return c.position
		}
	}
	return func() int { return *first }
}

// frame returns a function that gives the current row's frame. Neither end ever moves back.
func (w *window) frame(f WindowFunc) func() (lo, hi int) {
	start, end := w.edge(f.Start, false), w.edge(f.End, true)
	return func() (lo, hi int) {
		lo = start()
		return lo, max(lo, end())
	}
}
