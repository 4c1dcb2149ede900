package function

import (
	"strconv"
	"strings"

	"flint/engine/sql/builtin"
	"flint/engine/sql/expr"
	"flint/engine/sql/sqltype"
)

var (
	lookup  = expr.Func2("lookup", builtin.Lookup).Total()
	makeMap = expr.Maybe1("map", builtin.MakeMap)
	pairUp  = expr.Func2("pairs", builtin.PairUp)
)

var mapFunctions = []entry{
	scalar("struct([x, ...])", "The struct of the arguments; s.name is a field.", func(c *call) *expr.Expr {
		fields := make([]sqltype.Field, len(c.args))
		for i, x := range c.args {
			fields[i] = sqltype.Field{Name: nameOf(x, "col"+strconv.Itoa(i+1)), Type: x.Type}
		}
		return expr.Pack(sqltype.StructOf(fields...), c.args...)
	}),
	scalar("named_struct([name, x, ...])", "The struct with the names and values.", func(c *call) *expr.Expr {
		_, values := c.pairs()
		fields := make([]sqltype.Field, len(values))
		for i, x := range values {
			name := c.constant(2*i, text)
			if name.Null || c.args[2*i].Type.Kind != sqltype.String {
				c.badArg(2*i, "a name")
			}
			fields[i] = sqltype.Field{Name: name.Text, Type: x.Type}
		}
		return expr.Pack(sqltype.StructOf(fields...), values...)
	}),
	scalar("map([key, value, ...])", "The map with the keys and values; m[key] is a value, or NULL.", func(c *call) *expr.Expr {
		keys, values := c.pairs()
		return mapOfArrays(c.arrayOf(keys), c.arrayOf(values))
	}),
	scalar("map_from_arrays(keys, values)", "The map with the keys and values.", func(c *call) *expr.Expr { return mapOfArrays(c.array(0), c.array(1)) }),
	scalar("map_from_entries(array)", "The map of an array of structs of a key and a value.", func(c *call) *expr.Expr {
		if entry := c.array(0).Type.Element(); entry.Kind != sqltype.Struct || len(entry.Fields) != 2 {
			c.badArg(0, "an ARRAY of STRUCTs of two fields")
		}
		return mapOf(c.array(0))
	}),
	scalar("map_concat(map, ...)", "The entries of all the maps, whose keys must differ.", func(c *call) *expr.Expr {
		for i := range c.args {
			c.args[i] = c.kindArg(i, sqltype.Map)
		}
		maps := c.unify(c.args...)
		return mapOf(concat(maps[0].Type, maps...))
	}),
	scalar("map_keys(map)", "The array of the keys.", func(c *call) *expr.Expr { return fieldOfEach(c.kindArg(0, sqltype.Map), 0) }),
	scalar("map_values(map)", "The array of the values.", func(c *call) *expr.Expr { return fieldOfEach(c.kindArg(0, sqltype.Map), 1) }),
	scalar("map_entries(map)", "The array of structs of a key and a value.", func(c *call) *expr.Expr {
		m := c.kindArg(0, sqltype.Map)
		return expr.Relabel(m, sqltype.ArrayOf(m.Type.Element()))
	}),
	scalar("map_contains_key(map, key)", "Whether the map has the key.", func(c *call) *expr.Expr {
		return expr.Compare(expr.OpNe, c.lookUp(c.kindArg(0, sqltype.Map), c.args[1]), emptyOf(binary))
	}),
	higherOrder("map_filter(map, lambda)", "The entries for which (key, value) -> condition is true.", 1, func(c *call) *expr.Expr {
		return selecting(c.kindArg(0, sqltype.Map), func(entry, _ *expr.Expr) *expr.Expr { return c.implicit(c.apply(0, 2, fieldsOf(entry)...), boolean) })
	}),
	higherOrder("transform_keys(map, lambda)", "The map with the keys that (key, value) -> x gives.", 1, transformEntries(0)),
	higherOrder("transform_values(map, lambda)", "The map with the values that (key, value) -> x gives.", 1, transformEntries(1)),
}

// nameOf returns the name of the column that e is, or another name.
func nameOf(e *expr.Expr, otherwise string) string {
	if e.Op == expr.OpColumn && e.Column.Name != "" {
		return e.Column.Name
	}
	return otherwise
}

