package engine

import (
	"cmp"
	"reflect"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/op"
	"flint/engine/plan"
	"flint/engine/program"
	"flint/engine/sql/physical"
	"flint/engine/task"
	"flint/shuffle/codec"
)

// order is a [plan.Order] whose function is captured.
type order struct {
	plan.Order
	compare *program.Entry  // nil for pairs that sort by key
	columns []op.SortColumn // of SQL rows
	ranked  *physical.Ranking
}

func (r *rdd) newOrder(c call, by plan.Order) order {
	if by.Compare != nil {
		c.codec(r.record)
		return order{Order: by, compare: program.Compare(c.capture(by.Compare))}
	}
	c.must(codec.ForOrder(keyOf(r.record)))
	c.codec(valueOf(r.record))
	return order{Order: by}
}

func (o order) entries() []*program.Entry {
	if o.compare == nil {
		return nil
	}
	return []*program.Entry{o.compare}
}

func (o order) bind(b *binder) op.Order {
	return op.Order{Compare: b.fn(o.compare), Descending: o.Descending, DropKey: o.DropKeys, Columns: o.columns}
}

// result returns the type of what comes out of sorting records of the given type.
func (o order) result(record reflect.Type) reflect.Type {
	if o.DropKeys {
		return valueOf(record)
	} else if o.ranked != nil {
		return o.ranked.Record
	}
	return record
}

// Sort implements [plan.RDD].
func (r *rdd) Sort(name string, by plan.Order, opts []plan.Option) plan.RDD {
	c := r.newCall(name)
	count := c.partitions(opts, "Descending")
	_, by.Descending = option(opts, "Descending")
	o := r.newOrder(c, by)
	if by.Within {
		return r.oneToOne(c, r.record, true, o.recipe(r.record))
	}
	return r.sorted(c, o, count).unkeyed(c)
}

// recipe returns the recipe that sorts each partition.
func (o order) recipe(record reflect.Type) *recipe {
	return &recipe{entries: o.entries(), bind: func(b *binder, part *dag.Part) task.Node {
		input := b.input(part.Feeds[0], record)
		if o.ranked != nil {
			return o.ranked.Read(rowBinder{b}, input)
		}
		return op.Sort{Input: input, Order: o.bind(b)}
	}}
}

// sorted returns r sorted across count partitions, or any number.
func (r *rdd) sorted(c call, o order, count int) *rdd {
	how := o.recipe(r.record)
	// The bounds come from a sample. Keeping the input spares computing it twice, so what its
	// functions count and print happens once.
	input := r.kept(c)
	var samples [][]byte
	how.prepare = func(ahead needs) { samples = input.sampleKeys(c.before(ahead), o, count) }
	how.write = func(b *binder, in task.Node, to *dag.Write) task.Action {
		return op.RangeWrite{Input: in, Type: b.typ(r.record), Target: b.target(to), Order: o.bind(b), Samples: samples, Counted: o.ranked != nil}
	}
	if input != r {
		how.afterShuffle = input.Unpersist
	}
	return input.shuffle(c, o.result(r.record), dag.Shuffle{Partitioner: dag.Partitioner{Scheme: dag.Range, Count: count}}, how)
}

const (
	// samplesPerPartition is the number of keys drawn for each partition to be written.
	samplesPerPartition = 60
	// sampleBytes bounds a whole sample, though each partition gives at least one key.
	sampleBytes = 16 << 20
	// Every map task sorts the sample. With more than manyMaps of them, one task thins it first, to
	// keptPerPartition keys for each partition to be written.
	manyMaps, keptPerPartition = 32, 4
)

// sampleKeys draws the sample from which a sort into count partitions, or any number, takes its bounds.
func (r *rdd) sampleKeys(c call, o order, count int) [][]byte {
	// Without a count of its own, the sort may inherit that of its input.
	written := func(maps int) int { return cmp.Or(count, max(c.settings.Get(conf.ShufflePartitions), maps)) }
	label := c.name + " (sample)"
	samples := r.run(c, action{label: label, entries: o.entries(), bind: func(b *binder, in task.Node) task.Action {
		maps := b.launch.Partitions
		return op.SampleKeys{Input: in, Type: b.typ(r.record), Order: o.bind(b), Index: b.launch.Root.Index,
			N: samplesPerPartition*written(maps)/maps + 1, Bytes: sampleBytes / maps}
	}})
	if len(samples) <= manyMaps {
		return samples
	}
	single := c.helper().source(r.record, dag.Source{Partitions: 1}, &recipe{bind: func(*binder, *dag.Part) task.Node { return nil }})
	return single.run(c, action{label: c.name + " (bounds)", entries: o.entries(), bind: func(b *binder, _ task.Node) task.Action {
		for _, sample := range samples {
			b.inputBytes += int64(len(sample))
		}
		return op.ThinSamples{Type: b.typ(r.record), Order: o.bind(b), Samples: samples, N: keptPerPartition * written(len(samples))}
	}})
}
