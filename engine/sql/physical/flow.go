package physical

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"flint/dag"
	"flint/engine/conf"
	"flint/engine/fileop"
	"flint/engine/op"
	"flint/engine/plan"
	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/logical"
	"flint/engine/sql/routine"
	"flint/engine/sql/row"
	"flint/engine/task"
	"flint/io/text"
)

// A flow is rows on their way: the records of an RDD, and steps that they have yet to take. It is a
// value, which its methods do not change.
type flow struct {
	rdd    RDD
	record row.Record
	node   *node // of the plan, so far

	steps   []routine.Step
	names   []string // of the steps, for stage displays
	waiting []*node  // those whose steps have no RDD yet

	// copies maps a column to an earlier one that has the same values. The lineage knows a
	// partitioning by the earliest.
	copies map[row.ID]row.ID
	single bool // there is one partition
}

// begin puts a node on top of a flow's plan. The RDDs that are made next serve it.
func (p *planner) begin(n logical.Plan, f flow) flow {
	f.node = p.newNode(n, f.node)
	return f
}

// start returns the flow of a new RDD, which serves a node.
func (p *planner) start(tree *node, recipe Recipe, record row.Record) flow {
	recipe.Record = record.Type
	return flow{rdd: tree.add(p.NewRDD(recipe)), record: record, node: tree}
}

// then adds steps, which displays show under the name, if there is one.
func (f flow) then(name string, steps ...routine.Step) flow {
	f.steps = append(slices.Clip(f.steps), steps...)
	if name != "" && (len(f.names) == 0 || f.names[len(f.names)-1] != name) {
		f.names = append(slices.Clip(f.names), name)
	}
	if !slices.Contains(f.waiting, f.node) {
		f.waiting = append(slices.Clip(f.waiting), f.node)
	}
	return f
}

// count counts the rows that have come so far as those of the flow's node.
func (p *planner) count(f flow) flow {
	if !p.counted {
		return f
	}
	f.node.counted = true
	return f.then("", routine.Count{ID: f.node.id})
}

func (f flow) filter(condition *expr.Expr) flow {
	if len(condition.Terms(expr.OpAnd)) == 0 {
		return f
	}
	return f.then("", routine.Filter{Condition: condition})
}

// compute adds the columns of the items, unless the flow has them already.
func (f flow) compute(items ...expr.Item) flow {
	items = slices.DeleteFunc(slices.Clone(items), func(item expr.Item) bool {
		return item.Expr.Op == expr.OpColumn && item.Expr.Column.ID == item.Column.ID
	})
	if len(items) == 0 {
		return f
	}
	return f.equate(copiesIn(items)).then("", routine.Project{Items: items})
}

// columnsFor returns a column that holds each of the expressions.
func (f flow) columnsFor(exprs ...*expr.Expr) (flow, []row.Column) {
	items := make([]expr.Item, len(exprs))
	for i, e := range exprs {
		if items[i] = (expr.Item{Column: e.Column, Expr: e}); e.Op != expr.OpColumn {
			items[i] = expr.As("", e)
		}
	}
	return f.compute(items...), expr.ColumnsOf(items)
}

func (f flow) original(id row.ID) row.ID {
	if earlier, ok := f.copies[id]; ok {
		return earlier
	}
	return id
}

// equate notes that some columns have the values of earlier ones.
func (f flow) equate(sources map[row.ID]row.Column) flow {
	copies := make(map[row.ID]row.ID, len(f.copies)+len(sources))
	maps.Copy(copies, f.copies)
	for id, source := range sources {
		copies[id] = f.original(source.ID)
	}
	f.copies = copies
	return f
}

// keys returns the names by which the lineage knows the columns.
func (f flow) keys(columns []row.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = strconv.FormatInt(int64(f.original(c.ID)), 10)
	}
	return names
}

// layOut takes the flow's steps, in one routine, and makes records of the rows.
func (p *planner) layOut(f flow, record row.Record) flow {
	sameID := func(a, b row.Slot) bool { return a.ID == b.ID }
	if len(f.steps) == 0 && f.record.Type == record.Type && slices.EqualFunc(f.record.Slots, record.Slots, sameID) {
		return f
	}
	return p.layOutAnew(f, record, true, 0)
}

// layOutAnew is layOut that always makes an RDD. placed says that the lineage may rely on how the
// flow is partitioned, and bytes is the RDD's estimated size, or 0.
func (p *planner) layOutAnew(f flow, record row.Record, placed bool, bytes int64) flow {
	steps, input := p.stepsTo(f, record.Columns())
	entry := routine.Steps(f.record, record, steps...)
	recipe := Recipe{Bytes: bytes, Entries: []*program.Entry{entry}}
	return p.takeSteps(f, record, recipe, placed, func(b Binder, from task.Node) task.Node { return op.Steps{Input: input(from), Func: b.Func(entry)} })
}

