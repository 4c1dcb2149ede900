package lower

import (
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"flint/engine/lang/abi"
	"flint/engine/lang/rt"
)

// pointee returns the type to which v points.
func pointee(v ssa.Value) types.Type { return v.Type().Underlying().(*types.Pointer).Elem() }

// madeCapacity returns n if v is the array by which go/ssa rewrites make([]T, len, n)
// for a constant n. The rewrite has the wrong run-time errors, so slice undoes it.
func madeCapacity(v ssa.Value) ssa.Value {
	alloc, ok := v.(*ssa.Alloc)
	if !ok || alloc.Comment != "makeslice" || len(*alloc.Referrers()) != 1 || (*alloc.Referrers())[0].Pos() != alloc.Pos() {
		return nil // a variable's comment is its name, so the comment alone proves nothing
	}
	return ssa.NewConst(constant.MakeInt64(pointee(v).(*types.Array).Len()), types.Typ[types.Int])
}

func (b *builder) alloc(v *ssa.Alloc) {
	if madeCapacity(v) != nil {
		return
	}
	dst, t := b.reg(v), b.typ(pointee(v))
	if v.Heap || t.Size > 1024 {
		b.step(func(f *rt.Frame) {
			rt.Reserve(1, t.Size)
			*rt.Var[unsafe.Pointer](f, dst) = t.New()
		})
		return
	}
	storage := b.newReg(t)
	b.step(func(f *rt.Frame) {
		t.Clear(f.Addr(storage))
		*rt.Var[unsafe.Pointer](f, dst) = f.Addr(storage)
	})
}

func (b *builder) checkNotNil(addr ssa.Value) {
	switch addr.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FreeVar, *ssa.FieldAddr, *ssa.IndexAddr:
	default:
		r := b.reg(addr)
		b.step(func(f *rt.Frame) {
			if *rt.Var[unsafe.Pointer](f, r) == nil { // as is the first word of a nil interface
				rt.NilDereference()
			}
		})
	}
}

func fieldOf(v *ssa.FieldAddr) *types.Var {
	return pointee(v.X).Underlying().(*types.Struct).Field(v.Field)
}

func (b *builder) load(v *ssa.UnOp) {
	b.checkNotNil(v.X)
	dst, addr, t := b.reg(v), b.reg(v.X), b.typ(v.Type())
	b.step(func(f *rt.Frame) { t.Copy(f.Addr(dst), *rt.Var[unsafe.Pointer](f, addr)) })
}

func (b *builder) store(v *ssa.Store) {
	b.checkNotNil(v.Addr)
	addr, src, t := b.reg(v.Addr), b.reg(v.Val), b.typ(v.Val.Type())
	b.step(func(f *rt.Frame) { t.Copy(*rt.Var[unsafe.Pointer](f, addr), f.Addr(src)) })
}

func (b *builder) field(v *ssa.Field) {
	dst, x, t := b.reg(v), b.reg(v.X), b.typ(v.Type())
	offset := b.rtype(v.X.Type()).Field(v.Field).Offset
	b.step(func(f *rt.Frame) { t.Copy(f.Addr(dst), unsafe.Add(f.Addr(x), offset)) })
}

func (b *builder) fieldAddr(v *ssa.FieldAddr) {
	b.checkNotNil(v.X)
	if field := fieldOf(v); field.Name() == "_" { // a literal's value for it is discarded
		t := b.typ(field.Type())
		unaryStep(b, v, v.X, func(unsafe.Pointer) unsafe.Pointer { return t.New() })
	} else {
		offset := b.rtype(pointee(v.X)).Field(v.Field).Offset
		unaryStep(b, v, v.X, func(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, offset) })
	}
}

// A sequence reads a slice, string, array or pointer to an array as a slice.
type sequence struct {
	kind     reflect.Kind
	length   int // of an array
	elemSize uintptr
}

func (b *builder) sequence(t types.Type) sequence {
	rtype := b.rtype(t)
	s := sequence{kind: rtype.Kind(), elemSize: 1}
	if s.kind == reflect.Pointer {
		rtype = rtype.Elem()
	}
	if rtype.Kind() == reflect.Array {
		s.length = rtype.Len()
	}
	if s.kind != reflect.String {
		s.elemSize = rtype.Elem().Size()
	}
	return s
}

