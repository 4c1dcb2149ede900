package codec

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"
)

// A mode selects one of the encodings of a type.
type mode uint8

const (
	recordMode mode = iota // a tree of values
	keyMode                // canonical bytes
	graphMode              // aliasing, cycles and functions are kept
)

type opKind uint8

const (
	opBytes opKind = iota // n bytes as they are; every supported machine is little-endian
	opWord                // eight bytes as they are
	opBool
	opInt32
	opInt64
	opUint32
	opUint64
	opKeyFloat32
	opKeyFloat64
	opString
	opArray // n elements
	opSlice
	opMap
	opPointer
	opInterface
	opTime
	opInstant
	opLocation
	opAddress // a netip.Addr, which tells its family by the identity of a pointer
	opSelf    // a strings.Builder's pointer to itself; it sets a nil one again
	opFunc
)

// An op handles the part of a value at offset off.
type op struct {
	kind opKind
	off  uintptr
	n    int
	typ  reflect.Type
	key  *plan // of a map
	elem *plan // of an array, slice, map or pointer
}

// A plan lists the parts of a type, with nested structs flattened. It is immutable once published.
type plan struct {
	reg     *Registry
	mode    mode
	typ     reflect.Type
	size    uintptr
	ops     []op
	flat    bool // no pointers
	raw     bool // the encoding is the memory
	scalars bool // it has no other parts
}

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

var (
	timeType     = reflect.TypeFor[time.Time]()
	locationType = reflect.TypeFor[*time.Location]()
	builderType  = reflect.TypeFor[*strings.Builder]()
	stringType   = reflect.TypeFor[string]()
)

type planKey struct {
	typ  reflect.Type
	mode mode
}

