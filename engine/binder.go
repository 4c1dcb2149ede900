package engine

import (
	"reflect"
	"slices"
	"time"

	"flint/dag"
	"flint/engine/executor"
	"flint/engine/fileop"
	"flint/engine/lang/capture"
	"flint/engine/op"
	"flint/engine/program"
	"flint/engine/task"
)

// A stage gathers what its tasks have in common, as they are bound.
type stage struct {
	job      *job
	needs    needs
	bundles  map[*capture.Bundle]int // indexes captured
	captured [][]byte
	// sent holds the forms in which the stage has gone to the executor, by kernel, or under nil for
	// the interpreter. It is dropped when the fields above grow.
	sent   map[*build]*executor.Stage
	paced  time.Time // when it began, and then when its first task succeeded
	done   int       // tasks that have succeeded
	steps  int64     // of bytecode, that its tasks have taken
	awaits bool      // its tasks wait for a kernel, though they could run as bytecode
	gaveUp bool      // a task has stopped combining
}

// A binder turns the parts that the scheduler resolved for one task into a tree of operators.
// It works under the runner's lock.
type binder struct {
	*attempt
	inputBytes int64
	effects    bool // the task can be seen from outside, so it must not be run twice for speed's sake
}

func newStage(j *job) *stage {
	return &stage{job: j, paced: time.Now(), needs: newNeeds(), bundles: map[*capture.Bundle]int{}, sent: map[*build]*executor.Stage{}}
}

func (s *stage) size() int { return s.needs.len() + len(s.captured) }

func (b *binder) action() task.Action {
	defer func(before int) {
		if b.stage.size() > before {
			clear(b.stage.sent)
		}
	}(b.stage.size())
	input := b.part(b.launch.Root)
	if to := b.launch.Write; to != nil {
		return to.Payload.(*rdd).recipe.Load().write(b, input, to)
	}
	return b.launch.Action.(*job).bind(b, input)
}

func (b *binder) part(part *dag.Part) task.Node {
	r, runner := part.Payload.(*rdd), b.stage.job.runner
	if block := part.Cached; block != nil {
		b.inputBytes += block.Length
		runner.evictable.touch(block.File)
		return op.CacheRead{Type: b.typ(r.record), Block: runner.blocks[block.File], Bytes: block.Length}
	}
	node := b.compute(r, part)
	if !part.Store {
		return node
	}
	if b.stores == nil {
		b.stores = map[dag.RDDID]*rdd{}
	}
	b.stores[part.RDD] = r
	return op.CacheWrite{Input: node, Type: b.typ(r.record), RDD: int(part.RDD), Index: part.Index, Counted: r.shared.counting.Load()}
}

func (b *binder) compute(r *rdd, part *dag.Part) task.Node {
	how := r.recipe.Load()
	if how.step != nil {
		fused := r.fused()
		for range fused.steps {
			part = part.Feeds[0].Parts[0]
		}
		input := fileop.Pruned(fileop.Narrowed(b.part(part), fused.narrowing), fused.unread)
		if how.step.Kind == program.Accumulate {
			return op.Accumulate{Input: input, Type: b.typ(r.record), Func: b.fn(fused.entry), Zero: b.fn(how.entries[0])}
		}
		return op.Steps{Input: input, Func: b.fn(fused.entry)}
	}
	if how.inputBytes != nil {
		b.inputBytes += how.inputBytes(part.Index)
	}
	if how.write != nil && !slices.ContainsFunc(part.Feeds, func(f dag.Feed) bool { return f.Shuffle == 0 }) {
		how.shuffled.Store(true)
	}
	return how.bind(b, part)
}

// feed returns the records of a narrow dependency.
func (b *binder) feed(feed dag.Feed) task.Node {
	if len(feed.Parts) == 1 {
		return b.part(feed.Parts[0])
	}
	inputs := make([]task.Node, len(feed.Parts))
	for i, part := range feed.Parts {
		inputs[i] = b.part(part)
	}
	return op.Concat{Inputs: inputs}
}

// input returns the records of a wide dependency, whose shuffle may have been dropped.
func (b *binder) input(feed dag.Feed, record reflect.Type) op.Input {
	input := op.Input{Type: b.typ(record)}
	if feed.Shuffle == 0 {
		input.Node = b.feed(feed)
		return input
	}
	input.Segments, input.Offsets = make([]op.Segment, len(feed.Blocks)), feed.Offsets
	for i, block := range feed.Blocks {
		input.Segments[i] = op.Segment{Block: b.stage.job.runner.blocks[block.File], Offset: block.Offset, Length: block.Length}
		b.inputBytes += block.Length
	}
	return input
}

func (b *binder) target(to *dag.Write) op.Target {
	return op.Target{Shuffle: int(to.Shuffle), Map: b.launch.Root.Index, Partitions: to.Partitioner.Count}
}

// typ names a type for the task.
func (b *binder) typ(t reflect.Type) task.Type { return b.stage.job.addType(b.stage.needs, t) }

// fn names a function for the task. A nil entry gives the absent function.
func (b *binder) fn(entry *program.Entry) task.Func {
	if entry == nil {
		return task.Func{}
	}
	b.stage.needs.addEntries(entry)
	s, f := b.stage, task.Func{Entry: entry.Name, Fallback: entry.Fallback}
	for _, called := range entry.Calls {
		f.Calls = append(f.Calls, b.fn(called))
	}
	for _, bundle := range entry.Bundles {
		index, ok := s.bundles[bundle]
		if !ok {
			index = len(s.captured)
			s.bundles[bundle], s.captured = index, append(s.captured, bundle.Values)
		}
		f.Values = append(f.Values, index)
		b.effects = b.effects || bundle.Effects
	}
	return f
}
