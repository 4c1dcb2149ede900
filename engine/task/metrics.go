package task

import "sync/atomic"

// Metrics is what a task has done so far. It is plain data.
type Metrics struct {
	InputBytes, InputRows               int64 // read from files, the cache or the driver
	ShuffleReadBytes, ShuffleReadRows   int64
	ShuffleWriteBytes, ShuffleWriteRows int64
	SpillBytes                          int64
	OutputBytes, OutputRows             int64 // consumed by an action that is not a shuffle
	Steps                               int64 // of SQL's bytecode, which a kernel would spare
	PeakMemory                          int64 // most that operators reserved at once; known at the end
}

// Add adds other to m. PeakMemory becomes the larger of the two.
func (m *Metrics) Add(other Metrics) {
	m.InputBytes += other.InputBytes
	m.InputRows += other.InputRows
	m.ShuffleReadBytes += other.ShuffleReadBytes
	m.ShuffleReadRows += other.ShuffleReadRows
	m.ShuffleWriteBytes += other.ShuffleWriteBytes
	m.ShuffleWriteRows += other.ShuffleWriteRows
	m.SpillBytes += other.SpillBytes
	m.OutputBytes += other.OutputBytes
	m.OutputRows += other.OutputRows
	m.Steps += other.Steps
	m.PeakMemory = max(m.PeakMemory, other.PeakMemory)
}

// Meter holds the live [Metrics] of a task, which its worker samples while it runs.
// Operators add to it once for each block or batch, not for each record.
type Meter struct {
	InputBytes, InputRows               atomic.Int64
	ShuffleReadBytes, ShuffleReadRows   atomic.Int64
	ShuffleWriteBytes, ShuffleWriteRows atomic.Int64
	SpillBytes                          atomic.Int64
	OutputBytes, OutputRows             atomic.Int64
	Steps                               atomic.Int64

	peakMemory atomic.Int64
}

// Read returns the present values.
func (m *Meter) Read() Metrics {
	return Metrics{
		InputBytes:        m.InputBytes.Load(),
		InputRows:         m.InputRows.Load(),
		ShuffleReadBytes:  m.ShuffleReadBytes.Load(),
		ShuffleReadRows:   m.ShuffleReadRows.Load(),
		ShuffleWriteBytes: m.ShuffleWriteBytes.Load(),
		ShuffleWriteRows:  m.ShuffleWriteRows.Load(),
		SpillBytes:        m.SpillBytes.Load(),
		OutputBytes:       m.OutputBytes.Load(),
		OutputRows:        m.OutputRows.Load(),
		Steps:             m.Steps.Load(),
		PeakMemory:        m.peakMemory.Load(),
	}
}
