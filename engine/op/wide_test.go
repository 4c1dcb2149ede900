package op

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"flint/engine/task"
)

type row = pair[string, int]

// randomRows returns n rows with distinct values. One key in hot is the same; some keys are long.
func randomRows(seed uint64, n, keys, hot int) []row {
	random, rows := rand.New(rand.NewPCG(seed, 0)), make([]row, n)
	for i := range rows {
		k := random.IntN(keys)
		if hot > 0 && random.IntN(hot) == 0 {
			k = 0
		}
		rows[i] = row{strings.Repeat("k", k%30) + strconv.Itoa(k), i + 1}
	}
	return rows
}

// groupRows is the reference for everything that gathers by key.
func groupRows[K comparable, V any](rows []pair[K, V]) (groups []pair[K, []V]) {
	index := map[K]int{}
	for _, r := range rows {
		if _, ok := index[r.Key]; !ok {
			index[r.Key], groups = len(groups), append(groups, pair[K, []V]{Key: r.Key})
		}
		g := &groups[index[r.Key]]
		g.Value = append(g.Value, r.Value)
	}
	return groups
}

func mapAll[T, U any](items []T, f func(T) U) (out []U) {
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}

func sortedByKey[V any](rows []pair[string, V]) []pair[string, V] {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b pair[string, V]) int { return cmp.Compare(a.Key, b.Key) })
}

func TestCombineFoldsInOrder(t *testing.T) {
	eachBudget(t, func(r *rig) {
		rows := randomRows(1, 30000, 8000, 10)
		mix := func(a, b int) int { return 31*a + b }
		got := collect[row](r, Combine{hashed(r, rows), Combiner{Type: typeOf[row](r), Add: foldFunc(r, mix)}})
		equal(r, got, mapAll(groupRows(rows), func(g pair[string, []int]) row {
			sum := 0
			for _, v := range g.Value {
				sum = mix(sum, v)
			}
			return row{g.Key, sum}
		}))
		r.checkSpilled()
	})
}

func appender(r *rig) Combiner {
	return Combiner{
		Type:   typeOf[pair[string, []int]](r),
		Create: mapFunc(r, func(v int) []int { return []int{v} }),
		Add:    foldFunc(r, func(s []int, v int) []int { return append(s, v) }),
	}
}

func TestGrowingAccumulatorsSpill(t *testing.T) {
	eachBudget(t, func(r *rig) {
		rows := randomRows(2, 40000, 20, 0)
		equal(r, collect[pair[string, []int]](r, Combine{direct(r, rows...), appender(r)}), groupRows(rows))
		r.checkSpilled()
	})
}

func TestMapSideCombining(t *testing.T) {
	type group = pair[string, []int]
	for _, c := range []struct {
		keys    int
		policy  Policy
		givesUp bool
	}{
		{50, Policy{}, false},
		{5, Policy{FlushBytes: 8 << 10, MayGiveUp: true}, false},
		{1 << 20, Policy{FlushBytes: 8 << 10}, false},
		{1 << 20, Policy{FlushBytes: 8 << 10, MayGiveUp: true}, true},
	} {
		sums := map[uint64]bool{}
		eachBudget(t, func(r *rig) {
			rows, combiner := randomRows(3, 4500, c.keys, 0), appender(r)
			outs := r.shuffled(5, split(r, rows, 3), func(in task.Node, to Target) task.Action {
				return HashWrite{in, typeOf[row](r), to, &combiner, c.policy}
			})
			_, gaveUp := r.reports[0].(GaveUp)
			equal(r, gaveUp, c.givesUp)
			if c.keys <= 50 && outs[0].Rows > 100 {
				r.Errorf("%d keys make %d rows", c.keys, outs[0].Rows)
			}
			sums[outs[0].Checksum] = true

			merge := Combiner{Type: combiner.Type, Add: foldFunc(r, func(a, b []int) []int { return append(a, b...) })}
			var got []group
			for _, span := range [][2]int{{0, 1}, {1, 5}} {
				in := Input{Type: combiner.Type, Segments: outs.segments(span[0], span[1])}
				got = append(got, collect[group](r, Combine{in, merge})...)
			}
			equal(r, sortedByKey(got), sortedByKey(groupRows(rows)))
			equal(r, []int64{r.metrics.ShuffleReadRows, r.metrics.ShuffleReadBytes}, []int64{r.metrics.ShuffleWriteRows, r.metrics.ShuffleWriteBytes})
		})
		if len(sums) != 1 {
			t.Errorf("%+v: the map output depends on the budget", c)
		}
	}
}

