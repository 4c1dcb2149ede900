package engine

import (
	"math"
	"reflect"
	"sync"

	"flint/dag"
	"flint/engine/op"
	"flint/engine/plan"
	"flint/engine/program"
	"flint/engine/task"
	"flint/shuffle"
)

// oneToOne makes an RDD whose partition i comes from r's partition i alone.
func (r *rdd) oneToOne(c call, record reflect.Type, keepsKeys bool, how *recipe) *rdd {
	how.parents = []*rdd{r}
	return c.newRDD(record, how, func(o dag.Op) *dag.RDD { return c.lineage.OneToOne(o, r.node, keepsKeys) })
}

var stepKinds = map[plan.Step]program.Kind{
	plan.Map: program.Map, plan.MapValues: program.Map, plan.Filter: program.Filter,
	plan.FlatMap: program.FlatMap, plan.Emit: program.Emit, plan.EmitValues: program.Emit,
}

// Step implements [plan.RDD].
func (r *rdd) Step(name string, kind plan.Step, record, f any) plan.RDD {
	c := r.newCall(name)
	keepsKeys := kind == plan.MapValues || kind == plan.EmitValues || kind == plan.Filter
	return r.oneToOne(c, pointee(record), keepsKeys, &recipe{step: &program.Step{Kind: stepKinds[kind], Bundle: c.capture(f)}})
}

// Accumulate implements [plan.RDD].
func (r *rdd) Accumulate(record, zero, add any) plan.RDD {
	c := r.newCall("")
	how := &recipe{step: &program.Step{Kind: program.Accumulate, Bundle: c.capture(add)}, entries: []*program.Entry{c.mapper(zero)}}
	return r.oneToOne(c, pointee(record), false, how)
}

// Partitions implements [plan.RDD].
func (r *rdd) Partitions(name string, record, f any) plan.RDD {
	c := r.newCall(name)
	entry := program.Partition(c.capture(f))
	return r.oneToOne(c, pointee(record), false, &recipe{
		entries: []*program.Entry{entry},
		bind: func(b *binder, part *dag.Part) task.Node {
			return op.Partition{Input: b.feed(part.Feeds[0]), Func: b.fn(entry), Index: part.Index}
		},
	})
}

func (c call) checkFraction(withReplacement bool, fraction float64) {
	switch {
	case !(fraction >= 0 && fraction <= math.MaxInt32):
		c.failf("a fraction cannot be %v", fraction)
	case fraction > 1 && !withReplacement:
		c.failf("without replacement a fraction is at most 1, not %v", fraction)
	}
}

// Sample implements [plan.RDD].
func (r *rdd) Sample(name string, withReplacement bool, from, to float64, seed int64) plan.RDD {
	c := r.newCall(name)
	c.checkFraction(withReplacement, to)
	return r.sample(c, seed, func(b *binder, input task.Node, seed uint64, index int) task.Node {
		if withReplacement {
			return op.Resample{Input: input, Type: b.typ(r.record), Seed: seed, Index: index, Mean: to}
		}
		return op.Sample{Input: input, Seed: seed, Index: index, Lo: from, Hi: to}
	})
}

// sample makes an RDD that draws from r. A sample of a sample draws other numbers than its input
// did, even from the same seed, or the records that the two drop would be neighbours.
func (r *rdd) sample(c call, seed int64, bind func(b *binder, input task.Node, seed uint64, index int) task.Node) *rdd {
	own := shuffle.Mix(uint64(seed)) + r.sampled
	drawn := r.oneToOne(c, r.record, true, &recipe{bind: func(b *binder, part *dag.Part) task.Node {
		return bind(b, b.feed(part.Feeds[0]), own, part.Index)
	}})
	drawn.sampled++
	return drawn
}

// SampleByKey implements [plan.RDD].
func (r *rdd) SampleByKey(withReplacement bool, fractions any, seed int64) plan.RDD {
	c := r.newCall("SampleByKey")
	keys := c.keyCodec(keyOf(r.record))
	var listed []op.KeyFraction
	for _, pair := range reflect.ValueOf(fractions).Seq2() {
		c.checkFraction(withReplacement, pair.Field(1).Float())
		key := c.must(keys.Append(nil, pair.Field(0).Addr().UnsafePointer()))
		listed = append(listed, op.KeyFraction{Key: key, Fraction: pair.Field(1).Float()})
	}
	return r.sample(c, seed, func(b *binder, input task.Node, seed uint64, index int) task.Node {
		return op.SampleByKey{Input: input, Type: b.typ(r.record), Seed: seed, Index: index, WithReplacement: withReplacement, Fractions: listed}
	})
}

