package engine

import (
	"maps"
	"reflect"
	"slices"

	"flint/engine/conf"
	"flint/engine/lang/capture"
	"flint/engine/program"
	"flint/engine/task"
	"flint/io/text"
)

// needs is a set of the functions and types that a program must hold.
type needs struct {
	entries map[string]*program.Entry
	types   map[task.Type]*capture.Bundle // but for those that every worker knows
}

func newNeeds() needs {
	return needs{map[string]*program.Entry{}, map[task.Type]*capture.Bundle{}}
}

func (n needs) len() int { return len(n.entries) + len(n.types) }

func (n needs) addEntries(entries ...*program.Entry) {
	for _, entry := range entries {
		n.entries[entry.Name] = entry
		n.addEntries(entry.Calls...)
	}
}

// interpreted returns the entries that only the interpreter or a kernel can run.
func (n needs) interpreted() []*program.Entry {
	return slices.DeleteFunc(sortedValues(n.entries), func(e *program.Entry) bool { return e.Fallback != "" })
}

// interprets reports whether there is any such entry.
func (n needs) interprets() bool {
	for _, e := range n.entries {
		if e.Fallback == "" {
			return true
		}
	}
	return false
}

// addType adds a type to n, and returns its name. The caller holds the runner's lock.
func (j *job) addType(n needs, t reflect.Type) task.Type {
	if name, ok := task.Builtin(t); ok {
		return name
	}
	declared := j.types[t]
	if declared == nil {
		declared = j.declare(t)
		j.types[t] = declared
	}
	name := program.TypeName(declared)
	n.types[name] = declared
	return name
}

func (n needs) addAll(other needs) {
	maps.Copy(n.entries, other.entries)
	maps.Copy(n.types, other.types)
}

func sortedValues[K ~string, V any](m map[K]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

// names returns the names in the set. Unlike the set, they keep no captured value alive.
func (n needs) names() map[string]bool {
	names := make(map[string]bool, n.len())
	for name := range n.entries {
		names[name] = true
	}
	for name := range n.types {
		names[string(name)] = true
	}
	return names
}

// within is asked of every recent kernel for every task, so it builds no set of its own.
func (n needs) within(names map[string]bool) bool {
	return allNamed(n.entries, names) && allNamed(n.types, names)
}

func allNamed[K ~string, V any](m map[K]V, names map[string]bool) bool {
	for name := range m {
		if !names[string(name)] {
			return false
		}
	}
	return true
}

// foresee notes what the tasks of a job will need, so that one kernel can serve all its stages.
func (j *job) foresee(ancestors []*rdd) {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	all := newNeeds()
	all.addAll(j.ahead)
	all.addEntries(j.entries...)
	// A step needs no entry of its own if it is only ever fused into its children.
	read := map[*rdd]bool{ancestors[len(ancestors)-1]: true}
	for _, r := range slices.Backward(ancestors) {
		if !read[r] {
			continue
		}
		how := r.recipe.Load()
		all.addEntries(how.entries...)
		if how.step != nil {
			fused := r.fused()
			all.addEntries(fused.entry)
			j.addLeaving(all, r.record)
			read[fused.input] = true
			continue
		}
		j.addLeaving(all, r.record)
		for _, parent := range how.parents {
			j.addLeaving(all, parent.record)
			read[parent] = true
		}
	}
	j.needs = all
}

// program returns the source that serves all stages of the job in a tier, so that a worker loads or
// a compiler builds only one. The caller holds the runner's lock.
func (j *job) program(tier conf.Tier) string {
	before := j.needs.len()
	for _, s := range j.stages {
		j.needs.addAll(s.needs)
	}
	if j.sources == nil || j.needs.len() > before {
		j.sources = map[conf.Tier]string{}
	}
	if j.sources[tier] == "" {
		entries := sortedValues(j.needs.entries)
		if tier == conf.Interp {
			entries = j.needs.interpreted()
		}
		j.sources[tier] = program.Generate(entries, sortedValues(j.needs.types)).Text
	}
	return j.sources[tier]
}

// before returns the call for a job that prepares for another, so that one kernel serves both.
func (c call) before(ahead needs) call {
	c.ahead = ahead
	return c
}

// addLeaving adds a type if an operator could name it. Records that cannot be encoded, such as
// functions, only pass from step to step.
func (j *job) addLeaving(n needs, t reflect.Type) {
	if _, err := j.registry.For(t); err == nil {
		j.addType(n, t)
	}
}

// A fusion is a run of steps that is one function in the program.
type fusion struct {
	steps []program.Step
	input *rdd
	entry *program.Entry
	// narrowing is nil unless the steps take lines, and read only some of their fields.
	narrowing *text.Narrowing
	unread    uint64 // the fields that they do not read, if they take structs
}

// maxFused bounds a fusion, so that a lineage built by a long loop repeats a few small functions
// rather than making one that takes the compiler minutes.
const maxFused = 60

// fused returns the run of steps that ends with r. It starts after the nearest RDD that is cached
// or is no step. The caller holds the runner's lock.
func (r *rdd) fused() *fusion {
	var steps []program.Step
	input := r
	for how := r.recipe.Load(); how.step != nil && len(steps) < maxFused && (input == r || !input.cached.Load()); how = input.recipe.Load() {
		steps, input = append(steps, *how.step), how.parents[0]
	}
	if r.fusion == nil || r.fusion.input != input {
		slices.Reverse(steps)
		r.fusion = &fusion{steps, input, program.Steps(steps...), program.Narrowing(steps...), program.Unread(steps...)}
	}
	return r.fusion
}
