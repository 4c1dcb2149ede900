package lower

import (
	"go/types"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"flint/engine/lang/abi"
	"flint/engine/lang/rt"
)

// callee returns what c calls, and its operands. If the target is known only
// at run time, the func or interface value is the first operand.
func (b *builder) callee(c *ssa.CallCommon) (rt.Callee, []ssa.Value) {
	switch v := c.Value.(type) {
	case *ssa.Builtin:
		return b.builtin(v.Name(), c.Args), c.Args
	case *ssa.Function:
		host, ok := b.prog.hostFunc(v)
		if ok {
			return hostCallee(host), c.Args
		}
		for _, arg := range v.TypeArgs() {
			b.rtype(arg) // see localType
		}
		return b.prog.function(v).Call, c.Args
	}
	operands := append([]ssa.Value{c.Value}, c.Args...)
	if c.IsInvoke() {
		return b.invoke(c.Value.Type(), c.Method), operands
	}
	sig := rt.SignatureOf(b.rtype(c.Value.Type()))
	return func(t *rt.Thread, args, results []unsafe.Pointer) *rt.Panic {
		return sig.Call(t, *(*unsafe.Pointer)(args[0]), args[1:], results)
	}, operands
}

func (b *builder) call(v *ssa.Call) {
	builtin, isBuiltin := v.Call.Value.(*ssa.Builtin)
	if isBuiltin && builtin.Name() == "len" {
		x := v.Call.Args[0]
		if _, isSlice := x.Type().Underlying().(*types.Slice); isSlice || is(x.Type(), types.IsString) {
			unaryStep(b, v, x, func(header [2]int) int { return header[1] }) // of a string or a slice
			return
		}
	}
	callee, operands := b.callee(&v.Call)
	args, results := b.span(operands...), b.results(v)
	call := func(f *rt.Frame) { f.Fail(callee(f.Thread, f.Addrs(args), f.Addrs(results))) }
	switch {
	case isBuiltin:
		b.step(call)
	case b.fn.Syntax() == nil: // a wrapper, which does not count as a caller of recover
		b.fallible(func(f *rt.Frame) {
			f.Thread.Deferrer = f.Recovers
			call(f)
		})
	default:
		b.fallible(call)
	}
}

// snapshot returns a function that copies the values to new variables.
func (b *builder) snapshot(values []ssa.Value) func(*rt.Frame) []unsafe.Pointer {
	span := b.span(values...)
	typs := make([]*abi.Type, len(values))
	for i, v := range values {
		typs[i] = b.typ(v.Type())
	}
	return func(f *rt.Frame) []unsafe.Pointer {
		copies := make([]unsafe.Pointer, len(typs))
		for i, addr := range f.Addrs(span) {
			copies[i] = typs[i].Clone(addr)
		}
		return copies
	}
}

// postponed evaluates the operands of a call that is made later.
func (b *builder) postponed(c *ssa.CallCommon) func(*rt.Frame) rt.Deferred {
	if c.IsInvoke() {
		b.checkNotNil(c.Value)
	}
	callee, operands := b.callee(c)
	args := b.snapshot(operands)
	return func(f *rt.Frame) rt.Deferred { return rt.Deferred{Callee: callee, Args: args(f)} }
}

func (b *builder) deferCall(v *ssa.Defer) {
	call := b.postponed(&v.Call)
	if v.DeferStack == nil {
		b.step(func(f *rt.Frame) { f.Defer(call(f)) })
		return
	}
	// The body of a range over a function defers to the function that holds the loop.
	owner := b.reg(v.DeferStack)
	b.step(func(f *rt.Frame) { (*rt.Var[*rt.Frame](f, owner)).Defer(call(f)) })
}

func (b *builder) goCall(v *ssa.Go) {
	call := b.postponed(&v.Call)
	b.step(func(f *rt.Frame) { f.Thread.Go(call(f)) })
}

func (b *builder) makeClosure(v *ssa.MakeClosure) {
	target := v.Fn.(*ssa.Function)
	dst, env := b.reg(v), b.snapshot(v.Bindings)
	sig, fn := rt.SignatureOf(b.rtype(v.Type())), b.prog.function(target)
	b.step(func(f *rt.Frame) { *rt.Var[unsafe.Pointer](f, dst) = rt.NewClosure(sig, fn, env(f)) })
}