// pairs returns the odd arguments and the even ones.
func (c *call) pairs() (keys, values []*expr.Expr) {
	if len(c.args)%2 != 0 {
		refuse("WRONG_NUM_ARGS", "%s needs an even number of arguments, not %d", c.name, len(c.args))
	}
	for i := 0; i < len(c.args); i += 2 {
		keys, values = append(keys, c.args[i]), append(values, c.args[i+1])
	}
	return keys, values
}

func mapOf(entries *expr.Expr) *expr.Expr {
	fields := entries.Type.Element().Fields
	if hasMap(fields[0].Type) {
		mismatch("the key of a map cannot be %s", spell(fields[0].Type))
	}
	return expr.Call(makeMap, sqltype.MapOf(fields[0].Type, fields[1].Type), entries)
}

func mapOfArrays(keys, values *expr.Expr) *expr.Expr {
	return fold(mapOf(expr.Call(pairUp, sqltype.MapOf(keys.Type.Element(), values.Type.Element()), keys, values)))
}

func fieldOfEach(structs *expr.Expr, i int) *expr.Expr {
	return each(structs, func(s, _ *expr.Expr) *expr.Expr { return expr.Field(s, i) })
}

func transformEntries(part int) resolver {
	return func(c *call) *expr.Expr {
		return mapOf(each(c.kindArg(0, sqltype.Map), func(entry, _ *expr.Expr) *expr.Expr {
			parts := fieldsOf(entry)
			parts[part] = c.apply(0, 2, parts...)
			return expr.Pack(sqltype.MapOf(parts[0].Type, parts[1].Type).Element(), parts...)
		}))
	}
}

// lookUp returns a map's value for a key, still packed, or nothing.
func (env Env) lookUp(m, key *expr.Expr) *expr.Expr {
	keyType := m.Type.Fields[0].Type
	if keyType.Kind == sqltype.Null || keyType.IsNumeric() && key.Type.IsNumeric() {
		keyType = commonType(keyType, key.Type)
		m = env.cast(m, sqltype.MapOf(keyType, m.Type.Fields[1].Type))
	}
	return expr.Call(lookup, binary, m, sought(env.implicit(key, keyType)))
}

func (env Env) valueOf(m, key *expr.Expr) *expr.Expr {
	return expr.First(env.lookUp(m, key), m.Type.Fields[1].Type)
}

// Index returns x[index], of an array, a map or a struct.
func (env Env) Index(x, index *expr.Expr) (*expr.Expr, error) {
	return attempt(func() *expr.Expr {
		switch {
		case x.Type.Kind == sqltype.Map:
			return env.valueOf(x, index)
		case index.Op == expr.OpLiteral && index.Type.Kind == sqltype.String:
			return env.field(x, index.Value.Text)
		case x.Type.Kind != sqltype.Array:
			refuse("INVALID_EXTRACT_BASE_FIELD_TYPE", "%s has no elements", spell(x.Type))
		}
		return element(at, x, env.integral("an index", index))
	})
}

// Field returns x.name, of a struct, an array of structs or a map.
func (env Env) Field(x *expr.Expr, name string) (*expr.Expr, error) {
	return attempt(func() *expr.Expr { return env.field(x, name) })
}

func (env Env) field(x *expr.Expr, name string) *expr.Expr {
	switch t := x.Type; {
	case t.Kind == sqltype.Map:
		return env.valueOf(x, expr.String(name))
	case t.Kind == sqltype.Array && t.Element().Kind == sqltype.Struct:
		return fieldOfEach(x, fieldIndex(t.Element(), name))
	case t.Kind != sqltype.Struct:
		refuse("INVALID_EXTRACT_BASE_FIELD_TYPE", "%s has no fields", spell(t))
	}
	return expr.Field(x, fieldIndex(x.Type, name))
}

func fieldIndex(t sqltype.Type, name string) int {
	found := -1
	for i, f := range t.Fields {
		if strings.EqualFold(f.Name, name) {
			if found >= 0 {
				refuse("AMBIGUOUS_REFERENCE_TO_FIELDS", "%v has several fields named %s", t, name)
			}
			found = i
		}
	}
	if found < 0 {
		refuse("FIELD_NOT_FOUND", "%v has no field %s", t, name)
	}
	return found
}
