package engine

import (
	"fmt"
	"reflect"
	"slices"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/op"
	"flint/engine/plan"
	"flint/engine/program"
	"flint/engine/task"
)

// shuffle makes an RDD of r's records, placed anew.
func (r *rdd) shuffle(c call, record reflect.Type, by dag.Shuffle, how *recipe) *rdd {
	how.parents = []*rdd{r}
	return c.newRDD(record, how, func(o dag.Op) *dag.RDD { return c.lineage.Shuffle(o, r.node, by) })
}

// checkPairs fails now, rather than in a task, if pairs of this type cannot be shuffled by key.
func (c call) checkPairs(pair reflect.Type) {
	c.keyCodec(keyOf(pair))
	c.codec(valueOf(pair))
}

func hashed(count int) dag.Shuffle { return dag.Shuffle{Partitioner: dag.Partitioner{Count: count}} }

// writeByKey is the write function of a shuffle that places r's pairs by the hash of their keys.
func (r *rdd) writeByKey(b *binder, input task.Node, to *dag.Write) task.Action {
	return op.HashWrite{Input: input, Type: b.typ(r.record), Target: b.target(to)}
}

// readBack returns the bind function of a shuffle that does nothing but place records.
func readBack(record reflect.Type, keyed bool) func(*binder, *dag.Part) task.Node {
	return func(b *binder, part *dag.Part) task.Node {
		input := b.input(part.Feeds[0], record)
		if input.Node != nil {
			return input.Node
		}
		return op.Read{Type: input.Type, Segments: input.Segments, Keyed: keyed}
	}
}

// Repartition implements [plan.RDD].
func (r *rdd) Repartition(n int) plan.RDD {
	c := r.newCall("Repartition")
	c.codec(r.record)
	return r.shuffle(c, r.record, dag.Shuffle{Partitioner: dag.Partitioner{Scheme: dag.RoundRobin, Count: c.partitionCount(n)}}, &recipe{
		bind: readBack(r.record, false),
		write: func(b *binder, input task.Node, to *dag.Write) task.Action {
			return op.RoundRobinWrite{Input: input, Type: b.typ(r.record), Target: b.target(to)}
		},
	})
}

// PartitionBy implements [plan.RDD].
func (r *rdd) PartitionBy(name string, n int, partition any) plan.RDD {
	c := r.newCall(name)
	c.checkPairs(r.record)
	by, how := hashed(c.partitionCount(n)), &recipe{bind: readBack(r.record, true), write: r.writeByKey}
	if partition != nil {
		entry := c.mapper(partition)
		by.Scheme = dag.Custom
		how.entries = []*program.Entry{entry}
		how.write = func(b *binder, input task.Node, to *dag.Write) task.Action {
			return op.FuncWrite{Input: input, Type: b.typ(r.record), Target: b.target(to), Func: b.fn(entry)}
		}
	}
	return r.shuffle(c, r.record, by, how)
}

// mapper returns the entry that applies f alone.
func (c call) mapper(f any) *program.Entry {
	return program.Steps(program.Step{Kind: program.Map, Bundle: c.capture(f)})
}

// combinePolicy keeps the map side's table at a size that depends on the settings alone, since the
// moments at which it is flushed decide how floats are rounded. So does giving up, which for
// floats therefore does not depend on whether execution is adaptive.
func (c call) combinePolicy(exact bool) op.Policy {
	const largestTable = 64 << 20
	share := c.settings.TaskMemory()
	return op.Policy{FlushBytes: min(share/10, largestTable), MayGiveUp: !exact || c.settings.Get(conf.Adaptive)}
}

// Combine implements [plan.RDD].
func (r *rdd) Combine(name string, record any, combiner plan.Combiner, opts []plan.Option) plan.RDD {
	c, combined := r.newCall(name), pointee(record)
	by := hashed(c.partitions(opts))
	by.Combines = true
	c.checkPairs(combined)
	policy := c.combinePolicy(combiner.Exact || !mayRound(valueOf(combined)))

	var create *program.Entry
	add := program.Fold(c.capture(combiner.Add))
	merge, entries := add, []*program.Entry{add}
	if combiner.Create != nil {
		create = c.mapper(combiner.Create)
		merge = program.Fold(c.capture(combiner.Merge))
		entries = append(entries, create, merge)
	}
	ofValues := func(b *binder) op.Combiner {
		return op.Combiner{Type: b.typ(combined), Create: b.fn(create), Zero: combiner.Zero, Add: b.fn(add)}
	}
	return r.shuffle(c, combined, by, &recipe{
		entries: entries,
		write: func(b *binder, input task.Node, to *dag.Write) task.Action {
			return op.HashWrite{Input: input, Type: b.typ(r.record), Target: b.target(to), Combiner: new(ofValues(b)), Policy: policy}
		},
		bind: func(b *binder, part *dag.Part) task.Node {
			feed := part.Feeds[0]
			if feed.Shuffle == 0 {
				return op.Combine{Input: b.input(feed, r.record), Combiner: ofValues(b)}
			}
			return op.Combine{Input: b.input(feed, combined), Combiner: op.Combiner{Type: b.typ(combined), Add: b.fn(merge)}}
		},
	})
}

// mayRound reports whether values of type t can hold floats, whose sum depends on how it is grouped.
func mayRound(t reflect.Type) bool {
	kinds := []reflect.Kind{reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128}
	return mayHold(t, func(part reflect.Type) bool { return slices.Contains(kinds, part.Kind()) })
}

