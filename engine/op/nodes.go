// Package op holds the operators of a task: every [task.Node] and [task.Action] that is not a
// file format. They are plain data, declared in nodes.go and actions.go.
//
// A pair is any struct of two fields, the key and then the value. Fields are found by position,
// never by name. A [task.Func] with no Entry is absent.
//
// Operators that hold data spill it when the task's budget runs short, and spilling changes
// neither their output nor its order: keys come out in the order in which they were first seen,
// the values of a key are folded or listed in the order in which they arrived, and joined rows
// follow the side that is probed. That holds within each slice of an input (see [Input]).
package op

import "flint/engine/task"

// Range yields the ints Start, Start+Step, ... up to but not including End. Step 0 means 1.
type Range struct{ Start, End, Step int }

// Values yields records that the driver encoded.
type Values struct {
	Type task.Type
	Rows Rows
}

// Steps applies a fused run of maps, filters and flat maps.
type Steps struct {
	Input task.Node
	Func  task.Func // a [task.Steps]
}

// Accumulate folds its input by steps that end in a fold, and yields the outcome, even of no records.
type Accumulate struct {
	Input task.Node
	Type  task.Type // of the accumulator
	// Func is a [task.Steps] that gives its sink the accumulator at once, and nothing after that.
	Func task.Func
	Zero task.Func // a [task.Steps] from an int to the accumulator's first value
}

// Partition transforms its input as a whole.
type Partition struct {
	Input task.Node
	Func  task.Func // a [task.Partition]
	Index int       // given to Func
}

// Concat yields its inputs one after another. With none, it is empty.
type Concat struct{ Inputs []task.Node }

// Zip pairs the i-th record of Left with the i-th record of Right. Unequal lengths are an error.
type Zip struct {
	Left, Right task.Node
	Type        task.Type // of the output: a pair of a left and a right record
}

// Cartesian pairs each record of Left with each record of Right.
type Cartesian struct {
	Left, Right task.Node
	Type        task.Type // of the output: a pair of a left and a right record
}

// Enumerate pairs its records with the ints Start, Start+Stride, ... Stride 0 means 1.
type Enumerate struct {
	Input         task.Node
	Type          task.Type // of the output: a pair of a record and an int
	Start, Stride int
	// Count, if Counted, is how many records the input had when Start was worked out.
	Count   int
	Counted bool
}

// Sample draws a number in [0, 1) for each record, and keeps the record if it lies in [Lo, Hi).
// The draws depend only on Seed and Index, so disjoint bands split the input.
type Sample struct {
	Input  task.Node
	Seed   uint64
	Index  int // of the partition
	Lo, Hi float64
}

// Resample samples with replacement: it repeats each record a Poisson-distributed number of times.
type Resample struct {
	Input task.Node
	Type  task.Type
	Seed  uint64
	Index int // of the partition
	Mean  float64
}

// SampleByKey is [Sample] or [Resample] of pairs, with a fraction for each key. It drops the pairs
// whose keys have none.
type SampleByKey struct {
	Input           task.Node
	Type            task.Type
	Seed            uint64
	Index           int // of the partition
	WithReplacement bool
	Fractions       []KeyFraction
}

// KeyFraction is the share to sample of one key, which is given by its canonical bytes.
type KeyFraction struct {
	Key      []byte
	Fraction float64
}

// Match keeps the pairs whose key has these canonical bytes.
type Match struct {
	Input task.Node
	Type  task.Type
	Key   []byte
}

// Limit passes over Skip records, and yields the next N.
type Limit struct {
	Input   task.Node
	N, Skip int
}

// Pipe gives its strings to "sh -c Command" as lines, and yields the lines that the command prints.
type Pipe struct {
	Input   task.Node
	Command string
	Env     []string // KEY=VALUE, added to the worker's environment
}

// CacheWrite passes its input on and also stores it, as a block that it reports by a
// [task.CacheBlock]. It reads its input to the end even if its consumer stops early.
type CacheWrite struct {
	Input task.Node
	Type  task.Type
	RDD   int // owns the block
	Index int // of the partition
	// Counted has it store all of its input before it passes any on, so that what counters gain
	// meanwhile can be reported as the block's own.
	Counted bool
}

// CacheRead yields the records that a [CacheWrite] stored.
type CacheRead struct {
	Type  task.Type
	Block task.Block
	Bytes int64
}

// Segment is the part of one map output that holds a run of adjacent partitions.
type Segment = task.Range