// stepsTo returns the flow's steps as they are best taken if only some columns are kept, and a
// function that suits their input to them.
func (p *planner) stepsTo(f flow, kept []row.Column) (steps []routine.Step, input func(task.Node) task.Node) {
	var parts *text.Narrowing
	if steps = f.steps; p.Settings().Get(conf.Rewrites) {
		steps = unsplit(steps, setOf(kept))
		if slots := f.record.Slots; len(slots) == 1 && !setOf(kept)[slots[0].ID] {
			parts = narrowing(steps, slots[0].Column)
		}
	}
	return steps, func(node task.Node) task.Node { return fileop.Narrowed(node, parts) }
}

// takeSteps completes the recipe of the RDD that takes the flow's steps.
func (p *planner) takeSteps(f flow, record row.Record, recipe Recipe, placed bool, bind func(Binder, task.Node) task.Node) flow {
	recipe.Name, recipe.Record = strings.Join(f.names, " → "), record.Type
	f.rdd = oneToOne(p, recipe, f.rdd, placed, bind)
	for _, n := range f.waiting {
		n.add(f.rdd)
	}
	f.record, f.steps, f.names, f.waiting = record, nil, nil, nil
	return f
}

// oneToOne completes a recipe for an RDD whose partition i comes from the parent's partition i alone.
func oneToOne(d Driver, recipe Recipe, parent plan.RDD, placed bool, bind func(Binder, task.Node) task.Node) RDD {
	recipe.Parents = []plan.RDD{parent}
	recipe.Link = func(l *dag.Lineage, o dag.Op, parents []*dag.RDD) *dag.RDD { return l.OneToOne(o, parents[0], placed) }
	recipe.Bind = func(b Binder, part *dag.Part) task.Node { return bind(b, b.Feed(part.Feeds[0])) }
	return d.NewRDD(recipe)
}

// apply passes the records of a flow that has no steps through an operator that keeps their type.
func (p *planner) apply(f flow, name string, bind func(b Binder, input task.Node, record task.Type) task.Node, entries ...*program.Entry) flow {
	record := f.record.Type
	f.rdd = f.node.add(oneToOne(p, Recipe{Name: name, Record: record, Entries: entries}, f.rdd, true, func(b Binder, input task.Node) task.Node {
		return bind(b, input, b.Type(record))
	}))
	return f
}

// An exchange describes a shuffle of a flow that has no steps.
type exchange struct {
	name    string
	by      dag.Shuffle
	out     row.Record
	write   func(b Binder, input task.Node, record task.Type, to op.Target) task.Action
	read    func(b Binder, input op.Input) task.Node
	entries []*program.Entry
}

func (p *planner) shuffle(f flow, x exchange) flow {
	in := f.record.Type
	f.rdd = f.node.add(p.NewRDD(Recipe{
		Name: x.name, Record: x.out.Type, Parents: []plan.RDD{f.rdd}, Entries: x.entries,
		Link: func(l *dag.Lineage, o dag.Op, parents []*dag.RDD) *dag.RDD { return l.Shuffle(o, parents[0], x.by) },
		Write: func(b Binder, input task.Node, _ dag.Side, to op.Target) task.Action {
			return x.write(b, input, b.Type(in), to)
		},
		Bind: func(b Binder, part *dag.Part) task.Node { return x.read(b, b.Input(part.Feeds[0], in)) },
	}))
	f.record, f.single = x.out, x.by.Count == 1
	return f
}

// readBack is the read function of a shuffle that does nothing but place records.
func readBack(_ Binder, input op.Input) task.Node {
	if input.Node != nil {
		return input.Node
	}
	return op.Read{Type: input.Type, Segments: input.Segments}
}

func writeWhole(b Binder, input task.Node, record task.Type, to op.Target) task.Action {
	return op.WholeWrite{Input: input, Type: record, Target: to, Maps: b.Partitions()}
}

// together is the shuffle into one partition.
var together = dag.Shuffle{Partitioner: dag.Partitioner{Scheme: dag.RoundRobin, Count: 1}, Reason: "needs all rows in one task"}

// gather brings the records of a flow that has no steps into one partition, in order.
func (p *planner) gather(f flow) flow {
	if f.single {
		return f
	}
	return p.shuffle(f, exchange{by: together, out: f.record, write: writeWhole, read: readBack})
}

// columnIn returns where a column lies in a flat record, which is itself at the end of a path.
func columnIn(record row.Record, c row.Column, path ...int) op.Column {
	flag := len(record.Slots)
	for i, slot := range record.Slots {
		if slot.ID == c.ID {
			found := op.Column{Value: append(slices.Clip(path), i)}
			if slot.Nullable {
				found.Null = append(slices.Clip(path), flag)
			}
			return found
		}
		if slot.Nullable {
			flag++
		}
	}
	panic("physical: a record lacks the column " + c.Name)
}

// distinct returns the columns, once each.
func distinct(columns ...[]row.Column) []row.Column {
	all := slices.Concat(columns...)
	return setOf(all).among(all)
}
