package program

import (
	"fmt"
	"slices"
	"strings"

	"flint/engine/lang/capture"
	"flint/engine/scan"
	"flint/io/text"
)

// A Kind says how a step uses its function.
type Kind int

// The kinds of step.
const (
	Map     Kind = iota // func(in...) (out...)
	Filter              // func(in...) bool
	FlatMap             // func(in...) []U
	Emit                // func(in..., emit func(out...))
	// Accumulate, a func(acc A, in...) A, is the last of its steps; see op.Accumulate.
	Accumulate
	// Keep passes records on as they are. Its bundle is a record type's, and the step installs the
	// shell variables that the type's methods read, for operators that call them.
	Keep
)

// A Step is one of a run of transformations that see one record at a time.
type Step struct {
	Kind   Kind
	Bundle *capture.Bundle
}

// Steps returns the task.Steps that fuses the steps into one closure, with direct calls.
func Steps(steps ...Step) *Entry {
	var bundles []*capture.Bundle
	for _, step := range steps {
		bundles = append(bundles, step.Bundle)
	}
	f := &fuser{glue: newGlue(bundles...), steps: steps}
	f.loops = slices.ContainsFunc(steps, func(s Step) bool { return s.Kind == FlatMap || s.Kind == Emit })
	loads := f.text.String()
	f.text.Reset()

	f.line("return func(_in %s) bool {", ref)
	if f.loops {
		f.declare("var _more bool")
		f.line("_more = true")
	}
	f.step(0, record{pointer: "_in"})
	if f.loops {
		f.line("return _more")
	}
	f.line("}")
	body := f.text.String()
	f.text.Reset()

	f.line("%sreturn func(_next %s) %[2]s {\n%s\n%s}", loads, sink, strings.Join(f.state, "\n"), body)
	return f.entry("Steps", "func(func(%[1]s) bool) func(%[1]s) bool")
}

// A fuser prints each step around the rest.
type fuser struct {
	*glue
	steps []Step
	state []string // declarations that last as long as the stream
	loops bool     // a record can give several, so _more says whether the sink wants them
}

func (f *fuser) declare(format string, args ...any) {
	f.state = append(f.state, fmt.Sprintf(format, args...))
}

// A record is where the glue has the current record: behind a task.Ref, in variables, or both.
type record struct {
	pointer string
	values  []string
	types   []capture.Type
}

// parts returns the record as values of the types.
func (f *fuser) parts(r record, types []capture.Type) []string {
	if slices.Equal(texts(r.types), texts(types)) {
		return r.values
	}
	return at(f.address(r), types)
}

// address returns a task.Ref to the record. Its storage is reused, so that it is allocated once.
func (f *fuser) address(r record) string {
	if r.pointer != "" {
		return r.pointer
	}
	name := f.fresh(1)[0]
	f.declare("var %s %s", name, recordType(r.types))
	f.line("%s = %s", list(fields(name, r.types)), list(r.values))
	return fmt.Sprintf("%s(&%s)", ref, name)
}

func (f *fuser) step(i int, in record) {
	if i == len(f.steps) {
		if pointer := f.address(in); f.loops {
			f.line("_more = _next(%s)", pointer)
		} else {
			f.line("return _next(%s)", pointer)
		}
		return
	}
	f.install(i)
	fn := f.steps[i].Bundle.Func
	switch f.steps[i].Kind {
	case Keep:
		f.step(i+1, in)
	case Map:
		f.lendBuffer(i, useAfter(f.steps[i+1:]))
		out := record{values: f.fresh(len(fn.Results)), types: fn.Results}
		f.line("%s := %s", list(out.values), f.call(i, f.parts(in, fn.Params)...))
		f.step(i+1, out)
	case Accumulate:
		f.declare("var _acc %s", fn.Params[0].Text)
		f.declare("_next(%s(&_acc))", ref)
		if f.line("_acc = %s", f.call(i, append([]string{"_acc"}, f.parts(in, fn.Params[1:])...)...)); !f.loops {
			f.line("return true")
		}
	case Filter:
		if call := f.call(i, f.parts(in, fn.Params)...); f.loops {
			f.line("if %s {", call)
			defer f.line("}")
		} else {
			f.line("if !%s { return true }", call)
		}
		f.step(i+1, in)
	case FlatMap:
		f.lendBuffer(i, capture.FieldUse{Fields: scan.All})
		out := record{values: f.fresh(1), types: []capture.Type{*fn.Results[0].Elem}}
		f.line("for _, %s := range %s {", out.values[0], f.call(i, f.parts(in, fn.Params)...))
		f.step(i+1, out)
		f.line("if !_more { break }")
		f.line("}")
	case Emit:
		last := len(fn.Params) - 1
		out := record{values: f.fresh(len(fn.Params[last].Params)), types: fn.Params[last].Params}
		emit := fmt.Sprintf("func(%s) {", parameters(out.values, out.types))
		f.line("%s", strings.TrimSuffix(f.call(i, append(slices.Clone(f.parts(in, fn.Params[:last])), emit)...), ")"))
		f.line("if !_more { return }")
		f.step(i+1, out)
		f.install(i)
		f.line("})")
	}
}

// Narrowing returns the only fields that the steps read of the lines that they take, if they are
// proved to read no others, or else nil.
func Narrowing(steps ...Step) *text.Narrowing {
	var use capture.LineUse
	for i, step := range steps {
		if step.Kind == Keep {
			continue
		} else if step.Kind == Accumulate { // whose first parameter is not the record
			break
		}
		if use = use.Or(step.Bundle.Func.Line); step.Kind == Filter {
			continue
		}
		if use.Returned {
			after := useAfter(steps[i+1:])
			use = use.Or(capture.LineUse{Fields: after.Fields, Whole: after.Escapes || step.Kind != Map})
		}
		if sep, ok := use.Separator(); ok {
			return &text.Narrowing{Sep: sep, Fields: use.Fields}
		}
		break
	}
	return nil
}

// Unread returns the fields that the steps are proved not to read of the structs that they take.
func Unread(steps ...Step) (unread uint64) {
	var read uint64
	for _, step := range steps {
		fn := step.Bundle.Func
		switch {
		case step.Kind == Accumulate:
			return ^(read | fn.Members[1])
		case step.Kind == Keep || len(fn.Params) > 2 || len(fn.Params) == 2 && step.Kind != Emit: // it takes the record's parts
			return 0
		}
		if read |= fn.Members[0]; step.Kind != Filter {
			return ^read
		}
	}
	return 0
}

// useAfter returns what the steps do with the slice of strings that they take.
func useAfter(steps []Step) (use capture.FieldUse) {
	for _, step := range steps {
		if step.Kind == Keep {
			continue
		} else if step.Kind == Accumulate {
			break
		}
		if use = use.Or(step.Bundle.Func.Reads); step.Kind != Filter {
			return use
		}
	}
	return capture.FieldUse{Escapes: true}
}

var scanImport = capture.Import(scan.Path, "scan")

// lendBuffer lets step i split into a reused buffer, if its result is used no further than this.
// Each stream has its own, since one can run inside another's sink.
func (f *fuser) lendBuffer(i int, use capture.FieldUse) {
	if f.steps[i].Bundle.Func.Splits && !use.Escapes {
		f.declare("_buffer%d := %s.NewBuffer(%#x)", i, capture.Mark(scanImport.Key), use.Fields)
		f.line("_env%d.Buffer = _buffer%[1]d", i)
	}
}