// bothSides combines on the map side and on the reduce side, and checks that each gives want.
func bothSides[T, C any](r *rig, in task.Node, c Combiner, want []C) {
	r.Helper()
	equal(r, collect[C](r, Combine{Input{Type: typeOf[T](r), Node: in}, c}), want)
	outs := r.shuffled(1, []task.Node{in}, func(in task.Node, to Target) task.Action {
		return HashWrite{Input: in, Type: typeOf[T](r), Target: to, Combiner: &c}
	})
	equal(r, collect[C](r, Read{c.Type, outs.segments(0, 1), true}), want)
}

func TestReducersMayChangeTheirArguments(t *testing.T) {
	r := newRig(t, 0)
	type vector = pair[int, []int]
	shared := []int{1}
	in := generated(r, 6, func(i int) vector { return vector{i % 2, shared} })
	add := foldFunc(r, func(a, b []int) []int { b[0] += a[0]; a[0] = -1; return b })
	bothSides[vector](r, in, Combiner{Type: typeOf[vector](r), Add: add}, []vector{{0, []int{3}}, {1, []int{3}}})
	equal(r, results[[]int](r, Reduce{generated(r, 4, func(int) []int { return shared }), typeOf[[]int](r), add}), [][]int{{4}})
	equal(r, shared, []int{1})
}

func TestEachKeyGetsAFreshZero(t *testing.T) {
	r := newRig(t, 0)
	type set = map[int]bool
	zero := set{}
	bothSides[row](r, values(r, row{"a", 1}, row{"b", 2}, row{"a", 3}), Combiner{
		Type: typeOf[pair[string, set]](r), Zero: true,
		Create: mapFunc(r, func(int) set { return zero }),
		Add:    foldFunc(r, func(s set, v int) set { s[v] = true; return s }),
	}, []pair[string, set]{{"a", set{1: true, 3: true}}, {"b", set{2: true}}})
}

func TestZerosAndNaNsAreTwoKeys(t *testing.T) {
	r := newRig(t, 0)
	type key struct{ x float64 }
	in := direct(r, []pair[key, int]{
		{key{0}, 1}, {key{math.NaN()}, 2}, {key{math.Copysign(0, -1)}, 3}, {key{math.Float64frombits(0xfff8000000000123)}, 4},
	}...)
	groups := collect[pair[key, []int]](r, Group{in, typeOf[pair[key, []int]](r)})
	equal(r, fmt.Sprint(groups), "[{{0} [1 3]} {{NaN} [2 4]}]")
	equal(r, r.count(Join{Left: in, Right: in, Type: typeOf[pair[key, pair[int, int]]](r)}), 8)
}

func TestTimeKeysKeepTheirFirstZone(t *testing.T) {
	eachBudget(t, func(r *rig) {
		const n = 3000
		type stamped = pair[time.Time, int]
		typ, east := typeOf[stamped](r), time.FixedZone("CST", 8*3600)
		zoned := generated(r, n, func(i int) stamped { return stamped{time.Unix(int64(i), 0).In(east), 1} })
		utc := generated(r, n, func(i int) stamped { return stamped{time.Unix(int64(i), 0).UTC(), 1} })
		both := Concat{[]task.Node{zoned, utc}}
		sum := Combiner{Type: typ, Add: foldFunc(r, func(a, b int) int { return a + b })}
		outs := r.shuffled(1, []task.Node{both}, func(in task.Node, to Target) task.Action {
			return HashWrite{Input: in, Type: typ, Target: to, Combiner: &sum}
		})
		in, left, right := Input{Type: typ, Node: both}, Input{Type: typ, Node: zoned}, Input{Type: typ, Node: utc}
		for _, node := range []task.Node{
			Read{typ, outs.segments(0, 1), true},
			Combine{in, sum},
			Distinct{in},
			Group{in, typeOf[pair[time.Time, []int]](r)},
			CoGroup{left, right, typeOf[pair[time.Time, pair[[]int, []int]]](r)},
			Join{Left: left, Right: right, Type: typeOf[pair[time.Time, pair[int, int]]](r)},
			Join{Left: left, Right: right, Kind: Semi, Type: typ, BuildLeft: true},
			SortedGroups{in, compareFunc(r, cmp.Compare[int]), groupFunc(r, func(k time.Time, _ func(func(int) bool)) time.Time { return k })},
		} {
			// Every record starts with its key.
			equal(r, collect[int](r, mapped(r, node, time.Time.Hour)), slices.Repeat([]int{8}, n))
		}
	})
}