func (r *Registry) plan(t reflect.Type, m mode) (*plan, error) {
	r.mu.RLock()
	pl := r.plans[planKey{t, m}]
	r.mu.RUnlock()
	if pl != nil {
		return pl, nil
	}
	c := compiler{reg: r, mode: m, plans: map[reflect.Type]*plan{}}
	_, err := c.compile(t)
	if err != nil {
		err.Root, err.AsKey = t, m == keyMode
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for t, pl := range c.plans {
		if r.plans[planKey{t, m}] == nil {
			r.plans[planKey{t, m}] = pl
		}
	}
	return r.plans[planKey{t, m}], nil
}

// A compiler holds the plans of one request until all are complete, since types can be recursive.
type compiler struct {
	reg   *Registry
	mode  mode
	plans map[reflect.Type]*plan
}

func (c *compiler) compile(t reflect.Type) (*plan, *UnsupportedError) {
	if pl := c.plans[t]; pl != nil {
		return pl, nil
	}
	pl := &plan{reg: c.reg, mode: c.mode, typ: t, size: t.Size(), flat: isFlat(t)}
	c.plans[t] = pl
	if err := c.add(pl, t, 0); err != nil {
		return nil, err
	}
	pl.scalars = !slices.ContainsFunc(pl.ops, compound)
	if len(pl.ops) == 1 && pl.ops[0].kind <= opWord {
		pl.raw = uintptr(pl.ops[0].n) == pl.size
	}
	return pl, nil
}

// add appends to pl the operations for a part of type t at offset off.
func (c *compiler) add(pl *plan, t reflect.Type, off uintptr) (err *UnsupportedError) {
	if reason := c.refusal(t); reason != "" {
		return &UnsupportedError{Type: t, Reason: reason}
	}
	o := op{off: off, n: int(t.Size()), typ: t}
	switch kind := t.Kind(); {
	case kind == reflect.Struct && t.ConvertibleTo(timeType):
		o.kind = opTime
		if c.mode == keyMode {
			o.kind = opInstant
		}
	case t == locationType:
		o.kind = opLocation
	case t.PkgPath() == "net/netip" && t.Name() == "Addr":
		o.kind = opAddress
	case kind == reflect.Struct:
		return c.addFields(pl, t, off)
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		part := reflect.TypeFor[float64]()
		if kind == reflect.Complex64 {
			part = reflect.TypeFor[float32]()
		}
		pl.ops = append(pl.ops, c.scalar(part, off), c.scalar(part, off+part.Size()))
		return nil
	case kind == reflect.Array:
		if t.Size() == 0 {
			return nil
		}
		if o.elem, err = c.compile(t.Elem()); err == nil && !o.elem.raw {
			if t.Len() <= 8 && t.Elem().Kind() != reflect.Array && o.elem.scalars { // as a struct of them is
				for i := range uintptr(t.Len()) {
					for _, part := range o.elem.ops {
						part.off += off + i*o.elem.size
						pl.ops = append(pl.ops, part)
					}
				}
				return nil
			}
			o.kind, o.n = opArray, t.Len()
		}
	case kind == reflect.Slice:
		o.kind = opSlice
		o.elem, err = c.compile(t.Elem())
	case kind == reflect.Pointer:
		o.kind = opPointer
		o.elem, err = c.compile(t.Elem())
	case kind == reflect.Map:
		o.kind = opMap
		if o.key, err = c.compile(t.Key()); err == nil {
			o.elem, err = c.compile(t.Elem())
		}
	default:
		o = c.scalar(t, off)
	}
	pl.ops = append(pl.ops, o)
	return err
}

func (c *compiler) addFields(pl *plan, t reflect.Type, off uintptr) *UnsupportedError {
	for i := range t.NumField() {
		f := t.Field(i)
		if f.Name == "_" {
			continue
		}
		if f.PkgPath == "strings" && f.Type == builderType && c.mode == recordMode {
			pl.ops = append(pl.ops, op{kind: opSelf, off: off + f.Offset})
			continue
		}
		if err := c.add(pl, f.Type, off+f.Offset); err != nil {
			err.Path = "." + f.Name + err.Path
			return err
		}
	}
	return nil
}

// scalar returns the operation for a type that has no parts.
func (c *compiler) scalar(t reflect.Type, off uintptr) op {
	o := op{kind: opBytes, off: off, n: int(t.Size()), typ: t}
	switch t.Kind() {
	case reflect.Bool:
		o.kind = opBool
	case reflect.Int32:
		o.kind = opInt32
	case reflect.Int, reflect.Int64:
		o.kind = opInt64
	case reflect.Uint32:
		o.kind = opUint32
	case reflect.Uint, reflect.Uint64, reflect.Uintptr:
		o.kind = opUint64
	case reflect.Float32:
		if c.mode == keyMode {
			o.kind = opKeyFloat32
		}
	case reflect.Float64:
		o.kind = opWord
		if c.mode == keyMode {
			o.kind = opKeyFloat64
		}
	case reflect.String:
		o.kind = opString
	case reflect.Interface:
		o.kind = opInterface
	case reflect.Func:
		o.kind = opFunc
	}
	return o
}

// driverOnly is implemented by types whose values have no meaning in a task.
type driverOnly interface{ DriverOnly() string }

// refusal says why t itself, whatever its parts, cannot be encoded, or returns "".
func (c *compiler) refusal(t reflect.Type) string {
	if strings.HasPrefix(t.PkgPath(), "flint/") && reflect.PointerTo(t).Implements(reflect.TypeFor[driverOnly]()) {
		return reflect.New(t).Interface().(driverOnly).DriverOnly()
	}
	switch t.PkgPath() + "." + t.Name() {
	case "os.File":
		return "an open file belongs to one process; open it inside the function, or save with SaveAsTextFile"
	case "hash/maphash.Seed":
		return "a maphash.Seed gives other hashes in another process; use hash/fnv or hash/crc64"
	case "internal/poll.FD":
		return "a connection belongs to one process; open it inside MapPartitions"
	}
	if t.PkgPath() == "unique" {
		return "a unique.Handle belongs to one process; use its Value"
	}
	switch t.Kind() {
	case reflect.Chan:
		return "a channel belongs to one process; return the values and Collect them, or use a Counter"
	case reflect.UnsafePointer:
		return "it holds an unsafe.Pointer, which belongs to one process; create the value inside the function"
	case reflect.Func:
		if c.mode != graphMode {
			return "a function is not data; keep a name for it and look that up"
		}
	case reflect.Slice, reflect.Map:
		if c.mode == keyMode {
			return "Go cannot compare slices or maps; use an array, a struct or a string"
		}
	case reflect.Pointer:
		if c.mode == keyMode {
			return "a pointer compares by address, which differs between tasks; use the value that it points to"
		}
	}
	return ""
}

// declares reports whether t implements I with methods that are not promoted from a field.
func declares[I any](t reflect.Type) bool {
	iface := reflect.TypeFor[I]()
	if t.Name() == "" || t.PkgPath() == "" || !reflect.PointerTo(t).Implements(iface) {
		return false
	}
	if t.Kind() == reflect.Struct {
		for i := range t.NumField() {
			if f := t.Field(i); f.Anonymous && f.Type.Implements(iface) {
				return false
			}
		}
	}
	return true
}

func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if !isFlat(t.Field(i).Type) {
				return false
			}
		}
		return true
	case reflect.Array:
		return t.Len() == 0 || isFlat(t.Elem())
	}
	return t.Kind() <= reflect.Complex128
}

