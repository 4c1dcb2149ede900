package function

import (
	"strconv"

	"flint/engine/sql/builtin"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

var (
	size         = expr.Func1("size", row.Len).Total()
	get          = expr.Func2("get", builtin.Get).Total()
	at           = expr.Func2("at", builtin.At)
	elementAt    = expr.Func2("element_at", builtin.ElementAt)
	tryElementAt = expr.Func2("try_element_at", builtin.TryElementAt)
	distinct     = expr.Func1("array_distinct", builtin.Distinct).Total()
	sortArray    = expr.Func2("sort_array", builtin.Sort).Total()
	reverseArray = expr.Func1("reverse", builtin.ReverseArray).Total()
	remove       = expr.Func2("array_remove", builtin.Remove).Total()
	join         = expr.Func2("array_join", builtin.Join)
	zip          = expr.Func1("arrays_zip", builtin.Zip).Total()
	overlap      = expr.Maybe2("arrays_overlap", builtin.Overlap).Total()
	extremeOf    = expr.Func2("", builtin.Extreme).Total()
	flatten      = expr.Maybe1("flatten", builtin.Flatten)
	slice        = expr.Func3("slice", builtin.Slice)
	insert       = expr.Func3("array_insert", builtin.Insert)
	repeatOf     = expr.Func2("array_repeat", builtin.RepeatElement)
	sequence     = expr.Func3("sequence", builtin.Sequence)
	timeSequence = expr.Func5("sequence", builtin.TimeSequence).Hide(2)
)

var arrayFunctions = []entry{
	scalar("array([x, ...])", "The array of the arguments; a[i] is the element at an index from 0.", func(c *call) *expr.Expr { return c.arrayOf(c.args) }),
	scalar("size|cardinality|array_size(array)", "The number of elements, or of a map's entries.", func(c *call) *expr.Expr {
		x := c.args[0]
		if x.Type.Kind != sqltype.Map {
			x = c.array(0)
		}
		return Unsplit(expr.Call(size, integer, x))
	}),
	scalar("get(array, index)", "The element at an index from 0, or NULL.", func(c *call) *expr.Expr { return element(get, c.array(0), c.arg(1, integer)) }),
	scalar("element_at(array, position)", "The element at a position from 1, or from the end if it is negative; or a map's value.", atPosition(elementAt)),
	scalar("try_element_at(array, position)", "Like element_at, but NULL outside the array.", atPosition(tryElementAt)),
	scalar("slice(array, position, length)", "The elements from a position.", func(c *call) *expr.Expr {
		return expr.Call(slice, c.array(0).Type, c.array(0), c.arg(1, integer), c.arg(2, integer))
	}),
	scalar("array_contains(array, x)", "Whether x is an element.", searching(expr.Maybe2("array_contains", builtin.Contains).Total(), boolean)),
	scalar("array_position(array, x)", "The first position of x, from 1, or 0.", searching(expr.Func2("array_position", builtin.Position).Total(), bigint)),
	scalar("array_remove(array, x)", "The elements that differ from x.", func(c *call) *expr.Expr {
		array, x := c.arrayAndElement(1)
		return expr.Call(remove, array.Type, array, sought(x))
	}),
	scalar("array_compact(array)", "The elements that are not NULL.", func(c *call) *expr.Expr {
		return expr.Call(as(c.name, remove, 1), c.array(0).Type, c.array(0), expr.String(row.NullElement))
	}),
	scalar("array_append(array, x)", "The array with x at its end.", func(c *call) *expr.Expr {
		array, x := c.arrayAndElement(1)
		return concat(array.Type, array, packed(x))
	}),
	scalar("array_prepend(array, x)", "The array with x at its start.", func(c *call) *expr.Expr {
		array, x := c.arrayAndElement(1)
		return concat(array.Type, packed(x), array)
	}),
	scalar("array_insert(array, position, x)", "The array with x at a position.", func(c *call) *expr.Expr {
		array, x := c.arrayAndElement(2)
		return expr.Call(insert, array.Type, array, c.arg(1, integer), packed(x))
	}),
	scalar("array_repeat(x, n)", "The array of n copies of x.", func(c *call) *expr.Expr {
		return expr.Call(repeatOf, sqltype.ArrayOf(c.args[0].Type), packed(c.args[0]), c.arg(1, integer))
	}),
	scalar("array_distinct(array)", "Each element once.", ofArrays(distinct)),
	scalar("array_union(a, b)", "The distinct elements of either.", func(c *call) *expr.Expr {
		arrays := c.arrays()
		return expr.Call(distinct, arrays[0].Type, concat(arrays[0].Type, arrays...))
	}),
	scalar("array_intersect(a, b)", "The distinct elements of both.", ofArrays(expr.Func2("array_intersect", builtin.Intersect).Total())),
	scalar("array_except(a, b)", "The distinct elements of a that b lacks.", ofArrays(expr.Func2("array_except", builtin.Except).Total())),
	scalar("arrays_overlap(a, b)", "Whether they share an element.", func(c *call) *expr.Expr { return expr.Call(overlap, boolean, c.arrays()...) }),
	scalar("sort_array(array[, ascending])", "The elements in order, with NULL the least.", defaults(func(c *call) *expr.Expr {
		array := c.comparable(c.name, c.array(0))[0]
		return expr.Call(sortArray, array.Type, array, c.arg(1, boolean))
	}, 1, expr.Bool(true))),
	scalar("array_sort(array)", "The elements in order, with NULL last. It takes no comparator.", ofArrays(expr.Func1("array_sort", builtin.SortNullsLast).Total())),
	scalar("array_min(array)", "The least element.", extremeElement(false)),
	scalar("array_max(array)", "The greatest element.", extremeElement(true)),
	scalar("array_join(array, separator[, forNull])", "The strings joined; a NULL is left out, or replaced.", func(c *call) *expr.Expr {
		if len(c.args) == 2 {
			return plain(join, text, texts, text)(c)
		}
		return unlessNull(c.arg(2, text), func(forNull *expr.Expr) *expr.Expr {
			return expr.Call(join, text, each(c.arg(0, texts), func(s, _ *expr.Expr) *expr.Expr { return expr.Coalesce(s, forNull) }), c.arg(1, text))
		})
	}),
	scalar("flatten(arrays)", "The elements of an array of arrays.", func(c *call) *expr.Expr {
		inner := c.array(0).Type.Element()
		if inner.Kind != sqltype.Array {
			c.badArg(0, "an ARRAY of ARRAYs")
		}
		return expr.Call(flatten, inner, c.array(0))
	}),
	scalar("arrays_zip(array, ...)", "The array of structs of the elements at each index.", func(c *call) *expr.Expr {
		arrays, fields := make([]*expr.Expr, len(c.args)), make([]sqltype.Field, len(c.args))
		for i := range arrays {
			arrays[i] = c.array(i)
			fields[i] = sqltype.Field{Name: nameOf(arrays[i], strconv.Itoa(i)), Type: arrays[i].Type.Element()}
		}
		return zipped(fields, arrays...)
	}),
	scalar("sequence(start, stop[, step])", "The integers, dates or times from start to stop.", sequenceOf),
}

func (env Env) arrayOf(elements []*expr.Expr) *expr.Expr {
	if len(elements) == 0 {
		return emptyOf(sqltype.ArrayOf(void))
	}
	elements = env.unify(elements...)
	return expr.Pack(sqltype.ArrayOf(elements[0].Type), elements...)
}

// packed returns the array of one element.
func packed(x *expr.Expr) *expr.Expr { return expr.Pack(sqltype.ArrayOf(x.Type), x) }

// sought is like packed, but NULL if the element is.
func sought(x *expr.Expr) *expr.Expr { return fold(unlessNull(x, packed)) }

// element returns the element that f finds.
func element(f *expr.Func, array, index *expr.Expr) *expr.Expr {
	return Unsplit(expr.First(expr.Call(f, array.Type, array, index), array.Type.Element()))
}

func atPosition(f *expr.Func) resolver {
	return func(c *call) *expr.Expr {
		if c.args[0].Type.Kind == sqltype.Map {
			return c.valueOf(c.args[0], c.args[1])
		}
		return element(f, c.array(0), c.arg(1, integer))
	}
}

// arrayAndElement returns the first argument, and argument i as one of its elements.
func (c *call) arrayAndElement(i int) (array, x *expr.Expr) {
	array, x = c.array(0), c.args[i]
	t, ok := widerType(array.Type.Element(), x.Type)
	if !ok || t.Kind != sqltype.String && (x.Type.Kind == sqltype.String || array.Type.Element().Kind == sqltype.String) {
		c.badArg(i, spell(array.Type.Element()))
	}
	return c.cast(array, sqltype.ArrayOf(t)), c.cast(x, t)
}

func searching(f *expr.Func, result sqltype.Type) resolver {
	return func(c *call) *expr.Expr {
		array, x := c.arrayAndElement(1)
		return expr.Call(f, result, c.comparable(c.name, array)[0], sought(x))
	}
}

// arrays returns the arguments as arrays of one type, whose elements compare.
func (c *call) arrays() []*expr.Expr {
	for i := range c.args {
		c.args[i] = c.array(i)
	}
	return c.comparable(c.name, c.args...)
}

func ofArrays(f *expr.Func) resolver {
	return func(c *call) *expr.Expr {
		arrays := c.arrays()
		return expr.Call(f, arrays[0].Type, arrays...)
	}
}

func extremeElement(greatest bool) resolver {
	return func(c *call) *expr.Expr {
		array := c.arrays()[0]
		return expr.First(expr.Call(as(c.name, extremeOf, 1), array.Type, array, expr.Bool(greatest)), array.Type.Element())
	}
}

// zipped returns the array of structs with the fields, or NULL if one of the arrays is.
func zipped(fields []sqltype.Field, arrays ...*expr.Expr) *expr.Expr {
	t := sqltype.ArrayOf(sqltype.StructOf(fields...))
	return letAll(arrays, func(arrays []*expr.Expr) *expr.Expr {
		return expr.If(allPresent(arrays), expr.Call(zip, t, expr.Pack(binary, arrays...)), expr.Null(t))
	})
}

func sequenceOf(c *call) *expr.Expr {
	ends := c.unify(c.args[:2]...)
	t, unit := ends[0].Type, expr.Int(1)
	if isDatetime(t) {
		unit = constant(duration, builtin.Day)
	} else if ends = c.unify(c.args...); !ends[0].Type.IsInteger() {
		c.badArg(0, "an integer, a DATE or a TIMESTAMP")
	}
	return let2(ends[0], ends[1], func(start, stop *expr.Expr) *expr.Expr {
		step := expr.If(expr.Compare(expr.OpLe, start, stop), unit, constant(unit.Type, -unit.Value.Int))
		if !isDatetime(t) {
			return expr.Call(sequence, sqltype.ArrayOf(start.Type), start, stop, append(ends, step)[2])
		}
		if step = append(c.args, step)[2]; !isInterval(step.Type) {
			c.badArg(2, "an INTERVAL")
		}
		if t.Kind == sqltype.Date {
			start, stop = c.wall(start), c.wall(stop)
		}
		months := expr.Bool(step.Type.Kind == sqltype.MonthInterval)
		return c.cast(expr.Call(timeSequence, sqltype.ArrayOf(start.Type), start, stop, step, months, c.zoneFor(t)), sqltype.ArrayOf(t))
	})
}
