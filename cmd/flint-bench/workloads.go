package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// A workload is a job that each engine with a text for it runs, or else a probe of Flint alone.
type workload struct {
	name, group string
	variant     variant
	// job names the texts, if the name does not.
	job  string
	args []argument
	// flags are Flint's, beyond the usual ones.
	flags []string
	// base is a workload that the targets measure this one against.
	base string
	// alone says that only Flint runs. It must give the answer of base, and meets the peers' times there.
	alone bool
	// once says that no engine's time is worth a second run.
	once bool
	// rivals are the peers, other than Spark, whose times the targets use.
	rivals []product
	// readBack makes this a writer. Its last argument is a new folder, and its answer is what
	// this job gives when Flint runs it on that folder.
	readBack string
	// arbitrary is the number of values at the end of the answer that may differ between engines.
	arbitrary int
	// query says that there is one text, in SQL, and that the only argument is the folder of its tables.
	query bool
	// total makes this the sum of the workloads that are partOf it.
	total  bool
	partOf string
	// onCluster are the targets of the cluster variant.
	targets, onCluster []target

	probe func(context.Context, *bench) ([]check, error)
}

// text returns the name of the workload's texts.
func (w workload) text() string { return cmp.Or(w.job, w.name) }

// source returns the workload's text for an engine, if it has one.
func (w workload) source(e engine) (source, bool) {
	if w.query && (e.extension == sqlExtension || e == duckSQL) {
		e.extension = queryExtension
	}
	s, ok := sources()[w.text()+e.extension]
	return s, ok
}

func (w workload) sameness() func(a, b string) bool {
	if w.query {
		return sameDecimal
	}
	return same
}

// An argument makes one of a job's arguments, for the given product and scale.
type argument func(context.Context, *bench, product, scale) (string, error)

const (
	budget    = 256 << 20
	manyTasks = 10_000
	// linear is the growth allowed for ten times the work.
	linear = 13
	// firstAndTake is the size of the 11 rows that First and Take pick in the store-sales job.
	firstAndTake = 11 * 3
)

// workloads lists them in the order in which they run, which puts first what a run cut short would
// miss most. A base comes before those that need it.
func workloads() []workload {
	var (
		tight     = []string{"--executor-memory", fmt.Sprint(budget>>20, "m")}
		fits      = []target{memoryWithin(1.25 * budget)}
		spills    = []target{fits[0], timeOverBase(linear)}
		nearLocal = []target{timeOverBase(1.3)}
		fastest   = []product{duckDB, polars}
		beatAll   = append(slices.Clone(beatSpark), twiceTheFastest)
		heldOut   = []argument{holdoutGBK.orCopy(holdoutUTF8)}
	)
	wording := func(name string) workload {
		return workload{name: name, group: "holdout", args: heldOut, base: "holdout", alone: true, targets: beatAll}
	}
	operator := func(name string, args ...argument) workload {
		return workload{name: name, group: "operators", args: args, targets: beatSpark}
	}
	besideDuckDB := func(w workload, onCluster ...target) workload {
		w.targets, w.rivals, w.onCluster = append(slices.Clone(beatSpark), matchDuckDB), []product{duckDB}, onCluster
		return w
	}
	reader := func(name, job string, input dataset) workload {
		return workload{name: name, group: "files", job: job, args: []argument{input.path}, targets: beatSpark}
	}
	writer := func(name, readBack string, rows int) workload {
		return workload{name: name, group: "files", readBack: readBack, args: []argument{scaled(rows)}, targets: beatSpark}
	}
	compared := []workload{
		{name: "sales", group: "sales", args: []argument{exportGBK.orCopy(exportUTF8)}, arbitrary: firstAndTake,
			rivals: fastest, targets: append(slices.Clone(beatAll), memoryWithin(400e6)), onCluster: nearLocal},
		{name: "holdout", group: "holdout", args: heldOut, rivals: fastest, targets: beatAll},
		wording("holdout-parse"),
		wording("holdout-decimal"),
		{name: "visits", group: "holdout", args: []argument{visits.path}, rivals: fastest, targets: beatAll},

		besideDuckDB(operator("many-keys", orders.path)),
		besideDuckDB(operator("sort", orders.path)),
		besideDuckDB(operator("join", orders.path, members.path), nearLocal...),
		operator("word-count", words.path),
		operator("distinct", orders.path),
		operator("group", orders.path),
		operator("broadcast-join", orders.path, products.path),
		operator("skewed-join", orders.path, members.path),
		operator("cached", orders.path),
		operator("narrow", scaled(100_000_000)),
		operator("numeric", scaled(60_000_000)),

		reader("read-text", "", exportUTF8),
		reader("read-gzip", "read-text", tableGzip),
		reader("read-csv", "", tableCSV),
		reader("read-json", "", tableJSON),
		reader("read-parquet", "", tableParquet),
		writer("write-text", "read-text", 15_000_000),
		writer("write-gzip", "read-text", 5_000_000),
		writer("write-csv", "read-csv", 5_000_000),
		writer("write-json", "read-json", 5_000_000),
		writer("write-parquet", "read-parquet", 10_000_000),
	}
	return append(inVariants(append(compared, tpchWorkloads()...)...), []workload{
		{name: "merge", group: "binlog", readBack: "read-parquet", args: []argument{snapshot.path, binlog.path}, targets: beatSpark},

		{name: "latency", group: "latency", probe: probeLatency},
		{name: "spill-sort-tenth", group: "limits", job: "spill-sort", args: []argument{tenthUTF8.path}, flags: tight, targets: fits},
		{name: "spill-sort", group: "limits", args: []argument{exportUTF8.path}, flags: tight, base: "spill-sort-tenth", once: true, targets: spills},
		{name: "spill-join-tenth", group: "limits", job: "spill-join", args: []argument{tenthUTF8.path}, flags: tight, targets: fits},
		{name: "spill-join", group: "limits", args: []argument{exportUTF8.path}, flags: tight, base: "spill-join-tenth", once: true, targets: spills},
		{name: "few-tasks", group: "limits", job: "tasks", args: []argument{fixed(cores)}},
		{name: "many-tasks", group: "limits", job: "tasks", args: []argument{scaled(manyTasks)}, base: "few-tasks",
			targets: []target{addedTimeEach(manyTasks, 200*time.Microsecond)}},
		{name: "scheduler", group: "limits", probe: probeScheduler},
		{name: "ui", group: "ui", probe: probeUI},

		// It is last because its servers stay until the end.
		{name: "hdfs-sales", group: "hdfs", job: "sales", args: []argument{exportOnHDFS}, arbitrary: firstAndTake, targets: beatSpark},
	}...)
}

// choose returns the workloads and groups that are named, with their bases and parts. No names means all.
func choose(names []string) ([]workload, error) {
	all := workloads()
	if len(names) == 0 {
		return all, nil
	}
	wanted := map[string]bool{}
	for _, name := range names {
		found := false
		for _, w := range all {
			if name == w.name || name == w.group {
				wanted[w.name], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("there is no workload or group %q; --list shows them", name)
		}
	}
	for _, w := range slices.Backward(all) {
		if wanted[w.name] || w.partOf != "" && wanted[w.partOf] {
			wanted[w.name], wanted[w.base] = true, true
		}
	}
	return slices.DeleteFunc(all, func(w workload) bool { return !wanted[w.name] }), nil
}

func fixed(n int) argument {
	return func(context.Context, *bench, product, scale) (string, error) { return fmt.Sprint(n), nil }
}

func scaled(n int) argument {
	return func(_ context.Context, _ *bench, _ product, s scale) (string, error) { return fmt.Sprint(s.of(n)), nil }
}
