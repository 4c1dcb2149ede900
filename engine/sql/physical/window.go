package physical

import (
	"errors"
	"slices"
	"strconv"

	"flint/engine/op"
	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/logical"
	"flint/engine/sql/routine"
	"flint/engine/sql/row"
	"flint/engine/task"
)

var windowKinds = map[logical.WindowFunc]op.WindowKind{
	logical.OverAggregate: op.Aggregated, logical.RowNumber: op.RowNumber, logical.Rank: op.Rank, logical.DenseRank: op.DenseRank,
	logical.PercentRank: op.PercentRank, logical.CumeDist: op.CumeDist, logical.NTile: op.Ntile,
	logical.Shift: op.Shifted, logical.NthValue: op.NthValue,
}

// A windowPlan gathers what the operator for a window needs.
type windowPlan struct {
	*logical.Window
	held  map[*expr.Expr]row.Column // the column of in that holds each expression
	in    row.Record
	out   []row.Record // in, and then the results of each function
	funcs []windowFunc
}

// A windowFunc is an operator's function, but for the names that only a task's binder has.
type windowFunc struct {
	op.WindowFunc
	state                      row.Record
	empty, lift, merge, result *program.Entry
}

func (p *planner) window(n *logical.Window, want demand) flow {
	calls := slices.DeleteFunc(slices.Clone(n.Calls), func(call logical.WindowCall) bool { return !want.columns[call.Column.ID] })
	if len(calls) == 0 {
		return p.lower(n.Input, demand{columns: want.columns})
	}
	held := append(slices.Clone(n.PartitionBy), keyExprs(n.OrderBy)...)
	var aggregated []*expr.Expr
	for _, call := range calls {
		if call.Aggregate.Distinct {
			p.Check(errors.New("DISTINCT is not supported in a window function"))
		}
		held = append(append(held, call.Args...), call.Frame.Start.Value, call.Frame.End.Value)
		aggregated = append(append(aggregated, call.Aggregate.Args...), call.Aggregate.Filter)
	}
	held = slices.DeleteFunc(held, func(e *expr.Expr) bool { return e == nil })
	carried := want.columns.reading(aggregated...)

	var grouping []row.Column
	for _, key := range n.PartitionBy {
		if c, ok := columnOf(key); ok {
			grouping = append(grouping, c)
		}
	}
	f := p.lower(n.Input, demand{columns: carried.reading(held...), groupings: append([]columnSet{setOf(grouping)}, want.groupings...)})
	f, columns := p.begin(n, f).columnsFor(held...)
	f = p.layOut(f, row.Of(distinct(carried.among(n.Input.Columns()), columns)...))

	w := &windowPlan{Window: n, held: map[*expr.Expr]row.Column{}, in: f.record, out: []row.Record{f.record}}
	for i, e := range held {
		w.held[e] = columns[i]
	}
	w.addAll(calls)
	keys := columns[:len(n.PartitionBy)]
	order := ascending(w.in, keys)
	for _, key := range n.OrderBy {
		order = append(order, sortColumn(w.in, w.held[key.Expr], key.Order))
	}
	x := w.exchange(order)
	if len(keys) == 0 && len(order) > 0 && w.spreads() && !f.single && p.worthSampling(p.bytes(n.Input)) {
		ranked := &Ranking{Record: x.out.Type, Read: func(b Binder, input op.Input) task.Node {
			node := x.read(b, input).(op.Ranked)
			node.Spread = true
			return node
		}}
		f.rdd, f.record = f.node.add(p.SortedRDD(x.name, f.rdd, order, ranked)), x.out
		return f
	}
	if x.by = together; len(keys) > 0 {
		x.by = byOrderKey(f.keys(keys), 0)
	}
	return p.shuffle(f, x)
}

