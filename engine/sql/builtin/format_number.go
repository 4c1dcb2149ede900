package builtin

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"flint/engine/scan"
)

// FormatBool spells a BOOLEAN.
func FormatBool(b bool) string { return strconv.FormatBool(b) }

// FormatInt spells an integer.
func FormatInt(n int64) string { return scan.FormatInt(n, 10) }

// FormatDecimal spells a narrow decimal with all its places.
func FormatDecimal(n, scale int64) string { return FormatWide(Widen(n), scale) }

// FormatWide spells a wide decimal with all its places.
func FormatWide(n Wide, scale int64) string {
	var buffer [48]byte
	text := buffer[:0]
	if n.Hi < 0 {
		text, n = append(text, '-'), WideNegate(n)
	}
	high, low := bits.Div64(uint64(n.Hi), n.Lo, 1e19)
	width := int(scale) + 1
	if high > 0 || width > 19 {
		text, width = appendPadded(text, high, width-19), 19
	}
	if text = appendPadded(text, low, width); scale > 0 {
		point := len(text) - int(scale)
		text = append(text[:point+1], text[point:]...)
		text[point] = '.'
	}
	return string(text)
}

// appendPadded appends n with at least width digits.
func appendPadded(dst []byte, n uint64, width int) []byte {
	for ; width > 1 && (width > len(powers) || n < powers[width-1]); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendUint(dst, n, 10)
}

// FormatDouble spells a DOUBLE as Java does.
func FormatDouble(f float64) string { return formatFloat(f, 64) }

// FormatFloat spells a FLOAT as Java does.
func FormatFloat(f float64) string { return formatFloat(f, 32) }

func formatFloat(f float64, size int) string {
	var buffer [32]byte
	switch magnitude := math.Abs(f); {
	case f != f:
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case f == 0 || 1e-3 <= magnitude && magnitude < 1e7:
		text := strconv.AppendFloat(buffer[:0], f, 'f', -1, size)
		if f == math.Trunc(f) {
			text = append(text, ".0"...)
		}
		return string(text)
	}
	text := strconv.AppendFloat(buffer[:0], f, 'E', -1, size)
	if bytes.IndexByte(text, '.') < 0 {
		text = strconv.AppendFloat(buffer[:0], f, 'E', 1, size)
	}
	end := bytes.IndexByte(text, 'E') + 1
	exponent, _ := ParseInt(string(text[end:]), 64)
	return string(strconv.AppendInt(text[:end], exponent, 10))
}

// shortest returns the fewest digits for which digits × 10^exponent reads as f, which is finite.
func shortest(f float64) (digits, exponent int64) {
	var buffer [32]byte
	n, _ := ParseNumeral(string(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64)))
	if digits = number(n.Whole)*int64(powers[len(n.Fraction)]) + number(n.Fraction); n.Negative {
		digits = -digits
	}
	return digits, n.Exponent - int64(len(n.Fraction))
}

// GroupDouble spells f with commas between thousands and some places. Halves round to even.
func GroupDouble(f float64, places int64) (string, bool) {
	switch CheckBytes("format_number", places, 1); {
	case places < 0:
		return "", false
	case f != f || math.IsInf(f, 0):
		return strings.Replace(FormatDouble(f), "Infinity", "∞", 1), true
	}
	return groupDigits(roundedDouble(f, places), 3), true
}

func roundedDouble(f float64, places int64) string {
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if _, fraction, _ := strings.Cut(text, "."); int64(len(fraction)) > places {
		text = strconv.FormatFloat(f, 'f', int(places), 64)
	}
	return padPlaces(text, places)
}

// GroupDecimal is like [GroupDouble].
func GroupDecimal(n Wide, scale, places int64) (string, bool) {
	if CheckBytes("format_number", places, 1); places < 0 {
		return "", false
	}
	text := groupDigits(roundedDecimal(WideAbs(n), scale, places), 3)
	if n.Hi < 0 {
		text = "-" + text
	}
	return text, true
}

func roundedDecimal(n Wide, scale, places int64) string {
	kept := min(places, scale)
	rounded, _ := ratio(n, one, one, kept-scale, HalfEven) // it only shrinks
	return padPlaces(FormatWide(rounded, kept), places)
}

// padPlaces adds zeros to a number that has fewer places.
func padPlaces(text string, places int64) string {
	whole, fraction, _ := strings.Cut(text, ".")
	if places == 0 {
		return whole
	}
	return whole + "." + fraction + strings.Repeat("0", int(places)-len(fraction))
}

// groupDigits puts commas into the whole part of a number.
func groupDigits(text string, size int) string {
	unsigned, _ := cutSign(text)
	whole, rest := cutDigits(unsigned)
	grouped := []byte(text[:len(text)-len(unsigned)])
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%size == 0 {
			grouped = append(grouped, ',')
		}
		grouped = append(grouped, whole[i])
	}
	return string(append(grouped, rest...))
}

// FormatBase spells the 64 bits of n, taken as unsigned, in a base from 2 to 36.
func FormatBase(n, base int64) string { return Upper(strconv.FormatUint(uint64(n), int(base))) }

// Conv respells the leading digits of s in another base. A negative base gives a signed result.
func Conv(s string, from, to int64) (string, bool) {
	s, negative := strings.CutPrefix(strings.Trim(s, " "), "-")
	if base := max(to, -to); from < 2 || from > 36 || base < 2 || base > 36 || s == "" && !negative {
		return "", false
	}
	var n uint64
	for i := range len(s) {
		digit, err := strconv.ParseUint(s[i:i+1], int(from), 8)
		if err != nil {
			break
		}
		lost, low := bits.Mul64(n, uint64(from))
		if n = low + digit; lost != 0 || n < low {
			Fail("ARITHMETIC_OVERFLOW", "%s in base %d does not fit in 64 bits", Quote(s), from)
		}
	}
	switch {
	case to < 0 && int64(n) < 0:
		return "-" + FormatBase(-int64(n), -to), true
	case to < 0 && negative:
		return "-" + FormatBase(int64(n), -to), true
	case negative && int64(n) < 0:
		return FormatBase(-1, to), true
	case negative:
		n = -n
	}
	return FormatBase(int64(n), max(to, -to)), true
}