// holds reports whether the value itself, not what it points to, has a part of one of the kinds.
func (pl *plan) holds(kinds ...opKind) bool {
	return slices.ContainsFunc(pl.ops, func(o op) bool {
		return slices.Contains(kinds, o.kind) || o.kind == opArray && o.elem.holds(kinds...)
	})
}

// at returns the address of element i of an array of the plan's type.
func (pl *plan) at(data unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(data, uintptr(i)*pl.size)
}

// variable returns *p as a settable value.
func (pl *plan) variable(p unsafe.Pointer) reflect.Value { return reflect.NewAt(pl.typ, p).Elem() }

// alloc returns n zeroed elements. The result is not nil, even if n is 0.
func (pl *plan) alloc(n int) unsafe.Pointer {
	switch {
	case pl.typ == stringType:
		return unsafe.Pointer(unsafe.SliceData(make([]string, n)))
	case pl.flat:
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (uintptr(n)*pl.size+7)/8)))
	case n == 1:
		return reflect.New(pl.typ).UnsafePointer()
	}
	return reflect.MakeSlice(reflect.SliceOf(pl.typ), n, n).UnsafePointer()
}

// assign is *dst = *src, with the write barriers that the collector needs.
func (pl *plan) assign(dst, src unsafe.Pointer) {
	switch {
	case !pl.flat:
		pl.assignParts(dst, src)
	case pl.size == 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case pl.scalars && len(pl.ops) <= 4: // parts that were just stored one by one are loaded soonest so
		for i := range pl.ops {
			if d, s := unsafe.Add(dst, pl.ops[i].off), unsafe.Add(src, pl.ops[i].off); pl.ops[i].kind == opBool {
				*(*bool)(d) = *(*bool)(s)
			} else {
				*(*uint64)(d) = *(*uint64)(s)
			}
		}
	default:
		copy(bytesAt(dst, int(pl.size)), bytesAt(src, int(pl.size)))
	}
}

// padded reports whether the operations of a flat plan leave out some of its bytes.
func (pl *plan) padded() bool {
	var covered uintptr
	for _, o := range pl.ops {
		if o.kind == opArray && o.elem.padded() {
			return true
		}
		covered += o.typ.Size()
	}
	return covered < pl.size
}

func (pl *plan) assignParts(dst, src unsafe.Pointer) {
	for i := range pl.ops {
		o := &pl.ops[i]
		d, s := unsafe.Add(dst, o.off), unsafe.Add(src, o.off)
		switch o.kind {
		case opWord, opInt64, opUint64, opKeyFloat64:
			*(*uint64)(d) = *(*uint64)(s)
		case opBool:
			*(*bool)(d) = *(*bool)(s)
		case opString:
			*(*string)(d) = *(*string)(s)
		case opSlice:
			*(*sliceHeader)(d) = *(*sliceHeader)(s)
		case opMap, opPointer, opLocation, opFunc:
			*(*unsafe.Pointer)(d) = *(*unsafe.Pointer)(s)
		case opInterface:
			*(*[2]unsafe.Pointer)(d) = *(*[2]unsafe.Pointer)(s)
		case opTime, opInstant:
			*(*time.Time)(d) = *(*time.Time)(s)
		case opSelf:
			*(*unsafe.Pointer)(d) = nil
		case opAddress:
			o.variable(d).Set(o.variable(s))
		case opArray:
			for j := range o.n {
				o.elem.assignParts(o.elem.at(d, j), o.elem.at(s, j))
			}
		default:
			copy(bytesAt(d, o.n), bytesAt(s, o.n))
		}
	}
}

// variable returns the part at p as a settable value.
func (o *op) variable(p unsafe.Pointer) reflect.Value { return reflect.NewAt(o.typ, p).Elem() }

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// boxed returns the address of a shallow copy of v.
func boxed(v reflect.Value) unsafe.Pointer {
	box := reflect.New(v.Type())
	box.Elem().Set(v)
	return box.UnsafePointer()
}

// entries calls f with a shallow copy of each entry of the map at p. The copies are reused.
func (o *op) entries(p unsafe.Pointer, f func(key, elem unsafe.Pointer)) {
	key, elem := reflect.New(o.key.typ), reflect.New(o.elem.typ)
	for it := o.variable(p).MapRange(); it.Next(); {
		key.Elem().SetIterKey(it)
		elem.Elem().SetIterValue(it)
		f(key.UnsafePointer(), elem.UnsafePointer())
	}
}
