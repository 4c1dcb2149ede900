package routine

import (
	"flint/engine/sql/builtin"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// The functions that lowering calls of its own accord.
var (
	unexpectedNull = expr.Func0("", row.UnexpectedNull)
	emptied        = expr.Func1("", row.Emptied)
	length         = expr.Func1("", row.Length)
	packed         = expr.Func1("", row.Packed)
	reverse        = expr.Func2("", row.Reverse)
	rest           = expr.Func1("", row.Rest)
	next           = expr.Func1("", row.Next)
	partAt         = expr.Maybe3("", builtin.PartAt)
	pastPart       = expr.Func3("", builtin.PastPart)
	appendNull     = expr.Func1("", row.AppendNull)
	appendNullLast = expr.Func1("", row.AppendNullLast)

	appenders = map[sqltype.Rep]*expr.Func{
		sqltype.AsBool:   expr.Func2("", row.AppendBool),
		sqltype.AsInt:    expr.Func2("", row.AppendInt),
		sqltype.AsFloat:  expr.Func2("", row.AppendFloat),
		sqltype.AsWide:   expr.Func2("", row.AppendWide),
		sqltype.AsString: expr.Func2("", row.AppendString),
	}
	comparers = map[sqltype.Rep]*expr.Func{
		sqltype.AsBool:  expr.Func2("", row.CompareBools),
		sqltype.AsFloat: expr.Func2("", row.CompareFloats),
		sqltype.AsWide:  expr.Func2("", row.CompareWides),
	}
	sets = map[sqltype.Rep]struct{ make, has *expr.Func }{
		sqltype.AsInt:    {expr.Func1("", row.IntSet), expr.Func2("", row.HasInt)},
		sqltype.AsString: {expr.Func1("", row.StringSet), expr.Func2("", row.HasString)},
	}
)