// at returns the elements of the value at p.
func (s sequence) at(p unsafe.Pointer) abi.Slice {
	switch s.kind {
	case reflect.Slice:
		return *(*abi.Slice)(p)
	case reflect.String:
		text := *(*string)(p)
		return abi.Slice{Data: unsafe.Pointer(unsafe.StringData(text)), Len: len(text), Cap: len(text)}
	case reflect.Pointer:
		if p = *(*unsafe.Pointer)(p); p == nil {
			rt.NilDereference()
		}
	}
	return abi.Slice{Data: p, Len: s.length, Cap: s.length}
}

// element returns a function that computes the address of x[index], or panics as Go does.
func (b *builder) element(x, index ssa.Value) func(*rt.Frame) unsafe.Pointer {
	seq, src, n := b.sequence(x.Type()), b.reg(x), b.integer(index)
	return func(f *rt.Frame) unsafe.Pointer {
		s, i := seq.at(f.Addr(src)), n.get(f)
		if i < 0 || i >= s.Len {
			model := make([]struct{}, s.Len)
			if n.huge(f) {
				_ = model[uint(i)]
			}
			_ = model[i]
		}
		return unsafe.Add(s.Data, uintptr(i)*seq.elemSize)
	}
}

func (b *builder) index(v *ssa.Index) {
	dst, element, t := b.reg(v), b.element(v.X, v.Index), b.typ(v.Type())
	b.step(func(f *rt.Frame) { t.Copy(f.Addr(dst), element(f)) })
}

func (b *builder) indexAddr(v *ssa.IndexAddr) {
	dst, element := b.reg(v), b.element(v.X, v.Index)
	b.step(func(f *rt.Frame) { *rt.Var[unsafe.Pointer](f, dst) = element(f) })
}

func (b *builder) slice(v *ssa.Slice) {
	if capacity := madeCapacity(v.X); capacity != nil {
		b.makeSlice(v, v.High, capacity)
		return
	}
	dst, src, seq := b.reg(v), b.reg(v.X), b.sequence(v.X.Type())
	low, high, limit := b.integer(v.Low), b.integer(v.High), b.integer(v.Max)
	full := v.Max != nil
	b.step(func(f *rt.Frame) {
		s := seq.at(f.Addr(src))
		i, j, k := low.get(f), high.or(f, s.Len), limit.or(f, s.Cap)
		if i < 0 || i > j || j > k || k > s.Cap {
			if low.huge(f) || high.huge(f) || limit.huge(f) {
				failBounds(seq, uint(s.Cap), uint(i), uint(j), uint(k), full)
			}
			failBounds(seq, s.Cap, i, j, k, full)
		}
		if seq.kind == reflect.String {
			*rt.Var[string](f, dst) = (*rt.Var[string](f, src))[i:j]
			return
		}
		if k > i { // otherwise the result would point past the array
			s.Data = unsafe.Add(s.Data, uintptr(i)*seq.elemSize)
		}
		*rt.Var[abi.Slice](f, dst) = abi.Slice{Data: s.Data, Len: j - i, Cap: k - i}
	})
}

// failBounds panics as x[i:j] does, or x[i:j:k] if full is set.
func failBounds[I int | uint](x sequence, capacity, i, j, k I, full bool) {
	model := make([]struct{}, capacity)
	switch fixed := x.kind != reflect.Slice; {
	case fixed && full && k > capacity:
		panic(rt.Error(fmt.Sprintf("runtime error: slice bounds out of range [::%d] with length %d", k, capacity)))
	case fixed && !full && j > capacity:
		panic(rt.Error(fmt.Sprintf("runtime error: slice bounds out of range [:%d] with length %d", j, capacity)))
	case full:
		_ = model[i:j:k]
	default:
		_ = model[i:j]
	}
}

func (b *builder) makeSlice(v, lenOperand, capOperand ssa.Value) {
	dst, length, capacity := b.reg(v), b.integer(lenOperand), b.integer(capOperand)
	elem := abi.TypeOf(b.rtype(v.Type()).Elem())
	b.step(func(f *rt.Frame) {
		rt.Reserve(capacity.get(f), elem.Size)
		*rt.Var[abi.Slice](f, dst) = elem.MakeSlice(length.get(f), capacity.get(f))
	})
}

func (b *builder) sliceToArrayPointer(v *ssa.SliceToArrayPointer) {
	length := b.rtype(pointee(v)).Len()
	unaryStep(b, v, v.X, func(s abi.Slice) unsafe.Pointer {
		if s.Len < length {
			panic(rt.Error(fmt.Sprintf("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", s.Len, length)))
		}
		return s.Data
	})
}
