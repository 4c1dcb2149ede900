package expr

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// A Func is a Go function that expressions call. It is an exported, non-generic function of a leaf
// package, so that generated code can name it, and its parameters and result are representations
// or handles. It fails by task.Abort with a task.DataError. It keeps no string past the call
// without copying it, since a row's strings may point into a reader's buffer.
//
// Funcs are made while packages are initialised, so that every process of one build has them all.
type Func struct {
	// Label is what plans show: a name, or an operator's symbol.
	Label string

	code      reflect.Value
	mayBeNull bool
	volatile  bool
	total     bool
	hidden    int
	bind      func(result, null Cell, args []Cell) func()
}

// A Cell is where a value lies, at an offset from an address that may change between rows.
type Cell struct {
	Base   *unsafe.Pointer
	Offset uintptr
}

// At returns the value's present address.
func At[T any](c Cell) *T { return (*T)(unsafe.Add(*c.Base, c.Offset)) }

var funcs []*Func

func newFunc[F any](label string, code F, bind func(result, null Cell, args []Cell) func()) *Func {
	f := &Func{Label: label, code: reflect.ValueOf(code), bind: bind}
	f.mayBeNull = f.code.Type().NumOut() == 2
	funcs = append(funcs, f)
	return f
}

var bySymbol = sync.OnceValue(func() map[string]*Func {
	index := make(map[string]*Func, len(funcs))
	for _, f := range funcs {
		index[f.Symbol()] = f
	}
	return index
})

// Lookup returns a Func with the symbol, or nil.
func Lookup(symbol string) *Func { return bySymbol()[symbol] }

// Symbol returns the function's import path and name, as in "strings.ToUpper".
func (f *Func) Symbol() string { return SymbolOf(f.code) }

// SymbolOf is [Func.Symbol] for any function.
func SymbolOf(code reflect.Value) string { return runtime.FuncForPC(code.Pointer()).Name() }

// Signature returns the function's Go type.
func (f *Func) Signature() reflect.Type { return f.code.Type() }

// Bind returns a closure that calls the function on the arguments' cells and stores the result.
// If the function can give NULL, the closure stores that flag too.
func (f *Func) Bind(result, null Cell, args []Cell) func() { return f.bind(result, null, args) }

// Volatile marks f as giving other results for the same arguments, and returns it.
func (f *Func) Volatile() *Func {
	f.volatile = true
	return f
}

// IsVolatile reports whether f has been marked by [Func.Volatile].
func (f *Func) IsVolatile() bool { return f.volatile }

// Total marks f as never failing, so that it may be evaluated for rows that a filter would have
// dropped, and returns it.
func (f *Func) Total() *Func {
	f.total = true
	return f
}

// Hide keeps f's last n arguments, such as a scale or a time zone, out of plans, and returns it.
func (f *Func) Hide(n int) *Func {
	f.hidden = n
	return f
}

// check panics unless f can be called so. Only a fault in Flint can cause that.
func (f *Func) check(result sqltype.Type, args []*Expr) {
	holds := func(goType reflect.Type, t sqltype.Type) bool {
		return t.Kind == sqltype.Handle || goType == row.GoType(t.Rep())
	}
	signature := f.Signature()
	ok := signature.NumIn() == len(args) && holds(signature.Out(0), result)
	for i := 0; ok && i < len(args); i++ {
		ok = holds(signature.In(i), args[i].Type)
	}
	if !ok {
		panic(fmt.Sprintf("expr: %s is a %v, and cannot take (%s) and give %v", f.Symbol(), signature, list(args), result))
	}
}
