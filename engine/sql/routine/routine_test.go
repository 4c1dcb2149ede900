package routine

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"flint/engine/program"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
	"flint/engine/task"
)

var (
	bigint  = sqltype.Of(sqltype.BigInt)
	numbers = sqltype.ArrayOf(bigint)
	null    = row.Value{Null: true}
)

func sum(a, b int64) int64       { return a + b }
func half(n int64) (int64, bool) { return n / 2, n%2 == 0 }
func toFloat(n int64) float64 {
	return []float64{0, math.Copysign(0, -1), math.NaN(), -1, math.Inf(1)}[n&7%5]
}
func toString(n int64) string { return []string{"", "a", "a\x00", "b"}[n&3] }
func positive(n int64) int64 {
	if n <= 0 {
		task.Abort(task.DataError(errors.New("not positive")))
	}
	return n
}

var (
	sumFunc, halfFunc, positiveFunc = expr.Func2("+", sum), expr.Maybe1("half", half), expr.Func1("positive", positive)
	floatFunc, stringFunc           = expr.Func1("float", toFloat), expr.Func1("string", toString)
)

type variables = map[row.ID]row.Value

// reference evaluates an expression by walking it.
func reference(e *expr.Expr, vars variables) row.Value {
	arg := func(i int) row.Value { return reference(e.Args[i], vars) }
	order := func(i int) int {
		rep := e.Args[0].Type.Rep()
		return strings.Compare(string(row.Append(nil, rep, arg(0))), string(row.Append(nil, rep, arg(i))))
	}
	switch e.Op {
	case expr.OpColumn:
		return vars[e.Column.ID]
	case expr.OpLiteral:
		return e.Value
	case expr.OpIsNull:
		return row.Value{Bool: arg(0).Null}
	case expr.OpSame:
		return row.Value{Bool: order(1) == 0}
	case expr.OpLet:
		vars[e.Bound[0].ID] = arg(0)
		return arg(1)
	case expr.OpTry:
		v := null
		row.Fails(func() { v = arg(0) })
		return v
	case expr.OpCase:
		for i := 0; i < len(e.Args)-1; i += 2 {
			if arg(i).Bool {
				return arg(i + 1)
			}
		}
		return arg(len(e.Args) - 1)
	case expr.OpCoalesce:
		for i := range e.Args {
			if v := arg(i); !v.Null {
				return v
			}
		}
		return null
	case expr.OpAnd, expr.OpOr:
		result := row.Value{Bool: e.Op == expr.OpAnd}
		for i := range e.Args {
			if v := arg(i); v.Null {
				result = null
			} else if v.Bool == (e.Op == expr.OpOr) {
				return v
			}
		}
		return result
	case expr.OpPack:
		var packed []byte
		for i := range e.Args {
			packed = row.Append(packed, sqltype.AsInt, arg(i))
		}
		return row.Value{Text: string(packed)}
	}
	first := arg(0)
	if first.Null {
		return null
	}
	switch e.Op {
	case expr.OpNot:
		return row.Value{Bool: !first.Bool}
	case expr.OpIn:
		var result row.Value
		for i := 1; i < len(e.Args); i++ {
			if result.Null = result.Null || arg(i).Null; order(i) == 0 {
				return row.Value{Bool: true}
			}
		}
		return result
	case expr.OpEach:
		var packed []byte
		for i, element := range row.Elements(first.Text) {
			vars[e.Bound[0].ID], vars[e.Bound[1].ID] = row.First(element), row.Value{Int: int64(i)}
			packed = row.Append(packed, sqltype.AsInt, arg(1))
		}
		return row.Value{Text: string(packed)}
	case expr.OpReduce:
		total := arg(1)
		for _, element := range row.Elements(first.Text) {
			vars[e.Bound[0].ID], vars[e.Bound[1].ID] = total, row.First(element)
			total = arg(2)
		}
		return total
	}
	if len(e.Args) > 1 && arg(1).Null {
		return null
	}
	switch e.Func {
	case nil:
		return row.Value{Bool: passes[e.Op]&(1<<(order(1)+1)) != 0}
	case sumFunc:
		return row.Value{Int: first.Int + arg(1).Int}
	case halfFunc:
		if n, ok := half(first.Int); ok {
			return row.Value{Int: n}
		}
		return null
	case floatFunc:
		return row.Value{Float: toFloat(first.Int)}
	case stringFunc:
		return row.Value{Text: toString(first.Int)}
	}
	return row.Value{Int: positive(first.Int)}
}

