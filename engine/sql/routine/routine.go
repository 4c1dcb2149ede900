// Package routine turns expressions into the functions that operators call.
//
// Expressions are lowered once, to a few kinds of instruction around calls of compiled functions.
// A kernel gets those as generated Go. Any other worker runs them as bytecode, so a query needs
// neither the compiler nor the Go interpreter.
package routine

import (
	"slices"

	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// A Step is one of a run of operations that see one row at a time. It sees the columns of the input
// record and of all steps before it.
type Step interface{ step() }

// Filter drops the rows for which the condition is not TRUE.
type Filter struct{ Condition *expr.Expr }

// Project adds columns. No item sees another of the same step.
type Project struct{ Items []expr.Item }

// Expand goes on once for each of Rows, with its values in Columns.
type Expand struct {
	Columns []row.Column
	Rows    [][]*expr.Expr
}

// Explode goes on once for each element of an array, as logical.Explode describes.
type Explode struct {
	Array             *expr.Expr
	Position, Element row.Column
	Outer             bool
	// Separator, if not empty, says that Array is text, whose parts are the elements.
	Separator string
}

// Count adds the rows that reach it to the task's row counter with the ID.
type Count struct{ ID int }

func (Filter) step()  {}
func (Project) step() {}
func (Expand) step()  {}
func (Explode) step() {}
func (Count) step()   {}

// Steps returns the task.Steps that runs the steps on records of one kind, and gives records of
// another, whose slots are filled by their IDs.
func Steps(in, out row.Record, steps ...Step) *program.Entry {
	l := newLowerer()
	l.own(out)
	l.see(input, in)
	c := chain{lowerer: l, out: out, homes: map[row.ID]held{}}
	for _, s := range slices.Backward(out.Slots) {
		c.homes[s.ID] = field(output, s)
	}
	c.mayPassOn = in.Type == out.Type
	c.finish = c.emit
	return c.lower(steps)
}

// Accumulate is like [Steps], but each row that comes through replaces the slots of the one output
// record with values, which may read them. It is the Func of an op.Accumulate.
func Accumulate(in, state row.Record, values []*expr.Expr, steps ...Step) *program.Entry {
	l := newLowerer()
	l.own(state)
	l.see(input, in)
	l.Accumulates = true
	return chain{lowerer: l, finish: func() { l.fold(output, state, values) }}.lower(steps)
}

func (c chain) lower(steps []Step) *program.Entry {
	done := c.label()
	c.steps(steps, done)
	c.place(done)
	return c.entry(stepsShape)
}

// A chain lowers each step around the rest.
type chain struct {
	*lowerer
	out       row.Record
	homes     map[row.ID]held // where the output first has each column, which is computed right there
	mayPassOn bool            // the input is of the output's type
	finish    func()          // lowers what is done with a row that has taken all steps
}

// steps lowers the steps. A row that is dropped jumps to done.
func (c chain) steps(steps []Step, done label) {
	for i, step := range steps {
		switch step := step.(type) {
		case Filter:
			c.require(step.Condition, true, done)
		case Project:
			c.project(step.Items)
		case Count:
			c.add(instruction{Op: opCount, Index: len(c.Counters)})
			c.Counters = append(c.Counters, step.ID)
		case Expand:
			c.repeat(c.expand(step, done), steps[i+1:])
			return
		case Explode:
			c.repeat(c.explode(step, done), steps[i+1:])
			return
		}
	}
	c.finish()
}

func (c chain) emit() {
	moved := func(s row.Slot) bool { return c.column(s.Column) != field(input, s) }
	if c.mayPassOn && !slices.ContainsFunc(c.out.Slots, moved) {
		c.add(instruction{Op: opEmit, Index: input})
		return
	}
	for _, s := range c.out.Slots {
		if to := field(output, s); to != c.column(s.Column) {
			c.store(to, expr.Ref(s.Column))
		}
	}
	c.add(instruction{Op: opEmit, Index: output})
}

// repeat lowers the steps that follow the head of a loop.
func (c chain) repeat(again label, steps []Step) {
	c.steps(steps, again)
	c.jump(again)
}

func (c chain) project(items []expr.Item) {
	results := make([]held, len(items))
	for i, item := range items {
		e := unlabelled(item.Expr)
		_, replaces := c.columns[item.Column.ID]
		if home, ok := c.homes[item.Column.ID]; ok && !replaces && e.Op != expr.OpColumn {
			c.store(home, e)
			results[i] = home
		} else {
			results[i] = c.hold(e)
		}
	}
	for i, item := range items {
		c.columns[item.Column.ID] = results[i]
	}
}

func (c chain) expand(step Expand, done label) (again label) {
	places := make([]held, len(step.Columns))
	for i, column := range step.Columns {
		places[i] = c.fresh(column.Type, column.Nullable)
	}
	turn, chosen := c.variable(sqltype.AsInt), c.label()
	c.move(turn, c.integer(-1))
	again = c.loop()
	c.call(turn, next, 0, turn)
	for i, values := range step.Rows {
		other := c.label()
		c.unless(turn, expr.OpEq, c.integer(i), other)
		for j, e := range values {
			c.store(places[j], e)
		}
		c.jump(chosen)
		c.place(other)
	}
	c.jump(done)
	c.place(chosen)
	for i, column := range step.Columns {
		c.columns[column.ID] = places[i]
	}
	return again
}

func (c chain) explode(step Explode, done label) (again label) {
	position, element := c.fresh(step.Position.Type, step.Outer), c.fresh(step.Element.Type, true)
	var at cursor
	switch array := unlabelled(step.Array); {
	case step.Separator != "":
		at = c.partsCursor(c.hold(array), step.Separator)
	case isShortList(array, step.Element.Type):
		at = c.listCursor(array.Args)
	default:
		at = c.cursor(c.hold(array).value) // a NULL is empty
	}
	c.columns[step.Position.ID], c.columns[step.Element.ID] = position, element
	end, taken := done, c.label()
	if step.Outer {
		end = c.label()
	}
	again = c.loop()
	c.take(at, element, end)
	c.copy(position, held{value: at.index})
	if step.Outer {
		c.jump(taken)
		c.place(end)
		c.unless(at.index, expr.OpLt, c.integer(0), done)
		c.move(at.index, c.integer(0))
		c.store(position, expr.Null(step.Position.Type))
		c.store(element, expr.Null(step.Element.Type))
		c.place(taken)
	}
	return again
}

// Fold returns the task.Fold that replaces each slot of an accumulator with a value computed from
// the accumulator and the input, which have no ID in common.
func Fold(acc, in row.Record, values []*expr.Expr) *program.Entry {
	l := newLowerer()
	l.own(row.Of())
	l.see(input, in)
	l.fold(accumulator, acc, values)
	return l.entry(foldShape)
}

func (l *lowerer) fold(place int, acc row.Record, values []*expr.Expr) {
	l.see(place, acc)
	l.changing = place
	lastReader := map[row.ID]int{}
	for i, e := range values {
		for _, c := range expr.Columns(e) {
			lastReader[c.ID] = i
		}
	}
	results := make([]held, len(values))
	for i, s := range acc.Slots {
		if results[i] = field(place, s); lastReader[s.ID] > i {
			results[i] = l.fresh(s.Type, s.Nullable)
		}
		l.store(results[i], values[i])
	}
	for i, s := range acc.Slots {
		l.copy(field(place, s), results[i])
	}
}
