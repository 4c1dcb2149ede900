package function

import (
	"slices"

	"flint/engine/sql/builtin"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// Modifiers holds what may surround the arguments of an aggregate.
type Modifiers struct {
	Distinct, IgnoreNulls bool
	// WithinGroup and Orders hold the keys of WITHIN GROUP (ORDER BY …), and how each sorts.
	WithinGroup []*expr.Expr
	Orders      []expr.Order
}

// Aggregate returns a call of an aggregate function, with no filter. count(*) has no arguments.
func (env Env) Aggregate(name string, args []*expr.Expr, with Modifiers) (expr.Aggregate, error) {
	c := &call{Env: env, name: name, args: args, with: with}
	return attempt(func() expr.Aggregate {
		if slices.ContainsFunc(args, (*expr.Expr).IsVolatile) { // a monoid may evaluate an argument more than once
			refuse("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", "the argument of %s is random; compute it in a subquery", name)
		}
		m := c.find(Aggregate).monoid(c)
		if c.with.IgnoreNulls {
			refuse("INVALID_SQL_SYNTAX", "%s does not take IGNORE NULLS", name)
		} else if c.with.WithinGroup != nil {
			refuse("INVALID_SQL_SYNTAX", "%s does not take WITHIN GROUP", name)
		}
		state := m.Lift(c.args)
		for i, part := range state {
			state[i] = expr.Ref(row.NewColumn("", part.Type, part.Nullable || m.Empty[i].Nullable))
		}
		result := m.Result(state)
		return expr.Aggregate{Name: name, Args: c.args, Distinct: with.Distinct, Type: result.Type, Nullable: result.Nullable, Monoid: m}
	})
}

// aggregate defines an aggregate function. Its monoid leaves in the call's arguments, converted, all
// that tells it from another call, and clears the modifiers that it obeys.
func aggregate(signature, summary string, monoid func(*call) *expr.Monoid) entry {
	return entry{kind: Aggregate, signature: signature, summary: summary, monoid: monoid}
}

var (
	sumWide        = expr.Func2("+", builtin.SumWide)
	checkSum       = expr.Func2("", builtin.CheckSum).Hide(1)
	collect        = expr.Func1("", builtin.Collect).Total()
	collected      = expr.Func1("", builtin.Collected).Total()
	appendAll      = expr.Func2("append", builtin.AppendAll).Total()
	appendDistinct = expr.Func2("append", builtin.AppendDistinct).Total()
)

var aggregateFunctions = []entry{
	aggregate("count([x, ...])", "The number of rows in which no argument is NULL; count(*) counts all.", func(*call) *expr.Monoid {
		return counting(allPresent)
	}),
	aggregate("count_if(condition)", "The number of rows for which the condition is true.", func(c *call) *expr.Monoid {
		c.args[0] = c.arg(0, boolean)
		return counting(first)
	}),
	aggregate("approx_count_distinct(x[, error])", "The number of distinct values. It is exact.", func(c *call) *expr.Monoid {
		c.args = c.args[:1]
		return then(gathering(c.args[0].Type, true), func(set *expr.Expr) *expr.Expr { return expr.Call(size, bigint, set) })
	}),
	aggregate("sum(x)", "The sum. That of a DECIMAL(p,s) is a DECIMAL(p+10,s), and that of integers a BIGINT.", sum),
	aggregate("try_sum(x)", "Like sum, but NULL on overflow.", trySum),
	aggregate("avg|mean(x)", "The mean. That of a DECIMAL(p,s) is a DECIMAL(p+4,s+4), and that of other numbers a DOUBLE.", average),
	aggregate("min(x)", "The least value.", extreme(expr.OpLt)),
	aggregate("max(x)", "The greatest value.", extreme(expr.OpGt)),
	aggregate("min_by(x, key)", "The x of the row with the least key.", extremeBy(expr.OpLe)),
	aggregate("max_by(x, key)", "The x of the row with the greatest key.", extremeBy(expr.OpGe)),
	aggregate("first|first_value|any_value(x[, ignoreNulls])", "The value in the first row.", func(c *call) *expr.Monoid { return end(c, false) }),
	aggregate("last|last_value(x[, ignoreNulls])", "The value in the last row.", func(c *call) *expr.Monoid { return end(c, true) }),
	aggregate("bool_and|every(condition)", "Whether all values are true.", logical(expr.And)),
	aggregate("bool_or|any|some(condition)", "Whether any value is true.", logical(expr.Or)),
	aggregate("bit_and(n)", "The bitwise AND of the values.", bitwise(bitAnd)),
	aggregate("bit_or(n)", "The bitwise OR of the values.", bitwise(bitOr)),
	aggregate("bit_xor(n)", "The bitwise XOR of the values.", bitwise(bitXor)),
	aggregate("collect_list|array_agg(x)", "The array of the values.", func(c *call) *expr.Monoid { return gathering(c.args[0].Type, false) }),
	aggregate("collect_set(x)", "The array of the distinct values.", func(c *call) *expr.Monoid {
		return gathering(c.comparable(c.name, c.args[0])[0].Type, true)
	}),
	aggregate("listagg|string_agg(s[, separator])", "The values joined, in the order of WITHIN GROUP (ORDER BY …) if it is given.", listagg),
}

func first(values []*expr.Expr) *expr.Expr { return values[0] }

func list(values ...*expr.Expr) []*expr.Expr { return values }

func allPresent(values []*expr.Expr) *expr.Expr {
	var terms []*expr.Expr
	for _, v := range values {
		if v.Nullable {
			terms = append(terms, notNull(v))
		}
	}
	return expr.And(terms...)
}

// when returns value if the condition is true, and otherwise the zero of its type.
func when(condition, value *expr.Expr) *expr.Expr {
	if len(condition.Terms(expr.OpAnd)) == 0 {
		return value
	}
	return expr.If(condition, value, emptyOf(value.Type))
}

func calling(f *expr.Func, more ...*expr.Expr) func(a, b *expr.Expr) *expr.Expr {
	return func(a, b *expr.Expr) *expr.Expr { return expr.Call(f, a.Type, append(list(a, b), more...)...) }
}

// folding returns the monoid whose state is one value, which is its result.
func folding(empty *expr.Expr, lift func([]*expr.Expr) *expr.Expr, merge func(a, b *expr.Expr) *expr.Expr) *expr.Monoid {
	return &expr.Monoid{
		Empty:  list(empty),
		Lift:   func(args []*expr.Expr) []*expr.Expr { return list(lift(args)) },
		Merge:  func(a, b []*expr.Expr) []*expr.Expr { return list(merge(a[0], b[0])) },
		Result: first,
	}
}

// reducing is like folding, but passes over NULLs, and gives NULL if there is nothing else.
func reducing(t sqltype.Type, lift func([]*expr.Expr) *expr.Expr, merge func(a, b *expr.Expr) *expr.Expr) *expr.Monoid {
	return folding(expr.Null(t), lift, func(a, b *expr.Expr) *expr.Expr {
		return expr.Case(expr.IsNull(a), b, expr.IsNull(b), a, merge(a, b))
	})
}

// then passes the result of m through finish.
func then(m *expr.Monoid, finish func(*expr.Expr) *expr.Expr) *expr.Monoid {
	result := m.Result
	m.Result = func(state []*expr.Expr) *expr.Expr { return finish(result(state)) }
	return m
}

// both runs two monoids over the same arguments.
func both(m, n *expr.Monoid, result func(m, n *expr.Expr) *expr.Expr) *expr.Monoid {
	k := len(m.Empty)
	return &expr.Monoid{
		Empty: slices.Concat(m.Empty, n.Empty),
		Lift:  func(args []*expr.Expr) []*expr.Expr { return slices.Concat(m.Lift(args), n.Lift(args)) },
		Merge: func(a, b []*expr.Expr) []*expr.Expr {
			return slices.Concat(m.Merge(a[:k], b[:k]), n.Merge(a[k:], b[k:]))
		},
		Result:  func(state []*expr.Expr) *expr.Expr { return result(m.Result(state[:k]), n.Result(state[k:])) },
		Inexact: m.Inexact || n.Inexact, KeepsAll: m.KeepsAll || n.KeepsAll,
	}
}

func counting(condition func(args []*expr.Expr) *expr.Expr) *expr.Monoid {
	return folding(expr.BigInt(0), func(args []*expr.Expr) *expr.Expr { return when(condition(args), expr.BigInt(1)) }, calling(plus))
}

// adding returns the sum of the first argument as a value of type t, with no check of its precision.
func (c *call) adding(t sqltype.Type) *expr.Monoid {
	merge := calling(add, bitsOf(t))
	switch from := c.args[0].Type; {
	case isFloat(t):
		merge = calling(floatAdd)
	case isWide(from):
		merge = calling(sumWide)
	case isWide(t): // it would take 2^64 rows to overflow
		merge = calling(widePlus)
	}
	m := reducing(t, func(args []*expr.Expr) *expr.Expr {
		if t.Kind == sqltype.Decimal {
			return scaleUp("", args[0], t)
		}
		return c.cast(args[0], t)
	}, merge)
	if m.Inexact = isFloat(t); m.Inexact { // a sum starts from zero, so it is never -0.0
		return then(m, func(sum *expr.Expr) *expr.Expr { return expr.Call(as("", floatAdd, 1), t, sum, expr.Double(0)) })
	}
	return m
}

// sumType converts the first argument, and returns the type of its sum.
func (c *call) sumType() sqltype.Type {
	c.args[0] = c.signed(c.name, c.args[0])
	switch t := c.args[0].Type; {
	case t.IsInteger():
		return bigint
	case isFloat(t):
		return double
	case t.Kind == sqltype.Decimal:
		return bounded(t.Precision+10, t.Scale)
	}
	return c.args[0].Type
}

func sum(c *call) *expr.Monoid {
	t := c.sumType()
	if t.Kind != sqltype.Decimal {
		return c.adding(t)
	}
	return then(c.adding(t), func(sum *expr.Expr) *expr.Expr { return wideCall(checkSum, t, wide(sum), expr.Int(t.Precision)) })
}

// trySum runs sum with a flag beside it, which says that it has overflowed.
func trySum(c *call) *expr.Monoid {
	m := sum(c)
	return &expr.Monoid{
		Empty: append(m.Empty, expr.Bool(false)),
		Lift:  func(args []*expr.Expr) []*expr.Expr { return append(m.Lift(args), expr.Bool(false)) },
		Merge: func(a, b []*expr.Expr) []*expr.Expr {
			sum := expr.Try(m.Merge(a, b)[0])
			return list(sum, expr.Or(a[1], b[1], expr.And(notNull(a[0]), expr.IsNull(sum))))
		},
		Result: func(state []*expr.Expr) *expr.Expr {
			return expr.If(state[1], m.Empty[0], expr.Try(m.Result(state)))
		},
		Inexact: true,
	}
}

func average(c *call) *expr.Monoid {
	t := c.sumType()
	if t.IsInteger() {
		t = double
	}
	from := c.args[0].Type
	// The sum is NULL when the count is zero, so no division fails for that.
	return both(c.adding(t), counting(allPresent), func(sum, n *expr.Expr) *expr.Expr {
		switch {
		case isInterval(t):
			return scaled("/", sum, n)
		case isFloat(t):
			return expr.Call(total(floatDivide), t, sum, c.cast(n, t))
		}
		mean := bounded(from.Precision+4, from.Scale+4)
		return wideCall(decimalDivide, mean, wide(sum), wide(n), expr.Int(t.Scale), expr.Int(0), expr.Int(mean.Precision), expr.Int(mean.Scale))
	})
}

// better returns b if it compares with a as op says, and otherwise a. Any value beats NULL.
func better(op expr.Op, a, b *expr.Expr) *expr.Expr {
	return expr.If(expr.Or(expr.IsNull(a), expr.Compare(op, b, a)), b, a)
}

func extreme(op expr.Op) func(*call) *expr.Monoid {
	return func(c *call) *expr.Monoid {
		t := c.comparable(c.name, c.args[0])[0].Type
		return folding(expr.Null(t), first, func(a, b *expr.Expr) *expr.Expr { return better(op, a, b) })
	}
}

// choosing returns the monoid whose state is that of one row, and whose result is its first part.
func choosing(empty []*expr.Expr, lift func([]*expr.Expr) []*expr.Expr, later func(a, b []*expr.Expr) *expr.Expr) *expr.Monoid {
	return &expr.Monoid{Empty: empty, Lift: lift, Result: first, Merge: func(a, b []*expr.Expr) []*expr.Expr {
		return list(expr.If(later(a, b), b[0], a[0]), expr.If(later(a, b), b[1], a[1]))
	}}
}

func extremeBy(op expr.Op) func(*call) *expr.Monoid {
	return func(c *call) *expr.Monoid {
		none := expr.Null(c.args[0].Type)
		return choosing(list(none, expr.Null(c.comparable(c.name, c.args[1])[0].Type)),
			func(args []*expr.Expr) []*expr.Expr {
				return list(expr.If(expr.IsNull(args[1]), none, args[0]), args[1])
			},
			func(a, b []*expr.Expr) *expr.Expr { return expr.Or(expr.IsNull(a[1]), expr.Compare(op, b[1], a[1])) })
	}
}

// end serves first and last.
func end(c *call, last bool) *expr.Monoid {
	ignoreNulls := c.with.IgnoreNulls || len(c.args) > 1 && c.constant(1, boolean).Bool
	c.args, c.with.IgnoreNulls = c.args[:1], false
	none := expr.Null(c.args[0].Type)
	if ignoreNulls {
		c.args = append(c.args, expr.Bool(true))
		return folding(none, first, func(a, b *expr.Expr) *expr.Expr {
			if last {
				a, b = b, a
			}
			return expr.Coalesce(a, b)
		})
	}
	return choosing(list(none, expr.Bool(false)),
		func(args []*expr.Expr) []*expr.Expr { return list(args[0], expr.Bool(true)) },
		func(a, b []*expr.Expr) *expr.Expr {
			if last {
				return b[1]
			}
			return expr.Not(a[1])
		})
}

func logical(connect func(...*expr.Expr) *expr.Expr) func(*call) *expr.Monoid {
	return func(c *call) *expr.Monoid {
		c.args[0] = c.arg(0, boolean)
		return reducing(boolean, first, func(a, b *expr.Expr) *expr.Expr { return connect(a, b) })
	}
}

func bitwise(f *expr.Func) func(*call) *expr.Monoid {
	return func(c *call) *expr.Monoid {
		c.args[0] = c.integral(c.name, c.args[0])
		return reducing(c.args[0].Type, first, calling(f))
	}
}

// gathering returns the array of the values of the first argument that are not NULL.
func gathering(t sqltype.Type, unique bool) *expr.Monoid {
	merge, array := appendAll, sqltype.ArrayOf(t)
	if unique {
		merge = appendDistinct
	}
	lift := func(args []*expr.Expr) *expr.Expr {
		return expr.Let(args[0], func(x *expr.Expr) *expr.Expr {
			return expr.Call(collect, buffer, when(allPresent(list(x)), expr.Pack(array, x)))
		})
	}
	m := folding(emptyOf(buffer), lift, calling(merge))
	m.KeepsAll = !unique
	return then(m, func(state *expr.Expr) *expr.Expr {
		values := expr.Call(collected, array, state)
		if unique {
			return expr.Call(distinct, array, values)
		}
		return values
	})
}

func listagg(c *call) *expr.Monoid {
	separator := expr.String("")
	if len(c.args) > 1 {
		separator = expr.String(c.constant(1, text).Text)
	}
	s := c.arg(0, text)
	entry := sqltype.StructOf(sqltype.Field{Name: "key", Type: binary}, sqltype.Field{Name: "value", Type: text})
	ordered := c.with.WithinGroup != nil
	if ordered {
		if c.with.Distinct && (len(c.with.WithinGroup) > 1 || !expr.Equal(c.with.WithinGroup[0], c.args[0])) {
			refuse("INVALID_WITHIN_GROUP_EXPRESSION", "%s with DISTINCT can be ordered only by its argument", c.name)
		}
		key := expr.SortKey(c.with.WithinGroup, c.with.Orders)
		s = unlessNull(s, func(s *expr.Expr) *expr.Expr { return expr.Pack(entry, key, s) })
	}
	c.args, c.with.WithinGroup = list(s, separator), nil
	return then(gathering(s.Type, false), func(values *expr.Expr) *expr.Expr {
		if ordered {
			values = fieldOfEach(expr.Call(sortArray, values.Type, values, expr.Bool(true)), 1)
		}
		return expr.Call(join, text, nullIf(values, emptyOf(values.Type)), separator)
	})
}