// A generator makes random expressions that often repeat their parts.
type generator struct {
	*rand.Rand
	parts []*expr.Expr
}

func (g *generator) with(vars ...row.Column) *generator {
	return &generator{g.Rand, append(slices.Clone(g.parts), expr.Refs(vars)...)}
}

func (g *generator) literal() *expr.Expr {
	if g.IntN(6) == 0 {
		return expr.Null(bigint)
	}
	return expr.BigInt(g.Int64N(7) - 2)
}

func (g *generator) number(depth int) (e *expr.Expr) {
	if depth == 0 {
		if g.IntN(4) == 0 {
			return g.literal()
		}
		return g.parts[g.IntN(len(g.parts))]
	}
	part := func() *expr.Expr { return g.number(g.IntN(depth)) }
	switch g.IntN(8) {
	case 0:
		e = expr.Call(halfFunc, bigint, part())
	case 1:
		e = expr.Case(g.condition(depth-1), part(), g.condition(depth-1), part(), part())
	case 2:
		e = expr.Coalesce(part(), part(), part())
	case 3:
		e = expr.Try(expr.Call(positiveFunc, bigint, part()))
	case 4:
		e = expr.Let(part(), func(v *expr.Expr) *expr.Expr { return expr.Call(sumFunc, bigint, v, expr.Coalesce(part(), v)) })
	case 5:
		total, element := row.NewColumn("t", bigint, true), row.NewColumn("e", bigint, true)
		e = expr.Reduce(g.array(depth-1), part(), total, element, g.with(total, element, total, element).number(depth-1))
	default:
		e = expr.Call(sumFunc, bigint, part(), part())
	}
	if depth < 3 && len(g.parts) < 12 {
		g.parts = append(g.parts, e)
	}
	return e
}

func (g *generator) array(depth int) *expr.Expr {
	if depth > 0 && g.IntN(2) == 0 {
		element, index := row.NewColumn("e", bigint, true), row.NewColumn("i", bigint, false)
		return expr.Each(g.array(depth-1), element, index, g.with(element, index, element).number(depth-1))
	}
	packed := expr.Pack(numbers, []*expr.Expr{g.number(0), g.number(depth), g.number(0)}[:g.IntN(4)]...)
	return expr.If(g.condition(0), packed, expr.Null(numbers))
}

func (g *generator) condition(depth int) *expr.Expr {
	op, a, b := expr.OpEq+expr.Op(g.IntN(7)), g.number(depth), g.number(0)
	switch choice := g.IntN(10); {
	case choice == 0:
		return expr.IsNull(a)
	case choice == 1:
		list := []*expr.Expr{b}
		for range g.IntN(2) * shortList {
			list = append(list, g.literal())
		}
		return expr.In(a, list...)
	case choice == 2:
		double := sqltype.Of(sqltype.Double)
		return expr.Compare(op, expr.Call(floatFunc, double, a), expr.Call(floatFunc, double, b))
	case choice == 3:
		text := sqltype.Of(sqltype.String)
		return expr.Compare(op, expr.Call(stringFunc, text, a), expr.Call(stringFunc, text, b))
	case choice == 4 || depth == 0:
		return expr.Compare(op, a, b)
	case choice == 5:
		return expr.Not(g.condition(depth - 1))
	case choice == 6:
		return expr.Compare(op, g.condition(depth-1), g.condition(depth-1))
	case choice == 7:
		return expr.And(g.condition(depth-1), g.condition(depth-1), g.condition(0))
	}
	return expr.Or(g.condition(depth-1), g.condition(depth-1))
}

