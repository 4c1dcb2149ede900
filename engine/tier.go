package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/executor"
	"flint/engine/kernel"
)

// The auto tier cannot foresee what a function costs. It interprets until a job has run for
// patience, then builds a kernel and restarts the unfinished tasks in it. A stage that reads
// plainlyLarge bytes would take longer to interpret than to compile, so it waits for its kernel.
const (
	patience     = 75 * time.Millisecond
	plainlyLarge = 4 << 20
	// usualBuild is about how long a build takes. A stage that will end sooner is spared one.
	usualBuild = 250 * time.Millisecond
	// slowBuild is only exceeded when the standard library must be compiled first.
	slowBuild   = 2 * time.Second
	keptKernels = 64
)

// bytecode is the tier that displays give a task whose only functions are SQL's, and not in a kernel.
const bytecode conf.Tier = "bytecode"

// errNoKernel ends an attempt that waited for a kernel in vain, so that it starts again interpreted.
var errNoKernel = errors.New("no kernel could be built")

// A build is a kernel that is being built, or has been.
type build struct {
	target kernel.Target
	names  map[string]bool // of its entries and types
	done   chan struct{}
	// These are set under the runner's lock, before done is closed.
	path string
	err  error
}

// kernels remembers recent builds. A kernel serves every stage whose needs it covers.
type kernels struct {
	builds   []*build // oldest first
	warned   bool
	noGo     bool
	expected needs // by the jobs that are to follow
	tables   bool  // kernels link the operators of SQL and of change logs
	// steps counts the bytecode run so far, by the functions of its stage.
	steps map[string]int64
	// spared is the last job that was left to finish interpreted, though it had run out of patience.
	spared struct {
		job   dag.JobID
		names map[string]bool
	}
}

// useTables must precede any RDD that has an operator of SQL or of change logs. The kernels so far
// lack those.
func (r *runner) useTables() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.kernels.tables {
		r.kernels.tables, r.kernels.builds = true, nil
	}
}

// covering returns the best build for n: the newest that is ready, or else the newest of any.
func (k *kernels) covering(n needs, target kernel.Target) (best *build) {
	for _, b := range slices.Backward(k.builds) {
		if (best == nil || best.path == "" && b.path != "") && b.target == target && n.within(b.names) {
			best = b
		}
	}
	return best
}

