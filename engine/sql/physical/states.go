package physical

import (
	"slices"

	"flint/engine/op"
	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/routine"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// states are the monoids of some aggregates, side by side. A part that several have in common, as
// sum(x) and avg(x) do, is kept once.
type states struct {
	parts             []statePart
	inexact, keepsAll bool // as of a monoid
}

// A statePart is one value of a state.
type statePart struct {
	column, other      row.Column // in the state that is kept, and in the one that is merged into it
	empty, lift, merge *expr.Expr
	key                string // equal for parts that always have equal values; empty if it is unique
}

// add adds the monoid of a call, with the given arguments, and returns the call's result. Only the
// rows that meet the condition count, unless it is nil.
func (s *states) add(call expr.Aggregate, args []*expr.Expr, condition *expr.Expr) *expr.Expr {
	m := call.Monoid
	lifts := m.Lift(args)
	parts := make([]statePart, len(lifts))
	kept, others := make([]*expr.Expr, len(lifts)), make([]*expr.Expr, len(lifts))
	for i, lift := range lifts {
		if condition != nil {
			lift = expr.If(condition, lift, m.Empty[i])
		}
		column := func() row.Column { return row.NewColumn("", m.Empty[i].Type, m.Empty[i].Nullable || lift.Nullable) }
		parts[i] = statePart{column: column(), other: column(), empty: m.Empty[i], lift: lift}
		kept[i], others[i] = expr.Ref(parts[i].column), expr.Ref(parts[i].other)
	}
	same := map[row.ID]*expr.Expr{}
	for i, merge := range m.Merge(kept, others) {
		part := &parts[i]
		part.merge = merge
		part.identify()
		if at := slices.IndexFunc(s.parts, func(old statePart) bool { return old.key == part.key }); at >= 0 && part.key != "" {
			same[part.column.ID], same[part.other.ID] = expr.Ref(s.parts[at].column), expr.Ref(s.parts[at].other)
		}
	}
	for _, part := range parts {
		if same[part.column.ID] == nil {
			part.merge = part.merge.Substitute(same)
			s.parts = append(s.parts, part)
		}
	}
	s.inexact, s.keepsAll = s.inexact || m.Inexact, s.keepsAll || m.KeepsAll
	return m.Result(kept).Substitute(same)
}

// identify sets the key of a part that depends on no other.
func (p *statePart) identify() {
	alone := setOf([]row.Column{p.column, p.other}).holdsAll(expr.Columns(p.merge))
	if !alone || p.lift.IsVolatile() || p.column.Type.Kind == sqltype.Buffer {
		return
	}
	standIn := func(c row.Column, id row.ID) *expr.Expr {
		c.ID = id
		return expr.Ref(c)
	}
	merge := p.merge.Substitute(map[row.ID]*expr.Expr{p.column.ID: standIn(p.column, -1<<40), p.other.ID: standIn(p.other, -1<<41)})
	p.key = p.empty.Key() + p.lift.Key() + merge.Key()
}

// resumed returns the states for merging again rows that hold them already.
func (s *states) resumed() *states {
	again := &states{slices.Clone(s.parts), s.inexact, s.keepsAll}
	for i := range again.parts {
		again.parts[i].lift, again.parts[i].key = expr.Ref(again.parts[i].column), ""
	}
	return again
}

// items returns an item for each part.
func (s *states) items(value func(statePart) *expr.Expr) []expr.Item {
	items := make([]expr.Item, len(s.parts))
	for i, part := range s.parts {
		items[i] = expr.Item{Column: part.column, Expr: value(part)}
	}
	return items
}

func (s *states) lifts() []expr.Item { return s.items(func(p statePart) *expr.Expr { return p.lift }) }

func (s *states) record() row.Record { return row.Of(expr.ColumnsOf(s.lifts())...) }

// empty returns the routine that makes the state of no rows, of any record.
func (s *states) empty() *program.Entry {
	return routine.Steps(row.Of(), s.record(), routine.Project{Items: s.items(func(p statePart) *expr.Expr { return p.empty })})
}

// merges returns the columns of a state that is merged into another, and the other's new values.
func (s *states) merges() (others []row.Column, merges []*expr.Expr) {
	for _, part := range s.parts {
		others, merges = append(others, part.other), append(merges, part.merge)
	}
	return others, merges
}

func (s *states) merge() *program.Entry {
	others, merges := s.merges()
	return routine.Fold(s.record(), row.Of(others...), merges)
}

// flat reports whether a state refers to no memory, which would have to be copied for it.
func (s *states) flat() bool {
	return !slices.ContainsFunc(s.parts, func(p statePart) bool {
		return p.column.Type.Rep() == sqltype.AsString || p.column.Type.Rep() == sqltype.AsBuffer
	})
}

func (s *states) policy(b Binder) op.Policy {
	policy := b.Policy(!s.inexact)
	policy.KeepsAll = s.keepsAll
	return policy
}

// operands evaluates each expression that aggregates read once, however many of them read it.
type operands struct {
	items []expr.Item
	byKey map[string]*expr.Expr
}

// of returns an expression with the value of e, which costs nothing once the items are computed.
func (o *operands) of(e *expr.Expr) *expr.Expr {
	if e == nil || e.Op == expr.OpColumn || e.IsConstant() {
		return e
	}
	key := e.Key()
	if o.byKey[key] == nil || e.IsVolatile() {
		item := expr.As("", e)
		if o.items = append(o.items, item); o.byKey == nil {
			o.byKey = map[string]*expr.Expr{}
		}
		o.byKey[key] = expr.Ref(item.Column)
	}
	return o.byKey[key]
}

// add adds a call that is not DISTINCT to s, and returns its result. Rows must meet the condition,
// unless it is nil, as well as the call's filter.
func (o *operands) add(s *states, call expr.Aggregate, condition *expr.Expr) *expr.Expr {
	if call.Filter == nil {
		return s.add(call, expr.Map(call.Args, o.of), condition)
	}
	// The filter may be what keeps the arguments from failing.
	return s.add(call, call.Args, expr.And(condition, o.of(call.Filter)))
}