func (g *generator) fill(r row.Record, vars variables) task.Ref {
	record := reflect.New(r.Type).UnsafePointer()
	for _, s := range r.Slots {
		if vars[s.ID] = g.literal().Value; !s.Nullable {
			vars[s.ID] = row.Value{Int: vars[s.ID].Int}
		}
		s.Set(record, vars[s.ID])
	}
	return record
}

// expect checks a record, down to the zero beside a NULL.
func expect(t *testing.T, r row.Record, got task.Ref, want []row.Value, what []*expr.Expr) {
	t.Helper()
	wanted := reflect.New(r.Type)
	for i, s := range r.Slots {
		s.Set(wanted.UnsafePointer(), want[i])
	}
	if got := reflect.NewAt(r.Type, got).Elem(); !got.Equal(wanted.Elem()) {
		t.Fatalf("%v\n got %+v\nwant %+v", what, got, wanted.Elem())
	}
}

// bound returns a task in which the entry runs as bytecode.
func bound(entry *program.Entry) (*task.Task, task.Func) {
	p := task.NewProgram()
	Register(p)
	values := [][]byte{entry.Bundles[0].Values, entry.Bundles[1].Values}
	return task.New(task.Spec{}, p, values, nil), task.Func{Entry: entry.Name, Fallback: entry.Fallback, Values: []int{0, 1}}
}

func threeColumns() row.Record {
	return row.Of(row.NewColumn("a", bigint, true), row.NewColumn("b", bigint, false), row.NewColumn("c", bigint, true))
}

func TestStepsEqualAWalkOfTheirExpressions(t *testing.T) {
	for seed := range uint64(400) {
		in := threeColumns()
		g := &generator{rand.New(rand.NewPCG(seed, 1)), expr.Refs(in.Columns())}
		keep, array, outer := g.condition(g.IntN(3)), g.array(1), g.IntN(2) == 0
		position, element := row.NewColumn("p", bigint, outer), row.NewColumn("e", bigint, true)
		chosen := row.NewColumn("x", bigint, true)
		choices := [][]*expr.Expr{{g.number(1)}, {g.with(element).number(1)}}
		g = g.with(position, element, chosen)
		items := []expr.Item{expr.As("", g.number(3)), expr.As("", g.condition(3)), expr.As("", g.array(2)), expr.As("", g.number(1))}
		out := row.Pair(row.Of(items[0].Column, element), row.Of(append(expr.ColumnsOf(items), position, chosen)...))
		worker, f := bound(Steps(in, out, Filter{keep}, Explode{Array: array, Position: position, Element: element, Outer: outer}, Expand{[]row.Column{chosen}, choices}, Project{items}))

		var want [][]row.Value
		what := []*expr.Expr{keep, array, items[0].Expr, items[1].Expr, items[2].Expr, items[3].Expr}
		sink := worker.Steps(f)(func(got task.Ref) bool {
			if len(want) == 0 {
				t.Fatalf("%v gives too many rows", what)
			}
			expect(t, out, got, want[0], what)
			want = want[1:]
			return true
		})
		for range 8 {
			vars := variables{}
			record := g.fill(in, vars)
			elements := row.Elements(reference(array, vars).Text)
			for i := 0; reference(keep, vars).Bool && (i < len(elements) || outer && i == 0); i++ {
				if vars[position.ID], vars[element.ID] = null, null; i < len(elements) {
					vars[position.ID], vars[element.ID] = row.Value{Int: int64(i)}, row.First(elements[i])
				}
				for _, choice := range choices {
					vars[chosen.ID] = reference(choice[0], vars)
					for _, item := range items {
						vars[item.Column.ID] = reference(item.Expr, vars)
					}
					var values []row.Value
					for _, s := range out.Slots {
						values = append(values, vars[s.ID])
					}
					want = append(want, values)
				}
			}
			if sink(record); len(want) > 0 {
				t.Fatalf("%v gives too few rows", what)
			}
		}
	}
}

