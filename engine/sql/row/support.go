package row

import (
	"cmp"
	"errors"

	"flint/engine/scan"
	"flint/engine/task"
	"flint/engine/value"
)

// These are the small functions that routines are made of, besides SQL's own.

// CompareBools orders FALSE before TRUE.
func CompareBools(a, b bool) int64 {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// CompareFloats orders floats as SQL does: NaN equals itself and exceeds every number.
func CompareFloats(a, b float64) int64 {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return CompareBools(a != a, b != b)
}

// CompareWides orders 128-bit integers.
func CompareWides(a, b value.Int128) int64 {
	if a.Hi != b.Hi {
		return int64(cmp.Compare(a.Hi, b.Hi))
	}
	return int64(cmp.Compare(a.Lo, b.Lo))
}

func setOf[T comparable](packed string, first func(string) (T, bool)) map[T]bool {
	set := map[T]bool{}
	for ; packed != ""; packed = Rest(packed) {
		member, _ := first(packed)
		set[member] = true
	}
	return set
}

// IntSet returns the set of packed integers.
func IntSet(packed string) map[int64]bool { return setOf(packed, FirstInt) }

// HasInt reports whether n is in the set.
func HasInt(n int64, set map[int64]bool) bool { return set[n] }

// StringSet returns the set of packed strings.
func StringSet(packed string) map[string]bool { return setOf(packed, FirstString) }

// HasString reports whether s is in the set.
func HasString(s string, set map[string]bool) bool { return set[s] }

// Emptied returns the buffer with nothing in it.
func Emptied(buffer []byte) []byte { return buffer[:0] }

// Length returns the size of a buffer.
func Length(buffer []byte) int64 { return int64(len(buffer)) }

// Packed returns a copy of the elements that have been appended to a buffer.
func Packed(buffer []byte) string { return scan.Clone(buffer) }

// Take removes the first of some packed elements, and returns it.
func Take(packed *string) Value {
	v := First(*packed)
	*packed = Rest(*packed)
	return v
}

// Next returns n+1.
func Next(n int64) int64 { return n + 1 }

// UnexpectedNull fails the task. It stands where only a fault in planning could put a NULL.
func UnexpectedNull() bool {
	task.Abort(errors.New("internal error: a NULL reached a column that was planned to have none"))
	return false
}

// Fails runs f, and reports whether it was aborted for bad data.
func Fails(f func()) (failed bool) {
	defer func() {
		if r := recover(); r != nil {
			if aborted, ok := r.(task.Aborted); !ok || task.FailureOf(aborted.Err).Kind != task.BadData {
				panic(r)
			}
			failed = true
		}
	}()
	f()
	return false
}
