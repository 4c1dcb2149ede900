package engine

import (
	"maps"
	"slices"
	"strings"
	"time"

	"flint/engine/conf"
	"flint/engine/task"
)

// Over files, SQL's bytecode is often nearly as quick as a kernel. The auto tier builds one once
// the steps that the same functions took in earlier stages, and that the stage has yet to take at its
// pace, cost more than a build.
const (
	stepNanoseconds = 1.4 // what a kernel saves of each step
	// buildCost is the processor time of a build, and of starting its workers.
	buildCost = 2 * usualBuild
)

// A rental is an attempt's use of bytecode. It is guarded by the runner's lock.
type rental struct {
	bytes      int64 // of its input
	began      time.Time
	mayRestart bool
	steps      int64
	done       float64 // the share of its input that it has read
}

// timeOf returns what a kernel would save of so many steps.
func timeOf(steps float64) time.Duration {
	return time.Duration(min(steps*stepNanoseconds, float64(time.Hour)))
}

// restartGain returns how much more a kernel would save of what is left than it must do again.
func (u *rental) restartGain() time.Duration {
	if u == nil || !u.mayRestart || u.done == 0 {
		return 0
	}
	return timeOf(float64(u.steps)/u.done) - time.Since(u.began)
}

// meter notes how far an attempt has come, and builds a kernel if that now pays. The caller holds mu.
func (r *runner) meter(a *attempt, m task.Metrics, ended bool) {
	u, s := a.rental, a.stage
	if u == nil || m.Steps <= u.steps || s.job.tier != conf.Auto || r.kernels.noGo {
		return
	}
	if len(r.kernels.steps) == 0 || len(r.kernels.steps) > keptKernels {
		r.kernels.steps = map[string]int64{}
	}
	functions := strings.Join(slices.Sorted(maps.Keys(s.needs.entries)), ",")
	r.kernels.steps[functions] += m.Steps - u.steps
	s.steps += m.Steps - u.steps

	read := m.InputBytes + m.ShuffleReadBytes
	if read == 0 {
		read = 8 * m.InputRows // as the size of a range is reckoned
	}
	if u.steps, u.done = m.Steps, min(float64(read)/float64(max(u.bytes, 1)), 1); ended || read == 0 {
		u.done = 1
	}
	ahead := float64(u.steps) / u.done * max(float64(a.launch.Partitions-s.done)-u.done, 0)
	earlier := float64(r.kernels.steps[functions] - s.steps)
	if timeOf(ahead+earlier) > buildCost && r.jobs[s.job.id] == s.job && r.kernels.covering(s.needs, a.executor.Target) == nil {
		r.build(s.job, a.executor.Target)
		// Bytecode that will only be thrown away would slow the build.
		if s.awaits = u.restartGain() > usualBuild; s.awaits {
			for _, other := range r.attempts {
				if other.stage == s && other.rental != nil && other.rental.mayRestart {
					other.kill()
				}
			}
		}
	}
}
