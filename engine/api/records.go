package flint

import (
	"iter"

	"flint/engine/plan"
)

// records has what RDD and Pairs share: the operators that need no function of a key and a value,
// and the bodies of the transformations that differ only in their result type.
type records[T any] struct{ made plan.RDD }

func (r records[T]) node() plan.RDD { return plan.Made(r.made) }

func (r records[T]) describe(pairs bool) string {
	if r.made == nil {
		return "an RDD that is not made yet"
	}
	return r.made.Describe(pairs)
}

// Count returns the number of records.
func (r records[T]) Count() int { return r.node().Count("Count") }

// GetNumPartitions returns the number of partitions. If adaptation decides that, it runs the stages before.
func (r records[T]) GetNumPartitions() int { return r.node().NumPartitions() }

// Collect returns all the records, in partition order.
func (r records[T]) Collect() []T {
	var all []T
	r.node().Collect("Collect", &all)
	return all
}

// ToLocalIterator ranges over all the records, holding one partition at a time.
func (r records[T]) ToLocalIterator() iter.Seq[T] {
	return func(yield func(T) bool) {
		var partition []T
		r.node().EachPartition("ToLocalIterator", &partition, func() bool {
			for _, x := range partition {
				if !yield(x) {
					return false
				}
			}
			return true
		})
	}
}

// Take returns the first n records. It reads only as many partitions as it needs.
func (r records[T]) Take(n int) []T { return r.take("Take", n) }

// First returns the first record. It fails if there is none.
func (r records[T]) First() T { return one(r.take("First", 1), "First") }

// IsEmpty reports whether there are no records.
func (r records[T]) IsEmpty() bool { return len(r.take("IsEmpty", 1)) == 0 }

func (r records[T]) take(name string, n int) []T {
	var first []T
	r.node().Take(name, n, &first)
	return first
}

func one[T any](found []T, name string) T {
	if len(found) == 0 {
		plan.Fail(name, "the RDD is empty")
	}
	return found[0]
}

// Reduce folds the records with f, which must be associative. It fails if there are none.
func (r records[T]) Reduce(f func(T, T) T) T {
	var partials []T
	r.node().Reduce("Reduce", f, &partials)
	total := one(partials, "Reduce")
	for _, x := range partials[1:] {
		total = f(total, x)
	}
	return total
}

// Fold is Reduce with a start value, which is also the result for no records.
func (r records[T]) Fold(zero T, f func(T, T) T) T { return aggregate(r.node(), "Fold", zero, f, f) }

func aggregate[T, A any](node plan.RDD, name string, zero A, add func(A, T) A, merge func(A, A) A) A {
	var partials []A
	node.Accumulate(new(A), func(int) A { return zero }, add).Collect(name, &partials)
	total := clone(zero)
	for _, x := range partials {
		total = merge(total, x)
	}
	return total
}

func clone[T any](x T) T {
	var copied T
	plan.Clone(&copied, &x)
	return copied
}

// TopFunc returns the n largest records by a comparison, largest first.
func (r records[T]) TopFunc(n int, cmp func(a, b T) int) []T {
	var best []T
	r.node().Top("TopFunc", n, plan.Order{Compare: cmp, Descending: true}, &best)
	return best
}

func topValues[T any](keyed plan.RDD, name string, n int, largest bool) []T {
	var best []T
	keyed.Top(name, n, plan.Order{Descending: largest, DropKeys: true}, &best)
	return best
}

// Min returns the smallest record. Structs compare field by field. It fails if there is none.
func (r records[T]) Min() T { return r.extreme("Min", false) }

// Max returns the largest record. Structs compare field by field. It fails if there is none.
func (r records[T]) Max() T { return r.extreme("Max", true) }

func (r records[T]) extreme(name string, largest bool) T {
	var best []Pair[T, struct{}]
	r.asKeys().Top(name, 1, plan.Order{Descending: largest}, &best)
	return one(best, name).Key
}

// CountApproxDistinct estimates the number of distinct records, with the given relative standard
// error, or 0.05.
func (r records[T]) CountApproxDistinct(relativeError ...float64) int {
	return r.node().CountApproxDistinct(optional(relativeError, 0.05))
}

func optional[T any](given []T, otherwise T) T {
	if len(given) == 0 {
		return otherwise
	}
	if len(given) > 1 {
		plan.Fail("", "too many arguments: the last one is optional, but cannot be repeated")
	}
	return given[0]
}

// Show prints the first n records, or 20, as a table.
func (r records[T]) Show(n ...int) { r.node().Show(optional(n, 20), "") }

// ShowBars is Show with bars beside the numeric column of the given name.
func (r records[T]) ShowBars(column string, n ...int) { r.node().Show(optional(n, 20), column) }

// SaveAsTextFile writes one line for each record.
func (r records[T]) SaveAsTextFile(path string, opts ...Option) {
	r.node().Save("SaveAsTextFile", path, opts)
}

// SaveAsCSV writes one row for each record, under a header of field names.
func (r records[T]) SaveAsCSV(path string, opts ...Option) { r.node().Save("SaveAsCSV", path, opts) }

// SaveAsJSON writes one JSON value a line.
func (r records[T]) SaveAsJSON(path string, opts ...Option) { r.node().Save("SaveAsJSON", path, opts) }

// Pipe runs a shell command for each partition, with the records as its input lines, and gives its output lines.
func (r records[T]) Pipe(command string) RDD[string] { return asRDD[string](r.asText().Pipe(command)) }

// SaveAsParquet writes a column for each field.
func (r records[T]) SaveAsParquet(path string, opts ...Option) {
	r.node().Save("SaveAsParquet", path, opts)
}

// asText turns each record into what fmt.Print prints for it.
func (r records[T]) asText() plan.RDD {
	if _, isText := any(new(T)).(*string); isText {
		return r.node()
	}
	return r.node().Step("", plan.Map, new(string), func(x T) string { return plan.Text(x) })
}

func (r records[T]) glom() plan.RDD {
	return r.node().Partitions("Glom", new([]T), func(_ int, in iter.Seq[T]) iter.Seq[[]T] {
		return func(yield func([]T) bool) {
			all := []T{}
			for x := range in {
				all = append(all, x)
			}
			yield(all)
		}
	})
}

// asKeys makes each whole record a key.
func (r records[T]) asKeys() plan.RDD {
	return r.node().Step("", plan.Map, new(Pair[T, struct{}]), func(x T) (T, struct{}) { return x, struct{}{} })
}

func (r records[T]) fromKeys(keyed plan.RDD) plan.RDD {
	return keyed.Step("", plan.Map, new(T), func(x T, _ struct{}) T { return x })
}

func (r records[T]) intersection(other records[T], opts []Option) plan.RDD {
	both := r.asKeys().Join("Intersection", plan.Semi, new(Pair[T, struct{}]), other.asKeys(), opts)
	first := plan.Combiner{Add: func(a, _ struct{}) struct{} { return a }, Exact: true}
	return r.fromKeys(both.Combine("", new(Pair[T, struct{}]), first, nil))
}

func (r records[T]) subtract(other records[T], opts []Option) plan.RDD {
	return r.fromKeys(r.asKeys().Join("Subtract", plan.Anti, new(Pair[T, struct{}]), other.asKeys(), opts))
}
