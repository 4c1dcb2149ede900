package executor

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	_ "flint/engine/fileop" // registers its nodes
	"flint/engine/lang"
	"flint/engine/library"
	_ "flint/engine/op"           // registers its nodes
	_ "flint/engine/sql/function" // makes the functions that bytecode calls
	"flint/engine/sql/routine"
	"flint/engine/task"
	"flint/engine/worker"
)

// maxPrograms is how many programs a worker interprets before it is replaced. A process can never
// free the run-time types that it makes, and has a fixed number of slots for their methods.
const maxPrograms = 100

// loader gives an interpreting worker its programs. They share one session, so that the packages
// they import are checked and lowered once.
type loader struct {
	worker   *worker.Worker
	session  *lang.Session
	empty    *task.Program
	programs map[[sha256.Size]byte]*task.Program
}

func newLoader(w *worker.Worker) *loader {
	return &loader{worker: w, empty: newProgram(), programs: map[[sha256.Size]byte]*task.Program{}}
}

// newProgram returns a program that runs SQL's routines as bytecode.
func newProgram() *task.Program {
	p := task.NewProgram()
	routine.Register(p)
	return p
}

// typical stands for the programs to come: it makes the session load and build what most of them use.
const typical = `package main

import (
	_ "fmt"
	_ "strconv"
	_ "strings"

	flint "flint/engine/api"
	"flint/engine/task"
)

func Register(p *task.Program) {
	p.Type("pair", new(flint.Pair[string, int]))
}`

// Warm leaves any error for the first real program to meet.
func (l *loader) Warm() { _, _ = l.interpret(typical) }

func (l *loader) WarmMore() {
	if l.session != nil {
		l.session.Warm()
	}
}

func (l *loader) Load(source string) (*task.Program, error) {
	if source == "" || source == OnlyBytecode {
		return l.empty, nil
	}
	hash := sha256.Sum256([]byte(source))
	if l.programs[hash] == nil {
		p, err := l.interpret(source)
		if err != nil {
			return nil, fmt.Errorf("cannot interpret the job's program: %w", err)
		}
		l.programs[hash] = p
	}
	return l.programs[hash], nil
}

func (l *loader) interpret(source string) (_ *task.Program, err error) {
	if l.session == nil {
		packages := library.Config()
		packages.API = "" // so that the facade is checked only for a program that imports it
		l.session, err = lang.New(lang.Config{
			Config:           packages,
			Exit:             os.Exit,
			OnGoroutinePanic: func(err error) { l.worker.Quit(l.explain(err)) },
		})
		if err != nil {
			return nil, err
		}
	}
	// The file's own name has no folder, which would be put before the names in its line directives.
	cell, err := l.session.Checker().Main("program.go", "//line flint/program.go:1\n"+source)
	if err != nil {
		return nil, err
	}
	if _, err := l.session.Run(context.Background(), cell); err != nil {
		return nil, err
	}
	var register func(*task.Program)
	if obj := cell.Pkg.Scope().Lookup("Register"); obj != nil {
		register, _ = l.session.Value(obj).Interface().(func(*task.Program))
	}
	if register == nil {
		return nil, errors.New("it has no function Register(*task.Program)")
	}
	p := newProgram()
	register(p)
	return p, nil
}

func (l *loader) LimitStack(bytes int) { lang.SetMaxStack(bytes) }

func (l *loader) Wear() (used, spent bool) {
	return len(l.programs) > 0, len(l.programs) >= maxPrograms
}

func (l *loader) Explain(recovered any) *task.Failure { return l.explain(lang.PanicOf(recovered)) }

func (l *loader) explain(err error) *task.Failure {
	p, ok := err.(*lang.Panic)
	if !ok {
		return task.FailureOf(err)
	}
	var stack []task.Frame
	for _, pos := range p.Stack {
		stack = worker.AppendFrame(stack, pos.Filename, pos.Line)
	}
	switch {
	case errors.Is(p, lang.ErrStackOverflow):
		return &task.Failure{Kind: task.StackOverflow, Message: p.Unwrap().Error(), Stack: stack}
	case p.Fatal:
		return &task.Failure{Kind: task.Crashed, Message: p.Error(), Stack: stack}
	}
	return worker.PanicFailure(p.Value, stack)
}
