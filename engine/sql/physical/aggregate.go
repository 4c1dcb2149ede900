package physical

import (
	"slices"

	"flint/dag"
	"flint/engine/op"
	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/logical"
	"flint/engine/sql/routine"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
	"flint/engine/task"
)

func (p *planner) aggregate(n *logical.Aggregate, want demand) flow {
	calls := slices.DeleteFunc(slices.Clone(n.Calls), func(call logical.AggregateCall) bool { return !want.columns[call.Column.ID] })
	keys, read := expr.ColumnsOf(n.Keys), exprsOf(n.Keys)
	for _, call := range calls {
		read = append(append(read, call.Args...), call.Filter)
	}
	want.groupings = append([]columnSet{setOf(keys)}, want.groupings...)
	f := p.begin(n, p.lower(n.Input, want.beneath(n.Keys, columnSet(nil).reading(read...)))).compute(n.Keys...)
	keys = distinct(keys)

	sets := distinctSetsOf(calls)
	var plain *expr.Expr // of the rows that the other calls see
	if sets.expands() {
		plain = sets.is(0)
	}
	s, results := new(states), make([]expr.Item, len(calls))
	var operands operands
	for i, call := range calls {
		if results[i].Column = call.Column; !call.Distinct {
			results[i].Expr = operands.add(s, call.Aggregate, plain)
		}
	}
	f = f.compute(operands.items...)
	if len(sets.all) > 0 {
		// The first grouping leaves one row for each distinct value, beside partial states of the rest.
		f = p.group(sets.spread(f, len(s.parts) > 0), distinct(keys, sets.columns()), s)
		s = s.resumed()
		for i, call := range calls {
			if call.Distinct {
				args, condition := sets.argumentsOf(i)
				results[i].Expr = s.add(call.Aggregate, args, condition)
			}
		}
	}
	return p.count(p.group(f, keys, s)).compute(results...)
}

// group merges the states of the rows that have equal keys, first in each task and then across them.
// The flow that it returns has the keys and the states.
func (p *planner) group(f flow, keys []row.Column, s *states) flow {
	if f = f.then("Aggregate"); len(keys) == 0 {
		return p.total(f, s)
	}
	f = f.compute(s.lifts()...)
	key := row.Of(keys...)
	x := exchange{name: "Aggregate", by: dag.Shuffle{Partitioner: dag.Partitioner{ID: key.Type.String(), Keys: f.keys(keys)}, Combines: true}}
	if len(s.parts) == 0 {
		x.out, x.write = key, writeDistinct
		x.read = func(_ Binder, input op.Input) task.Node { return op.Distinct{Input: input} }
		return p.shuffle(p.layOut(f, key), x)
	}
	merge := s.merge()
	x.out, x.entries = row.Pair(key, s.record()), []*program.Entry{merge}
	x.write = func(b Binder, input task.Node, pair task.Type, to op.Target) task.Action {
		return op.HashWrite{Input: input, Type: pair, Target: to, Combiner: &op.Combiner{Type: pair, Add: b.Func(merge)}, Policy: s.policy(b)}
	}
	x.read = func(b Binder, input op.Input) task.Node {
		return op.Combine{Input: input, Combiner: op.Combiner{Type: input.Type, Add: b.Func(merge)}}
	}
	return p.shuffle(p.layOut(f, x.out), x)
}

func writeDistinct(b Binder, input task.Node, record task.Type, to op.Target) task.Action {
	return op.DistinctWrite{Input: input, Type: record, Target: to, Policy: b.Policy(true)}
}

// total merges the states of all the rows of a flow. It gives one row, even of none.
func (p *planner) total(f flow, s *states) flow {
	empty, merge, name := s.empty(), s.merge(), ""
	if s.flat() {
		f = p.accumulate(f, s, empty)
	} else if f = p.layOut(f.compute(s.lifts()...), s.record()); !f.single {
		f = p.apply(f, "", func(b Binder, input task.Node, state task.Type) task.Node {
			return op.Total{Input: input, Type: state, Func: b.Func(merge)}
		}, merge)
	}
	if !f.single {
		name, f = "Aggregate", p.gather(f)
	}
	return p.apply(f, name, func(b Binder, input task.Node, state task.Type) task.Node {
		seeded := op.Concat{Inputs: []task.Node{op.Steps{Input: oneRow, Func: b.Func(empty)}, input}}
		return op.Total{Input: seeded, Type: state, Func: b.Func(merge)}
	}, empty, merge)
}