func TestDistinct(t *testing.T) {
	eachBudget(t, func(r *rig) {
		rows := randomRows(4, 20000, 6000, 0)
		words := mapAll(rows, func(x row) string { return x.Key })
		outs := r.shuffled(1, split(r, words, 3), func(in task.Node, to Target) task.Action {
			return DistinctWrite{in, "string", to, Policy{FlushBytes: 16 << 10, MayGiveUp: to.Map == 1}}
		})
		got := collect[string](r, Distinct{Input{Type: "string", Segments: outs.segments(0, 1)}})
		equal(r, got, mapAll(groupRows(rows), func(g pair[string, []int]) string { return g.Key }))
		r.checkSpilled()
		equal(r, r.count(Distinct{direct(r, struct{}{}, struct{}{})}), 1)
	})
}

func TestGroupAndCoGroup(t *testing.T) {
	eachBudget(t, func(r *rig) {
		type sides = pair[string, pair[[]int, []string]]
		few, many := randomRows(5, 10000, 7, 0), randomRows(6, 10000, 5000, 3)
		for _, rows := range [][]row{nil, few, many, slices.Concat(few, many, few)} {
			equal(r, collect[pair[string, []int]](r, Group{hashed(r, rows), typeOf[pair[string, []int]](r)}), groupRows(rows))
		}
		r.checkSpilled()

		right := mapAll(randomRows(7, 3000, 9000, 0), func(x row) pair[string, string] { return pair[string, string]{x.Key, strconv.Itoa(x.Value)} })
		var want []sides
		index := map[string]int{}
		for i, g := range groupRows(many) {
			index[g.Key], want = i, append(want, sides{g.Key, pair[[]int, []string]{Key: g.Value}})
		}
		for _, g := range groupRows(right) {
			if i, ok := index[g.Key]; ok {
				want[i].Value.Value = g.Value
			} else {
				want = append(want, sides{g.Key, pair[[]int, []string]{Value: g.Value}})
			}
		}
		equal(r, collect[sides](r, CoGroup{hashed(r, many), direct(r, right...), typeOf[sides](r)}), want)
	})
}

func TestOneKeyLargerThanMemory(t *testing.T) {
	const n = 200_000
	r := newRig(t, 1<<20)
	in := Input{Type: typeOf[row](r), Node: generated(r, n, func(i int) row { return row{"hot", i * 7919 % n} })}
	r.fails(Drain{Group{in, typeOf[pair[string, []int]](r)}}, task.OutOfMemory, `the values of the key "hot"`)
	r.fails(Drain{Combine{in, appender(r)}}, task.OutOfMemory, `the accumulator of the key "hot"`)

	r.metrics = task.Metrics{}
	inOrder := groupFunc(r, func(_ string, values func(func(int) bool)) (count int) {
		for v := range values {
			if v == count {
				count++
			}
		}
		return count
	})
	equal(r, collect[int](r, SortedGroups{in, compareFunc(r, cmp.Compare[int]), inOrder}), []int{n})
	equal(r, r.count(Join{Left: direct(r, row{"hot", 0}, row{"cold", 0}), Right: in, Type: typeOf[pair[string, pair[int, int]]](r)}), n)
	if r.metrics.PeakMemory > r.budget {
		t.Errorf("held %d bytes of %d", r.metrics.PeakMemory, r.budget)
	}
}

func TestSortedGroups(t *testing.T) {
	eachBudget(t, func(r *rig) {
		rows := randomRows(8, 10000, 300, 3)
		byDigit := func(a, b int) int { return a%10 - b%10 }
		firstForty := groupFunc(r, func(key string, values func(func(int) bool)) pair[string, []int] {
			g := pair[string, []int]{Key: key}
			for v := range values {
				if g.Value = append(g.Value, v); len(g.Value) == 40 {
					break
				}
			}
			return g
		})
		for _, compare := range []task.Func{{}, compareFunc(r, byDigit)} {
			want := sortedByKey(groupRows(rows))
			for i, g := range want {
				if compare.Entry != "" {
					slices.SortStableFunc(g.Value, byDigit)
				}
				want[i].Value = g.Value[:min(len(g.Value), 40)]
			}
			equal(r, sortedByKey(collect[pair[string, []int]](r, SortedGroups{hashed(r, rows), compare, firstForty})), want)
			r.checkSpilled()
		}
		twice := groupFunc(r, func(_ string, values func(func(int) bool)) int {
			return len(slices.Collect(values)) + len(slices.Collect(values))
		})
		r.fails(Drain{SortedGroups{Input: direct(r, rows...), Func: twice}}, task.BadData, "only once")
	})
}

