package builtin

import (
	"math/bits"
	"strings"

	"flint/engine/sql/row"
	"flint/io/vector"
)

// Split returns the array of the parts between separators. A positive limit bounds their number.
func Split(s, separator string, limit int64) string {
	parts := make([]byte, 0, len(s)+3*int(SplitCount(s, separator)))
	for ; limit != 1; limit-- {
		part, _ := PartAt(s, separator, 0)
		rest, found := s[min(len(part)+len(separator), len(s)):], len(part) < len(s)
		if separator == "" {
			part = Left(s, 1)
			rest, found = s[len(part):], len(part) < len(s)
		}
		if !found {
			break
		}
		parts, s = row.AppendString(parts, part), rest
	}
	return frozen(row.AppendString(parts, s))
}

// PartAt returns the part of s that starts at a byte, unless that is past the end of the last.
func PartAt(s, separator string, at int64) (string, bool) {
	if at > int64(len(s)) {
		return "", false
	}
	s, end := s[at:], 0
	if len(separator) == 1 {
		end = strings.IndexByte(s, separator[0])
	} else {
		end = strings.Index(s, separator)
	}
	return s[:min(uint(end), uint(len(s)))], true
}

// PastPart returns where the part starts that follows one of [PartAt].
func PastPart(at int64, part, separator string) int64 { return at + int64(len(part)+len(separator)) }

// SplitCount returns the number of parts between separators.
func SplitCount(s, separator string) int64 { return int64(strings.Count(s, separator)) + 1 }

// SplitGet returns the part with an index from 0, if there is one. The separator is not empty.
func SplitGet(s, separator string, index int64) (string, bool) {
	if len(separator) == 1 && len(s) < 64 && uint64(index) < 64 {
		starts, ends, _ := vector.Fields(s, separator[0], 1<<index)
		if ends == 0 {
			return "", false
		}
		return s[bits.TrailingZeros64(starts):bits.TrailingZeros64(ends)], true
	}
	for ; index > 0; index-- {
		i := strings.Index(s, separator)
		if i < 0 {
			return "", false
		}
		s = s[i+len(separator):]
	}
	if index < 0 {
		return "", false
	}
	if i := strings.Index(s, separator); i >= 0 {
		s = s[:i]
	}
	return s, true
}

// SplitAt is like [SplitGet], but the part must exist.
func SplitAt(s, separator string, index int64) string {
	part, ok := SplitGet(s, separator, index)
	if !ok {
		badIndex(index, SplitCount(s, separator))
	}
	return part
}

// SplitElement returns the part at a position from 1, or from the end if it is negative.
func SplitElement(s, separator string, position int64) string {
	part, ok := splitElement(s, separator, position)
	if !ok {
		badPosition(position, SplitCount(s, separator))
	}
	return part
}

// SplitPart is like [SplitElement], but a part that does not exist is empty.
func SplitPart(s, separator string, position int64) string {
	part, _ := splitElement(s, separator, position)
	return part
}

func splitElement(s, separator string, position int64) (string, bool) {
	switch checkPosition(position); {
	case separator == "" && (position == 1 || position == -1):
		return s, true
	case separator == "":
		return "", false
	case position < 0:
		return SplitGet(s, separator, SplitCount(s, separator)+position)
	}
	return SplitGet(s, separator, position-1)
}
