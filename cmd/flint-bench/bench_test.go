package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func testBench(t *testing.T) *bench {
	t.Helper()
	b, err := newBench(options{dir: t.TempDir(), scale: 1e-4, runs: 3, peers: []product{spark}, log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// replay is a product that gives each engine's runs in turn.
type replay map[engine][]run

func (r replay) version() string { return "replay" }

func (r replay) run(_ context.Context, j job) (next run, _ error) {
	if len(r[j.engine]) == 0 {
		return next, errors.New("no run is left")
	}
	next, r[j.engine] = r[j.engine][0], r[j.engine][1:]
	return next, nil
}

func TestReport(t *testing.T) {
	ran := func(seconds time.Duration, megabytes int64, value string) run {
		return run{time: seconds * time.Second, peak: megabytes * 1e6, answer: answer{value}}
	}
	thrice := func(r run) []run { return []run{r, r, r} }
	b := testBench(t)
	b.peers = append(b.peers, duckDB)
	runs := replay{
		// Small, large, and on a cluster. Of Spark's APIs only the faster runs large twice.
		sparkRDD: {ran(9, 900, "1"), ran(2, 500, "1"), ran(20, 900, "7")},
		sparkSQL: {ran(9, 900, "1"), ran(1, 400, "1"), ran(7, 950, "7"), ran(6, 500, "7")},
		duckSQL:  append(thrice(ran(1, 10, "1")), ran(1, 50, "7")),
		flintGo:  append(thrice(ran(4, 20, "1")), ran(9, 100, "7"), ran(2, 150, "7"), ran(1, 100, "7"), ran(3, 200, "7")),
		flintSQL: slices.Concat(thrice(ran(2, 20, "1")), thrice(ran(1, 100, "7")), []run{ran(1, 1, "6")}),
	}
	for _, p := range []product{flint, spark, duckDB} {
		b.runners[p] = started{runner: runs}
	}
	for _, w := range inVariants(workload{name: "sort", args: []argument{fixed(1)},
		targets: append(slices.Clone(beatSpark), matchDuckDB), onCluster: []target{timeOverBase(2)}}) {
		b.measure(t.Context(), w)
	}
	want := strings.ReplaceAll(`
| Workload | Flint Go | Flint SQL | Spark RDD | Spark SQL | DuckDB | Times Spark's speed: Go, SQL (≥ 4) | Share of its memory: Go, SQL (≤ 25%) |
| --- | --- | --- | --- | --- | --- | --- | --- |
| ~sort~ | 2.00 s, 150 MB | 1.00 s, 100 MB | 20.00 s, 900 MB | 6.00 s, 500 MB | 1.00 s, 50 MB | **3**, 6 | **30%**, 20% |

| Workload | Small: Flint Go | Small: Flint SQL | Small: Spark RDD | Small: Spark SQL | Small: DuckDB | Times DuckDB's time: Go, SQL (≤ 3) | Cluster: Go | Cluster: SQL |
| --- | --- | --- | --- | --- | --- | --- | --- | --- |
| ~sort~ | 4.00 s, 20 MB | 2.00 s, 20 MB | 2.00 s, 500 MB | 1.00 s, 400 MB | 1.00 s, 10 MB | **4**, 2 | 3.00 s, 200 MB | **failed** |

| Workload | Measure | Result (Go, SQL) | Target |
| --- | --- | --- | --- |
| ~sort~ | Times DuckDB's speed | **0.5**, 1 | ≥ 1 |
| ~sort-cluster~ | Time over that of ~sort~ | 1.5, – | ≤ 2 |

- ~sort-cluster~ **failed**. Flint SQL: its answer differs from the first: value 1 is 6 against 7
`, "~", "`")
	if got := b.report(); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant it to end with%s", got, want)
	}
	for e, left := range runs {
		if len(left) > 0 {
			t.Errorf("%s has %d runs left", e, len(left))
		}
	}
}

func TestTotalLeavesOutAnEngineThatFailed(t *testing.T) {
	b, part := testBench(t), workload{name: "part", partOf: "all"}
	b.results = []result{
		{workload: part, timings: timings{flintSQL: {1, 5}, duckSQL: {1, 1}}},
		{workload: part, timings: timings{flintSQL: {2, 3}}, failures: map[engine]error{duckSQL: io.EOF}},
	}
	b.measure(t.Context(), workload{name: "all", total: true})
	if r := b.result("all"); !maps.Equal(r.timings, timings{flintSQL: {3, 5}}) || len(r.faults()) != 1 {
		t.Errorf("got %v, and the faults %v", r.timings, r.faults())
	}
}

func TestSQLGetsItsArgumentsAsLiterals(t *testing.T) {
	s, err := source{`{{define "n"}}{{arg 1}}{{end}}`, `SELECT {{arg 0}}, {{template "n"}};`}.fill([]string{`/it's\{{`, "12"})
	if want := `SELECT '/it\'s\\{{', 12;` + "\n"; err != nil || s.body != want {
		t.Errorf("got %q and error %v, want %q", s.body, err, want)
	}
}

func TestAnswers(t *testing.T) {
	for _, test := range []struct {
		a, b      string
		arbitrary int
		agree     bool
	}{
		{`{"Key":{"Store":"A1","Hour":"07"},"Value":0.30000000000000004}`, `"A1" "07" 3.0E-1`, 0, true},
		{`[{"sum":"12"}] [{"n":[1,2]}]`, `12 1 2`, 0, true},
		{`1.0001`, `1`, 0, false},
		{`90000000000000001`, `90000000000000002`, 0, false},
		{`"07"`, `"7"`, 0, false},
		{`"e"`, `"E"`, 0, false},
		{`1 2`, `1 3`, 1, true},
		{`1 2`, `1`, 1, false},
		{``, ``, 0, false},
	} {
		a, errA := parseAnswer([]byte(test.a))
		b, errB := parseAnswer([]byte(test.b))
		if err := cmp.Or(errA, errB); err != nil {
			t.Fatal(err)
		}
		if err := a.compare(b, test.arbitrary, same); (err == nil) != test.agree {
			t.Errorf("%s against %s: got error %v", test.a, test.b, err)
		}
	}
	for _, broken := range []string{`{"a":1`, `[1,`, `warning`} {
		if a, err := parseAnswer([]byte(broken)); err == nil {
			t.Errorf("%s was read as %v", broken, a)
		}
	}
}

func TestEveryJobHasAWitness(t *testing.T) {
	var earlier []string
	for _, w := range workloads() {
		has := func(e engine) bool {
			s, _ := w.source(e)
			return s.body != ""
		}
		isPeer := func(e engine) bool { return e.product != flint && has(e) }
		if w.probe == nil && !w.total && (!slices.ContainsFunc(flint.engines(), has) || !w.alone && !slices.ContainsFunc(engines, isPeer)) {
			t.Errorf("%s lacks a text for Flint or for any peer", w.name)
		}
		if w.base != "" && !slices.Contains(earlier, w.base) {
			t.Errorf("%s does not follow its base", w.name)
		}
		earlier = append(earlier, w.name)
	}
}

func TestCommandLine(t *testing.T) {
	for args, want := range map[string]string{
		"--list many-tasks hdfs":       "limits     few-tasks\nlimits     many-tasks\nhdfs       hdfs-sales\n",
		"--list holdout-parse-cluster": "holdout    holdout\nholdout    holdout-parse\ncluster    holdout-parse-cluster\n",
		"sorts":                        "Error: there is no workload or group \"sorts\"; --list shows them\n",
		"--scale 0":                    "Error: --scale must be from 0.0001 to 1000\n",
		"--peers flink":                "Error: there is no peer \"flink\"; --help names them\n",
	} {
		var out strings.Builder
		cmd := newCommand()
		cmd.SetArgs(strings.Fields(args))
		cmd.SetOut(&out)
		cmd.SetErr(&out)
		if err := cmd.Execute(); out.String() != want {
			t.Errorf("%s: got %q and error %v, want %q", args, &out, err, want)
		}
	}
}

func TestDataIsSeeded(t *testing.T) {
	first, second := testBench(t), testBench(t)
	for _, d := range []dataset{exportGBK, holdoutGBK, visits, words, orders, members, tableCSV, tableJSON, tableParquet} {
		read := func(b *bench) string {
			path, err := d.path(t.Context(), b, flint, b.scale)
			data, readErr := os.ReadFile(path)
			if err := cmp.Or(err, readErr); err != nil {
				t.Fatal(err)
			}
			return string(data)
		}
		if data := read(first); data == "" || data != read(second) {
			t.Errorf("%s is empty, or differs from one time to the next", d.name)
		}
	}
}

func TestSimulationHoldsEveryMapOutput(t *testing.T) {
	const tasks, partitions = 500, 200
	if r, err := simulate(5, tasks); err != nil || r.peak < tasks*partitions {
		t.Errorf("got a heap of %d bytes and error %v", r.peak, err)
	}
}

func TestMemoryCountsDescendants(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	// Only the subshell is large, and it stays so until its input ends.
	const size = 20e6
	cmd := exec.Command("sh", "-c", `(big=$(head -c 20000000 /dev/zero | tr '\0' x); echo; read -r _); :`)
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	_, err := bufio.NewReader(stdout).ReadByte()
	tree := processTree{cmd.Process.Pid: true}
	alone := tree.resident()
	tree.discover()
	together := tree.resident()
	if err := cmp.Or(err, stdin.Close(), cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	if alone <= 0 || alone >= size || together < size || tree[os.Getpid()] {
		t.Errorf("the shell has %d bytes, and %d with its descendants", alone, together)
	}
}
