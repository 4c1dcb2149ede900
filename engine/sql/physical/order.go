package physical

import (
	"math"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/op"
	"flint/engine/plan"
	"flint/engine/sql/expr"
	"flint/engine/sql/logical"
	"flint/engine/sql/row"
	"flint/engine/task"
)

func keyExprs(keys []logical.SortKey) []*expr.Expr {
	exprs := make([]*expr.Expr, len(keys))
	for i, key := range keys {
		exprs[i] = key.Expr
	}
	return exprs
}

func sortColumn(record row.Record, c row.Column, order expr.Order) op.SortColumn {
	return op.SortColumn{Column: columnIn(record, c), Descending: order.Descending, NullsFirst: !order.NullsLast}
}

// toSort lowers the input of n, and lays out its wanted columns and the keys.
func (p *planner) toSort(n, input logical.Plan, keys []logical.SortKey, want demand) (flow, op.Order) {
	f := p.begin(n, p.lower(input, demand{columns: want.columns.reading(keyExprs(keys)...)}))
	f, columns := f.columnsFor(keyExprs(keys)...)
	f = p.layOut(f, row.Of(distinct(want.columns.among(input.Columns()), columns)...))
	order := op.Order{Columns: make([]op.SortColumn, len(keys))}
	for i, key := range keys {
		order.Columns[i] = sortColumn(f.record, columns[i], key.Order)
	}
	return f, order
}

func (p *planner) sort(n *logical.Sort, want demand) flow {
	f, order := p.toSort(n, n.Input, n.Keys, want)
	if n.Within {
		return p.sortPartitions(f, order)
	}
	return p.sortAll(f, order, p.bytes(n.Input))
}

func (p *planner) sortPartitions(f flow, order op.Order) flow {
	return p.apply(f, "Sort", func(_ Binder, input task.Node, record task.Type) task.Node {
		return op.Sort{Input: op.Input{Type: record, Node: input}, Order: order}
	})
}

// worthSampling reports whether a sort of so many bytes repays the job that samples them.
func (p *planner) worthSampling(bytes int64) bool {
	return bytes > p.Settings().Get(conf.AdvisoryBytes)/4
}

// sortAll sorts rows of about the given size.
func (p *planner) sortAll(f flow, order op.Order, bytes int64) flow {
	switch {
	case f.single:
		return p.sortPartitions(f, order)
	case p.worthSampling(bytes):
		f.rdd = f.node.add(p.SortedRDD("Sort", f.rdd, order.Columns, nil))
		return f
	}
	return p.shuffle(f, exchange{name: "Sort", by: together, out: f.record, write: writeOrdered(order.Columns, 0),
		read: func(_ Binder, input op.Input) task.Node { return op.Sort{Input: input, Order: order} }})
}

func writeOrdered(columns []op.SortColumn, hashed int) func(Binder, task.Node, task.Type, op.Target) task.Action {
	return func(_ Binder, input task.Node, record task.Type, to op.Target) task.Action {
		return op.OrderedWrite{Input: input, Type: record, Target: to, Columns: columns, Hashed: hashed}
	}
}

// through returns how many rows a limit reads.
func through(count, offset int64) int {
	if count < 0 || count > math.MaxInt-offset {
		return math.MaxInt
	}
	return int(count + offset)
}

func (p *planner) limit(n *logical.Limit, want demand) flow {
	f := p.begin(n, p.lower(n.Input, demand{columns: want.columns}))
	return p.cut(p.layOut(f, row.Of(want.columns.among(n.Columns())...)), n.Count, n.Offset)
}

// cut applies a limit to a flow that has no steps. No task reads further than it must.
func (p *planner) cut(f flow, count, offset int64) flow {
	first := func(f flow, n, skip int) flow {
		return p.apply(f, "Limit", func(_ Binder, input task.Node, _ task.Type) task.Node {
			return op.Limit{Input: input, N: n, Skip: skip}
		})
	}
	if !f.single && count >= 0 {
		f = first(f, through(count, offset), 0)
	}
	return p.count(first(p.gather(f), through(count, 0), int(offset)))
}

// mostLeaders is the most rows that a task keeps in a heap. More are sorted, which can spill.
const mostLeaders = 10_000

func (p *planner) top(n *logical.TopN, want demand) flow {
	f, order := p.toSort(n, n.Input, n.Keys, want)
	leaders := through(n.Count, n.Offset)
	if leaders > mostLeaders {
		return p.cut(p.sortAll(f, order, p.bytes(n.Input)), n.Count, n.Offset)
	}
	best := func(f flow, skip int) flow {
		return p.apply(f, "Top", func(_ Binder, input task.Node, record task.Type) task.Node {
			return op.Limit{Input: op.Best{Input: input, Type: record, Order: order, N: leaders}, N: leaders - skip, Skip: skip}
		})
	}
	if !f.single {
		f = p.gather(best(f, 0))
	}
	return p.count(best(f, int(n.Offset)))
}

// byOrderKey is the partitioner of [op.OrderedWrite].
func byOrderKey(keys []string, count int) dag.Shuffle {
	return dag.Shuffle{Partitioner: dag.Partitioner{Count: count, ID: "ordered", Keys: keys}}
}

func (p *planner) repartition(n *logical.Repartition, want demand) flow {
	f := p.begin(n, p.lower(n.Input, demand{columns: want.columns.reading(n.Keys...), sieves: want.sieves}))
	f, keys := f.columnsFor(n.Keys...)
	f = p.layOut(f, row.Of(distinct(want.columns.among(n.Columns()), keys)...))
	if n.Count != 0 {
		p.PartitionCount(n.Count)
	}
	x := exchange{name: "Repartition", out: f.record, read: readBack}
	switch {
	case n.Coalesce:
		return p.start(f.node, Recipe{Name: "Coalesce", Parents: []plan.RDD{f.rdd},
			Link: func(l *dag.Lineage, o dag.Op, parents []*dag.RDD) *dag.RDD { return l.Coalesce(o, parents[0], n.Count) },
			Bind: func(b Binder, part *dag.Part) task.Node { return b.Feed(part.Feeds[0]) },
		}, f.record)
	case len(keys) == 0:
		x.by.Partitioner = dag.Partitioner{Scheme: dag.RoundRobin, Count: n.Count}
		x.write = func(_ Binder, input task.Node, record task.Type, to op.Target) task.Action {
			return op.RoundRobinWrite{Input: input, Type: record, Target: to}
		}
	default:
		x.by, x.write = byOrderKey(f.keys(keys), n.Count), writeOrdered(ascending(f.record, keys), len(keys))
	}
	return p.shuffle(f, x)
}

func ascending(record row.Record, keys []row.Column) []op.SortColumn {
	columns := make([]op.SortColumn, len(keys))
	for i, key := range keys {
		columns[i] = sortColumn(record, key, expr.Order{})
	}
	return columns
}
