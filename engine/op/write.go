package op

import (
	"fmt"

	"flint/engine/task"
	"flint/shuffle"
	"flint/shuffle/codec"
)

// A mapOutput collects what a map task writes.
type mapOutput struct {
	buckets    *shuffle.Buckets
	partitions int
	rows       tally
}

func (o *mapOutput) add(partition int, key, value []byte) error {
	o.rows.add()
	return o.buckets.Add(partition, key, value)
}

// addByHash is a consumer.
func (o *mapOutput) addByHash(key, value []byte) error {
	return o.add(shuffle.HashPartition(codec.Hash(key), o.partitions), key, value)
}

// scatter returns a function that adds each of some records to the partition chosen for its key.
func (o *mapOutput) scatter(choose func(key []byte) int) func(records []byte) error {
	return func(records []byte) error {
		n, err := o.buckets.Scatter(records, choose)
		o.rows.addMany(n)
		return err
	}
}

func (o *mapOutput) scatterByHash() func(records []byte) error { return o.scatter(nil) }

// write lets fill make a map output of the input, and then stores and reports it.
func (target Target) write(t *task.Task, input task.Node, fill func(task.Stream, *mapOutput) error) error {
	if target.Partitions < 1 {
		return fmt.Errorf("cannot shuffle into %d partitions", target.Partitions)
	}
	in, err := input.Open(t)
	if err != nil {
		return err
	}
	out := &mapOutput{
		buckets:    shuffle.NewBuckets(spaceOf(t), target.Partitions),
		partitions: target.Partitions,
		rows:       tally{meter: &t.Meter.ShuffleWriteRows},
	}
	defer out.buckets.Close()
	if err := fill(in, out); err != nil {
		return err
	}
	out.rows.finish()

	file, block, err := t.NewBlock(task.Owner{Kind: task.Shuffle, ID: target.Shuffle}, target.Map)
	if err != nil {
		return fmt.Errorf("write a shuffle: %w", err)
	}
	sizes, sum, err := out.buckets.Export(file)
	if err := firstError(err, file.Close()); err != nil {
		return fmt.Errorf("write a shuffle: %w", err)
	}
	for _, size := range sizes {
		t.Meter.ShuffleWriteBytes.Add(size)
	}
	t.Report(task.MapOutput{Block: block, Sizes: sizes, Rows: out.rows.n, Checksum: sum})
	return nil
}

// Run implements [task.Action].
func (a HashWrite) Run(t *task.Task) error {
	f := pairFormat(t, t.Type(a.Type))
	return a.Target.write(t, a.Input, func(in task.Stream, out *mapOutput) error {
		if a.Combiner == nil {
			return encoded(t, in, f)(out.scatterByHash())
		}
		return precombine(t, in, f, a.Combiner, a.Policy, out)
	})
}

// Run implements [task.Action].
func (a DistinctWrite) Run(t *task.Task) error {
	return a.Target.write(t, a.Input, func(in task.Stream, out *mapOutput) error {
		return precombine(t, in, setFormat(t, t.Type(a.Type)), nil, a.Policy, out)
	})
}

// Run implements [task.Action].
func (a RoundRobinWrite) Run(t *task.Task) error {
	return a.Target.write(t, a.Input, func(in task.Stream, out *mapOutput) error {
		return encoded(t, in, plainFormat(t, t.Type(a.Type))).each(a.Target.dealer(out))
	})
}

// dealer returns a consumer that gives records to the partitions in turn.
func (target Target) dealer(out *mapOutput) consumer {
	partition := shuffle.HashPartition(shuffle.Mix(uint64(target.Map)), out.partitions)
	return func(key, value []byte) error {
		if partition++; partition == out.partitions {
			partition = 0
		}
		return out.add(partition, key, value)
	}
}

// Run implements [task.Action].
func (a FuncWrite) Run(t *task.Task) error {
	f := pairFormat(t, t.Type(a.Type))
	var partition int
	choose := t.Steps(a.Func)(func(result task.Ref) bool {
		partition = *(*int)(result)
		return true
	})
	return a.Target.write(t, a.Input, func(in task.Stream, out *mapOutput) error {
		return each(t, in, func(record task.Ref) error {
			key, value, err := f.encode(record)
			if err != nil {
				return err
			}
			if choose(record); partition < 0 || partition >= out.partitions {
				return task.DataError(fmt.Errorf("the partition function returned %d for the key %s; it must return 0 to %d",
					partition, f.key.describe(key), out.partitions-1))
			}
			return out.add(partition, key, value)
		})
	})
}

// Open implements [task.Node].
func (n Read) Open(t *task.Task) (task.Stream, error) {
	typ := t.Type(n.Type)
	f := plainFormat(t, typ)
	if n.Keyed {
		f = pairFormat(t, typ)
	}
	in := shuffleSource(t, n.Segments)
	return stream(func(next task.Sink) error { return in.each(f.yielder(typ, next)) })
}
