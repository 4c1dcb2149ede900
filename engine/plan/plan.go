// Package plan is the untyped core as the typed API sees it. The API runs in the interpreter and
// the driver is compiled, so types cross as pointers: a parameter named record is a *T that stands
// for T, and one named out points at the variable that receives a result. Functions cross as they
// are, and the driver captures them before the call returns.
//
// Failures are panics with an error, which a user's recover can catch.
package plan

import "flint/engine/shared"

// Driver makes the RDDs that have no parent, and the variables that tasks share.
type Driver interface {
	// Read reads files. The name of the call selects the format.
	Read(name, path string, record any, opts []Option) RDD
	// Kafka reads a topic, and Land adds what is new in one to a folder and returns how much that was.
	Kafka(brokers, topic string, record any, opts []Option) RDD
	Land(brokers, topic, path string, opts []Option) int
	ReadTable(path string, opts []Option) Table
	SQL(query string, params []any) Table
	// Register lets SQL call a function.
	Register(name string, f any)
	// Changes reads a change log, and Merge applies what is new in one to a snapshot and returns how
	// many keys that has changed.
	Changes(path, table string, opts []Option) Table
	Merge(path, table, snapshot string, opts []Option) int
	Parallelize(items any, opts []Option) RDD
	Range(start, end int, opts []Option) RDD
	// Broadcast copies *value.
	Broadcast(value any) *shared.Lease
	Destroy(broadcast int)
	// NewCounter returns the id of a new counter.
	NewCounter() int
	NewAccumulator() *shared.Lease
	// Accumulate makes the driver store each task's sum for an accumulator in *update, and call merge.
	Accumulate(id int, update any, merge func())
	ScriptDir() string
	Set(key, value string)
	Jobs() []Job
}

// RDD is a node of the lineage. A node with an empty name is part of the operator that follows it.
type RDD interface {
	Transformations
	Actions

	// Describe says what the RDD is and where it was made.
	Describe(pairs bool) string
	// CheckRoom fails unless the driver can hold n records.
	CheckRoom(name string, n int)
	Persist(level StorageLevel)
	Unpersist()
	Checkpoint()
	View(name string) Table
}

// Transformations extend the lineage and run nothing.
type Transformations interface {
	Step(name string, kind Step, record, f any) RDD
	// Accumulate folds each partition into one record by a func(A, T) A, from what a func(int) A gives.
	Accumulate(record, zero, add any) RDD
	// Partitions applies a func(index int, in iter.Seq[T]) iter.Seq[U].
	Partitions(name string, record, f any) RDD
	Try(name string, record, f any, opts []Option) RDD
	Sample(name string, withReplacement bool, from, to float64, seed int64) RDD
	// SampleByKey takes its fractions from a []Pair[K, float64].
	SampleByKey(withReplacement bool, fractions any, seed int64) RDD
	// Match keeps the pairs whose key is *key.
	Match(key any) RDD
	Enumerate(name string, record any, consecutive bool) RDD
	Pipe(command string) RDD
	Coalesce(n int) RDD
	Union(others []RDD) RDD
	Zip(record any, other RDD) RDD
	Cartesian(record any, other RDD) RDD

	Repartition(n int) RDD
	// PartitionBy places pairs by a func(K) int, or by the hash of the key if that is nil.
	PartitionBy(name string, n int, partition any) RDD
	Combine(name string, record any, combiner Combiner, opts []Option) RDD
	Distinct(opts []Option) RDD
	Group(name string, record any, opts []Option) RDD
	SortedGroups(record, compare, f any) RDD
	Join(name string, kind Join, record any, other RDD, opts []Option) RDD
	Sort(name string, order Order, opts []Option) RDD
}

// Actions run a job. Unless it says otherwise, out is a *[]T.
type Actions interface {
	Count(name string) int
	NumPartitions() int
	Collect(name string, out any)
	// CollectMap fills a *map[K]V from pairs.
	CollectMap(name string, out any)
	// EachPartition stores one partition at a time in out, until visit returns false.
	EachPartition(name string, out any, visit func() bool)
	Take(name string, n int, out any)
	// Top gives the n largest records, or the n smallest if the order is not Descending.
	Top(name string, n int, order Order, out any)
	// Reduce gives one value for each partition that is not empty.
	Reduce(name string, f, out any)
	// Sum stores the sum in a *T.
	Sum(out any)
	Stats(name string) Stats
	// Histogram counts the numbers between consecutive edges.
	Histogram(edges []float64) []int
	CountApproxDistinct(relativeError float64) int
	Drain(name string)
	Show(n int, bars string)
	// Save writes files. The name of the call selects the format.
	Save(name, path string, opts []Option)
}

// Step is the shape of a function that is applied to each record.
type Step int

// The steps. Those that end in Values leave each key as it was, and so keep the partitioning.
const (
	Map Step = iota
	MapValues
	Filter
	FlatMap
	Emit
	EmitValues
)

// Combiner folds the values of a key into one.
type Combiner struct {
	Create any  // func(V) C; nil if the first value is the start
	Zero   bool // Create ignores its argument and gives a start value, to a copy of which that is added
	Add    any  // func(C, V) C
	Merge  any  // func(C, C) C; nil if Add does that too
	Exact  bool // how values are grouped for folding cannot change the result
}

// Join says which records of two sides are paired.
type Join int

// The joins.
const (
	Inner Join = iota
	LeftOuter
	RightOuter
	FullOuter
	Semi
	Anti
	CoGroup
)

// Order says how records are sorted.
type Order struct {
	Compare    any  // a func(a, b T) int; if nil, records are pairs that sort by key
	Descending bool // Sort takes this from its options
	DropKeys   bool // only the values of the pairs come out
	Within     bool // each partition is sorted where it is
}

// Option is an optional argument of a call, under the name of the function that made it.
type Option struct {
	Name   string
	Text   string
	Number int
	On     bool
	List   []string
	Op     string // with Value, a comparison
	Value  any
}

// StorageLevel says where cached partitions are kept.
type StorageLevel int

// The storage levels.
const (
	MemoryAndDisk StorageLevel = iota
	MemoryOnly
	DiskOnly
)

// Job is an action that has run.
type Job struct {
	ID     int
	Name   string
	Stages []Stage
}

// Stage is the part of a job between shuffles.
type Stage struct {
	ID, Tasks           int
	ShuffleMap, Skipped bool
}

// Stats summarises numbers. Variance and Stdev are those of the population.
type Stats struct {
	Count                                int
	Mean, Stdev, Variance, Min, Max, Sum float64
}
