// Package codec turns Go values into bytes and back.
//
// A type is compiled once into a plan: a flat list of operations on the memory of a value. Plans
// read unexported fields, and use neither reflection nor the heap to write numbers, strings, and
// structs and slices of them.
//
// The bytes depend only on the value. A struct or array is its parts, concatenated. Integers of
// 32 bits and more are varints. A string is its length and its bytes. A slice or map is its
// length plus one, or 0 if it is nil, and then its elements; a map's are sorted by their bytes.
// An interface value is the name of its dynamic type (see [Registry]) and the value.
package codec

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// ErrCorrupt reports bytes that are cut short or are not an encoding of the type.
var ErrCorrupt = errors.New("corrupt or truncated record")

// A Codec encodes, decodes, copies and measures values of one type. Two pointers to one variable
// become pointers to two, and a cycle is an error. A Codec is safe for concurrent use.
type Codec struct{ plan *plan }

// For returns the codec of t, or an [*UnsupportedError].
func (r *Registry) For(t reflect.Type) (*Codec, error) {
	pl, err := r.plan(t, recordMode)
	if err != nil {
		return nil, err
	}
	return &Codec{pl}, nil
}

// Type returns the type of the values.
func (c *Codec) Type() reflect.Type { return c.plan.typ }

// Flat reports whether the values hold no pointer, so that copying their bytes copies them.
func (c *Codec) Flat() bool { return c.plan.flat }

// Append appends the encoding of *p to dst. It may overwrite dst's spare capacity.
func (c *Codec) Append(dst []byte, p unsafe.Pointer) ([]byte, error) {
	if c.plan.scalars {
		return appendScalars(dst, c.plan.ops, p), nil
	}
	return c.plan.append(dst, p)
}

func (pl *plan) append(dst []byte, p unsafe.Pointer) ([]byte, error) {
	var w writer
	dst = w.value(dst, pl, p)
	return dst, w.err
}

// Read decodes the first value in src into *p and returns the remaining bytes. It overwrites *p
// wholly, and the result shares no memory with src or with the old *p.
func (c *Codec) Read(src []byte, p unsafe.Pointer) (rest []byte, err error) {
	return c.plan.read(src, p, false)
}

// View is like Read, but the strings in *p point into src, which must not change while they live.
func (c *Codec) View(src []byte, p unsafe.Pointer) (rest []byte, err error) {
	return c.plan.read(src, p, true)
}

func (pl *plan) read(src []byte, p unsafe.Pointer, borrow bool) (rest []byte, err error) {
	if pl.scalars {
		return readScalars(src, pl.ops, p, borrow)
	}
	r := reader{borrow: borrow}
	rest = r.value(src, pl, p)
	return rest, r.err
}

// Assign sets *dst to a shallow copy of *src.
func (c *Codec) Assign(dst, src unsafe.Pointer) { c.plan.assign(dst, src) }

// Scalars reports whether the values consist of 64-bit numbers, bools and strings that are encoded
// exactly. A shallow copy of one is then as good as encoding and decoding it.
func (c *Codec) Scalars() bool { return c.plan.scalars }

// Padded reports whether flat values have bytes that belong to no named field.
func (c *Codec) Padded() bool { return c.plan.padded() }

// AssignFields is Assign for flat values, but leaves the padding of *dst as it is.
func (c *Codec) AssignFields(dst, src unsafe.Pointer) { c.plan.assignParts(dst, src) }

// Copy sets *dst to a deep copy of *src. Strings are cloned, so the copy pins no larger buffer.
func (c *Codec) Copy(dst, src unsafe.Pointer) {
	if c.plan.assign(dst, src); !c.plan.flat {
		new(detacher).value(c.plan, dst)
	}
}

// Size estimates the heap bytes that *p refers to, not counting *p itself.
func (c *Codec) Size(p unsafe.Pointer) int {
	var s sizer
	return s.value(c.plan, p)
}

// Marshal encodes the value that ptr points to.
func Marshal(r *Registry, ptr any) ([]byte, error) {
	c, p, err := r.forTarget(ptr)
	if err != nil {
		return nil, err
	}
	return c.Append(nil, p)
}

// Unmarshal decodes all of data into the variable that ptr points to.
func Unmarshal(r *Registry, data []byte, ptr any) error {
	c, p, err := r.forTarget(ptr)
	if err != nil {
		return err
	}
	rest, err := c.Read(data, p)
	if err == nil && len(rest) > 0 {
		return ErrCorrupt
	}
	return err
}

// cloneRegistry caches the plans of Clone, which needs no names.
var cloneRegistry = sync.OnceValue(NewRegistry)

// Clone sets *dst to a deep copy of *src. Both are pointers to the same type.
func Clone(dst, src any) error {
	if reflect.TypeOf(dst) != reflect.TypeOf(src) {
		return fmt.Errorf("codec: cannot clone %T into %T", src, dst)
	}
	c, p, err := cloneRegistry().forTarget(dst)
	if err == nil {
		c.Copy(p, reflect.ValueOf(src).UnsafePointer())
	}
	return err
}

func (r *Registry) forTarget(ptr any) (*Codec, unsafe.Pointer, error) {
	v := reflect.ValueOf(ptr)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return nil, nil, fmt.Errorf("codec: need a non-nil pointer, have %T", ptr)
	}
	c, err := r.For(v.Type().Elem())
	return c, v.UnsafePointer(), err
}

// A Key encodes values so that equal keys have equal bytes: 0.0 equals -0.0, NaN equals NaN, and
// times compare by instant. Its Read and View give 0.0, one NaN, and times in UTC.
type Key struct{ Codec }

// ForKey returns the key codec of t, or an [*UnsupportedError] if t holds a pointer.
func (r *Registry) ForKey(t reflect.Type) (*Key, error) {
	pl, err := r.plan(t, keyMode)
	if err != nil {
		return nil, err
	}
	return &Key{Codec{pl}}, nil
}

// DropsZone reports whether a key can hold a time, whose zone the key's bytes leave out. An
// operator that hands such keys back to the user keeps the first one's full encoding too.
func (k *Key) DropsZone() bool { return k.plan.holds(opInstant, opInterface) }

// An UnsupportedError reports a part of a value that cannot leave its process, or be a key.
type UnsupportedError struct {
	Root   reflect.Type // the type that was asked for
	Path   string       // selectors from Root to the part, such as ".Log.out"; "" for Root itself
	Type   reflect.Type // the part's type
	Reason string       // why, as a clause that can stand alone
	AsKey  bool
}

func (e *UnsupportedError) Error() string {
	what := fmt.Sprintf("cannot send a value of type %v", e.Root)
	if e.AsKey {
		what = fmt.Sprintf("cannot use %v as a key", e.Root)
	}
	if e.Path != "" {
		what += fmt.Sprintf(" (its field %s has type %v)", e.Path[1:], e.Type)
	}
	return what + ": " + e.Reason
}