// mayHold reports whether a value of type t can have a part of a wanted type. An interface can.
func mayHold(t reflect.Type, wanted func(reflect.Type) bool) bool {
	seen := map[reflect.Type]bool{}
	var visit func(reflect.Type) bool
	visit = func(t reflect.Type) bool {
		if seen[t] {
			return false
		}
		if seen[t] = true; wanted(t) {
			return true
		}
		switch t.Kind() {
		case reflect.Struct:
			for field := range t.Fields() {
				if visit(field.Type) {
					return true
				}
			}
		case reflect.Map:
			return visit(t.Key()) || visit(t.Elem())
		case reflect.Array, reflect.Slice, reflect.Pointer:
			return visit(t.Elem())
		}
		return t.Kind() == reflect.Interface
	}
	return visit(t)
}

// Distinct implements [plan.RDD].
func (r *rdd) Distinct(opts []plan.Option) plan.RDD {
	c := r.newCall("Distinct")
	c.keyCodec(r.record)
	by, policy := hashed(c.partitions(opts)), c.combinePolicy(true)
	by.Combines = true
	return r.shuffle(c, r.record, by, &recipe{
		write: func(b *binder, input task.Node, to *dag.Write) task.Action {
			return op.DistinctWrite{Input: input, Type: b.typ(r.record), Target: b.target(to), Policy: policy}
		},
		bind: func(b *binder, part *dag.Part) task.Node {
			return op.Distinct{Input: b.input(part.Feeds[0], r.record)}
		},
	}).unkeyed(c)
}

// Group implements [plan.RDD].
func (r *rdd) Group(name string, record any, opts []plan.Option) plan.RDD {
	c, group := r.newCall(name), pointee(record)
	c.checkPairs(r.record)
	return r.shuffle(c, group, hashed(c.partitions(opts)), &recipe{
		write: r.writeByKey,
		bind: func(b *binder, part *dag.Part) task.Node {
			return op.Group{Input: b.input(part.Feeds[0], r.record), Type: b.typ(group)}
		},
	})
}

// SortedGroups implements [plan.RDD].
func (r *rdd) SortedGroups(record, compare, f any) plan.RDD {
	c := r.newCall("MapSortedGroups")
	c.checkPairs(r.record)
	order, each := program.Compare(c.capture(compare)), program.Group(c.capture(f))
	return r.shuffle(c, pointee(record), hashed(0), &recipe{
		entries: []*program.Entry{order, each},
		write:   r.writeByKey,
		bind: func(b *binder, part *dag.Part) task.Node {
			return op.SortedGroups{Input: b.input(part.Feeds[0], r.record), Compare: b.fn(order), Func: b.fn(each)}
		},
	}).unkeyed(c)
}

// unkeyed follows a shuffle that did not place its output by key, so that nothing relies on that.
func (r *rdd) unkeyed(c call) *rdd {
	return r.oneToOne(c.helper(), r.record, false, &recipe{bind: passOn})
}

var joinKinds = map[plan.Join]struct {
	planned dag.JoinKind
	run     op.JoinKind
}{
	plan.Inner:      {dag.Inner, op.Inner},
	plan.LeftOuter:  {dag.LeftOuter, op.LeftOuter},
	plan.RightOuter: {dag.RightOuter, op.RightOuter},
	plan.FullOuter:  {dag.FullOuter, op.FullOuter},
	plan.Semi:       {dag.LeftSemi, op.Semi},
	plan.Anti:       {dag.LeftAnti, op.Anti},
	plan.CoGroup:    {planned: dag.CoGroup},
}

// Join implements [plan.RDD].
func (r *rdd) Join(name string, kind plan.Join, record any, other plan.RDD, opts []plan.Option) plan.RDD {
	c, joined := r.newCall(name), pointee(record)
	sides := []*rdd{r, other.(*rdd)}
	c.checkPairs(sides[dag.Left].record)
	c.checkPairs(sides[dag.Right].record)
	join := dag.Join{Kind: joinKinds[kind].planned, Count: c.partitions(opts)}
	return c.newRDD(joined, &recipe{
		parents: sides,
		write: func(b *binder, input task.Node, to *dag.Write) task.Action {
			return sides[to.Side].writeByKey(b, input, to)
		},
		bind: func(b *binder, part *dag.Part) task.Node {
			left := b.input(part.Feeds[dag.Left], sides[dag.Left].record)
			right := b.input(part.Feeds[dag.Right], sides[dag.Right].record)
			if kind == plan.CoGroup {
				return op.CoGroup{Left: left, Right: right, Type: b.typ(joined)}
			}
			node := op.Join{Left: left, Right: right, Kind: joinKinds[kind].run, Type: b.typ(joined), BuildLeft: part.Build == dag.Left}
			if built := part.Feeds[part.Build]; part.Broadcast && built.Shuffle != 0 {
				node.Broadcast = broadcastName(built)
			}
			return node
		},
	}, func(o dag.Op) *dag.RDD { return c.lineage.Join(o, sides[dag.Left].node, sides[dag.Right].node, join) })
}

// broadcastName names the content of a feed. It changes if a map is run again.
func broadcastName(feed dag.Feed) string {
	files := make([]string, len(feed.Blocks))
	for i, block := range feed.Blocks {
		files[i] = block.File
	}
	return fmt.Sprint(feed.Shuffle, files)
}
