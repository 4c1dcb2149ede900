package worker

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"flint/engine/heap"
	"flint/engine/task"
)

const (
	// sampleEvery bounds how far a task can overshoot the memory budget unseen.
	sampleEvery = 20 * time.Millisecond
	// samplesPerProgress makes progress arrive ten times a second.
	samplesPerProgress = 5
	// idleSamples is how long a worker idles before it returns its free memory to the system.
	idleSamples = 50
	// footprintStep is the least change in memory that is worth a message.
	footprintStep = 1 << 20
)

// monitor tells the executor how the running task is doing and how much memory the process holds,
// and tunes the collector. It samples on a clock of its own, so that a short task costs no timer.
type monitor struct {
	conn *Conn
	wake chan struct{}

	mu        sync.Mutex // held while sending, so that no progress follows the end of its task
	busy      bool
	idle      int // samples since the last task
	meter     *task.Meter
	sent      task.Metrics
	footprint int64
	measured  time.Time
	limit     int64
	ballast   []byte
	percent   int // the collector's
	huge      bool
}

func startMonitor(conn *Conn) *monitor {
	m := &monitor{conn: conn, wake: make(chan struct{}, 1), idle: idleSamples}
	go func() {
		for range m.wake {
			for n := 1; m.sample(n%samplesPerProgress == 0); n++ {
				time.Sleep(sampleEvery)
			}
			debug.FreeOSMemory()
		}
	}()
	return m
}

// begin marks the start of a task.
func (m *monitor) begin(memoryLimit int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.limit != memoryLimit {
		m.tune(memoryLimit)
	}
	if m.idle >= idleSamples {
		m.wake <- struct{}{}
	}
	m.busy, m.idle = true, 0
}

// tune relaxes the collector under a limit. Most tasks keep little and allocate much, so that by
// default they would collect every 4 MB; the ballast, which is never touched and so never resident,
// spaces the collections out.
func (m *monitor) tune(limit int64) {
	debug.SetGCPercent(-1)
	if size := int(min(limit/8, maxBallast)); size != len(m.ballast) {
		m.ballast = make([]byte, size)
	}
	if m.limit = limit; limit >= roomy && !m.huge {
		m.huge = true
		heap.UseHugePages(roomy) // after the ballast, which would be zeroed if it lay in that range
	}
	debug.SetMemoryLimit(limit + int64(len(m.ballast)))
	m.percent = mostGrowth
	debug.SetGCPercent(m.percent)
}

// pace lets the heap grow between collections by what they cost, which is the memory that holds
// pointers. Tables and buffers hold none, and garbage in proportion to them would only take fresh pages.
func (m *monitor) pace() {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(sizes)
	live, scanned := max(sizes[0].Value.Uint64(), 1), sizes[1].Value.Uint64()
	room := mostGrowth * (uint64(len(m.ballast)) + min(scanned, live))
	if percent := int(min(max(room/live, leastGrowth), mostGrowth)); percent != m.percent {
		m.percent = percent
		debug.SetGCPercent(percent)
	}
}

const (
	maxBallast = 12 << 20
	// The heap grows by between these percentages of its size before it is collected.
	leastGrowth, mostGrowth = 25, 200
	// roomy is a limit under which the memory that huge pages round up to does not matter.
	roomy = 512 << 20
)

// uncollected runs warm, nearly all of whose allocations stay.
func (m *monitor) uncollected(memoryLimit int64, warm func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.limit != memoryLimit {
		m.tune(memoryLimit) // which may collect, and is quickest now
	}
	debug.SetGCPercent(-1)
	warm()
	debug.SetGCPercent(m.percent)
}

// watch reports the progress of the task that has this meter.
func (m *monitor) watch(meter *task.Meter) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.meter, m.sent = meter, task.Metrics{}
}

// end marks the end of a task, and returns the footprint if it has not been measured lately.
func (m *monitor) end() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.busy, m.meter = false, nil
	if time.Since(m.measured) < sampleEvery/4 {
		return 0
	}
	return m.measure()
}

// measure returns the footprint if it has changed, or else 0.
func (m *monitor) measure() int64 {
	m.measured = time.Now()
	now := footprint(int64(len(m.ballast)))
	if max(now-m.footprint, m.footprint-now) < footprintStep {
		return 0
	}
	m.footprint = now
	return now
}

// sample sends what has changed, and reports whether to go on sampling.
func (m *monitor) sample(progress bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.busy {
		m.idle++
		return m.idle < idleSamples
	}
	m.pace()
	notice := Notice{Footprint: m.measure()}
	// The first comes early, since the driver judges by it whether to build a kernel.
	if (progress || m.sent == task.Metrics{}) && m.meter != nil {
		if now := m.meter.Read(); now != m.sent {
			m.sent, notice.Progress = now, &now
		}
	}
	if progress || notice != (Notice{}) { // an empty notice shows that the worker is not frozen
		_ = m.conn.Send(&notice, nil) // if the executor is gone, the lifeline ends the process
	}
	return true
}
