package op

import (
	"encoding/binary"
	"errors"

	"flint/engine/task"
)

// Target is the shuffle to which a map task writes. The task reports a [task.MapOutput].
type Target struct {
	Shuffle    int
	Map        int // index of the map task
	Partitions int
}

// HashWrite partitions pairs by the hash of their keys.
type HashWrite struct {
	Input  task.Node
	Type   task.Type
	Target Target
	// Combiner, if set, combines values before they are written, so the shuffle holds pairs of
	// Combiner.Type.
	Combiner *Combiner
	Policy   Policy
}

// DistinctWrite partitions records by the hash of the whole record, and drops repeats as it goes.
type DistinctWrite struct {
	Input  task.Node
	Type   task.Type
	Target Target
	Policy Policy
}

// Policy governs combining on the map side.
type Policy struct {
	// FlushBytes is the logical size at which the table is written out and emptied. The table is
	// held whatever memory is free, so this should be at most a quarter of a task's budget.
	// 0 means 16 MB.
	FlushBytes int64
	// MayGiveUp lets a task stop combining when keys prove nearly unique, which it reports by [GaveUp].
	MayGiveUp bool
	// KeepsAll says that combining spares only the keys, so that it pays only while they fit the processor's cache.
	KeepsAll bool
}

// GaveUp reports that a map task stopped combining, after Rows records had only made Keys keys.
type GaveUp struct{ Rows, Keys int64 }

// RoundRobinWrite deals records to the partitions in turn, from a start fixed by the map's index.
type RoundRobinWrite struct {
	Input  task.Node
	Type   task.Type
	Target Target
}

// FuncWrite partitions pairs by a function of their keys. A result out of range is an error.
type FuncWrite struct {
	Input  task.Node
	Type   task.Type
	Target Target
	Func   task.Func // a [task.Steps] from a key to an int
}

// RangeWrite partitions records so that each partition sorts before the next.
type RangeWrite struct {
	Input   task.Node
	Type    task.Type
	Target  Target
	Order   Order
	Samples [][]byte // results of [SampleKeys] with the same Order; the same for all maps
	// Counted adds to each partition a frame of one record with no key, which tells the number of records
	// in the partitions before it. The keys of the others must not be empty.
	Counted bool
}

// Count counts records. Its result is [Rows] with no Data.
type Count struct{ Input task.Node }

// Drain reads its input for the effects. It has no result.
type Drain struct{ Input task.Node }

// Collect returns records as [Rows]. Put a [Limit] under it to take only some.
type Collect struct {
	Input task.Node
	Type  task.Type
}

// Reduce folds its records in order, and returns [Rows] that hold the outcome, or nothing if there
// were no records.
type Reduce struct {
	Input task.Node
	Type  task.Type
	Func  task.Func // a [task.Fold]
}

// Top returns, as [Rows], the N records that a stable sort would put first, in that order.
// For the largest, set Order.Descending.
type Top struct {
	Input task.Node
	Type  task.Type
	Order Order
	N     int
}

// SampleKeys draws up to N records evenly and counts them all. Its result is for [RangeWrite].
type SampleKeys struct {
	Input task.Node
	Type  task.Type
	Order Order
	N     int
	Index int // of the partition; it seeds the draws
	Bytes int // if positive, fewer are drawn once the first ones take this much
}

// ThinSamples makes one result like that of [SampleKeys] from many: at most N records, evenly spaced.
type ThinSamples struct {
	Type    task.Type
	Order   Order
	Samples [][]byte
	N       int
}

// Sketch returns a HyperLogLog sketch of its records, for [EstimateDistinct].
type Sketch struct {
	Input task.Node
	Type  task.Type
	// RelativeError is the standard error wanted of the estimate, such as 0.05.
	RelativeError float64
}

// Sum adds up [Numeric] records. Its result is for [SumOf].
type Sum struct {
	Input task.Node
	Type  task.Type
}

// Stats summarises [Numeric] records. Its result is for [StatsOf].
type Stats struct {
	Input task.Node
	Type  task.Type
}

// Histogram counts the [Numeric] records between each edge and the next. The last bucket includes
// its upper edge; NaNs and records outside the edges are not counted. Its result is for [HistogramOf].
type Histogram struct {
	Input task.Node
	Type  task.Type
	Edges []float64 // two or more, ascending
}

// Rows is a number of records and their encodings, one after another.
type Rows struct {
	Count int
	Data  []byte
}

// A result that holds Rows is their data and then their count, which is known last.
const countSize = 8

// RowsOf parses the result of [Count], [Collect], [Reduce] or [Top].
func RowsOf(result []byte) (Rows, error) {
	end := len(result) - countSize
	if end < 0 {
		return Rows{}, errors.New("a task's result has no count of rows")
	}
	return Rows{Count: int(binary.LittleEndian.Uint64(result[end:])), Data: result[:end:end]}, nil
}

func init() {
	task.Register(
		Range{}, Values{}, Steps{}, Accumulate{}, Partition{}, Concat{}, Zip{}, Cartesian{}, Enumerate{}, Sample{},
		Resample{}, SampleByKey{}, Match{}, Limit{}, Pipe{}, CacheWrite{}, CacheRead{},
		Read{}, Combine{}, Distinct{}, Group{}, CoGroup{}, SortedGroups{}, Join{}, Sort{},
		HashWrite{}, DistinctWrite{}, RoundRobinWrite{}, FuncWrite{}, RangeWrite{}, GaveUp{},
		Count{}, Drain{}, Collect{}, Reduce{}, Top{}, SampleKeys{}, ThinSamples{}, Sketch{},
		Sum{}, Stats{}, Histogram{},
	)
}
