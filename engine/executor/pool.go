package executor

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"flint/engine/task"
	"flint/engine/worker"
)

const (
	// idlePerSlot lets a loop of jobs move between the interpreter and a few kernels without
	// starting a process.
	idlePerSlot = 4

	// What a worker holds before its task has done anything.
	kernelBase      = 4 << 20
	interpreterBase = 16 << 20
	// minHeap is the least room to allocate that a worker gets, however small the budget.
	minHeap = 16 << 20
	// interpreterStart is about how long a new worker takes to get ready to interpret.
	interpreterStart = 50 * time.Millisecond
)

// pool owns the worker processes, and keeps their memory under the budget.
//
// Each running task is leased an equal share. Its operators spill at half the share, and its
// collector works to keep the process under four fifths. The user's own data is beyond either, so
// the pool also watches the real sizes: over the budget it retires idle workers, and well over it,
// it kills the largest running one.
type pool struct {
	dir      string
	slots    int
	budget   int64
	noSpares bool
	noGo     bool

	mu       sync.Mutex
	idle     []*process // least recently used first
	busy     map[*process]bool
	starting int
	released chan struct{} // closed at the next release, if any task waits for that
	closed   bool
	pending  sync.WaitGroup // workers being warmed or reaped
}

// lease is a task's share of the budget, in bytes.
type lease struct {
	operators int64 // for task.Memory
	heap      int64 // for the collector
}

func (p *process) base() int64 {
	if p.kernel == "" {
		return interpreterBase
	}
	return kernelBase
}

func (pl *pool) lease(p *process) lease {
	share := pl.budget / int64(pl.slots)
	operators := max(share/2, 1)
	return lease{operators: operators, heap: max(share/5*4, p.base()+operators+minHeap)}
}

// acquire returns a worker that can run the program: the one used last, or else a new one.
func (pl *pool) acquire(program Program) (*process, error) {
	pl.mu.Lock()
	for deadline := time.Now().Add(interpreterStart); ; {
		for i, p := range slices.Backward(pl.idle) {
			if p.kernel == program.Kernel || program == (Program{}) {
				pl.idle = slices.Delete(pl.idle, i, i+1)
				pl.busy[p] = true
				pl.mu.Unlock()
				return p, nil
			}
		}
		// The tasks of a small job are done sooner one after another than by starting an interpreter.
		if !program.interpreted() || pl.interpreters() == 0 || !pl.awaitRelease(deadline) {
			break
		}
	}
	for pl.full() && len(pl.idle) > 0 {
		pl.idle[0].close()
		pl.idle = slices.Delete(pl.idle, 0, 1)
	}
	pl.starting++
	pl.mu.Unlock()

	p, err := start(program.Kernel, pl.dir)
	pl.mu.Lock()
	defer pl.mu.Unlock()
	if pl.starting--; err != nil {
		return nil, err
	}
	pl.busy[p] = true
	return p, nil
}

// awaitRelease reports whether a worker is released before the deadline. It lets go of mu meanwhile.
func (pl *pool) awaitRelease(deadline time.Time) bool {
	if pl.released == nil {
		pl.released = make(chan struct{})
	}
	released := pl.released
	pl.mu.Unlock()
	defer pl.mu.Lock()
	select {
	case <-released:
		return true
	case <-time.After(time.Until(deadline)):
		return false
	}
}

// full reports whether one more worker would be too many. It must be called with mu held.
func (pl *pool) full() bool { return pl.noSpares && len(pl.idle)+len(pl.busy)+pl.starting >= pl.slots }

// release takes a worker back, to keep or to retire.
func (pl *pool) release(p *process, reusable bool) {
	pl.mu.Lock()
	defer pl.mu.Unlock()
	delete(pl.busy, p)
	if pl.released != nil {
		close(pl.released)
		pl.released = nil
	}
	if !reusable || pl.closed || p.killedFor() != nil {
		pl.retire(p)
		return
	}
	p.pooled = true
	pl.idle = append(pl.idle, p)
	pl.trim()
}

// retire must be called with mu held.
func (pl *pool) retire(p *process) { pl.pending.Go(p.close) }

// trim retires idle workers while there are too many or the pool is over its budget, and returns
// the memory that the rest hold. It must be called with mu held.
func (pl *pool) trim() (total int64) {
	for _, p := range pl.idle {
		total += p.footprint
	}
	for p := range pl.busy {
		total += p.footprint
	}
	// One worker for each slot stays, or a budget below their base size would start one for each task.
	tooLarge := func() bool {
		return total > pl.budget && len(pl.idle)+len(pl.busy) > pl.slots || total > pl.ceiling()
	}
	for len(pl.idle) > 0 && (len(pl.idle) > idlePerSlot*pl.slots || tooLarge()) {
		total -= pl.idle[0].footprint
		pl.retire(pl.idle[0])
		pl.idle = slices.Delete(pl.idle, 0, 1)
	}
	return total
}

// ceiling is the total at which a task is killed. It is above the budget because a collector
// overshoots its limit for moments, and because workers need some memory to run at all.
func (pl *pool) ceiling() int64 {
	return max(pl.budget+pl.budget/5, pl.budget/2+int64(pl.slots)*(interpreterBase+3*minHeap))
}

// observe records the size of a running worker, and acts if the pool has grown too large.
func (pl *pool) observe(p *process, footprint int64) {
	pl.mu.Lock()
	defer pl.mu.Unlock()
	if p.killedFor() != nil {
		return
	}
	p.footprint = footprint
	if pl.trim() <= pl.ceiling() {
		return
	}
	for other := range pl.busy {
		if other.footprint > p.footprint {
			p = other
		}
	}
	p.kill(&task.Failure{Kind: task.OutOfMemory, Message: fmt.Sprintf(
		"out of memory: the task holds %s, and the budget for all tasks is %s; %s",
		humanize.IBytes(uint64(p.footprint)), humanize.IBytes(uint64(pl.budget)), memoryAdvice)})
	p.footprint = 0
}

const memoryAdvice = "raise spark.executor.memory, or keep less in memory at once"

// warm starts interpreting workers until there are n. A failure is left for the first task to meet.
func (pl *pool) warm(n int) {
	pl.mu.Lock()
	defer pl.mu.Unlock()
	if pl.closed {
		return
	}
	pl.pending.Go(func() {
		// The lock is held while they start, so that a task waits for one and starts no other.
		pl.mu.Lock()
		defer pl.mu.Unlock()
		for n -= pl.interpreters(); n > 0 && !pl.closed && !pl.full(); n-- {
			p, err := start("", pl.dir)
			if err != nil {
				return
			}
			if !pl.noGo {
				_ = p.conn.Send(&worker.Order{Warm: true, MemoryLimit: pl.lease(p).heap}, nil)
			}
			p.pooled = true
			pl.idle = append(pl.idle, p)
		}
	})
}

func (pl *pool) interpreters() (n int) {
	for _, p := range pl.idle {
		if p.kernel == "" {
			n++
		}
	}
	for p := range pl.busy {
		if p.kernel == "" {
			n++
		}
	}
	return n
}

// close must be called when no task is running.
func (pl *pool) close() {
	pl.mu.Lock()
	pl.closed = true
	for _, p := range pl.idle {
		pl.retire(p)
	}
	pl.idle = nil
	pl.mu.Unlock()
	pl.pending.Wait()
}