// chooseTier completes a request, and returns a function that waits until it can run.
// The caller holds mu.
func (r *runner) chooseTier(b *binder, request *executor.Request) (ready func(context.Context) error) {
	s, j := b.stage, b.stage.job
	var built *build
	// Without a function of the user's, the operators are all that runs, and they are always compiled.
	compiled, interprets := len(s.needs.entries) == 0, s.needs.interprets()
	switch {
	case j.tier == conf.Interp:
	case interprets, !compiled && j.tier == conf.Native:
		built = r.kernelFor(b)
	default:
		// A kernel's workers are there already, and hold the memory that the task needs.
		if known := r.kernels.covering(s.needs, b.executor.Target); known != nil && (known.path != "" || s.awaits && known.err == nil) {
			built = known
		}
	}
	b.tier = conf.Native
	request.Stage = r.stageFor(s, built)
	if built == nil {
		if interprets {
			b.tier, b.restartable = conf.Interp, j.tier == conf.Auto && !b.effects
		} else if !compiled {
			b.tier, b.rental = bytecode, &rental{bytes: b.inputBytes, began: time.Now(), mayRestart: !b.effects}
		}
		return func(context.Context) error { return nil }
	}
	return func(ctx context.Context) error {
		if err := r.await(ctx, built, b.attempt); err != nil {
			return err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if program := &request.Stage.Program; program.Kernel == "" { // the first of the tasks that share it
			program.Kernel = built.path
		}
		return nil
	}
}

// kernelFor returns the kernel in which a task should run, ready or not, or nil to interpret it.
func (r *runner) kernelFor(b *binder) *build {
	s, j := b.stage, b.stage.job
	if j.tier == conf.Auto && r.kernels.noGo {
		return nil
	}
	readsAll := !j.readsLittle || b.launch.Write != nil
	worthWaiting := j.tier == conf.Native || readsAll && b.inputBytes*int64(b.launch.Partitions) >= plainlyLarge
	built := r.kernels.covering(s.needs, b.executor.Target)
	if built == nil && (worthWaiting || j.slow) {
		built = r.build(j, b.executor.Target)
	}
	switch {
	case built != nil && built.err != nil && j.tier == conf.Auto:
		return nil
	case built != nil && (built.path != "" || worthWaiting):
		return built
	case built == nil && !j.timed:
		j.timed = true
		time.AfterFunc(patience, func() { r.losePatience(j) })
	}
	return nil
}

func (r *runner) losePatience(j *job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var slow []*attempt
	for _, a := range r.attempts {
		if a.tier == conf.Interp && a.stage.job == j && r.jobs[j.id] == j {
			slow = append(slow, a)
		}
	}
	// A job that comes again is likely to be in a loop, where a kernel pays however short each is.
	repeats := j.needs.within(r.kernels.spared.names) && r.kernels.spared.job != j.id
	if len(slow) > 0 && !repeats && !slices.ContainsFunc(slow, (*attempt).outlastsBuild) && time.Since(j.began) < 2*usualBuild {
		r.kernels.spared.job, r.kernels.spared.names = j.id, j.needs.names()
		time.AfterFunc(patience, func() { r.losePatience(j) })
		return
	}
	j.slow = true
	for _, a := range slow {
		if r.kernels.covering(a.stage.needs, a.executor.Target) == nil {
			r.build(j, a.executor.Target)
		}
	}
}

// outlastsBuild reports whether, at its pace so far, the attempt's stage would still be running when
// a kernel was ready. The first task sets no pace, since it includes loading the program.
func (a *attempt) outlastsBuild() bool {
	s := a.stage
	if s.done < 2 {
		return time.Since(s.paced) >= 3*patience/2
	}
	return time.Since(s.paced)*time.Duration(a.launch.Partitions-s.done) >= usualBuild*time.Duration(s.done-1)
}

// build starts to build one kernel for a whole job. It outlives the job, since a loop is likely to
// ask for it again. The caller holds mu.
func (r *runner) build(j *job, target kernel.Target) *build {
	j.needs.addAll(r.kernels.expected)
	j.sources, r.kernels.expected = nil, needs{}
	source := j.program(conf.Native)
	if r.kernels.tables {
		source = kernel.WithTables(source)
	}
	built := &build{target: target, names: j.needs.names(), done: make(chan struct{})}
	r.kernels.builds = append(r.kernels.builds[max(len(r.kernels.builds)-keptKernels, 0):], built)
	go func() {
		path, err := r.builder.Build(r.alive, source, target)
		r.mu.Lock()
		defer r.mu.Unlock()
		built.path, built.err = path, err
		close(built.done)
		if err != nil {
			r.buildFailed(j, built)
			return
		}
		for _, a := range r.attempts {
			if (a.restartable || a.rental.restartGain() > 0) && a.executor.Target == target && a.stage.needs.within(built.names) {
				a.kill()
			}
		}
	}()
	return built
}

// buildFailed says once why jobs are slow. The caller holds mu.
func (r *runner) buildFailed(j *job, built *build) {
	_, noGo := errors.AsType[*kernel.NoToolchainError](built.err)
	switch {
	case r.alive.Err() != nil:
	case j.tier == conf.Native:
		// The job fails with the reason, and the next one tries again.
		r.kernels.builds = slices.DeleteFunc(r.kernels.builds, func(b *build) bool { return b == built })
	case !noGo || !r.kernels.noGo:
		r.kernels.noGo = noGo
		r.config.Warn(fmt.Sprintf("running interpreted, which is much slower: %v", built.err))
	}
}

func (r *runner) await(ctx context.Context, built *build, a *attempt) error {
	select {
	case <-built.done:
	default:
		defer func(began time.Time) { a.kernelWait = time.Since(began) }(time.Now())
	}
	explain := time.AfterFunc(slowBuild, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !r.kernels.warned {
			r.kernels.warned = true
			r.announce(dag.Remark{Time: time.Now(), Stage: a.launch.Stage, Text: "compiling; the first kernel on a machine takes some seconds"})
		}
	})
	defer explain.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-built.done:
	}
	if built.err != nil && a.stage.job.tier == conf.Auto {
		return errNoKernel
	}
	return built.err
}

// stageFor returns the stage as the executor gets it, for a kernel or else for the interpreter.
// The caller holds mu.
func (r *runner) stageFor(s *stage, built *build) *executor.Stage {
	if s.sent[built] == nil {
		r.lastStage++
		sent := &executor.Stage{ID: r.lastStage, Captured: s.captured}
		if built == nil && (len(s.needs.types) > 0 || s.needs.interprets()) {
			sent.Program.Source = s.job.program(conf.Interp)
		} else if built == nil && (s.needs.len() > 0 || r.kernels.tables) {
			sent.Program.Source = executor.OnlyBytecode
		}
		s.sent[built] = sent
	}
	return s.sent[built]
}

// warmCompiler leaves any error for the first build to report.
func (r *runner) warmCompiler() { _ = r.builder.Warm(r.alive, kernel.Target{}) }
