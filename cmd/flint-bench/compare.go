package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// contention is how many times slower than a peer's best engine another may be at first, and yet run again.
	contention = 1.3
	// stuck is how long a process may take, at scale 1 or below, before it is ended so that the rest can run.
	stuck = 3 * time.Minute
)

// A timing sums up the runs of one engine.
type timing struct {
	time time.Duration
	peak int64 // bytes
}

func (t timing) String() string { return seconds(t.time) + ", " + megabytes(t.peak) }

// medianOf returns the median time with the highest peak.
func medianOf(runs []run) (t timing) {
	var times []time.Duration
	for _, r := range runs {
		times, t.peak = append(times, r.time), max(t.peak, r.peak)
	}
	t.time = median(times)
	return t
}

type timings map[engine]timing

// fastest returns the best timing among some engines, if any of them ran.
func (ts timings) fastest(among ...engine) (best timing, ran bool) {
	for _, e := range among {
		if t, ok := ts[e]; ok && (!ran || t.time < best.time) {
			best, ran = t, true
		}
	}
	return best, ran
}

// compare runs a workload on every engine that has a text for it. The peers go first, so that one
// of them gives the answer that all must match.
func (b *bench) compare(ctx context.Context, r *result) {
	products := append(slices.Clone(b.peers), flint)
	if r.alone {
		products, r.answer = []product{flint}, b.result(r.base).answer
	}
	for _, p := range products {
		runs := map[engine][]run{}
		// again adds runs until an engine has n, or fails.
		again := func(e engine, n int) {
			for len(runs[e]) < n && r.failures[e] == nil && ctx.Err() == nil {
				next, err := b.runOnce(ctx, r, e, len(runs[e]) == 0)
				if errors.Is(err, errNotFor) {
					return
				} else if err != nil {
					r.failures[e] = err
					delete(r.timings, e)
					return
				}
				runs[e] = append(runs[e], next)
				r.timings[e] = p.summarize(runs[e])
				b.logf("%-24s %-16s %s", r.name, e, timing{next.time, next.peak})
			}
		}
		for _, e := range p.engines() {
			job := warmed{e, r.text()}
			if p.session && !b.warm[job] && !b.check {
				again(e, 2)
			}
			again(e, 1)
			b.warm[job] = true
		}
		// Targets use all of Flint's engines, but only the best of a peer's.
		best, _ := r.timings.fastest(p.engines()...)
		for _, e := range p.engines() {
			if t, ran := r.timings[e]; ran && (p == flint || ratio(t.time, best.time) <= contention) {
				again(e, b.runsOf(r.workload, p))
			}
		}
	}
}

// runsOf returns how often a product runs a workload. Only a time that a target uses is worth repeating.
func (b *bench) runsOf(w workload, p product) int {
	switch {
	case b.check || w.once:
		return 1
	case p.session:
		return 2
	case p == flint || slices.Contains(w.rivals, p):
		return b.runs
	}
	return 1
}

// summarize gives a session's best run, since its first is not as warm, and otherwise the median.
func (p product) summarize(runs []run) timing {
	if p.session {
		runs = []run{slices.MinFunc(runs, func(a, b run) int { return cmp.Compare(a.time, b.time) })}
	}
	return medianOf(runs)
}

// runOnce runs a workload and checks the answer. A writer's output is read only after its first run.
func (b *bench) runOnce(ctx context.Context, r *result, e engine, first bool) (done run, err error) {
	out := filepath.Join(b.temp, "output")
	defer func() { err = errors.Join(err, os.RemoveAll(out)) }()
	j, err := b.job(ctx, r.workload, e, out)
	if err != nil {
		return done, err
	}
	if err := cacheInputs(j.args); err != nil {
		return done, err
	}
	if done, err = b.execute(ctx, j); err != nil || r.readBack != "" && !first {
		return done, err
	}
	if r.readBack != "" {
		read, err := b.execute(ctx, job{name: "read-back", engine: flintGo, source: sources()[r.readBack+flintGo.extension], args: []string{out}})
		if err != nil {
			return done, fmt.Errorf("reading its output: %w", err)
		}
		done.answer = read.answer
	}
	if r.answer == nil {
		r.answer = done.answer
	}
	if err := done.answer.compare(r.answer, r.arbitrary, r.sameness()); err != nil {
		return done, fmt.Errorf("its answer differs from the first: %w", err)
	}
	return done, nil
}

// job returns a workload as an engine is to run it, having generated its input. A writer writes to out.
func (b *bench) job(ctx context.Context, w workload, e engine, out string) (j job, err error) {
	j = job{name: w.name, text: w.text(), engine: e, flags: w.flags}
	var ok bool
	if j.source, ok = w.source(e); !ok {
		return j, errNotFor
	}
	for _, argument := range w.args {
		arg, err := argument(ctx, b, e.product, w.variant.scale(b.scale))
		if err != nil {
			return j, err
		}
		j.args = append(j.args, arg)
	}
	if w.readBack != "" {
		j.args = append(j.args, out)
	}
	switch {
	case w.query:
		j.source, j.args = source{declareTables(e, j.args[0]), strings.TrimSpace(j.body) + ";\n"}, nil
	case e.extension == sqlExtension:
		j.source, err = j.fill(j.args)
		j.args = nil
	}
	return j, err
}

func (b *bench) execute(ctx context.Context, j job) (run, error) {
	runner, err := b.runner(ctx, j.engine.product)
	if err != nil {
		return run{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, stuck*time.Duration(max(1, b.scale)))
	defer cancel()
	return runner.run(ctx, j)
}

// cacheInputs reads the local files that a job's arguments name. A system may drop idle pages from its
// cache within seconds, and the engine that ran first after that would be timed on the disk.
func cacheInputs(args []string) error {
	for _, arg := range args {
		matches, _ := filepath.Glob(arg) // an argument need not be a path
		for _, match := range matches {
			err := filepath.WalkDir(match, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				f, err := os.Open(path)
				if err == nil {
					_, err = io.Copy(io.Discard, f)
					err = errors.Join(err, f.Close())
				}
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
