package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"flint/dag"
)

// eventually waits for something that happens in the background. It bounds no performance.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw that %s", what)
		}
	}
}

func (s *shell) tasksStarted() (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, event := range s.events {
		if _, ok := event.(dag.TaskStart); ok {
			n++
		}
	}
	return n
}

func TestTakeReadsOnlyThePartitionsThatItNeeds(t *testing.T) {
	s := newShell(t)
	s.eval(`numbers := sc.Range(0, 1000, Partitions(100))`)
	for _, c := range []struct {
		action string
		tasks  int
	}{{"First()", 1}, {"Take(10)", 1}, {"Take(11)", 2}, {"Take(35)", 4}, {"Take(0)", 0}, {"Take(5000)", 100}} {
		before := s.tasksStarted()
		s.eval("numbers." + c.action)
		if tasks := s.tasksStarted() - before; tasks != c.tasks {
			t.Errorf("%s ran %d tasks, want %d", c.action, tasks, c.tasks)
		}
	}
}

func TestTheIteratorCanBeLeftAndNested(t *testing.T) {
	s := newShell(t)
	s.expect(`
		var seen []int
		for i := range sc.Range(0, 100, Partitions(50)).ToLocalIterator() {
			if seen = append(seen, sc.Range(0, i, Partitions(1)).Count()); i == 2 {
				break
			}
		}
		seen`, "[0 1 2]")
	if tasks := s.tasksStarted(); tasks != 2+3 {
		t.Errorf("%d tasks ran", tasks)
	}
}

func TestJobsFromSeveralGoroutinesShareAShuffle(t *testing.T) {
	newShell(t).expect(`
		seen := sc.Counter("seen")
		sums := sc.Range(0, 1000).CountBy(func(i int) int { seen.Add(1); return i % 10 })
		counts := make([]int, 4)
		var wg sync.WaitGroup
		for i := range counts {
			wg.Go(func() { counts[i] = sums.Count() })
		}
		wg.Wait()
		counts
		seen.Value()`, "[10 10 10 10] 1000")
}

func TestPrintsComeInPartitionOrderFromTheWinningAttempt(t *testing.T) {
	inBothTiers(t, func(s *shell) {
		crashOnce(s)
		s.expect(`sc.Range(0, 4, Partitions(4)).Foreach(func(i int) {
			fmt.Println("task", i)
			if i == 0 {
				time.Sleep(50 * time.Millisecond)
				crashOnce()
			}
		})`, "task 0\ntask 1\ntask 2\ntask 3")
	})
}

func TestFailuresNameTheirCauseAndLeaveTheEngineWorking(t *testing.T) {
	interpretThenCompile(t, func(s *shell) {
		s.eval("func forever(n int) int { return forever(n+1) + 1 }\nnumbers := sc.Range(0, 3)")
		for _, c := range [][]string{
			{"numbers.\nMap(func(i int) int {\nreturn []int{1}[i]\n}).Count()", "test.flint:3", "index out of range"},
			{`numbers.Map(forever).Count()`, "test.flint:1", "stack overflow"},
			{`numbers.Foreach(func(int) { os.Exit(3) })`, "os.Exit"},
			{"total := 0\nnumbers.Foreach(func(i int) { total += i })", "total", "Counter"},
			{`numbers.Map(func(int) int { return numbers.Count() })`, "numbers", "RDD"},
			{`numbers.KeyBy(func(i int) *int { return &i }).GroupByKey()`, "GroupByKey", "pointer"},
			{`numbers.Distinct(Descending())`, "Descending does not apply"},
			{`numbers.Repartition(0)`, "number of partitions"},
			{`numbers.Map[int](nil)`, "nil"},
			{`numbers.KeyBy(strconv.Itoa).SortBy[int](nil)`, "the function is nil"},
			{`var none RDD[int]; none.Union(numbers)`, "never made"},
			{`numbers.Map(func(int) func() { return nil }).ZipWithIndex()`, "ZipWithIndex: cannot send"},
			{`numbers.Sample(true, 1e300)`, "fraction"},
			{`numbers.TakeSample(true, 1e12)`, "spark.driver.memory"},
			{`numbers.KeyBy(strconv.Itoa).TopByKey(-1, func(i int) int { return i })`, "TopByKey", "-1"},
			{`sc.Parallelize([]any{[]int{1}}).Distinct().Count()`, "Count: cannot use []int as a key"},
			{`numbers.Filter(func(int) bool { return false }).First()`, "First", "empty"},
			{`numbers.Map(strconv.Itoa).Sum()`, "string, not numbers"},
			{`sc.Parallelize([]int{math.MaxInt, 1}).Sum()`, "overflow"},
			{`numbers.Zip(sc.Range(0, 4)).Count()`, "Zip"},
			{`numbers.Pipe("echo broken >&2; exit 1").Count()`, "Count: the command", "broken"},
			{`sc.TextFile("no/such/file").Count()`, "no/such/file"},
			{`sc.Set("spark.sql.shufle.partitions", "1")`, "spark.sql.shuffle.partitions"},
		} {
			s.expectError(c[0], c[1:]...)
			s.expect(`numbers.Count()`, "3")
		}
		s.expect(`func() (failed bool) {
			defer func() { _, failed = recover().(error) }()
			numbers.Map(func(i int) int { return 1 / i }).Count()
			return
		}()`, "true")
	}, "spark.executor.memory=128m") // which bounds the stack
}