// Match implements [plan.RDD].
func (r *rdd) Match(key any) plan.RDD {
	c := r.newCall("")
	wanted := c.must(c.keyCodec(keyOf(r.record)).Append(nil, reflect.ValueOf(key).UnsafePointer()))
	return r.oneToOne(c, r.record, true, &recipe{bind: func(b *binder, part *dag.Part) task.Node {
		return op.Match{Input: b.feed(part.Feeds[0]), Type: b.typ(r.record), Key: wanted}
	}})
}

// Enumerate implements [plan.RDD].
func (r *rdd) Enumerate(name string, record any, consecutive bool) plan.RDD {
	c, pair := r.newCall(name), pointee(record)
	if !consecutive {
		return r.oneToOne(c, pair, false, &recipe{bind: func(b *binder, part *dag.Part) task.Node {
			return op.Enumerate{Input: b.feed(part.Feeds[0]), Type: b.typ(pair), Start: part.Index, Stride: part.Of}
		}})
	}
	input := r
	if r.recipe.Load().inputBytes == nil {
		input = r.kept(c) // a source is as quick to read again
	}
	var starts, counts []int
	return input.oneToOne(c, pair, false, &recipe{
		prepare: func(ahead needs) {
			counts = input.counts(c.before(ahead))
			starts = make([]int, len(counts))
			for i := 1; i < len(counts); i++ {
				starts[i] = starts[i-1] + counts[i-1]
			}
		},
		bind: func(b *binder, part *dag.Part) task.Node {
			return op.Enumerate{Input: b.feed(part.Feeds[0]), Type: b.typ(pair), Start: starts[part.Index], Count: counts[part.Index], Counted: true}
		},
	})
}

// untilDone is like [sync.Once], but a call that panics does not count.
type untilDone struct {
	mu   sync.Mutex
	done bool
}

func (u *untilDone) do(f func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if !u.done {
		f()
		u.done = true
	}
}

// Pipe implements [plan.RDD].
func (r *rdd) Pipe(command string) plan.RDD {
	return r.oneToOne(r.newCall("Pipe"), reflect.TypeFor[string](), false, &recipe{bind: func(b *binder, part *dag.Part) task.Node {
		b.effects = true
		return op.Pipe{Input: b.feed(part.Feeds[0]), Command: command}
	}})
}

// passOn is the bind function of an RDD that only regroups its parents' partitions.
func passOn(b *binder, part *dag.Part) task.Node { return b.feed(part.Feeds[0]) }

// Coalesce implements [plan.RDD].
func (r *rdd) Coalesce(n int) plan.RDD {
	c := r.newCall("Coalesce")
	c.partitionCount(n)
	return c.newRDD(r.record, &recipe{parents: []*rdd{r}, bind: passOn}, func(o dag.Op) *dag.RDD { return c.lineage.Coalesce(o, r.node, n) })
}

// Union implements [plan.RDD].
func (r *rdd) Union(others []plan.RDD) plan.RDD {
	c := r.newCall("Union")
	parents, nodes := []*rdd{r}, []*dag.RDD{r.node}
	for _, other := range others {
		parents = append(parents, other.(*rdd))
		nodes = append(nodes, other.(*rdd).node)
	}
	return c.newRDD(r.record, &recipe{parents: parents, bind: passOn}, func(o dag.Op) *dag.RDD { return c.lineage.Union(o, nodes...) })
}

// Zip implements [plan.RDD].
func (r *rdd) Zip(record any, other plan.RDD) plan.RDD {
	c, pair := r.newCall("Zip"), pointee(record)
	right := other.(*rdd)
	return c.newRDD(pair, &recipe{parents: []*rdd{r, right}, bind: func(b *binder, part *dag.Part) task.Node {
		return op.Zip{Left: b.feed(part.Feeds[0]), Right: b.feed(part.Feeds[1]), Type: b.typ(pair)}
	}}, func(o dag.Op) *dag.RDD { return c.lineage.Zip(o, r.node, right.node) })
}

// Cartesian implements [plan.RDD].
func (r *rdd) Cartesian(record any, other plan.RDD) plan.RDD {
	c, pair := r.newCall("Cartesian"), pointee(record)
	right := other.(*rdd)
	return c.newRDD(pair, &recipe{parents: []*rdd{r, right}, bind: func(b *binder, part *dag.Part) task.Node {
		return op.Cartesian{Left: b.feed(part.Feeds[0]), Right: b.feed(part.Feeds[1]), Type: b.typ(pair)}
	}}, func(o dag.Op) *dag.RDD { return c.lineage.Cartesian(o, r.node, right.node) })
}