// sorted sorts rows through a range shuffle, and returns the partitions.
func sorted[T any](r *rig, rows []row, order Order, partitions int) (parts [][]T) {
	typ, inputs := typeOf[row](r), split(r, rows, 4)
	var samples [][]byte
	for i, in := range inputs {
		samples = append(samples, r.run(SampleKeys{in, typ, order, 200, i, 0}).Result)
	}
	outs := r.shuffled(partitions, inputs, func(in task.Node, to Target) task.Action { return RangeWrite{in, typ, to, order, samples, false} })
	for p := range partitions {
		parts = append(parts, collect[T](r, Sort{Input{Type: typ, Segments: outs.segments(p, p+1)}, order}))
	}
	return parts
}

func TestSortAndTop(t *testing.T) {
	eachBudget(t, func(r *rig) {
		byKey := func(a, b row) int { return cmp.Compare(a.Key, b.Key) }
		for _, n := range []int{0, 2, 4000} {
			rows := randomRows(9, n, 3000, 0)
			for _, descending := range []bool{false, true} {
				want := slices.SortedStableFunc(slices.Values(rows), func(a, b row) int {
					if descending {
						a, b = b, a
					}
					return byKey(a, b)
				})
				for _, compare := range []task.Func{{}, compareFunc(r, byKey)} {
					order := Order{Compare: compare, Descending: descending}
					parts := sorted[row](r, rows, order, 3)
					equal(r, append([]row(nil), slices.Concat(parts...)...), want)
					if n > 100 {
						near(r, float64(len(parts[1])), float64(n)/3, 0.2)
					}
					equal(r, results[row](r, Top{values(r, rows...), typeOf[row](r), order, 25}), want[:min(n, 25)])
				}
				order, wantValues := Order{Descending: descending, DropKey: true}, mapAll(want, func(x row) int { return x.Value })
				equal(r, sorted[int](r, rows, order, 1)[0], wantValues)
				equal(r, collect[int](r, Sort{direct(r, rows...), order}), wantValues)
				equal(r, results[int](r, Top{values(r, rows...), typeOf[row](r), order, 25}), wantValues[:min(n, 25)])
			}
		}
		r.checkSpilled()
	})
}

func TestRoundRobinAndFuncWrite(t *testing.T) {
	r := newRig(t, 0)
	outs := r.shuffled(3, []task.Node{Range{End: 9}}, func(in task.Node, to Target) task.Action { return RoundRobinWrite{in, "int", to} })
	hands := map[int][]int{}
	for p := range 3 {
		hand := collect[int](r, Read{Type: "int", Segments: outs.segments(p, p+1)})
		hands[hand[0]] = hand
	}
	equal(r, slices.Sorted(maps.Keys(hands)), []int{0, 1, 2})
	equal(r, hands[1], []int{1, 4, 7})

	typ, in := typeOf[row](r), values(r, row{"a", 1}, row{"bb", 2}, row{"c", 3})
	byLength := func(in task.Node, to Target) task.Action {
		return FuncWrite{in, typ, to, mapFunc(r, func(key string) int { return len(key) })}
	}
	equal(r, collect[row](r, Read{typ, r.shuffled(3, []task.Node{in}, byLength).segments(1, 2), true}), []row{{"a", 1}, {"c", 3}})
	r.fails(byLength(in, Target{Partitions: 2}), task.BadData, `returned 2 for the key "bb"`)
}

func TestWideOperatorsStopAndFailCleanly(t *testing.T) {
	eachBudget(t, func(r *rig) {
		typ, rows := typeOf[row](r), values(r, randomRows(10, 4000, 3000, 0)...)
		nodes := func(node task.Node) []task.Node {
			in := Input{Type: typ, Node: node}
			return []task.Node{
				Combine{in, appender(r)}, Distinct{in}, Group{in, typeOf[pair[string, []int]](r)}, Sort{Input: in},
				CoGroup{in, in, typeOf[pair[string, pair[[]int, []int]]](r)},
				Join{Left: in, Right: in, Kind: Semi, Type: typ},
				SortedGroups{Input: in, Func: groupFunc(r, func(string, func(func(int) bool)) int { return 0 })},
			}
		}
		for _, n := range nodes(rows) {
			equal(r, r.count(Limit{n, 3, 0}), 3)
			if r.budget > 0 {
				r.fails(unwritable{Drain{n}}, task.Errored, "spill to disk")
			}
		}
		for _, n := range nodes(broken{rows}) {
			r.fails(Drain{n}, task.Errored, "the source broke")
		}
		r.fails(unwritable{HashWrite{Input: Concat{}, Type: typ, Target: Target{Partitions: 1}}}, task.Errored, "write a shuffle")
		r.fails(unwritable{Drain{CacheWrite{Input: rows, Type: typ}}}, task.Errored, "write to the cache")
		r.fails(Drain{Distinct{direct(r, new(int))}}, task.BadData, "as a key")
	})
}
