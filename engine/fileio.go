package engine

import (
	"reflect"

	"flint/dag"
	"flint/engine/fileop"
	"flint/engine/files"
	"flint/engine/plan"
	"flint/engine/program"
	"flint/engine/task"
)

// Files returns the file systems that the context reads and writes.
func (c *Context) Files() *files.Store { return c.files }

func (c call) fileOptions(opts []plan.Option) (fileop.Kind, files.Options) {
	kind, options, err := files.ParseOptions(c.name, opts)
	c.check(err)
	if options.Partitions != 0 {
		c.partitionCount(options.Partitions)
	}
	return kind, options
}

// withMethods lets the methods of a record type, which parse or format its fields, see the shell
// variables that they read.
func (r *rdd) withMethods(c call) *rdd {
	declared := c.declare(r.record)
	if !declared.HasVariables() {
		return r
	}
	return r.oneToOne(c.helper(), r.record, true, &recipe{step: &program.Step{Kind: program.Keep, Bundle: declared}})
}

// Read implements [plan.Driver].
func (c *Context) Read(name, path string, record any, opts []plan.Option) plan.RDD {
	call, t := c.newCall(name), pointee(record)
	kind, options := call.fileOptions(opts)
	input := call.must(c.files.Open(c.work(), kind, path, t, options))
	return call.read(input, t, options.Partitions > 0).withMethods(call)
}

// read returns the RDD of some files' records. If fixed, the user gave the number of partitions.
func (c call) read(input *files.Input, t reflect.Type, fixed bool) *rdd {
	source := dag.Source{Partitions: len(input.Partitions), Fixed: fixed, Bytes: input.Bytes}
	for _, partition := range input.Partitions {
		source.Hosts = append(source.Hosts, partition.Hosts)
	}
	return c.source(t, source, &recipe{
		inputBytes: func(i int) int64 { return input.Partitions[i].Bytes },
		bind:       func(b *binder, part *dag.Part) task.Node { return input.Node(part.Index, b.typ(t)) },
	})
}

// Try implements [plan.RDD].
func (r *rdd) Try(name string, record, f any, opts []plan.Option) plan.RDD {
	c, out := r.newCall(name), pointee(record)
	_, options := c.fileOptions(opts)
	step := program.Step{Kind: program.Map, Bundle: c.capture(f)}
	entry, narrowing, unread := program.Try(step.Bundle), program.Narrowing(step), program.Unread(step)
	rejects := c.must(r.files.Rejects(r.work(), options))
	return r.oneToOne(c, out, false, &recipe{
		entries: []*program.Entry{entry},
		bind: func(b *binder, part *dag.Part) task.Node {
			input := fileop.Pruned(fileop.Narrowed(b.feed(part.Feeds[0]), narrowing), unread)
			return fileop.TryMap{Input: input, Func: b.fn(entry), In: b.typ(r.record), Out: b.typ(out), Rejects: rejects.For(part.Index)}
		},
	})
}

// Save implements [plan.RDD].
func (r *rdd) Save(name, path string, opts []plan.Option) {
	c := r.newCall(name)
	kind, options := c.fileOptions(opts)
	output := c.must(r.files.Create(r.work(), kind, path, r.record, options))
	defer output.Abort()
	results := r.withMethods(c).run(c, action{bind: func(b *binder, input task.Node) task.Action {
		return output.Action(input, b.typ(r.record), b.launch.Root.Index)
	}})
	c.check(output.Commit(r.work(), results))
	r.sql().Wrote(path)
}
