package routine

import (
	"fmt"
	"slices"

	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// A lowerer turns expressions into instructions. A NULL is a jump, so only columns have flags.
type lowerer struct {
	assembler
	columns  map[row.ID]held
	entries  []*program.Entry // of Users
	changing int              // the place of the accumulator, once it is being folded into
}

// A held is where a column's value is, and its NULL flag if it has one. The value of a NULL is zero.
type held struct{ value, null operand }

func newLowerer() *lowerer { return &lowerer{assembler: newAssembler(), columns: map[row.ID]held{}} }

func field(place int, s row.Slot) held {
	h := held{value: operand{place, int(s.Offset), s.Type.Rep()}}
	if s.Nullable {
		h.null = operand{place, int(s.Flag), sqltype.AsBool}
	}
	return h
}

func (l *lowerer) see(place int, r row.Record) {
	for _, s := range r.Slots {
		l.columns[s.ID] = field(place, s)
	}
}

func (l *lowerer) column(c row.Column) held {
	h, ok := l.columns[c.ID]
	if !ok {
		panic(fmt.Sprintf("routine: the column %s#%d is not in the row", c.Name, c.ID))
	}
	return h
}

func (l *lowerer) fresh(t sqltype.Type, nullable bool) held {
	h := held{value: l.variable(t.Rep())}
	if nullable {
		h.null = l.variable(sqltype.AsBool)
	}
	return h
}

// hold evaluates e, NULL or not.
func (l *lowerer) hold(e *expr.Expr) held {
	if e = unlabelled(e); e.Op == expr.OpColumn {
		return l.column(e.Column)
	}
	onNull := l.label()
	v := l.value(e, onNull, operand{})
	if _, nullable := l.arrivals[onNull]; !nullable {
		return held{value: v}
	}
	h := held{null: l.variable(sqltype.AsBool)}
	h.value = l.declare(l.like(v))
	l.settle(h, v, onNull)
	return h
}

// like returns a variable that can hold the operand.
func (l *lowerer) like(v operand) register {
	if v.Rep == sqltype.AsHandle {
		return register{Rep: v.Rep, Maker: l.Registers[v.At].Maker}
	}
	return register{Rep: v.Rep}
}

// store evaluates e into a place. That is written last, so e may read it.
func (l *lowerer) store(to held, e *expr.Expr) {
	if e = unlabelled(e); e.Op == expr.OpColumn && to.null.Place != nowhere {
		l.copy(to, l.column(e.Column))
		return
	}
	onNull := l.label()
	l.settle(to, l.value(e, onNull, to.value), onNull)
}

func (l *lowerer) copy(to, from held) {
	l.move(to.value, from.value)
	switch {
	case to.null.Place == nowhere:
	case from.null.Place == nowhere:
		l.move(to.null, l.boolean(false))
	default:
		l.move(to.null, from.null)
	}
}

// settle joins the path on which there is a value with the one on which there is none.
func (l *lowerer) settle(to held, v operand, onNull label) {
	l.copy(to, held{value: v})
	if _, nullable := l.arrivals[onNull]; !nullable {
		return
	}
	done := l.label()
	l.jump(done)
	l.place(onNull)
	if to.null.Place == nowhere {
		l.call(l.variable(sqltype.AsBool), unexpectedNull, 0)
	} else if l.move(to.null, l.boolean(true)); v.Rep != sqltype.AsHandle {
		l.move(to.value, l.zero(to.value.Rep))
	}
	l.place(done)
}

func unlabelled(e *expr.Expr) *expr.Expr {
	for e.Op == expr.OpRelabel {
		e = e.Args[0]
	}
	return e
}

// value evaluates e and returns where it is, or jumps if it is NULL. The caller may suggest a place.
func (l *lowerer) value(e *expr.Expr, onNull label, into operand) operand {
	result := func() operand {
		if into.Place == nowhere {
			into = l.variable(e.Type.Rep())
		}
		return into
	}
	switch e.Op {
	case expr.OpColumn:
		h := l.column(e.Column)
		if h.null.Place != nowhere {
			l.unlessIs(h.null, false, onNull)
		}
		return h.value
	case expr.OpLiteral:
		if e.Value.Null {
			l.jump(onNull)
			return l.zero(e.Type.Rep())
		}
		return l.constant(e.Type.Rep(), e.Value)
	case expr.OpRelabel:
		return l.value(e.Args[0], onNull, into)
	case expr.OpCall:
		return l.function(e, onNull, into)
	case expr.OpUser:
		return l.user(e, onNull)
	case expr.OpLet:
		l.columns[e.Bound[0].ID] = l.hold(e.Args[0])
		return l.value(e.Args[1], onNull, into)
	case expr.OpIn:
		return l.value(search(e), onNull, into)
	case expr.OpCase, expr.OpCoalesce:
		return l.choose(e, onNull, result())
	case expr.OpTry:
		return l.try(e.Args[0], onNull)
	case expr.OpPack:
		return l.pack(e, result())
	case expr.OpEach:
		return l.each(e, onNull, result())
	case expr.OpReduce:
		return l.reduce(e, onNull)
	case expr.OpPartition:
		l.add(instruction{Op: opTask, Result: result()})
		return into
	}
	return l.truth(e, onNull, result())
}

func (l *lowerer) values(args []*expr.Expr, onNull label) []operand {
	operands := make([]operand, len(args))
	for i, arg := range args {
		operands[i] = l.value(arg, onNull, operand{})
	}
	return operands
}

func (l *lowerer) function(e *expr.Expr, onNull label, into operand) operand {
	if e.Type.Kind == sqltype.Handle {
		into = l.declare(register{Rep: sqltype.AsHandle, Maker: e.Func.Symbol()})
		if !slices.ContainsFunc(e.Args, variesByRow) {
			return l.once(e, onNull, into)
		}
	}
	args := l.values(e.Args, onNull)
	key := fmt.Sprint(e.Func.Symbol(), args)
	if result, ok := l.recall(key); ok {
		return result
	}
	// A function that gives NULL has overwritten the place by then, and another may still read it.
	if into.Place == nowhere || into.Place == l.changing && e.Func.Signature().NumOut() == 2 {
		into = l.variable(e.Type.Rep())
	}
	l.call(into, e.Func, onNull, args...)
	// An accumulator may be among the arguments, and a buffer is changed where it lies.
	if into.Place != l.changing && !e.Func.IsVolatile() && into.Rep != sqltype.AsBuffer {
		l.learn(key, into)
	}
	return into
}

func variesByRow(e *expr.Expr) bool {
	return len(expr.Columns(e)) > 0 || e.Contains(func(part *expr.Expr) bool {
		return part.Op == expr.OpUser || part.Op == expr.OpCall && part.Func.IsVolatile()
	})
}

// once makes a handle when it is first needed, so that a bad pattern fails only if it is used.
func (l *lowerer) once(e *expr.Expr, onNull label, handle operand) operand {
	made, done := l.declare(register{Rep: sqltype.AsBool, Lasting: true}), l.label()
	l.Registers[handle.At].Lasting = true
	l.unless(made, expr.OpEq, l.boolean(false), done)
	l.call(handle, e.Func, onNull, l.values(e.Args, onNull)...)
	l.move(made, l.boolean(true))
	l.place(done)
	return handle
}

func (l *lowerer) choose(e *expr.Expr, onNull label, result operand) operand {
	args, done := e.Args, l.label()
	for len(args) > 1 {
		next := l.label()
		if e.Op == expr.OpCase {
			l.require(args[0], true, next)
			l.move(result, l.value(args[1], onNull, result))
			args = args[2:]
		} else {
			l.move(result, l.value(args[0], next, result))
			args = args[1:]
		}
		l.jump(done)
		l.place(next)
	}
	l.move(result, l.value(args[0], onNull, result))
	l.place(done)
	return result
}

func (l *lowerer) try(e *expr.Expr, onNull label) operand {
	h := l.fresh(e.Type, true)
	if l.dead {
		return h.value
	}
	outer, known := l.Body, l.known
	l.Body = nil
	l.store(h, e)
	inner := l.Body
	l.Body, l.known = outer, known
	l.add(instruction{Op: opTry, Body: inner, Target: onNull})
	l.unless(h.null, expr.OpEq, l.boolean(false), onNull)
	return h.value
}
