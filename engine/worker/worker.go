// Package worker is the process that runs tasks, one at a time, for an executor. A kernel and the
// interpreting flint binary are both workers; they differ in where their programs come from.
package worker

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"flint/engine/shared"
	"flint/engine/task"
)

// Loader is where a worker gets its programs.
type Loader interface {
	// Warm does ahead of time what the first Load would do. WarmMore does what only some tasks need.
	Warm()
	WarmMore()
	// Load returns the program for a stage's source.
	Load(source string) (*task.Program, error)
	// LimitStack gives the size beyond which a stack ends the process.
	LimitStack(bytes int)
	// Wear reports whether the loader has loaded any source, and whether it should load no more.
	Wear() (used, spent bool)
	// Explain describes a panic. It is called from the deferred function that recovered it.
	Explain(recovered any) *task.Failure
}

// Main is a kernel's main function. It does not return.
func Main(register func(*task.Program)) {
	p := task.NewProgram()
	register(p)
	New().Serve(compiled{p})
}

// compiled is the loader of a kernel, which has one program.
type compiled struct{ program *task.Program }

func (compiled) Warm()                                {}
func (compiled) WarmMore()                            {}
func (c compiled) Load(string) (*task.Program, error) { return c.program, nil }
func (compiled) LimitStack(bytes int)                 { debug.SetMaxStack(bytes) }
func (compiled) Wear() (used, spent bool)             { return false, false }
func (compiled) Explain(recovered any) *task.Failure  { return PanicFailure(recovered, callers()) }

// Worker is this process's side of its link to the executor.
type Worker struct {
	conn     *Conn
	monitor  *monitor
	host     *host
	loader   Loader
	maxStack int
	stages   map[int64]*Stage
	loaded   map[int64]*task.Program
}

// New takes over the descriptors that the executor passed. From now on the process dies with the
// executor.
func New() *Worker {
	if _, err := syscall.GetsockoptInt(controlFD, syscall.SOL_SOCKET, syscall.SO_TYPE); err != nil {
		fmt.Fprintln(os.Stderr, "This program is a part of flint, which starts it when it needs to.")
		os.Exit(2)
	}
	// A task gets one core. With more, the collector takes time from the tasks of other workers.
	runtime.GOMAXPROCS(1)
	syscall.CloseOnExec(controlFD)
	syscall.CloseOnExec(lifelineFD)
	go func() {
		_, _ = os.NewFile(lifelineFD, "lifeline").Read(make([]byte, 1))
		die()
	}()
	control := os.NewFile(controlFD, "control")
	conn := NewConn(control, control)
	return &Worker{
		conn:    conn,
		monitor: startMonitor(conn),
		host:    &host{conn: conn},
		stages:  map[int64]*Stage{},
		loaded:  map[int64]*task.Program{},
	}
}

// die kills the process group that this worker leads, and so whatever its tasks started.
func die() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(1)
}

// Serve runs the executor's orders. It does not return.
func (w *Worker) Serve(loader Loader) {
	w.loader = loader
	// Only runtime.Goexit gets here: run recovers every panic.
	defer w.Quit(&task.Failure{Kind: task.Exited, Message: "the task called runtime.Goexit"})
	for {
		var order Order
		if _, err := w.conn.Receive(&order); err != nil {
			w.Quit(task.FailureOf(fmt.Errorf("the worker cannot read its task: %w", err)))
		}
		if order.Warm {
			w.warm(order.MemoryLimit)
			continue
		}
		done, result := w.run(&order)
		notice := Notice{Footprint: w.monitor.end(), Done: done}
		if err := w.conn.Send(&notice, result); err != nil {
			w.Quit(task.FailureOf(fmt.Errorf("the worker cannot send its outcome: %w", err)))
		}
	}
}

// warm gets ready for the first task. A script's comes at once; a user at the prompt leaves time for more,
// and for a collection that would otherwise fall in that task.
func (w *Worker) warm(memoryLimit int64) {
	w.monitor.uncollected(memoryLimit, w.loader.Warm)
	for range 40 {
		if n, _, _ := syscall.Recvfrom(controlFD, make([]byte, 1), syscall.MSG_PEEK|syscall.MSG_DONTWAIT); n > 0 {
			return
		}
		time.Sleep(time.Millisecond)
	}
	w.monitor.uncollected(memoryLimit, w.loader.WarmMore)
	runtime.GC()
}

// Quit fails the running task and ends the process. Any goroutine may call it.
func (w *Worker) Quit(failure *task.Failure) {
	_ = w.conn.Send(&Notice{Done: &Done{Failure: failure, Spent: true}}, nil) // the executor may be gone
	die()
}

// maxStrays is how many goroutines the user's code may leave running before its worker is replaced.
// Some are harmless, such as those of idle network connections.
const maxStrays = 64

func (w *Worker) run(order *Order) (done *Done, result []byte) {
	w.monitor.begin(order.MemoryLimit)
	if limit := stackLimit(order.MemoryLimit); limit != w.maxStack {
		w.maxStack = limit
		debug.SetMaxStack(limit)
		w.loader.LimitStack(limit)
	}
	worn, _ := w.loader.Wear()
	program, err := w.prepare(order)
	if err != nil {
		return &Done{Failure: task.FailureOf(err), Spent: true, Unrun: worn}, nil
	}

	t := task.New(order.Spec, program, w.stages[order.StageID].Captured, w.host)
	t.Result.StreamTo(func(piece []byte) error { return w.conn.Send(&Notice{}, piece) })
	w.monitor.watch(&t.Meter)
	goroutines := runtime.NumGoroutine()
	shared.Begin(t)
	out, err := w.protect(t, order.Action)
	updates, updateErr := shared.End()
	w.host.closeAll()

	done = &Done{Metrics: t.Meter.Read()}
	_, done.Spent = w.loader.Wear()
	if err == nil {
		err = updateErr
	}
	if err != nil {
		done.Failure = task.FailureOf(err)
		done.Spent = done.Spent || runtime.NumGoroutine() > goroutines
		return done, nil
	}
	done.Spent = done.Spent || runtime.NumGoroutine() > maxStrays
	done.Reports, done.Blocks, done.Updates = out.Reports, out.Blocks, updates
	return done, out.Result
}

// stackLimit stops an endless recursion well short of the memory limit, since a stack grows by
// copying itself into one of twice the size.
func stackLimit(memoryLimit int64) int {
	return int(min(max(memoryLimit/3, 16<<20), 256<<20))
}

// prepare brings the worker's stages and broadcast values up to date, and returns the order's program.
func (w *Worker) prepare(order *Order) (p *task.Program, err error) {
	for _, id := range order.ForgetStages {
		delete(w.stages, id)
		delete(w.loaded, id)
	}
	for _, id := range order.ForgetBroadcasts {
		shared.Drop(id)
	}
	if order.Stage != nil {
		defer w.recoverInto(&err)
		if p, err = w.loader.Load(order.Stage.Source); err != nil {
			return nil, err
		}
		w.stages[order.StageID], w.loaded[order.StageID] = order.Stage, p
	}
	if p = w.loaded[order.StageID]; p == nil {
		return nil, errors.New("the worker was not sent the task's stage")
	}
	return p, nil
}

func (w *Worker) protect(t *task.Task, a task.Action) (out task.Output, err error) {
	defer w.recoverInto(&err)
	return t.Run(a)
}

// recoverInto must be deferred.
func (w *Worker) recoverInto(err *error) {
	if r := recover(); r != nil {
		*err = w.loader.Explain(r)
	}
}
