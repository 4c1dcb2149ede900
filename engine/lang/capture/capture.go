// Package capture turns a function value of a session into a bundle: the source of the function
// and of all that it reaches, and a copy of the variables that it captures.
//
// Source is printed from the checked syntax, one declaration at a time. A literal becomes a
// package-level function that finds its captured variables through a struct of pointers. Local
// types move to package level, constants become their values, and type arguments are substituted.
// References between declarations stay symbolic (see [Mark]) until package program names them.
//
// Identifiers cannot clash: the user's locals get a trailing "_", generated locals have a leading
// one, and package-level names have neither.
package capture

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"sync"

	"golang.org/x/tools/go/ssa"

	"flint/engine/lang"
	"flint/engine/lang/check"
	"flint/engine/shared"
	"flint/shuffle/codec"
)

// A Bundle is a function or a record type, with all that a task needs to use it. It is immutable.
// Its source text holds marks.
type Bundle struct {
	// ID identifies the code. It does not depend on captured values, except on those that are
	// functions and on the dynamic types of those that are interfaces.
	ID string
	// Values is the codec.Graph of the fields of Func.Env, and then of Variables.
	Values []byte
	// Effects reports that the code can reach files, processes or the network.
	Effects bool

	Func   *Func     // nil for a record type
	Record NamedType // zero for a function

	Decls     []*Decl     // in order of key
	Variables []Variable  // the shell variables that declared functions and methods read
	Closures  []*Func     // the code of the function values inside Values
	Dynamic   []NamedType // the types that may be in interface values
	Sentinels []Sentinel

	leases []*shared.Lease // of the shared variables in Values, which live as long as the bundle
}

// HasVariables reports whether the bundle's functions or methods need shell variables installed.
func (b *Bundle) HasVariables() bool { return len(b.Variables) > 0 }

// A Func is a package-level function. If Env is set, it takes a *Env before its Params.
type Func struct {
	Key      string
	Name     string
	Env      string // a struct with the fields F0, F1, ...
	Fields   int
	Params   []Type
	Results  []Type
	Variadic bool

	// Splits reports that the result may come from Env's field Buffer, a *scan.Buffer, if it is set.
	Splits bool
	// Reads says what the function does with its only parameter, if that is a slice of strings.
	Reads FieldUse
	// Line says what it does with its first parameter, if that is a string.
	Line LineUse
	// Members holds the fields that it reads of its first two parameters, if those are structs.
	Members [2]uint64
}

// A Type is the source of a type.
type Type struct {
	Text   string
	Params []Type // of a function
	Elem   *Type  // of a slice
}

// A NamedType is a type under the name by which every process of a session knows it.
type NamedType struct {
	Name   string
	Sample string // an expression for a pointer to the type
}

// A Variable is a package-level pointer to a task's copy of a shell variable.
type Variable struct {
	Name, Type string
	Private    string // a second pointer, which only this bundle uses, or ""
}

// A Sentinel is an error variable of a library, which programs compare by address.
type Sentinel struct{ Name, Expr string }

// A Capturer makes the bundles of one session, and remembers the source that it has printed.
// It reads the session's types, so it must not be used while a cell is being checked.
type Capturer struct {
	session  *lang.Session
	checker  *check.Checker
	registry *codec.Registry
	captured *codec.Registry // for captured values, which are encoded while mu is held
	process  processState    // as it was at the start

	mu        sync.Mutex
	rewrites  bool
	decls     map[types.Object]*decl
	imports   map[string]*decl
	ordinals  map[string]int // how many declarations have had each name
	functions map[*ssa.Function]*function
	library   map[uintptr]*function // compiled functions, by code address
	units     map[string]*unit      // by shape
	packages  int                   // how many of the checker's packages are indexed
	sentinels map[string][]*types.Var
	dynamic   []types.Type // every type of the session that has been, or may be, in an interface
}

// New returns the capturer of a session, with rewrites on.
func New(session *lang.Session) *Capturer {
	c := &Capturer{
		session:   session,
		checker:   session.Checker(),
		registry:  codec.NewRegistry(),
		captured:  codec.NewRegistry(),
		process:   currentProcess(),
		rewrites:  true,
		decls:     map[types.Object]*decl{},
		imports:   map[string]*decl{},
		ordinals:  map[string]int{},
		functions: map[*ssa.Function]*function{},
		library:   map[uintptr]*function{},
		units:     map[string]*unit{},
		sentinels: map[string][]*types.Var{},
	}
	c.captured.NameWith(c.nameDynamic)
	c.registry.NameWith(func(t reflect.Type) (string, bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.nameDynamic(t)
	})
	return c
}

// Registry returns the driver's registry, which agrees with those of the generated programs.
// It names types as it meets them, so encode a job's data before asking for its record types.
func (c *Capturer) Registry() *codec.Registry { return c.registry }

// SetRewrites turns the speed rewrites on or off for later bundles. Results are the same either way.
func (c *Capturer) SetRewrites(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if on == c.rewrites {
		return
	}
	c.rewrites = on
	clear(c.units)
	for _, d := range c.decls {
		d.printed = nil
	}
}

// Take returns the bundle of a function, with its captured variables as they are now.
// A fault in the user's code is a *check.Error.
func (c *Capturer) Take(fn any) (*Bundle, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := reflect.ValueOf(fn)
	if v.Kind() != reflect.Func {
		return nil, fmt.Errorf("capture: %T is not a function", fn)
	}
	c.indexPackages()
	u, values, err := c.unitOf(v, maxStaticFunctions)
	if err != nil {
		return nil, err
	}
	if method := c.lostMethod(u.members[0], len(u.members)); method != nil {
		return nil, fmt.Errorf("method %s changes its receiver: %s", method.Name(), changeIsLost)
	}
	b := c.newBundler()
	b.bundle.Func = u.Func
	if err := b.addFunction(u, values); err != nil {
		return nil, err
	}
	return b.finish(u.Key)
}

// Type returns the bundle of a record type.
func (c *Capturer) Type(t reflect.Type) (*Bundle, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.indexPackages()
	typ, ok := c.session.GoType(t)
	if !ok {
		return nil, fmt.Errorf("records of type %v cannot be sent to tasks", t)
	}
	b := c.newBundler()
	var err error
	if b.bundle.Record, err = b.addType(typ); err != nil {
		return nil, err
	}
	b.open = holdsInterface(typ)
	return b.finish(b.bundle.Record.Name)
}

// errorAt returns an error at a place in the user's code, if pos is valid.
func (c *Capturer) errorAt(pos token.Pos, format string, args ...any) error {
	if !pos.IsValid() {
		return fmt.Errorf(format, args...)
	}
	return c.checker.ErrorAt(pos, fmt.Sprintf(format, args...))
}

// inCell reports whether the user's code declares obj.
func (c *Capturer) inCell(obj types.Object) bool {
	return obj.Pkg() != nil && obj.Pkg().Path() == "main"
}
