package row

import (
	"encoding/binary"
	"math"
	"strings"

	"flint/engine/sql/sqltype"
	"flint/engine/value"
)

// An array or a struct is held as its elements, packed one after another. An element is a tag and
// a payload whose bytes order as SQL orders the values, NULL first. So composites compare, group and
// sort as strings do, and code that only moves or compares elements needs no type.
const (
	tagNull byte = iota + 1
	tagBool
	tagInt
	tagFloat
	tagWide
	tagString // ends with 00 01; a zero byte inside is 00 FF
)

// NullElement is a packed NULL.
const NullElement = string(rune(tagNull))

const signBit = 1 << 63

// AppendNull appends a packed NULL.
func AppendNull(dst []byte) []byte { return append(dst, tagNull) }

// AppendBool appends a packed boolean.
func AppendBool(dst []byte, b bool) []byte {
	if b {
		return append(dst, tagBool, 1)
	}
	return append(dst, tagBool, 0)
}

// AppendInt appends a packed integer.
func AppendInt(dst []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(append(dst, tagInt), uint64(n)^signBit)
}

// AppendFloat appends a packed float. The two zeros become one, and so do all NaNs, which sort last.
func AppendFloat(dst []byte, f float64) []byte {
	bits := math.Float64bits(f) | signBit
	switch {
	case f != f:
		bits = math.Float64bits(math.NaN()) | signBit
	case f < 0:
		bits = ^bits
	}
	return binary.BigEndian.AppendUint64(append(dst, tagFloat), bits)
}

// AppendWide appends a packed 128-bit integer.
func AppendWide(dst []byte, n value.Int128) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(append(dst, tagWide), uint64(n.Hi)^signBit), n.Lo)
}

// AppendString appends a packed string, which may itself be a composite.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, tagString)
	for {
		zero := strings.IndexByte(s, 0)
		if zero < 0 {
			return append(append(dst, s...), 0, 1)
		}
		dst, s = append(append(dst, s[:zero]...), 0, 0xFF), s[zero+1:]
	}
}

// Append appends a packed value.
func Append(dst []byte, rep sqltype.Rep, v Value) []byte {
	switch {
	case v.Null:
		return AppendNull(dst)
	case rep == sqltype.AsBool:
		return AppendBool(dst, v.Bool)
	case rep == sqltype.AsInt:
		return AppendInt(dst, v.Int)
	case rep == sqltype.AsFloat:
		return AppendFloat(dst, v.Float)
	case rep == sqltype.AsWide:
		return AppendWide(dst, v.Wide)
	}
	return AppendString(dst, v.Text)
}

// AppendNullLast appends what sorts after every packed element. It is only for sort keys.
func AppendNullLast(dst []byte) []byte { return append(dst, 0xFF) }

// Reverse makes the element at key[from:] sort in the opposite order. It is only for sort keys.
func Reverse(key []byte, from int64) []byte {
	for i := range key[from:] {
		key[int(from)+i] ^= 0xFF
	}
	return key
}

// Cut returns the first element of a composite that is not empty, still packed, and the rest.
func Cut(packed string) (element, rest string) {
	n := [...]int{tagNull: 1, tagBool: 2, tagInt: 9, tagFloat: 9, tagWide: 17, tagString: 0}[packed[0]]
	for ended := n > 0; !ended; ended = packed[n-1] == 1 {
		n += strings.IndexByte(packed[n:], 0) + 2
	}
	return packed[:n], packed[n:]
}

// Rest returns all but the first element.
func Rest(packed string) string {
	_, rest := Cut(packed)
	return rest
}

// Elements returns the elements, each still packed.
func Elements(packed string) (elements []string) {
	for element := ""; packed != ""; elements = append(elements, element) {
		element, packed = Cut(packed)
	}
	return elements
}

// Len returns the number of elements.
func Len(packed string) (n int64) {
	for ; packed != ""; packed = Rest(packed) {
		n++
	}
	return n
}

// Skip returns what follows the first n elements, which is empty if there are no more.
func Skip(packed string, n int64) string {
	for ; n > 0 && packed != ""; n-- {
		packed = Rest(packed)
	}
	return packed
}

func absent(packed string) bool { return packed == "" || packed[0] == tagNull }

func word(s string) uint64 { return binary.BigEndian.Uint64([]byte(s[:8])) }

// Each of these returns the first element, unless it is NULL or there is none.

// FirstBool unpacks a boolean.
func FirstBool(packed string) (bool, bool) { return !absent(packed) && packed[1] == 1, !absent(packed) }

// FirstInt unpacks an integer.
func FirstInt(packed string) (int64, bool) {
	if absent(packed) {
		return 0, false
	}
	return int64(word(packed[1:]) ^ signBit), true
}

// FirstFloat unpacks a float.
func FirstFloat(packed string) (float64, bool) {
	if absent(packed) {
		return 0, false
	}
	bits := word(packed[1:])
	if bits&signBit == 0 {
		return math.Float64frombits(^bits | signBit), true
	}
	return math.Float64frombits(bits ^ signBit), true
}

// FirstWide unpacks a 128-bit integer.
func FirstWide(packed string) (value.Int128, bool) {
	if absent(packed) {
		return value.Int128{}, false
	}
	return value.Int128{Hi: int64(word(packed[1:]) ^ signBit), Lo: word(packed[9:])}, true
}

// FirstString unpacks a string or a composite.
func FirstString(packed string) (string, bool) {
	if absent(packed) {
		return "", false
	}
	if zero := strings.IndexByte(packed, 0); packed[zero+1] == 1 {
		return packed[1:zero], true
	}
	element, _ := Cut(packed)
	return strings.ReplaceAll(element[1:len(element)-2], "\x00\xFF", "\x00"), true
}

// First unpacks the first element, whatever it is.
func First(packed string) (v Value) {
	if absent(packed) {
		return Value{Null: true}
	}
	switch packed[0] {
	case tagBool:
		v.Bool, _ = FirstBool(packed)
	case tagInt:
		v.Int, _ = FirstInt(packed)
	case tagFloat:
		v.Float, _ = FirstFloat(packed)
	case tagWide:
		v.Wide, _ = FirstWide(packed)
	default:
		v.Text, _ = FirstString(packed)
	}
	return v
}
