package routine

import (
	"reflect"
	"unsafe"

	"flint/engine/lang/capture"
	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/task"
	"flint/shuffle/codec"
)

// A shape is one of task's shapes of function.
type shape struct{ name, fallback string }

var (
	stepsShape = shape{"Steps", "bytecode Steps"}
	foldShape  = shape{"Fold", "bytecode Fold"}
)

// An entry's values are the data that its Go reads, and its code.
const dataValues, codeValues = 0, 1

// own adds a record that the routine holds, and returns its place.
func (l *lowerer) own(r row.Record) (place int) {
	l.Records = append(l.Records, typeName(r.Type))
	return output + len(l.Records) - 1
}

func typeName(t reflect.Type) task.Type {
	name, ok := task.Builtin(t)
	if !ok {
		panic("routine: tasks cannot name the type " + name)
	}
	return name
}

func (l *lowerer) entry(s shape) *program.Entry {
	p := newPrinter(&l.code)
	text := p.entry(s)
	bundles := []*capture.Bundle{dataValues: {Values: p.data, Decls: p.imports}, codeValues: {Values: encode(&l.code)}}
	return program.Generated(s.name, text, s.fallback, bundles, l.entries)
}

// Register adds to a program the entries that run any routine as bytecode.
func Register(p *task.Program) {
	p.Steps(stepsShape.fallback, func(env *task.Env) task.Steps {
		c := decode(env)
		return func(next task.Sink) task.Sink {
			m := start(c, env)
			if m.next = next; c.Accumulates {
				next(m.places[output])
			}
			return func(in task.Ref) bool {
				m.places[input] = in
				return m.run(m.body)
			}
		}
	})
	p.Fold(foldShape.fallback, func(env *task.Env) task.Fold {
		m := start(decode(env), env)
		return func(acc, in task.Ref) {
			m.places[accumulator], m.places[input] = acc, in
			m.run(m.body)
		}
	})
}

func decode(env *task.Env) *code {
	c := new(code)
	env.Check(codec.Unmarshal(task.Wire(), env.Values(codeValues), c))
	return c
}

func start(c *code, env *task.Env) *machine {
	records := make([]unsafe.Pointer, len(c.Records))
	for i, name := range c.Records {
		records[i] = env.New(name)
	}
	return newMachine(c, env, records...)
}

// Compile returns a function that evaluates e on records, in this process. It is not safe for
// concurrent use, and e cannot call the user's functions.
func Compile(e *expr.Expr, in row.Record) func(record unsafe.Pointer) (row.Value, error) {
	out := row.Of(row.Column{Type: e.Type, Nullable: true})
	l := newLowerer()
	l.see(input, in)
	l.store(field(l.own(out), out.Slots[0]), e)
	m := newMachine(&l.code, nil, reflect.New(out.Type).UnsafePointer())
	return func(record unsafe.Pointer) (_ row.Value, err error) {
		defer func() {
			switch r := recover().(type) {
			case nil:
			case task.Aborted:
				err = r.Err
			default:
				panic(r)
			}
		}()
		m.places[input] = record
		m.run(m.body)
		return out.Slots[0].Get(m.places[output]), nil
	}
}

// Evaluate returns the value of e, given those of the columns that it reads.
func Evaluate(e *expr.Expr, columns map[row.ID]row.Value) (row.Value, error) {
	if e.Op == expr.OpLiteral {
		return e.Value, nil
	}
	read := expr.Columns(e)
	for i := range read {
		read[i].Nullable = true
	}
	in := row.Of(read...)
	record := reflect.New(in.Type).UnsafePointer()
	for _, s := range in.Slots {
		s.Set(record, columns[s.ID])
	}
	return Compile(e, in)(record)
}
