package scan

import (
	"strconv"

	"flint/io/record"
	"flint/io/vector"
)

// These give what the functions of the same names in the standard library give, errors included.
// They take the usual forms themselves, and leave the rest to those.

// ParseFloat is strconv.ParseFloat.
func ParseFloat(s string, bitSize int) (float64, error) {
	if f, ok := record.FixedFloat(s); ok && bitSize == 64 && bare(s) {
		return f, nil
	}
	return strconv.ParseFloat(s, bitSize)
}

// bare reports whether a number has none of the spaces around it that a file's field may have.
func bare(s string) bool { return s[0] != ' ' && s[len(s)-1] != ' ' }

// ParseInt is strconv.ParseInt.
func ParseInt(s string, base, bitSize int) (int64, error) {
	if base == 10 && bitSize == 64 {
		if n, ok := record.Digits(s); ok {
			return n, nil
		}
	}
	return strconv.ParseInt(s, base, bitSize)
}

// Atoi is strconv.Atoi.
func Atoi(s string) (int, error) {
	if vector.Short(s) {
		if word := record.DigitWord(s); record.NonDigits(word) == 0 {
			return int(record.WordValue(word)), nil
		}
	} else if n, ok := record.Digits(s); ok && strconv.IntSize == 64 {
		return int(n), nil
	}
	return strconv.Atoi(s)
}
