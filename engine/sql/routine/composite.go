package routine

import (
	"slices"

	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// buffer returns an empty buffer, whose storage serves row after row.
func (l *lowerer) buffer() operand {
	b := l.declare(register{Rep: sqltype.AsBuffer, Lasting: true})
	return l.call(b, emptied, 0, b)
}

func (l *lowerer) append(buffer operand, e *expr.Expr, order expr.Order) {
	null, done := l.label(), l.label()
	v := l.value(e, null, operand{})
	if order.Descending {
		from := l.call(l.variable(sqltype.AsInt), length, 0, buffer)
		l.call(buffer, appenders[v.Rep], 0, buffer, v)
		l.call(buffer, reverse, 0, buffer, from)
	} else {
		l.call(buffer, appenders[v.Rep], 0, buffer, v)
	}
	l.jump(done)
	if l.place(null); order.NullsLast {
		l.call(buffer, appendNullLast, 0, buffer)
	} else {
		l.call(buffer, appendNull, 0, buffer)
	}
	l.place(done)
}

func (l *lowerer) pack(e *expr.Expr, result operand) operand {
	buffer := l.buffer()
	for i, element := range e.Args {
		var order expr.Order
		if e.Orders != nil {
			order = e.Orders[i]
		}
		l.append(buffer, element, order)
	}
	return l.call(result, packed, 0, buffer)
}

// A cursor walks over an array. Its index is that of the element that was taken last.
type cursor struct {
	index operand
	fetch func(element held, onEnd label) // lowers the storing of the element after that
}

func (l *lowerer) newCursor(fetch func(element held, onEnd label)) cursor {
	c := cursor{l.variable(sqltype.AsInt), fetch}
	l.move(c.index, l.integer(-1))
	return c
}

// take stores the next element, or jumps if there is none.
func (l *lowerer) take(c cursor, element held, onEnd label) {
	c.fetch(element, onEnd)
	l.call(c.index, next, 0, c.index)
}

// cursor walks over a packed array.
func (l *lowerer) cursor(array operand) cursor {
	left := l.variable(sqltype.AsString)
	l.move(left, array)
	return l.newCursor(func(element held, onEnd label) {
		l.unless(left, expr.OpNe, l.zero(sqltype.AsString), onEnd)
		null := l.label()
		l.settle(element, l.call(element.value, expr.Unpacker(element.value.Rep), null, left), null)
		l.call(left, rest, 0, left)
	})
}

// longestList bounds a listCursor, which tests for each element in turn.
const longestList = 16

// isShortList reports whether a listCursor can take the array. A cast only relabels an array of untyped
// NULLs, so its values may not be held as its elements are.
func isShortList(array *expr.Expr, element sqltype.Type) bool {
	return array.Op == expr.OpPack && array.Orders == nil && len(array.Args) <= longestList &&
		!slices.ContainsFunc(array.Args, func(e *expr.Expr) bool { return e.Type.Rep() != element.Rep() })
}

// listCursor walks over the values of an array that is spelled out, without packing them.
func (l *lowerer) listCursor(elements []*expr.Expr) (c cursor) {
	values := make([]held, len(elements))
	for i, e := range elements {
		values[i] = l.hold(e)
	}
	c = l.newCursor(func(element held, onEnd label) {
		chosen := l.label()
		for i, value := range values {
			other := l.label()
			l.unless(c.index, expr.OpEq, l.integer(i-1), other)
			l.copy(element, value)
			l.jump(chosen)
			l.place(other)
		}
		l.jump(onEnd)
		l.place(chosen)
	})
	return c
}

// partsCursor walks over the parts of a text between separators. A NULL has none.
func (l *lowerer) partsCursor(text held, separator string) cursor {
	at, sep := l.variable(sqltype.AsInt), l.constant(sqltype.AsString, row.Value{Text: separator})
	l.move(at, l.integer(0))
	return l.newCursor(func(element held, onEnd label) {
		if text.null.Place != nowhere {
			l.unless(text.null, expr.OpEq, l.boolean(false), onEnd)
		}
		l.copy(element, held{value: l.call(l.variable(sqltype.AsString), partAt, onEnd, text.value, sep, at)})
		l.call(at, pastPart, 0, at, element.value, sep)
	})
}

// forEach lowers body for each element of an array.
func (l *lowerer) forEach(array operand, element row.Column, body func(index operand)) {
	c, done := l.cursor(array), l.label()
	l.columns[element.ID] = l.fresh(element.Type, true)
	again := l.loop()
	l.take(c, l.columns[element.ID], done)
	body(c.index)
	l.jump(again)
	l.place(done)
}

func (l *lowerer) each(e *expr.Expr, onNull label, result operand) operand {
	array := l.value(e.Args[0], onNull, operand{})
	buffer := l.buffer()
	l.forEach(array, e.Bound[0], func(index operand) {
		l.columns[e.Bound[1].ID] = held{value: index}
		l.append(buffer, e.Args[1], expr.Order{})
	})
	return l.call(result, packed, 0, buffer)
}

func (l *lowerer) reduce(e *expr.Expr, onNull label) operand {
	array := l.value(e.Args[0], onNull, operand{})
	total := l.fresh(e.Type, true)
	l.copy(total, l.hold(e.Args[1]))
	l.columns[e.Bound[0].ID] = total
	l.forEach(array, e.Bound[1], func(operand) { l.copy(total, l.hold(e.Args[2])) })
	l.unless(total.null, expr.OpEq, l.boolean(false), onNull)
	return total.value
}
