package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"unsafe"

	"github.com/goplus/reflectx"
	"golang.org/x/tools/go/ssa"

	"flint/engine/lang/abi"
	"flint/engine/lang/rt"
)

// isHost reports whether pkg is compiled. That includes the packages that
// cannot be imported but whose types a compiled package mentions.
func (p *Program) isHost(pkg *types.Package) bool {
	if lib := p.config.Checker.PackageOf(pkg); lib != nil {
		return lib.Files == nil
	}
	return pkg.Path() != "main"
}

// hostFunc returns fn if it is compiled. A method takes its receiver first.
func (p *Program) hostFunc(fn *ssa.Function) (reflect.Value, bool) {
	obj, ok := fn.Object().(*types.Func)
	if !ok || fn.Syntax() != nil || fn.Blocks != nil || !p.isHost(obj.Pkg()) {
		return reflect.Value{}, false
	}
	if override, ok := p.overrides[obj.FullName()]; ok {
		return reflect.ValueOf(override), true
	}
	if recv := fn.Signature.Recv(); recv != nil {
		if m, ok := reflectx.MethodByName(p.types.Of(recv.Type()), obj.Name()); ok && m.Func.IsValid() {
			return m.Func, true
		}
	} else if v := p.config.Checker.PackageOf(obj.Pkg()).Values[obj.Name()]; v.IsValid() {
		return v, true
	}
	panic(fmt.Errorf("%s is not linked into this program", fn))
}

// hostVar returns a pointer to obj if it is a variable of a compiled package.
func (p *Program) hostVar(obj types.Object) (reflect.Value, bool) {
	if !p.isHost(obj.Pkg()) {
		return reflect.Value{}, false
	}
	if override, ok := p.overrides[obj.Pkg().Path()+"."+obj.Name()]; ok {
		return reflect.ValueOf(override), true
	}
	return p.config.Checker.PackageOf(obj.Pkg()).Values[obj.Name()].Addr(), true
}

// hostCallee returns the callee for a compiled function.
func hostCallee(fn reflect.Value) rt.Callee {
	value := abi.FuncValue(fn)
	for _, direct := range directCallees {
		if callee := direct(fn.Interface()); callee != nil {
			return callee
		}
	}
	sig := rt.SignatureOf(fn.Type())
	return func(t *rt.Thread, args, results []unsafe.Pointer) *rt.Panic {
		return sig.CallHost(t, value, args, results)
	}
}

// directCallees avoid reflect for the signatures that work on records uses most.
var directCallees = []func(fn any) rt.Callee{
	direct1[string, string], direct1[string, []string], direct1[float64, float64], direct1[int, string], direct1[rune, bool],
	direct2[string, string, string], direct2[string, string, bool], direct2[string, string, int], direct2[string, string, []string],
	direct2[float64, float64, float64], parsing1[int], parsing2[float64], picking,
}

func direct1[A, R any](fn any) rt.Callee {
	f, ok := fn.(func(A) R)
	if !ok {
		return nil
	}
	return func(t *rt.Thread, args, results []unsafe.Pointer) *rt.Panic {
		return yield(t, results, f(*(*A)(args[0])))
	}
}

func direct2[A, B, R any](fn any) rt.Callee {
	f, ok := fn.(func(A, B) R)
	if !ok {
		return nil
	}
	return func(t *rt.Thread, args, results []unsafe.Pointer) *rt.Panic {
		return yield(t, results, f(*(*A)(args[0]), *(*B)(args[1])))
	}
}

func parsing1[R any](fn any) rt.Callee {
	f, ok := fn.(func(string) (R, error))
	if !ok {
		return nil
	}
	return func(t *rt.Thread, args, results []unsafe.Pointer) *rt.Panic {
		r, err := f(*(*string)(args[0]))
		return yieldOrFail(t, results, r, err)
	}
}

func parsing2[R any](fn any) rt.Callee {
	f, ok := fn.(func(string, int) (R, error))
	if !ok {
		return nil
	}
	return func(t *rt.Thread, args, results []unsafe.Pointer) *rt.Panic {
		r, err := f(*(*string)(args[0]), *(*int)(args[1]))
		return yieldOrFail(t, results, r, err)
	}
}

// picking is for the rewrite of strings.Split.
func picking(fn any) rt.Callee {
	f, ok := fn.(func([]string, string, byte, uint64) []string)
	if !ok {
		return nil
	}
	return func(t *rt.Thread, args, results []unsafe.Pointer) *rt.Panic {
		return yield(t, results, f(*(*[]string)(args[0]), *(*string)(args[1]), *(*byte)(args[2]), *(*uint64)(args[3])))
	}
}

func yieldOrFail[R any](t *rt.Thread, results []unsafe.Pointer, r R, err error) *rt.Panic {
	if len(results) > 0 {
		*(*error)(results[1]) = err
	}
	return yield(t, results, r)
}

func yield[R any](t *rt.Thread, results []unsafe.Pointer, r R) *rt.Panic {
	if len(results) > 0 {
		*(*R)(results[0]) = r
	}
	return t.Poll()
}