func TestResultsTooLargeForTheDriver(t *testing.T) {
	skipIfShort(t)
	s := newShell(t, "spark.driver.maxResultSize=1m", "spark.driver.memory=32m")
	s.expectError(`sc.Range(0, 1e7).Collect()`, "spark.driver.maxResultSize (1m)", "ToLocalIterator")
	s.expectError(`sc.Range(0, 1e6, Partitions(100)).Collect()`, "spark.driver.maxResultSize (1m)")
	s.expectError(`sc.Set("spark.driver.maxResultSize", "0"); sc.Range(0, 5e6).Collect()`, "spark.driver.memory (32m)")
	s.expect(`len(sc.Range(0, 1e6).Collect())`, "1000000")
}

func TestAnInterruptEndsAnEndlessTaskAndKeepsTheVariables(t *testing.T) {
	inBothTiers(t, func(s *shell) {
		started := filepath.Join(s.t.TempDir(), "started")
		s.eval(`kept := sc.Range(0, 4)`)
		ctx, interrupt := context.WithCancel(s.t.Context())
		ended := make(chan error)
		go func() {
			_, err := s.try(ctx, fmt.Sprintf(`kept.Foreach(func(int) { os.Mkdir(%q, 0o700); for {} })`, started))
			ended <- err
		}()
		eventually(s.t, "the task started", func() bool { _, err := os.Stat(started); return err == nil })
		interrupt()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			s.t.Errorf("the cell ended with %v", err)
		}
		s.expect(`kept.Count()`, "4")
		if status := s.Summaries()[0].Status; status != dag.Cancelled {
			s.t.Errorf("the job is %s", status)
		}
	})
}

func TestAutoMovesASlowJobToAKernel(t *testing.T) {
	skipIfShort(t)
	s := newShell(t)
	// Interpreted, this would take hours.
	s.expect(`sc.Range(0, 2).Map(func(i int) (n int) { for j := range 1_000_000_000 { n += j & 1 }; return n }).Sum()`, "1000000000")
	if stage := s.lastJob().Stages[0]; !slices.Contains(stage.Tiers, "native") || stage.Failures != 0 {
		t.Errorf("tiers %v, %d failures", stage.Tiers, stage.Failures)
	}
}

func TestAutoNeverRestartsATaskWithEffects(t *testing.T) {
	s, log := newShell(t), filepath.Join(t.TempDir(), "log")
	s.eval(fmt.Sprintf(`log := %q`, log))
	ended := make(chan error)
	go func() {
		_, err := s.try(t.Context(), `sc.Range(0, 1, Partitions(1)).Map(func(i int) int {
			f, _ := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
			f.WriteString("ran\n")
			for _, err := os.Stat(log + ".go-on"); err != nil; _, err = os.Stat(log + ".go-on") {
				time.Sleep(time.Millisecond)
			}
			return i
		}).Count()`)
		ended <- err
	}()
	eventually(t, "a kernel was built", func() bool {
		s.runner.mu.Lock()
		defer s.runner.mu.Unlock()
		return slices.ContainsFunc(s.runner.kernels.builds, func(b *build) bool { return b.path != "" })
	})
	if err := errors.Join(os.WriteFile(log+".go-on", nil, 0o600), <-ended); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(log); string(text) != "ran\n" || s.tasksStarted() != 1 {
		t.Errorf("%d tasks started, and logged %q", s.tasksStarted(), text)
	}
}

func TestALoopOfJobsBuildsOneKernel(t *testing.T) {
	s := newShell(t, "flint.tier=native")
	s.expect(`
		total := 0
		for n := range 5 {
			total += sc.Range(0, 3).Map(func(i int) int { return i * n }).Sum()
		}
		total`, "30")
	if builds := len(s.runner.kernels.builds); builds != 1 {
		t.Errorf("%d kernels were built", builds)
	}
}

func TestASortAndItsSampleShareOneKernel(t *testing.T) {
	s := newShell(t, "flint.tier=native")
	s.expect(`sc.Range(0, 3).SortBy(func(i int) int { return -i }).Map(strconv.Itoa).Collect()`, "[2 1 0]")
	if builds := len(s.runner.kernels.builds); builds != 1 {
		t.Errorf("%d kernels were built", builds)
	}
	if sample, sort := s.Summaries()[0].Stages[0], s.lastJob().Stages[1]; sample.Metrics.KernelWait == 0 || sort.Metrics.KernelWait != 0 {
		t.Errorf("the sample waited %v for the kernel, and the sort %v", sample.Metrics.KernelWait, sort.Metrics.KernelWait)
	}
}

