package expr

import (
	"strings"

	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// An Item is an expression, and the column that receives its value.
type Item struct {
	Column row.Column
	Expr   *Expr
}

// As returns the item that gives e a new column.
func As(name string, e *Expr) Item { return Item{row.NewColumn(name, e.Type, e.Nullable), e} }

// Keep returns the items that pass the columns on as they are.
func Keep(columns ...row.Column) []Item {
	items := make([]Item, len(columns))
	for i, c := range columns {
		items[i] = Item{c, Ref(c)}
	}
	return items
}

// ColumnsOf returns the columns of the items.
func ColumnsOf(items []Item) []row.Column {
	columns := make([]row.Column, len(items))
	for i, item := range items {
		columns[i] = item.Column
	}
	return columns
}

// A Monoid says how an aggregate is computed: each row is lifted to a state, states are merged in
// any grouping but in order, and the last one gives the result. A state is a few values.
type Monoid struct {
	// Empty is the state of no rows, as literals. A part of the state can be NULL if it is here,
	// or if Lift's can.
	Empty []*Expr
	Lift  func(args []*Expr) []*Expr
	// Merge may append to a Buffer of a, which is not used again, but must not keep one of b.
	Merge  func(a, b []*Expr) []*Expr
	Result func(state []*Expr) *Expr
	// Inexact says that the grouping of merges can change how the result is rounded.
	Inexact bool
	// KeepsAll says that a merged state is as large as its parts together.
	KeepsAll bool
}

// An Aggregate is a call of an aggregate function, whose arguments have been cast to suit it.
type Aggregate struct {
	Name     string // in lower case; count(*) is "count" with no arguments
	Args     []*Expr
	Distinct bool
	Filter   *Expr // nil for all rows
	Type     sqltype.Type
	Nullable bool
	Monoid   *Monoid
}

// Rewrite returns a copy of a whose arguments and filter have been passed through f.
func (a Aggregate) Rewrite(f func(*Expr) *Expr) Aggregate {
	if a.Args = Map(a.Args, f); a.Filter != nil {
		a.Filter = f(a.Filter)
	}
	return a
}

func (a Aggregate) String() string {
	args := list(a.Args)
	if len(a.Args) == 0 {
		args = "*"
	}
	var text strings.Builder
	text.WriteString(a.Name + "(")
	if a.Distinct {
		text.WriteString("DISTINCT ")
	}
	text.WriteString(args + ")")
	if a.Filter != nil {
		text.WriteString(" FILTER (WHERE " + a.Filter.String() + ")")
	}
	return text.String()
}
