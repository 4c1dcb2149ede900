package op

import "flint/engine/task"

// The operators of this file are for SQL. They find the columns of a record by paths.

// A Path leads to a part of a record, by the indexes of nested fields.
type Path []int

// A Column is a value that may be NULL. The value of a NULL is zero.
type Column struct {
	Value Path
	Null  Path // a bool; nil if the column is never NULL
}

// A SortColumn orders rows as SQL does: NaN is the greatest number.
type SortColumn struct {
	Column
	Descending, NullsFirst bool
}

// Total folds its records in order, and yields the outcome, or nothing if there were none.
type Total struct {
	Input task.Node
	Type  task.Type
	Func  task.Func // a [task.Fold]
}

// Best yields the N records that a stable sort would put first, in that order.
type Best struct {
	Input task.Node
	Type  task.Type
	Order Order
	N     int
}

// RowJoin is [Join] for rows, which are never changed and so may share memory. It reads pairs that
// [JoinWrite] wrote. If the probing side is a Node, its values are not encoded unless the join spills.
type RowJoin struct {
	Left, Right Input
	Kind        JoinKind // not RightOuter
	// Type is the output: a struct of a left value, a right value and two bools, which say whether
	// each is present. A side that is absent is all NULL. Semi, Anti and Mark yield no right value,
	// but for Mark the second bool says whether there is a match.
	Type task.Type
	// Nulls lists the NULL flags of each side's value.
	Nulls [2][]Path
	// Residual is a [task.Steps] that passes on the outputs whose rows match. It may be absent.
	Residual task.Func
	// Unmatchable is as in [JoinWrite].
	Unmatchable Path
	BuildLeft   bool // not for Mark or Single
	Broadcast   string
	// Offers holds, for each field of the key, the ID under which the table's values are offered to the
	// scan that probes it in place, or 0; see [task.Task.Offer].
	Offers []int64
}

// JoinWrite is [HashWrite] for a side of a [RowJoin].
type JoinWrite struct {
	Input  task.Node
	Type   task.Type
	Target Target
	// Unmatchable, if not nil, leads to the last int64 of the key. It is 0 unless the row can match nothing,
	// and then differs from that of every row of the other side.
	Unmatchable Path
	// Spread deals such rows to the partitions in turn.
	Spread bool
}

// Sieve drops records whose Column is not among the keys that [DistinctWrite] wrote, which have
// that column's type. It may keep a few others.
type Sieve struct {
	Input     task.Node
	Type      task.Type
	Column    Path
	Keys      []Segment
	Broadcast string // as in [Join]
	Offer     int64  // as in [RowJoin]
}

// OrderedWrite writes rows for a [Sort] or a [Window] with the same columns, or for a [Read]. It
// partitions them by the hash of the first Hashed columns.
type OrderedWrite struct {
	Input   task.Node
	Type    task.Type
	Target  Target
	Columns []SortColumn
	Hashed  int
}

// WholeWrite puts all its records in one partition, which comes no earlier than those of earlier
// maps. So a [Read] of the partitions in turn keeps the order of the input.
type WholeWrite struct {
	Input  task.Node
	Type   task.Type
	Target Target
	Maps   int
}

// Window sorts rows, and yields each with the values of some window functions. Of a partition it
// needs in memory only the frame of an aggregate whose start moves.
type Window struct {
	Input Input
	// Columns order the rows. The first Partitioning of them make the partitions.
	Columns      []SortColumn
	Partitioning int
	Type         task.Type // of the output: a struct whose first field is the row
	Funcs        []WindowFunc
}

// Ranked is a [Window] whose functions all are [WindowKind.Streams]. It stores no rows after the sort.
type Ranked struct {
	Window
	// Spread says that the one partition of the window is spread over those of a [RangeWrite] that is
	// Counted. It does not go with DenseRank.
	Spread bool
}

// Streams reports whether the function depends only on the keys of the rows so far.
func (k WindowKind) Streams() bool { return k == RowNumber || k == Rank || k == DenseRank }

// A WindowKind says what a [WindowFunc] computes.
type WindowKind uint8

// The kinds of window function.
const (
	RowNumber WindowKind = iota
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile      // with N tiles
	Shifted    // the value N rows on, or back if N is negative
	NthValue   // the N-th value of the frame, from 1
	Aggregated // the aggregates of the frame
)

// A WindowFunc is one function of a [Window].
type WindowFunc struct {
	Kind       WindowKind
	To         Column // in the output
	N          int
	Start, End Bound

	// These are for the kinds that pick a row's value. Where there is none to pick, the value is the
	// current row's Default, if that has a Value, or else NULL.
	From, Default Column
	IgnoreNulls   bool

	// These are for Aggregated.
	State  task.Type
	Empty  task.Func // a [task.Steps] from any record to the state of no rows
	Lift   task.Func // a [task.Steps] from a row to its state
	Merge  task.Func // a [task.Fold] of states
	Result task.Func // a [task.Steps] from a state to what lies at To
}

// A BoundKind says how one end of a frame is found.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded BoundKind = iota // at that end of the partition
	ByRows                     // Rows on from the current row
	ByPeers                    // at that end of the rows that sort like the current one
	ByValue                    // at that end of the rows whose Key equals the current row's Limit
)

// A Bound is one end of a frame, and belongs to it.
type Bound struct {
	Kind       BoundKind
	Rows       int
	Key, Limit SortColumn // of one type, and both in the order of the rows
}

func init() {
	task.Register(Total{}, Best{}, RowJoin{}, JoinWrite{}, Sieve{}, OrderedWrite{}, WholeWrite{}, Window{}, Ranked{})
}
