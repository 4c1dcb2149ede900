package engine

import (
	"context"
	"reflect"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/op"
	"flint/engine/plan"
	"flint/engine/program"
	"flint/engine/sql/physical"
	"flint/engine/task"
)

// rowDriver is a call, as SQL's planner sees it.
type rowDriver struct{ call call }

var _ physical.Driver = rowDriver{}

// ID implements [physical.RDD].
func (r *rdd) ID() dag.RDDID { return r.node.ID() }

func (d rowDriver) Settings() *conf.Settings { return d.call.settings }
func (d rowDriver) Context() context.Context { return d.call.work() }
func (d rowDriver) Parallelism() int         { return d.call.parallelism() }
func (d rowDriver) PartitionCount(n int) int { return d.call.partitionCount(n) }
func (d rowDriver) Check(err error)          { d.call.check(err) }

func (d rowDriver) NewRDD(given physical.Recipe) physical.RDD {
	d.call.runner.useTables()
	how := &recipe{entries: given.Entries, inputBytes: given.InputBytes,
		bind: func(b *binder, part *dag.Part) task.Node { return given.Bind(rowBinder{b}, part) }}
	if given.Write != nil {
		how.write = func(b *binder, input task.Node, to *dag.Write) task.Action {
			return given.Write(rowBinder{b}, input, to.Side, b.target(to))
		}
	}
	var nodes []*dag.RDD
	for _, parent := range given.Parents {
		how.parents, nodes = append(how.parents, parent.(*rdd)), append(nodes, parent.(*rdd).node)
	}
	return d.call.named(given.Name).newRDD(given.Record, how, func(o dag.Op) *dag.RDD {
		o.Planned, o.Bytes = true, given.Bytes
		return given.Link(&d.call.lineage, o, nodes)
	})
}

func (d rowDriver) SortedRDD(name string, rows physical.RDD, by []op.SortColumn, ranked *physical.Ranking) physical.RDD {
	return rows.(*rdd).sorted(d.call.named(name), order{columns: by, ranked: ranked}, 0)
}

func (d rowDriver) SourceBytes(r plan.RDD) int64 {
	d.call.runner.mu.Lock()
	defer d.call.runner.mu.Unlock()
	return r.(*rdd).node.SourceBytes()
}

func (d rowDriver) Stages(r physical.RDD) []dag.StageOutline {
	d.call.runner.mu.Lock()
	defer d.call.runner.mu.Unlock()
	return d.call.runner.scheduler.Outline(r.(*rdd).node, d.call.jobSettings())
}

func (d rowDriver) Collect(r physical.RDD, n int) reflect.Value {
	if n < 0 {
		return r.(*rdd).collectAll(d.call)
	}
	return r.(*rdd).take(d.call, n)
}

func (d rowDriver) EachPartition(r physical.RDD, visit func(reflect.Value) bool) {
	r.(*rdd).eachPartition(d.call, d.call.parallelism(), visit)
}

func (d rowDriver) Count(r physical.RDD) int { return r.(*rdd).count(d.call) }

// rowBinder is a binder, as SQL's planner sees it.
type rowBinder struct{ b *binder }

func (r rowBinder) Type(t reflect.Type) task.Type       { return r.b.typ(t) }
func (r rowBinder) Func(entry *program.Entry) task.Func { return r.b.fn(entry) }
func (r rowBinder) Feed(feed dag.Feed) task.Node        { return r.b.feed(feed) }
func (r rowBinder) BroadcastName(feed dag.Feed) string  { return broadcastName(feed) }
func (r rowBinder) Partitions() int                     { return r.b.launch.Partitions }
func (r rowBinder) Policy(exact bool) op.Policy         { return r.b.stage.job.combinePolicy(exact) }

func (r rowBinder) Input(feed dag.Feed, record reflect.Type) op.Input { return r.b.input(feed, record) }