func TestFoldReadsTheAccumulatorAsItWas(t *testing.T) {
	for seed := range uint64(400) {
		acc, in := threeColumns(), threeColumns()
		g := &generator{rand.New(rand.NewPCG(seed, 2)), expr.Refs(append(acc.Columns(), in.Slots[0].Column))}
		values := []*expr.Expr{g.number(g.IntN(3)), expr.Coalesce(g.number(g.IntN(3)), expr.BigInt(9)), g.number(g.IntN(3))}
		worker, f := bound(Fold(acc, in, values))
		fold := worker.Fold(f)
		for range 8 {
			vars := variables{}
			state, record := g.fill(acc, vars), g.fill(in, vars)
			fold(state, record)
			expect(t, acc, state, []row.Value{reference(values[0], vars), reference(values[1], vars), reference(values[2], vars)}, values)
		}
	}
}

func TestOnlyTheChosenBranchCanFail(t *testing.T) {
	n := row.NewColumn("n", bigint, true)
	risky := expr.Call(positiveFunc, bigint, expr.Ref(n))
	vars := variables{n.ID: {Int: -1}}
	if v, err := Evaluate(expr.If(expr.Compare(expr.OpGt, expr.Ref(n), expr.BigInt(0)), risky, expr.BigInt(7)), vars); err != nil || v.Int != 7 {
		t.Errorf("got %+v, %v", v, err)
	}
	if _, err := Evaluate(risky, vars); err == nil || err.Error() != "not positive" {
		t.Errorf("got the error %v", err)
	}
}

func TestSortKeysOrderAsTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	text, number := row.NewColumn("s", sqltype.Of(sqltype.String), true), row.NewColumn("n", bigint, false)
	for range 2000 {
		order := expr.Order{Descending: random.IntN(2) == 0, NullsLast: random.IntN(2) == 0}
		key := expr.SortKey(expr.Refs([]row.Column{text, number}), []expr.Order{order, {}})
		var sides [2]variables
		var keys [2]row.Value
		for i := range sides {
			sides[i] = variables{text.ID: {Text: toString(random.Int64())}, number.ID: {Int: random.Int64N(3) - 1}}
			if random.IntN(4) == 0 {
				sides[i][text.ID] = null
			}
			keys[i], _ = Evaluate(key, sides[i])
		}
		a, b := sides[0][text.ID], sides[1][text.ID]
		byNull, byText := int(row.CompareBools(b.Null, a.Null)), strings.Compare(a.Text, b.Text)
		if order.NullsLast {
			byNull = -byNull
		}
		if order.Descending {
			byText = -byText
		}
		if want := cmp.Or(byNull, byText, cmp.Compare(sides[0][number.ID].Int, sides[1][number.ID].Int)); strings.Compare(keys[0].Text, keys[1].Text) != want {
			t.Fatalf("%+v under %+v do not compare as %d", sides, order, want)
		}
	}
}

func TestTheUsersTextIsNotInTheGeneratedGo(t *testing.T) {
	const hostile = "\"; panic(`x`) //\x01"
	source := func(name, literal string) string {
		c := row.NewColumn(name, sqltype.Of(sqltype.String), true)
		entry := Steps(row.Of(c), row.Of(c), Filter{expr.Compare(expr.OpEq, expr.Ref(c), expr.String(literal))})
		return program.Generate([]*program.Entry{entry}, nil).Text
	}
	if got, plain := source(hostile, hostile), source("a", "b"); got != plain {
		t.Errorf("the source depends on the text:\n%s", got)
	}
}
