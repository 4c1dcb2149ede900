package rt

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"flint/engine/lang/abi"
)

// A Callee is anything that can be called. It gets the addresses of its
// arguments and of its results, or no results if they are discarded.
// It fails by returning a panic or by panicking.
type Callee func(t *Thread, args, results []unsafe.Pointer) *Panic

// A Func is an interpreted function. It is lowered when first called.
type Func struct {
	SSA     *ssa.Function
	Machine *Machine
	code    atomic.Pointer[Code]
}

// Lowered returns the function's code, or nil if it has none yet.
func (fn *Func) Lowered() *Code { return fn.code.Load() }

// SetLowered replaces the function's code. Calls in progress keep the old code.
func (fn *Func) SetLowered(c *Code) { fn.code.Store(c) }

// Call is the Callee of a function without free variables.
func (fn *Func) Call(t *Thread, args, results []unsafe.Pointer) *Panic {
	return fn.call(t, nil, args, results)
}

func (fn *Func) call(t *Thread, env, args, results []unsafe.Pointer) *Panic {
	c := fn.code.Load()
	if c == nil {
		var err error
		if c, err = fn.Machine.Lower(fn); err != nil {
			return t.Abort(err)
		}
	}
	return c.call(t, env, args, results)
}

// A Signature is a func type, with its parameters and results at hand.
type Signature struct {
	Type    reflect.Type
	in, out []*abi.Type
}

// SignatureOf returns the signature of the func type t.
func SignatureOf(t reflect.Type) *Signature {
	s := &Signature{Type: t}
	for in := range t.Ins() {
		s.in = append(s.in, abi.TypeOf(in))
	}
	for out := range t.Outs() {
		s.out = append(s.out, abi.TypeOf(out))
	}
	return s
}

// Call calls the func value fn, whether interpreted or compiled.
func (s *Signature) Call(t *Thread, fn unsafe.Pointer, args, results []unsafe.Pointer) *Panic {
	if c := ClosureOf(fn); c != nil {
		return c.Func.call(t, c.Env, args, results)
	}
	if fn == nil {
		NilDereference()
	}
	return s.CallHost(t, fn, args, results)
}

// sinkType is that of the functions through which operators take each record.
var sinkType = reflect.TypeFor[func(unsafe.Pointer) bool]()

// CallHost calls the compiled func value fn.
func (s *Signature) CallHost(t *Thread, fn unsafe.Pointer, args, results []unsafe.Pointer) *Panic {
	if t.Deferrer != nil && !abi.MadeByReflect(fn) {
		t.Deferrer = nil // only a mere wrapper passes on the right to recover
	}
	if s.Type == sinkType {
		if more := (*(*func(unsafe.Pointer) bool)(unsafe.Pointer(&fn)))(*(*unsafe.Pointer)(args[0])); len(results) > 0 {
			*(*bool)(results[0]) = more
		}
		return t.Poll()
	}
	in := make([]reflect.Value, 0, 6)
	for i, typ := range s.in {
		in = append(in, typ.At(args[i]))
	}
	call := reflect.Value.Call
	if s.Type.IsVariadic() {
		call = reflect.Value.CallSlice
	}
	out := call(abi.TypeOf(s.Type).At(unsafe.Pointer(&fn)), in)
	for i, dst := range results {
		s.out[i].At(dst).Set(out[i])
	}
	// The host may have swallowed an abort, as fmt does, or blocked past an interrupt.
	return t.Poll()
}

// A Closure is the meaning of a func value that interpreted code made.
type Closure struct {
	Func *Func
	Env  []unsafe.Pointer // the address of each binding
	sig  *Signature
}

// NewClosure returns a func value that any Go code can call.
func NewClosure(sig *Signature, fn *Func, env []unsafe.Pointer) unsafe.Pointer {
	return abi.MakeFunc(sig.Type, &Closure{fn, env, sig})
}

// ClosureOf returns the meaning of a func value from NewClosure, and nil for any other.
func ClosureOf(fn unsafe.Pointer) *Closure {
	c, _ := abi.HandlerOf(fn).(*Closure)
	return c
}

// Handle serves a call from compiled code.
func (c *Closure) Handle(in []reflect.Value) []reflect.Value {
	addrs := make([]unsafe.Pointer, len(in)+len(c.sig.out))
	args, results := addrs[:len(in)], addrs[len(in):]
	for i, typ := range c.sig.in {
		args[i] = typ.New()
		abi.Store(args[i], in[i])
	}
	out := make([]reflect.Value, len(results))
	for i, typ := range c.sig.out {
		results[i] = typ.New()
		out[i] = typ.At(results[i])
	}
	seat := currentSeat()
	t := seat.thread.Load()
	if t == nil { // the host started this goroutine, which now works for the running cell
		t = seat.enter(c.Func.Machine, c.Func.Machine.running.Load())
		defer t.leave()
	}
	if p := c.Func.call(t, c.Env, args, results); p != nil {
		t.throw(p)
	}
	return out
}
