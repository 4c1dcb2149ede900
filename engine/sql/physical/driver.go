// Package physical turns an optimized logical plan into ordinary lineage, and runs it.
//
// Each logical node becomes RDDs whose recipes bind the operators of package op, so a query gets the
// scheduler's stages, adaptation and recovery like any other job. Nodes that see one row at a time
// wait as steps in a [flow], and become one routine when an operator needs its input laid out.
//
// As everywhere in the driver, a failure is a panic with a *plan.Error.
package physical

import (
	"context"
	"reflect"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/op"
	"flint/engine/plan"
	"flint/engine/program"
	"flint/engine/task"
)

// A Driver is the engine, for one call of the API. It names the call's jobs and failures.
type Driver interface {
	Settings() *conf.Settings
	Context() context.Context
	// Parallelism is the number of partitions for data whose size suggests none.
	Parallelism() int
	// PartitionCount returns a count that the user gave, and fails the call if it is out of range.
	PartitionCount(n int) int
	// Check fails the call if err is not nil.
	Check(err error)

	NewRDD(Recipe) RDD
	// SortedRDD sorts rows across partitions, whose bounds it draws from a sample. ranked may be nil.
	SortedRDD(name string, rows RDD, by []op.SortColumn, ranked *Ranking) RDD
	// SourceBytes returns the size of all that an RDD is made from.
	SourceBytes(plan.RDD) int64
	// Stages returns the stages that a job on the RDD would run, as far as they are decided.
	Stages(RDD) []dag.StageOutline

	// Watch returns a driver whose jobs count as one run of a query, and a function that ends the run
	// and returns its row counts by node. The plan is asked for when the first job is about to start.
	Watch(text string, plan func() dag.PlanNode) (watched Driver, end func(failure error) map[int]int64)
	// Collect returns a slice of the first n records, or of all if n is negative.
	Collect(r RDD, n int) reflect.Value
	// EachPartition computes a few partitions at a time, and visits a slice of the records of each in turn.
	EachPartition(r RDD, visit func(records reflect.Value) bool)
	Count(RDD) int
}

// An RDD is one that a [Driver] has made.
type RDD interface {
	plan.RDD
	ID() dag.RDDID
}

// A Recipe says how an RDD is made.
type Recipe struct {
	// Name is what stage displays call it; they omit one that has none.
	Name    string
	Record  reflect.Type
	Bytes   int64 // an estimate, or 0
	Parents []plan.RDD
	// Link adds the RDD's node to the lineage.
	Link func(l *dag.Lineage, o dag.Op, parents []*dag.RDD) *dag.RDD
	// Bind returns the operator for one partition.
	Bind func(Binder, *dag.Part) task.Node
	// Write returns the action that shuffles a parent's partition, for a wide dependency.
	Write func(b Binder, input task.Node, side dag.Side, to op.Target) task.Action
	// Entries are the functions that Bind and Write use.
	Entries []*program.Entry
	// InputBytes estimates what a source reads for one partition.
	InputBytes func(partition int) int64
}

// A Binder names what one task uses.
type Binder interface {
	Type(reflect.Type) task.Type
	// Func gives the absent function for a nil entry.
	Func(*program.Entry) task.Func
	// Feed returns the records of a narrow dependency.
	Feed(dag.Feed) task.Node
	// Input returns the records of a wide dependency, whose shuffle may have been dropped.
	Input(feed dag.Feed, record reflect.Type) op.Input
	// BroadcastName names the content of a shuffle that every task reads whole.
	BroadcastName(dag.Feed) string
	// Partitions returns the number of partitions of the task's stage.
	Partitions() int
	// Policy governs combining on the map side. exact says that grouping cannot change the result.
	Policy(exact bool) op.Policy
}

// A Ranking takes the place of the operator that sorts each range, which it reads with its counts; see [op.Ranked].
type Ranking struct {
	Record reflect.Type
	Read   func(Binder, op.Input) task.Node
}
