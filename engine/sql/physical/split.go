package physical

import (
	"slices"
	"unicode/utf8"

	"flint/engine/sql/expr"
	"flint/engine/sql/function"
	"flint/engine/sql/routine"
	"flint/engine/sql/row"
	"flint/io/text"
)

// Queries over lines of text mostly split them, and then pick a few parts. This file spares such
// steps the array, and the scan the other parts.

// mapExprs returns a step with each of its expressions replaced.
func mapExprs(step routine.Step, f func(*expr.Expr) *expr.Expr) routine.Step {
	switch s := step.(type) {
	case routine.Filter:
		return routine.Filter{Condition: f(s.Condition)}
	case routine.Project:
		items := slices.Clone(s.Items)
		for i := range items {
			items[i].Expr = f(items[i].Expr)
		}
		return routine.Project{Items: items}
	case routine.Expand:
		s.Rows = slices.Clone(s.Rows)
		for i, values := range s.Rows {
			s.Rows[i] = expr.Map(values, f)
		}
		return s
	case routine.Explode:
		s.Array = f(s.Array)
		return s
	}
	return step
}

// mentions reports whether any expression of the steps has a part that is wanted.
func mentions(steps []routine.Step, wanted func(*expr.Expr) bool) (found bool) {
	for _, step := range steps {
		mapExprs(step, func(e *expr.Expr) *expr.Expr {
			found = found || e.Contains(wanted)
			return e
		})
	}
	return found
}

// unsplit returns steps that make no array of a split whose parts are only counted, picked or exploded.
// kept are the columns that outlast the steps.
func unsplit(steps []routine.Step, kept columnSet) []routine.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i] = mapExprs(steps[i], func(e *expr.Expr) *expr.Expr { return e.Rewrite(function.Unsplit) })
		switch s := steps[i].(type) {
		case routine.Explode:
			if whole, separator := function.PlainSplit(s.Array); whole != nil {
				s.Array, s.Separator = whole, separator
				steps[i] = s
			}
		case routine.Project:
			s.Items = slices.Clone(s.Items)
			for j, item := range s.Items {
				if whole, _ := function.PlainSplit(item.Expr); whole != nil && !kept[item.Column.ID] {
					s.Items[j] = unsplitItem(item, whole, steps[i+1:])
				}
			}
			steps[i] = s
		}
	}
	return steps
}

// unsplitItem makes the later steps read the whole text in place of an item's array, if all of them can.
// It returns the item that they need.
func unsplitItem(item expr.Item, whole *expr.Expr, later []routine.Step) expr.Item {
	held := expr.As("", whole)
	if whole.Op == expr.OpColumn {
		held.Column = whole.Column
	}
	array := item.Expr.WithArgs(append([]*expr.Expr{expr.Ref(held.Column)}, item.Expr.Args[1:]...))
	rewritten := make([]routine.Step, len(later))
	for i, step := range later {
		rewritten[i] = mapExprs(step, func(e *expr.Expr) *expr.Expr {
			return e.Substitute(map[row.ID]*expr.Expr{item.Column.ID: array}).Rewrite(function.Unsplit)
		})
	}
	if mentions(rewritten, func(e *expr.Expr) bool { return expr.Equal(e, array) }) {
		return item
	}
	copy(later, rewritten)
	return held
}

// narrowing returns the only parts that the steps read of a line, if they read no others, or else nil.
func narrowing(steps []routine.Step, line row.Column) *text.Narrowing {
	var n text.Narrowing
	var readsWhole func(e *expr.Expr) bool
	isLine := func(e *expr.Expr) bool { return e.Op == expr.OpColumn && e.Column.ID == line.ID }
	readsWhole = func(e *expr.Expr) bool {
		sep, parts, ok := function.PartsRead(e)
		if !ok || !isLine(e.Args[0]) || len(sep) != 1 || sep[0] == 0 || sep[0] >= utf8.RuneSelf || n.Sep != 0 && n.Sep != sep[0] {
			return isLine(e) || slices.ContainsFunc(e.Args, readsWhole)
		}
		n.Sep, n.Fields = sep[0], n.Fields|parts
		return false
	}
	whole := false
	for _, step := range steps {
		if project, ok := step.(routine.Project); ok { // keeping the line under its own name reads nothing
			step = routine.Project{Items: slices.DeleteFunc(slices.Clone(project.Items), func(item expr.Item) bool {
				return item.Column.ID == line.ID && isLine(item.Expr)
			})}
		}
		mapExprs(step, func(e *expr.Expr) *expr.Expr {
			whole = whole || readsWhole(e)
			return e
		})
	}
	if whole || n.Sep == 0 {
		return nil
	}
	return &n
}