// SegmentOf returns the partitions [lo, hi) of a map output.
func SegmentOf(out task.MapOutput, lo, hi int) Segment {
	s := Segment{Block: out.Block}
	for _, size := range out.Sizes[:lo] {
		s.Offset += size
	}
	for _, size := range out.Sizes[lo:hi] {
		s.Length += size
	}
	return s
}

// Input is what a wide operator reads: the records of Node, if it is set, or else segments of a
// shuffle, in map order. Each operator names the action that must have written them.
type Input struct {
	Type     task.Type
	Segments []Segment
	Node     task.Node
	// Offsets, if not nil, holds for each segment where its partitions start in its block, and where
	// the last ends. The operator may then take a slice of a few partitions at a time, and yields
	// what comes of it before it reads the next.
	Offsets [][]int64
}

// Read yields the records of a shuffle as they lie.
type Read struct {
	Type     task.Type
	Segments []Segment
	// Keyed is true for the output of [HashWrite] and [FuncWrite], false for [RoundRobinWrite].
	Keyed bool
}

// Combiner folds values of type V into one accumulator of type C for each key. Every argument of
// its functions is a deep copy, so they may change or keep it.
type Combiner struct {
	// Type is the pair of a key and an accumulator.
	Type task.Type
	// Create is a [task.Steps] that makes an accumulator from a key's first value. If it is absent,
	// V is C and the first value is the accumulator.
	Create task.Func
	// Zero says that Create yields an empty accumulator, to a deep copy of which the first value
	// must still be added.
	Zero bool
	// Add is a [task.Fold] of a V into a C.
	Add task.Func
}

// Combine yields one accumulator for each key of the pairs that [HashWrite] or [FuncWrite] wrote.
// If the maps combined already, V is C and Add is the function that merges accumulators.
type Combine struct {
	Input    Input
	Combiner Combiner
}

// Distinct yields the first of each set of equal records that [DistinctWrite] wrote.
type Distinct struct{ Input Input }

// Group collects the values of each key of the pairs that [HashWrite] or [FuncWrite] wrote.
// A slice too large for the budget is an error that names its key.
type Group struct {
	Input Input
	Type  task.Type // of the output: a pair of a key and a slice
}

// CoGroup is [Group] for two inputs.
type CoGroup struct {
	Left, Right Input
	Type        task.Type // of the output: a pair of a key and a pair of slices
}

// SortedGroups streams the values of each key to Func, however many they are. It reads pairs that
// [HashWrite] or [FuncWrite] wrote. Keys come in an arbitrary but fixed order.
type SortedGroups struct {
	Input   Input
	Compare task.Func // a [task.Compare] of values; if it is absent they keep their order
	Func    task.Func // a [task.Group]
}

// JoinKind says which rows a [Join] yields, and so what its values are.
type JoinKind uint8

// The kinds of join, with the values that they yield. A Maybe[T] is a struct{Value T; OK bool}.
const (
	Inner      JoinKind = iota // struct{V; W}
	LeftOuter                  // struct{V; Maybe[W]}
	RightOuter                 // struct{Maybe[V]; W}
	FullOuter                  // struct{Maybe[V]; Maybe[W]}
	Semi                       // V, for each left row that has a match
	Anti                       // V, for each left row that has none

	// Only a [RowJoin] has these.
	Mark   // each left row once, and whether it has a match
	Single // as LeftOuter, but a second match is an error
)

// Join matches the keys of pairs that [HashWrite] or [FuncWrite] wrote. It builds a table from one
// side and probes it with the other. Any kind can build either side.
type Join struct {
	Left, Right Input
	Kind        JoinKind
	Type        task.Type // of the output: a pair of a key and the kind's value
	BuildLeft   bool
	// Broadcast, if not empty, names the content of the build side, which is then the same for all
	// tasks that use the name. A worker keeps the table from one such task to the next.
	Broadcast string
}

// Order says how records are ordered.
type Order struct {
	// Compare is a [task.Compare] of whole records. If it is absent, records are pairs, ordered by key.
	Compare    task.Func
	Descending bool
	// DropKey leaves out the key of each pair once it has served, so that only the value is yielded.
	// It does not apply with Compare.
	DropKey bool
	// Columns, if there are any, order SQL rows, and the other fields do not apply.
	Columns []SortColumn
}

// Sort yields the records that [RangeWrite] wrote with the same Order, sorted stably.
// To sort another kind of shuffle, give it a [Read] as Input.Node.
type Sort struct {
	Input Input
	Order Order
}
