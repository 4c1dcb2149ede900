package task

import (
	"fmt"
	"reflect"

	"flint/shuffle/codec"
)

// The shapes in which operators call the user's functions.
type (
	// Steps is a fused run of maps, filters and flat maps.
	Steps = func(next Sink) Sink
	// Fold replaces *acc with f(*acc, *in).
	Fold = func(acc, in Ref)
	// Compare orders two records.
	Compare = func(a, b Ref) int
	// Try stores f(*in) in *out, unless f returns an error.
	Try = func(in, out Ref) error
	// Partition transforms a whole partition.
	Partition = func(index int, in func(Sink), out Sink)
	// Group transforms the values of one key, and reports whether out wants more.
	Group = func(key Ref, values func(Sink), out Sink) bool
)

// Type names a record type in a program.
type Type string

// Func names a function in a program, with the values that it captured.
type Func struct {
	Entry string
	// Values indexes the stage's captured values: one index for each bundle in the entry.
	Values []int
	// Fallback names the entry that stands in for this one in a program that lacks it, if any does.
	Fallback string
	// Calls are the functions that the entry calls.
	Calls []Func
}

// Program holds the user's types and functions by name. Generated code fills it in a function
// Register(p *task.Program).
type Program struct {
	registry *codec.Registry
	types    map[Type]reflect.Type
	entries  map[string]any // func(*Env) S, for one of the shapes S
}

// NewProgram returns a program that knows only the types that [Builtin] names.
func NewProgram() *Program {
	return &Program{registry: codec.NewRegistry(), types: map[Type]reflect.Type{}, entries: map[string]any{}}
}

// Registry returns the registry that names the program's types inside interface values.
func (p *Program) Registry() *codec.Registry { return p.registry }

// Type gives a name to the type that ptr points at, as in p.Type("Slot", new(Slot)).
func (p *Program) Type(name Type, ptr any) {
	t := reflect.TypeOf(ptr).Elem()
	p.types[name] = t
	if t.PkgPath() != "" { // the registry derives the names of all other types
		p.registry.Add(string(name), t)
	}
}

// Each of these methods adds an entry of one shape. A task calls bind whenever an operator asks
// for the entry, so every use starts from fresh captured values.

// Steps adds an entry of the shape [Steps].
func (p *Program) Steps(entry string, bind func(*Env) Steps) { p.entries[entry] = bind }

// Fold adds an entry of the shape [Fold].
func (p *Program) Fold(entry string, bind func(*Env) Fold) { p.entries[entry] = bind }

// Compare adds an entry of the shape [Compare].
func (p *Program) Compare(entry string, bind func(*Env) Compare) { p.entries[entry] = bind }

// Try adds an entry of the shape [Try].
func (p *Program) Try(entry string, bind func(*Env) Try) { p.entries[entry] = bind }

// Partition adds an entry of the shape [Partition].
func (p *Program) Partition(entry string, bind func(*Env) Partition) { p.entries[entry] = bind }

// Group adds an entry of the shape [Group].
func (p *Program) Group(entry string, bind func(*Env) Group) { p.entries[entry] = bind }

// Env is what an entry is bound to: the captured values of its bundles.
type Env struct {
	task *Task
	of   Func
}

// Values returns the encoded values that the entry's i-th bundle captured. They are read-only.
func (e *Env) Values(i int) []byte { return e.task.captured[e.of.Values[i]] }

// Call returns the i-th function that the entry calls.
func (e *Env) Call(i int) Try { return e.task.Try(e.of.Calls[i]) }

// Type returns the named type.
func (e *Env) Type(name Type) reflect.Type { return e.task.Type(name) }

// New returns a new record of the named type.
func (e *Env) New(name Type) Ref { return reflect.New(e.Type(name)).UnsafePointer() }

// Partition returns the index of the task in its stage.
func (e *Env) Partition() int { return e.task.Partition }

// Rows returns the task's row counter with the ID.
func (e *Env) Rows(id int) *int64 { return e.task.Rows(id) }

// CountSteps adds to the steps of bytecode that the task has taken.
func (e *Env) CountSteps(n int64) { e.task.Meter.Steps.Add(n) }

// Registry returns the program's registry.
func (e *Env) Registry() *codec.Registry { return e.task.Registry }

// Check fails the task if err is not nil. It is for errors in decoding the values.
func (e *Env) Check(err error) {
	if err != nil {
		Abort(fmt.Errorf("restore captured values: %w", err))
	}
}

// Type returns the type that the program knows by this name.
func (t *Task) Type(name Type) reflect.Type {
	typ, ok := t.program.types[name]
	if !ok {
		if typ, ok = builtinType(name); !ok {
			Abort(fmt.Errorf("the program has no type %s", name))
		}
		t.program.types[name] = typ
	}
	return typ
}

// Codec returns the codec for records of the named type.
func (t *Task) Codec(name Type) (*codec.Codec, error) { return t.Registry.For(t.Type(name)) }

// Steps returns f, bound to a fresh copy of its captured values.
func (t *Task) Steps(f Func) Steps { return bind[Steps](t, f) }

// Fold returns f, bound to a fresh copy of its captured values.
func (t *Task) Fold(f Func) Fold { return bind[Fold](t, f) }

// Compare returns f, bound to a fresh copy of its captured values.
func (t *Task) Compare(f Func) Compare { return bind[Compare](t, f) }

// Try returns f, bound to a fresh copy of its captured values.
func (t *Task) Try(f Func) Try { return bind[Try](t, f) }

// PartitionFunc returns f, bound to a fresh copy of its captured values.
func (t *Task) PartitionFunc(f Func) Partition { return bind[Partition](t, f) }

// Group returns f, bound to a fresh copy of its captured values.
func (t *Task) Group(f Func) Group { return bind[Group](t, f) }

// bind aborts when the entry is missing, since only a fault in the driver can cause that.
func bind[S any](t *Task, f Func) S {
	entry, ok := t.program.entries[f.Entry].(func(*Env) S)
	if !ok {
		entry, ok = t.program.entries[f.Fallback].(func(*Env) S)
	}
	if !ok {
		Abort(fmt.Errorf("the program has no entry %s of type %v", f.Entry, reflect.TypeFor[S]()))
	}
	return entry(&Env{task: t, of: f})
}
