package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/executor"
	"flint/engine/op"
	"flint/engine/task"
)

// An attempt is a task that the scheduler has launched.
type attempt struct {
	launch   dag.Launch
	executor *Executor
	stage    *stage
	kill     context.CancelFunc
	tier     conf.Tier
	// restartable says that it is interpreted, and may be killed for a kernel to take its place.
	restartable bool
	rental      *rental // nil unless it runs bytecode
	kernelWait  time.Duration
	stores      map[dag.RDDID]*rdd // the cached RDDs whose partitions it writes
}

// outcome is the Result that the scheduler hands back for a winning attempt.
type outcome struct {
	*executor.Outcome
	delivered bool
}

// launch starts a task. The caller holds mu.
func (r *runner) launch(launch dag.Launch) {
	ctx, kill := context.WithCancel(r.alive)
	a := &attempt{launch: launch, executor: r.members[string(launch.Executor)], kill: kill}
	a.executor.Running++
	r.attempts[launch.Task] = a
	request, ready, err := r.request(a)
	go func() {
		defer kill()
		out := &outcome{Outcome: &executor.Outcome{}}
		if err == nil {
			err = ready(ctx)
		}
		if err == nil {
			var ran *executor.Outcome
			if ran, err = r.executor.Run(ctx, request, func(m task.Metrics) { r.progress(a, m) }); err == nil {
				out.Outcome = ran
			}
		}
		if !r.end(a, out, err) {
			r.print(out, io.Discard, io.Discard)
		}
	}()
}

func (r *runner) progress(a *attempt, m task.Metrics) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.meter(a, m, false)
	r.step(dag.Progress{Task: a.launch.Task, Tier: string(a.tier), Metrics: a.metrics(m)})
}

// request binds a task. It may be run once ready has returned nil.
func (r *runner) request(a *attempt) (request *executor.Request, ready func(context.Context) error, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Error:
			err = failure.Err
		default:
			panic(failure)
		}
	}()
	j := r.jobs[a.launch.Job]
	if j.stages[a.launch.Stage] == nil {
		j.stages[a.launch.Stage] = newStage(j)
	}
	a.stage = j.stages[a.launch.Stage]
	b := &binder{attempt: a}
	request = &executor.Request{
		Executor:  a.executor.ID,
		Partition: a.launch.Root.Index,
		Attempt:   int64(a.launch.Task),
		Action:    b.action(),
		MaxResult: r.settings.Get(conf.MaxResultSize),
	}
	return request, r.chooseTier(b, request), nil
}

// end tells the scheduler how an attempt ended, and reports whether its outcome counts.
func (r *runner) end(a *attempt, out *outcome, err error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.attempts, a.launch.Task)
	if a.executor.Running--; r.members[a.executor.ID] == nil {
		return false // the scheduler has ended it, and its files are gone
	}
	if err == nil && out.Failure != nil {
		err = out.Failure
	}
	if err != nil {
		failed := dag.TaskFailed{Task: a.launch.Task, Tier: string(a.tier), Metrics: a.metrics(out.Metrics), Cause: causeOf(err, len(r.members) > 1), Err: err}
		if failed.Cause == dag.BlockLost || failed.Cause == dag.FetchFailed {
			lost := out.Failure.Block
			failed.Block = dag.Block{Executor: dag.ExecutorID(lost.Executor), File: lost.Name}
			if lost.Owner.ID < 0 {
				failed.Cause, failed.Err = dag.Fatal, lostCheckpoint(lost)
			}
		}
		if failed.Cause != dag.Killed {
			a.executor.Failed++
		}
		r.step(failed)
		return false
	}

	a.executor.Done++
	r.meter(a, out.Metrics, true)
	if a.stage.done++; a.stage.done == 1 {
		a.stage.paced = time.Now()
	}
	done := dag.TaskDone{Task: a.launch.Task, Tier: string(a.tier), Metrics: a.metrics(out.Metrics), Result: out, ResultBytes: int64(len(out.Result))}
	for _, report := range out.Reports {
		switch report := report.(type) {
		case task.MapOutput:
			r.blocks[report.Block.Name] = report.Block
			r.unswept += out.Metrics.ShuffleWriteBytes
			done.Output = dag.MapOutput{File: report.Block.Name, Sizes: report.Sizes, Checksum: report.Checksum}
		case task.CacheBlock:
			cached := a.stores[dag.RDDID(report.Block.Owner.ID)]
			if cached == nil {
				continue // a checkpoint, which the scheduler does not own
			}
			r.blocks[report.Block.Name] = report.Block
			r.unswept += report.Bytes
			if cached.evictable.Load() {
				r.evictable.add(report.Block.Name, report.Bytes)
			}
			done.Stored = append(done.Stored, dag.CacheBlock{RDD: cached.node.ID(), Partition: report.Block.Partition, File: report.Block.Name, Length: report.Bytes, Checksum: report.Checksum})
		case op.GaveUp:
			if !a.stage.gaveUp {
				a.stage.gaveUp = true
				r.note(a, fmt.Sprintf("%d%% of keys are unique, stopped combining", 100*report.Keys/max(report.Rows, 1)))
			}
		}
	}
	r.step(done)
	return out.delivered
}

// note shows an adaptive decision beside an attempt's stage. The caller holds mu.
func (r *runner) note(a *attempt, remark string) {
	r.announce(dag.Adapted{Time: time.Now(), Stage: a.launch.Stage, RDD: a.launch.Root.RDD, Note: remark})
}

// causeOf tells the scheduler whether another attempt can help, given whether there are other executors.
func causeOf(err error, others bool) dag.Cause {
	failure, ok := errors.AsType[*task.Failure](err)
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, executor.ErrClosed), errors.Is(err, errNoKernel):
		return dag.Killed
	case !ok:
		return dag.Fatal
	}
	switch failure.Kind {
	case task.Killed:
		return dag.Killed
	case task.BlockLost:
		return dag.BlockLost
	case task.Unreachable:
		return dag.FetchFailed
	case task.Errored, task.Crashed:
		return dag.Transient
	case task.DiskFull:
		if others {
			return dag.Transient
		}
	}
	return dag.Fatal
}

func (a *attempt) metrics(m task.Metrics) dag.Metrics {
	return dag.Metrics{
		InputBytes: m.InputBytes, InputRows: m.InputRows,
		ShuffleReadBytes: m.ShuffleReadBytes, ShuffleWriteBytes: m.ShuffleWriteBytes,
		ShuffleReadRows: m.ShuffleReadRows, ShuffleWriteRows: m.ShuffleWriteRows,
		SpillBytes: m.SpillBytes, OutputBytes: m.OutputBytes, OutputRows: m.OutputRows, PeakMemory: m.PeakMemory,
		KernelWait: a.kernelWait,
	}
}