func TestWithoutGoJobsAreInterpretedAndTheShellSaysSoOnce(t *testing.T) {
	s := newShell(t, "flint.goroot="+t.TempDir())
	s.eval(`large := sc.Parallelize([]string{strings.Repeat("x", 5<<20)}, Partitions(1))`)
	s.expect(`large.Map(func(s string) int { return len(s) >> 20 }).Sum()`, "5")
	s.expect(`large.Map(func(s string) int { return len(s) >> 21 }).Sum()`, "2")
	if len(s.warnings) != 1 || !strings.Contains(s.warnings[0], "interpreted") {
		t.Errorf("warnings: %q", s.warnings)
	}
	s.expectError(`sc.Set("flint.tier", "native"); sc.Range(0, 1).Map(strconv.Itoa).Count()`, "Go")
}

func TestAdaptationSaysWhatItDecided(t *testing.T) {
	s := newShell(t, "flint.tier=native")
	s.eval(`
		add := func(a, b int) int { return a + b }
		large := sc.Range(0, 500_000).KeyBy(func(i int) int { return i })
		small := sc.Range(0, 10).KeyBy(func(i int) int { return i })`)
	for _, c := range [][3]string{
		{`small.ReduceByKey(add).Count()`, "10", "200 → 1 partition"},
		{`large.Join(small).Count()`, "10", "broadcast"},
		{`large.JoinWith(small, func(_, l, r int) int { return l }).ReduceByKey(add).Count()`, "10", "broadcast"},
		{`small.PartitionBy(3).ReduceByKey(add).Count()`, "10", "no shuffle"},
		{`large.ReduceByKey(add).Count()`, "500000", "stopped combining"},
	} {
		if s.expect(c[0], c[1]); !strings.Contains(s.notes(), c[2]) {
			t.Errorf("%s: the notes %q lack %q", c[0], s.notes(), c[2])
		}
	}
	const floats = `sc.Range(0, 560_000).MapToPair(func(i int) (int, float64) { return i % 132_000, 1 / float64(1+i) }).
		ReduceByKey(func(a, b float64) float64 { return a + b }).Filter(func(k int, _ float64) bool { return k < 500 }).CollectAsMap()`
	if adaptive := fmt.Sprint(s.eval(floats)); adaptive != fmt.Sprint(s.eval(`sc.Set("spark.sql.adaptive.enabled", "false"); `+floats)) {
		t.Error("floats are rounded by whether execution is adaptive")
	}
	s.expect(`sc.Set("spark.sql.adaptive.enabled", "false"); small.ReduceByKey(add).GetNumPartitions()`, "200")
}

func TestLostAndCorruptBlocksAreComputedAgain(t *testing.T) {
	s := newShell(t)
	s.expect(`
		counts := sc.Range(0, 1000, Partitions(3)).CountBy(func(i int) int { return i % 100 })
		cached := counts.MapValues(func(n int) int { return 2 * n }).Cache()
		cached.Values().Sum()`, "2000")
	for _, damage := range []func(string) error{os.Remove, flipAByte} {
		for _, file := range s.files() {
			if err := damage(file); err != nil {
				t.Fatal(err)
			}
		}
		s.expect(`cached.Values().Sum()`, "2000")
	}
}

func flipAByte(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data[len(data)/2] ^= 1
	return os.WriteFile(path, data, 0o600)
}

func TestFilesGoWhenNothingRefersToThem(t *testing.T) {
	s := newShell(t)
	s.expect(`
		counts := sc.Range(0, 1000).CountBy(func(i int) int { return i % 100 })
		sorted := counts.Join(counts).SortByKey().Cache()
		saved := sorted.Keys().Checkpoint()
		sorted.Count()`, "100")
	held := func() int {
		runtime.GC()
		entries, _ := filepath.Glob(filepath.Join(s.executor.Dir(), "[0-9]*"))
		return len(entries)
	}
	s.eval(`counts, sorted = Pairs[int, int]{}, Pairs[int, Joined[int, int]]{}`)
	eventually(t, "only the checkpoint is left", func() bool { return held() == 1 && len(s.files()) == 0 })
	s.expect(`saved.Sum()`, "4950")
	s.eval(`saved = RDD[int]{}`)
	eventually(t, "no file is left", func() bool { return held() == 0 })
}

func TestMemoryOnlyEvictsAndRecomputes(t *testing.T) {
	skipIfShort(t)
	s := newShell(t, "spark.executor.memory=32m", "flint.tier=native")
	s.expect(`
		computed := sc.Counter("computed")
		rows := sc.Range(0, 480, Partitions(8)).Map(func(int) string { computed.Add(1); return strings.Repeat("x", 100_000) })
		rows.Persist(MemoryOnly).Count()
		rows.Count()
		computed.Value()`, "480 480 480")
	if in := s.lastJob().Stages[0].Metrics.InputBytes; in == 0 || s.tasksStarted() != 16 || len(s.files()) >= 8 {
		t.Errorf("%d bytes read from the cache, which has %d files", in, len(s.files()))
	}
}
