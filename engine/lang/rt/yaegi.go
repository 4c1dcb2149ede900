package rt

import (
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/traefik/yaegi/interp"
)

// The vocabulary that a function's text shares with the host.
const (
	// At is the int variable that holds the index of the current site. When
	// the text returns, the host runs the step of that site.
	At = "at"
	// Failed is the bool variable that a step sets when the text must return at once.
	Failed = "failed"
	// Cond is a scratch variable, a bool.
	Cond = "cond"
	// RunStep is the statement that runs the step of the current site.
	RunStep = "host.Step(frame)"
)

// Name returns the variable that holds r.
func (r Reg) Name() string { return fmt.Sprint("r", int(r)) }

// stepper is the type to which RunStep converts its frame. The conversion is a
// call: yaegi's hook for conversions costs a tenth of a call through reflect.
// The frame is a slice of one, which converts to an array that takes no memory.
type stepper [0]Frame

func conversionHook(_, to reflect.Type) func(src, dst reflect.Value) {
	if to != reflect.TypeFor[stepper]() {
		return nil
	}
	return func(src, _ reflect.Value) { (*Frame)(src.UnsafePointer()).step() }
}

// bind tells f where yaegi keeps its variables.
func bind(frame []Frame, site *int, failed *bool, declared []any) {
	f := &frame[0]
	f.site, f.failed = site, failed
	for i, r := range f.code.Registers {
		if r.Declared {
			f.regs[i] = reflect.ValueOf(declared[0]).UnsafePointer()
			declared = declared[1:]
		}
	}
}

// A Unit is the text of one function, and the types that it names.
// Each unit gets an interpreter of its own, so that no frame of yaegi's grows
// with the session, and code that is no longer needed can be collected.
type Unit struct {
	strings.Builder
	names map[reflect.Type]string
}

// TypeName returns the text for t. yaegi is given real types and declares none.
func (u *Unit) TypeName(t reflect.Type) string {
	if t.PkgPath() == "" && t.Name() != "" && t.Kind() != reflect.Interface {
		return t.Name()
	}
	if u.names == nil {
		u.names = map[reflect.Type]string{}
	}
	if u.names[t] == "" {
		u.names[t] = fmt.Sprint("T", len(u.names))
	}
	return "host." + u.names[t]
}

// source wraps the unit in a function that declares the variables of one
// frame and returns the body as a closure over them.
func (u *Unit) source(c *Code) string {
	var src, addrs strings.Builder
	fmt.Fprintf(&src, "package code\nimport \"host\"\nfunc Declare(frame host.Frame) func() {\nvar %s int\nvar %s, %s bool\n", At, Failed, Cond)
	for i, r := range c.Registers {
		if r.Declared {
			fmt.Fprintf(&src, "var %s %s\n", Reg(i).Name(), u.TypeName(r.Type.Reflect()))
			fmt.Fprintf(&addrs, "&%s, ", Reg(i).Name())
		}
	}
	fmt.Fprintf(&src, "host.Bind(frame, &%s, &%s, []interface{}{%s})\nreturn func() {\n%s}\n}\n", At, Failed, &addrs, u)
	return src.String()
}

// Compile has yaegi compile u as the body of c.
func (c *Code) Compile(u *Unit) error {
	if c.Plain {
		c.declare = func(frame []Frame) func() {
			site := new(int)
			bind(frame, site, new(bool), nil)
			return func() { *site = 0 }
		}
		return nil
	}
	src := u.source(c)
	host := map[string]reflect.Value{
		"Frame": reflect.ValueOf((*[]Frame)(nil)),
		"Step":  reflect.ValueOf((*stepper)(nil)),
		"Bind":  reflect.ValueOf(bind),
	}
	for t, name := range u.names {
		host[name] = reflect.Zero(reflect.PointerTo(t))
	}
	// yaegi logs each Go panic that passes through it.
	in := interp.New(interp.Options{Stderr: io.Discard})
	err := in.Use(interp.Exports{
		"host/host":                      host,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(conversionHook)},
	})
	if err != nil {
		return err
	}
	if _, err := in.Eval(src); err != nil {
		return err
	}
	c.declare = in.Symbols("code")["code"]["Declare"].Interface().(func([]Frame) func())
	return nil
}