// accumulate merges the states of each partition in the routine that takes the flow's steps.
func (p *planner) accumulate(f flow, s *states, empty *program.Entry) flow {
	others, merges := s.merges()
	lifts := s.lifts()
	for i := range lifts {
		lifts[i].Column = others[i]
	}
	steps, input := p.stepsTo(f.then("", routine.Project{Items: lifts}), others)
	state := s.record()
	entry := routine.Accumulate(f.record, state, merges, steps...)
	return p.takeSteps(f, state, Recipe{Entries: []*program.Entry{entry, empty}}, false, func(b Binder, from task.Node) task.Node {
		return op.Accumulate{Input: input(from), Type: b.Type(state.Type), Func: b.Func(entry), Zero: b.Func(empty)}
	})
}

// distinctSets are the lists of arguments of an aggregate's DISTINCT calls. If there are several, each
// row is repeated for each of them, with the set's number and NULL for the arguments of the others.
// Number 0 is for the calls that are not DISTINCT.
type distinctSets struct {
	all    []distinctSet
	ofCall map[int]int // indexes all
	number row.Column
}

type distinctSet struct {
	args   []*expr.Expr
	filter *expr.Expr
	// columns hold the arguments, except for those that are constant, which a monoid may rely on.
	columns map[int]row.Column
}

func distinctSetsOf(calls []logical.AggregateCall) *distinctSets {
	sets := &distinctSets{ofCall: map[int]int{}, number: row.NewColumn("", sqltype.Of(sqltype.Int), false)}
	for i, call := range calls {
		if !call.Distinct {
			continue
		}
		at := slices.IndexFunc(sets.all, func(s distinctSet) bool {
			return slices.EqualFunc(s.args, call.Args, expr.Equal) && expr.Equal(expr.And(s.filter), expr.And(call.Filter))
		})
		if at < 0 {
			at, sets.all = len(sets.all), append(sets.all, distinctSet{call.Args, call.Filter, map[int]row.Column{}})
		}
		sets.ofCall[i] = at
	}
	for _, s := range sets.all {
		for i, arg := range s.args {
			if !arg.IsConstant() {
				s.columns[i] = row.NewColumn("", arg.Type, arg.Nullable || sets.expands())
			}
		}
	}
	return sets
}

// expands reports whether rows need numbers. Without them, a lone set whose arguments are all
// constant would make a group of no rows.
func (d *distinctSets) expands() bool {
	varies := func(arg *expr.Expr) bool { return !arg.IsConstant() }
	return len(d.all) > 1 || len(d.all) == 1 && (d.all[0].filter != nil || !slices.ContainsFunc(d.all[0].args, varies))
}

func (d *distinctSets) is(number int) *expr.Expr {
	return expr.Compare(expr.OpEq, expr.Ref(d.number), expr.Int(number))
}

// items returns the columns that tell rows apart, with their values in the row for one set.
func (d *distinctSets) items(number int) (items []expr.Item) {
	mark := expr.Int(number)
	for at, s := range d.all {
		if at+1 == number && s.filter != nil {
			mark = expr.If(s.filter, mark, expr.Int(-1))
		}
		for i, arg := range s.args {
			column, varies := s.columns[i]
			switch {
			case !varies:
				continue
			case at+1 != number:
				arg = expr.Null(arg.Type)
			case s.filter != nil:
				arg = expr.If(s.filter, arg, expr.Null(arg.Type))
			}
			items = append(items, expr.Item{Column: column, Expr: arg})
		}
	}
	if d.expands() {
		items = append(items, expr.Item{Column: d.number, Expr: mark})
	}
	return items
}

func (d *distinctSets) columns() []row.Column { return expr.ColumnsOf(d.items(0)) }

// spread adds the columns to a flow. plain says that there are calls that are not DISTINCT.
func (d *distinctSets) spread(f flow, plain bool) flow {
	if !d.expands() {
		return f.compute(d.items(1)...)
	}
	step := routine.Expand{Columns: d.columns()}
	for number := range len(d.all) + 1 {
		if number > 0 || plain {
			step.Rows = append(step.Rows, exprsOf(d.items(number)))
		}
	}
	return f.then("Expand", step)
}

// argumentsOf returns what a DISTINCT call reads after the first grouping, and of which rows.
func (d *distinctSets) argumentsOf(call int) (args []*expr.Expr, condition *expr.Expr) {
	at := d.ofCall[call]
	args = slices.Clone(d.all[at].args)
	for i, column := range d.all[at].columns {
		args[i] = expr.Ref(column)
	}
	if d.expands() {
		condition = d.is(at + 1)
	}
	return args, condition
}
