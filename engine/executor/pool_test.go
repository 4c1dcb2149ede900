package executor

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"flint/engine/task"
)

// fakeKernels returns distinct kernels, each of which is this test binary as a worker.
func fakeKernels(t *testing.T, n int) (stages []*Stage) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for i := range n {
		path := filepath.Join(dir, strconv.Itoa(i))
		if err := os.Symlink(self, path); err != nil {
			t.Fatal(err)
		}
		stages = append(stages, &Stage{ID: int64(i + 1), Program: Program{Kernel: path}})
	}
	return stages
}

func pidIn(t *testing.T, e *Executor, stage *Stage, a task.Action) int {
	t.Helper()
	req := request(a)
	req.Stage = stage
	out := run(t, e, req)
	if out.Failure != nil {
		t.Fatal(out.Failure)
	}
	return number(t, string(out.Result))
}

func TestWithNoSparesAWorkerEndsBeforeTheNextStarts(t *testing.T) {
	e := newExecutor(t, Config{Slots: 1, NoSpares: true})
	stages := fakeKernels(t, 2)
	first := pidIn(t, e, stages[0], pid)
	e.Warm(1)
	e.pool.pending.Wait()
	if again := pidIn(t, e, stages[0], pid); again != first || len(e.pool.idle) != 1 {
		t.Errorf("the kernel ran in %d and then in %d, and %d workers are idle", first, again, len(e.pool.idle))
	}
	if pidIn(t, e, stages[1], pid); syscall.Kill(first, 0) == nil {
		t.Error("the first worker is still there")
	}
}

var hugeAdvice = define("hugeAdvice", func(t *task.Task, _ string) error {
	maps, _ := os.ReadFile("/proc/self/smaps") // a system without it takes no such advice
	return answer(t, strings.Contains(string(maps), " hg "))
})

func TestWarmWorkersAskForNoHugePagesUnderASmallBudget(t *testing.T) {
	e := newExecutor(t, Config{Slots: 1, Memory: 128 << 20})
	e.Warm(1)
	if e.pool.pending.Wait(); result(t, e, hugeAdvice) != "false" {
		t.Error("the worker asked for huge pages")
	}
}

func TestRecentKernelsStayWarm(t *testing.T) {
	e := newExecutor(t, Config{Slots: 1})
	stages := fakeKernels(t, idlePerSlot+1)
	var pids []int
	for _, stage := range stages {
		pids = append(pids, pidIn(t, e, stage, pid))
	}
	awaitDeath(t, pids[0])
	for i, stage := range stages[1:] {
		if got := pidIn(t, e, stage, pid); got != pids[i+1] {
			t.Errorf("kernel %d was started again", i+1)
		}
	}
	if got := pidIn(t, e, noProgram, pid); got != pids[len(pids)-1] {
		t.Error("a stage with no program did not use a warm worker")
	}
}

var keep = define("keep", func(t *task.Task, _ string) error {
	hoard = append(hoard, pattern(80<<20))
	time.Sleep(50 * time.Millisecond) // for the worker to measure itself
	return answer(t, os.Getpid())
})

func TestIdleWorkersYieldTheirMemory(t *testing.T) {
	e := newExecutor(t, Config{Slots: 1, Memory: 128 << 20})
	stages := fakeKernels(t, 2)
	first := pidIn(t, e, stages[0], keep)
	pidIn(t, e, stages[1], keep)
	awaitDeath(t, first)
}

var churn = define("churn", func(t *task.Task, _ string) error {
	hoard = make([][]byte, t.Memory.Limit()>>20)
	for i := range 600 {
		block := make([]byte, 1<<20)
		for j := 0; j < len(block); j += 4096 {
			block[j] = 1
		}
		hoard[i%len(hoard)] = block
	}
	return nil
})

func TestTaskThatKeepsToItsBudgetIsNotKilled(t *testing.T) {
	result(t, newExecutor(t, Config{Slots: 1, Memory: 192 << 20}), churn)
}

func TestRandomCancellationLeaksNothing(t *testing.T) {
	e := newExecutor(t, Config{Slots: 2})
	result(t, e, pid) // the runtime opens its own descriptors on first use
	files, goroutines := len(list(t, "/dev/fd")), runtime.NumGoroutine()
	var wg sync.WaitGroup
	for seed := range uint64(3) {
		wg.Go(func() {
			random := rand.New(rand.NewPCG(seed, 1))
			for range 40 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.ExpFloat64()*float64(20*time.Millisecond)))
				out, err := e.Run(ctx, request([]script{writeBlocks, large, endless}[random.IntN(3)]), nil)
				cancel()
				if err != nil || out.Failure != nil && out.Failure.Kind != task.Killed {
					t.Errorf("got %+v, %v", out, err)
					return
				}
				e.RemoveBlocks(out.Blocks...)
			}
		})
	}
	wg.Wait()
	if left := list(t, e.Dir()); left != nil || len(e.store.files) > 0 {
		t.Errorf("left %v and %v", left, e.store.files)
	}
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	if now := len(list(t, "/dev/fd")); now > files {
		t.Errorf("open files went from %d to %d", files, now)
	}
	await(t, "goroutines to end", func() bool { return runtime.NumGoroutine() <= goroutines })
}