func (w *windowPlan) exchange(order []op.SortColumn) exchange {
	names := make([]string, len(w.out))
	for i := range names {
		names[i] = "Part" + strconv.Itoa(i)
	}
	out, funcs, partitioning := row.Nest(names, w.out...), w.funcs, len(w.PartitionBy)
	x := exchange{name: "Window", out: out, write: writeOrdered(order, partitioning)}
	for _, f := range funcs {
		if f.Kind == op.Aggregated {
			x.entries = append(x.entries, f.empty, f.lift, f.merge, f.result)
		}
	}
	x.read = func(b Binder, input op.Input) task.Node {
		node := op.Window{Input: input, Columns: order, Partitioning: partitioning, Type: b.Type(out.Type)}
		for _, f := range funcs {
			if f.Kind == op.Aggregated {
				f.State, f.Empty, f.Lift, f.Merge, f.Result = b.Type(f.state.Type), b.Func(f.empty), b.Func(f.lift), b.Func(f.merge), b.Func(f.result)
			}
			node.Funcs = append(node.Funcs, f.WindowFunc)
		}
		if !slices.ContainsFunc(funcs, func(f windowFunc) bool { return !f.Kind.Streams() }) {
			return op.Ranked{Window: node}
		}
		return node
	}
	return x
}

// spreads reports whether each function needs to know only how many rows come before a range of them.
func (w *windowPlan) spreads() bool {
	return !slices.ContainsFunc(w.funcs, func(f windowFunc) bool { return f.Kind != op.RowNumber && f.Kind != op.Rank })
}

// addAll adds a function for each call, but only one for all the aggregates of a frame.
func (w *windowPlan) addAll(calls []logical.WindowCall) {
	var frames [][]logical.WindowCall
	for _, call := range calls {
		at := slices.IndexFunc(frames, func(others []logical.WindowCall) bool { return sameFrame(others[0].Frame, call.Frame) })
		switch {
		case call.Func != logical.OverAggregate:
			w.add(call)
		case at < 0:
			frames = append(frames, []logical.WindowCall{call})
		default:
			frames[at] = append(frames[at], call)
		}
	}
	for _, calls := range frames {
		w.addAggregates(calls)
	}
}

func sameFrame(a, b logical.Frame) bool {
	same := func(a, b logical.Bound) bool {
		if a.Value != nil && b.Value != nil {
			return expr.Equal(a.Value, b.Value)
		}
		return a == b
	}
	return a.Range == b.Range && same(a.Start, b.Start) && same(a.End, b.End)
}

// farthest is more rows than any partition has, and leaves room to add to.
const farthest = 1 << 60

func near(rows int64) int { return int(min(max(rows, -farthest), farthest)) }

func (w *windowPlan) newFunc(call logical.WindowCall) op.WindowFunc {
	bound := func(b logical.Bound) op.Bound {
		switch {
		case b.Unbounded:
			return op.Bound{Kind: op.Unbounded}
		case !call.Frame.Range:
			return op.Bound{Kind: op.ByRows, Rows: near(b.Rows)}
		case b.Value == nil:
			return op.Bound{Kind: op.ByPeers}
		}
		key := w.OrderBy[0]
		return op.Bound{Kind: op.ByValue, Key: sortColumn(w.in, w.held[key.Expr], key.Order), Limit: sortColumn(w.in, w.held[b.Value], key.Order)}
	}
	return op.WindowFunc{Kind: windowKinds[call.Func], N: near(call.N), IgnoreNulls: call.IgnoreNulls, Start: bound(call.Frame.Start), End: bound(call.Frame.End)}
}

func (w *windowPlan) add(call logical.WindowCall) {
	f, result := w.newFunc(call), row.Of(call.Column)
	f.To = columnIn(result, call.Column, len(w.out))
	if len(call.Args) > 0 {
		f.From = columnIn(w.in, w.held[call.Args[0]])
	}
	if len(call.Args) > 1 {
		f.Default = columnIn(w.in, w.held[call.Args[1]])
	}
	w.out, w.funcs = append(w.out, result), append(w.funcs, windowFunc{WindowFunc: f})
}

func (w *windowPlan) addAggregates(calls []logical.WindowCall) {
	var s states
	var operands operands
	var items []expr.Item
	for _, call := range calls {
		items = append(items, expr.Item{Column: call.Column, Expr: operands.add(&s, call.Aggregate, nil)})
	}
	f := windowFunc{WindowFunc: w.newFunc(calls[0]), state: s.record(), empty: s.empty(), merge: s.merge()}
	results := row.Of(expr.ColumnsOf(items)...)
	f.To = op.Column{Value: op.Path{len(w.out)}}
	f.lift = routine.Steps(w.in, f.state, routine.Project{Items: operands.items}, routine.Project{Items: s.lifts()})
	f.result = routine.Steps(f.state, results, routine.Project{Items: items})
	w.out, w.funcs = append(w.out, results), append(w.funcs, f)
}
