// Package rt runs lowered functions: it hands their text to yaegi and supplies
// what Go's runtime supplies to compiled code.
//
// A function's text keeps each SSA value in a variable, its register. yaegi
// runs the control flow and the statements that it gets right. For any other
// operation the text names a site and calls the host, which knows the address
// of every register.
//
// A panic crosses interpreted frames as a result, not as a Go panic, because
// yaegi searches its whole syntax tree for each frame that a Go panic unwinds.
package rt

import (
	"go/token"
	"sync"
	"sync/atomic"
	"unsafe"

	"flint/engine/lang/abi"
)

// A Reg is the index of a register.
type Reg int

// A Span is a run of consecutive registers.
type Span struct{ Start, End Reg }

// A Register describes the storage of one value in each frame.
type Register struct {
	Type     *abi.Type      // nil for an alias
	Alias    Reg            // the earlier register whose storage an alias shares
	Constant unsafe.Pointer // the value, if it never changes
	Declared bool           // the text has a variable for it
}

// A Site is a point at which the text calls the host, or returns to it.
type Site struct {
	Pos    token.Pos
	Step   func(f *Frame)
	Joined bool // the next site follows at once, unless the step fails
}

// Code is a lowered function.
type Code struct {
	Registers []Register
	Sites     []Site
	Params    Span
	FreeVars  Span
	Results   []*abi.Type
	Fset      *token.FileSet
	Plain     bool // it is one run of steps, so it needs no text
	User      bool // the user wrote it, so errors may point into it

	called  atomic.Bool
	frames  sync.Pool
	declare func([]Frame) func()
}

// Idle reports whether the function has not been called since the last call of Idle.
func (c *Code) Idle() bool { return !c.called.Swap(false) }

// A Frame is the state of one call. Frames are reused, since yaegi takes
// far longer to declare a function's variables than to run it.
type Frame struct {
	Thread *Thread
	// Recovers is the frame that deferred this call, whose panic it may recover.
	Recovers *Frame

	code    *Code
	regs    []unsafe.Pointer
	site    *int  // the text's variable At
	failed  *bool // the text's variable Failed
	body    func()
	caller  *Frame
	results []unsafe.Pointer
	defers  []Deferred
	panic   *Panic
}

// Addr returns the address of register r.
func (f *Frame) Addr(r Reg) unsafe.Pointer { return f.regs[r] }

// Addrs returns the addresses of the registers in s.
func (f *Frame) Addrs(s Span) []unsafe.Pointer { return f.regs[s.Start:s.End] }

// Var returns register r as a variable of a type with the same layout.
func Var[T any](f *Frame, r Reg) *T { return (*T)(f.regs[r]) }

// Fail makes the function unwind with p, if that is not nil, once the current step ends.
func (f *Frame) Fail(p *Panic) {
	if p != nil {
		f.panic, *f.failed = p, true
	}
}

// Return hands the registers in s to the caller.
func (f *Frame) Return(s Span) {
	for i, dst := range f.results {
		f.code.Results[i].Copy(dst, f.regs[s.Start+Reg(i)])
	}
}

func (c *Code) newFrame() *Frame {
	if f, ok := c.frames.Get().(*Frame); ok {
		return f
	}
	f := &Frame{code: c, regs: make([]unsafe.Pointer, len(c.Registers))}
	f.body = c.declare(unsafe.Slice(f, 1))
	for i, r := range c.Registers {
		switch {
		case r.Type == nil:
			f.regs[i] = f.regs[r.Alias]
		case r.Declared && r.Constant != nil:
			r.Type.Copy(f.regs[i], r.Constant)
		case r.Constant != nil:
			f.regs[i] = r.Constant
		case !r.Declared:
			f.regs[i] = r.Type.New()
		}
	}
	return f
}

func (f *Frame) fill(s Span, values []unsafe.Pointer) {
	for i, v := range values {
		r := s.Start + Reg(i)
		f.code.Registers[r].Type.Copy(f.regs[r], v)
	}
}

// call runs the function and returns the panic that ended it, if any.
func (c *Code) call(t *Thread, env, args, results []unsafe.Pointer) *Panic {
	if p := t.checkStack(); p != nil {
		return p
	}
	if !c.called.Load() {
		c.called.Store(true)
	}
	f := c.newFrame()
	f.fill(c.FreeVars, env)
	f.fill(c.Params, args)
	f.Thread, f.caller, f.Recovers, f.results = t, t.top, t.Deferrer, results
	t.top, t.Deferrer = f, nil

	*f.failed = false
	f.guard(f.run)
	if f.panic != nil && len(f.defers) > 0 {
		if f.RunDefers(); f.panic == nil {
			// A function that starts with Failed set returns its named results.
			*f.failed = true
			f.guard(f.run)
		}
	}

	p := f.panic
	t.top = f.caller
	f.caller, f.Recovers, f.results, f.panic = nil, nil, nil, nil
	c.frames.Put(f)
	return p
}

// run runs the text, and then the step of the site at which it returned.
func (f *Frame) run() {
	f.body()
	if f.panic == nil {
		f.step()
	}
}

func (f *Frame) step() {
	for ; ; *f.site++ {
		site := &f.code.Sites[*f.site]
		if site.Step(f); !site.Joined || f.panic != nil {
			return
		}
	}
}

// guard calls do, and makes a Go panic in it the panic of f.
func (f *Frame) guard(do func()) {
	returned := false
	defer func() {
		if returned {
			return
		}
		if v := recover(); v != nil {
			f.panic = f.Thread.caught(v)
		} else {
			f.goexit()
		}
	}()
	do()
	returned = true
}

// goexit unwinds f for runtime.Goexit. A panic in a deferred call passes
// outward through the thread, where an outer frame may still recover it.
func (f *Frame) goexit() {
	t := f.Thread
	f.panic = t.duringGoexit
	f.RunDefers()
	t.duringGoexit, t.top = f.panic, f.caller
}

// A Deferred is a call whose operands have been evaluated.
type Deferred struct {
	Callee Callee
	Args   []unsafe.Pointer
}

// Defer adds a call to those that f makes when it ends.
func (f *Frame) Defer(d Deferred) { f.defers = append(f.defers, d) }

// RunDefers makes the deferred calls, last first. The frame has failed if a panic remains.
func (f *Frame) RunDefers() {
	t := f.Thread
	for len(f.defers) > 0 {
		last := len(f.defers) - 1
		d := f.defers[last]
		f.defers[last], f.defers = Deferred{}, f.defers[:last]
		if t.abort != nil && !t.allowCleanup() {
			continue
		}
		f.guard(func() {
			t.Deferrer = f
			if p := d.Callee(t, d.Args, nil); p != nil {
				f.panic = p
			}
		})
		t.Deferrer, t.grace = nil, 0
	}
	f.Fail(t.abort)
	*f.failed = f.panic != nil
}

// Recover is the built-in function recover, called by the thread's innermost frame.
func (t *Thread) Recover() any {
	if t.top == nil || t.top.panic != nil { // "defer recover()", run by a panic
		return nil
	}
	f := t.top.Recovers
	if f == nil || f.panic == nil || f.panic.Fatal {
		return nil
	}
	v := f.panic.Value
	f.panic = nil
	return v
}
