package op

import (
	"encoding/binary"

	"flint/engine/task"
	"flint/shuffle"
)

// writeCounted is what a [RangeWrite] does that is Counted. A count's value is its partition and its number.
func writeCounted(in source, ranges *shuffle.Ranges, out *mapOutput) error {
	counts := make([]uint64, out.partitions)
	err := in(out.scatter(func(key []byte) int {
		partition := ranges.Partition(key)
		counts[partition]++
		return partition
	}))
	var before uint64
	for partition := 0; partition < len(counts) && err == nil; partition++ {
		err = out.buckets.AddAlone(partition, nil, binary.AppendUvarint(binary.AppendUvarint(nil, uint64(partition)), before))
		before += counts[partition]
	}
	return err
}

// rowsBefore sums what the maps have counted before the first partition that a task reads.
type rowsBefore struct {
	first   uint64
	rows    int
	started bool
}

// sift takes the counts out of the slices of a shuffle.
func (r *rowsBefore) sift(slices slicing) slicing {
	return func(use func([]source) error) error {
		return slices(func(in []source) error {
			return use([]source{func(yield func([]byte) error) error {
				return in[0](func(frame []byte) error {
					if key, value, _ := shuffle.CutRecord(frame); len(key) == 0 {
						r.take(value)
						return nil
					}
					return yield(frame)
				})
			}})
		})
	}
}

func (r *rowsBefore) take(value []byte) {
	partition, n := binary.Uvarint(value)
	if !r.started || partition < r.first {
		*r = rowsBefore{first: partition, started: true}
	}
	if rows, _ := binary.Uvarint(value[n:]); partition == r.first {
		r.rows += int(rows)
	}
}

// Open implements [task.Node].
func (n Ranked) Open(t *task.Task) (task.Stream, error) {
	typ := t.Type(n.Input.Type)
	order, values := newRowOrder(typ, n.Columns), newPart(t, 0, typ)
	in, err := openSlices(t, []Input{n.Input}, &format{order: order, value: values})
	if err != nil {
		return nil, err
	}
	return stream(func(next task.Sink) error {
		w := &window{task: t, out: variable(t.Type(n.Type)), current: new(rowCursor)}
		var funcs []func()
		for _, f := range n.Funcs {
			compute, _ := w.bind(f, t.Type(n.Type))
			funcs = append(funcs, compute)
		}
		keys, before := keyTracker{partitioning: order[:n.Partitioning]}, rowsBefore{}
		rows := in
		if n.Spread {
			rows = before.sift(in)
		}
		return withSorted(t, rows, nil, func(sorted shuffle.Cursor) error {
			return consumeAll(sorted, func(key, value []byte) error {
				if err := values.decode(value, w.out); err != nil {
					return err
				}
				switch keys.compare(key) {
				case newPartition:
					keys.begin(w.out)
					w.start, w.denseRank = w.current.position-before.rows, 0
					fallthrough
				case newPeers:
					w.peerStart = w.current.position
					w.denseRank++
				}
				for _, compute := range funcs {
					compute()
				}
				w.current.position++
				return send(next, w.out)
			})
		})
	})
}
