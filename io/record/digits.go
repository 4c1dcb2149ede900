package record

import (
	"math/bits"

	"flint/io/vector"
)

// The usual spellings of numbers are read here, a word at a time where they fit one.

// DigitWord returns a [vector.Short] string as eight digits from 0 to 9, if it holds only digits.
func DigitWord(s string) uint64 { return (vector.Word(s) ^ '0'*vector.Ones) << vector.Spare(s) }

// NonDigits is 0 if a word holds only digits. Otherwise it has the high bit of the first other byte.
func NonDigits(word uint64) uint64 { return (word + (0x80-10)*vector.Ones | word) & vector.Highs }

// WordValue returns the number that eight digits spell. Each product joins neighbouring groups.
func WordValue(word uint64) int64 {
	word = word * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	word = word * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return int64(word * (10000<<32 + 1) >> 32)
}

// Digits returns the value of one to eighteen decimal digits.
func Digits(s string) (n int64, ok bool) {
	if vector.Short(s) {
		word := DigitWord(s)
		return WordValue(word), NonDigits(word) == 0
	}
	if len(s) > 8 && len(s) <= 16 {
		high, low := DigitWord(s[:len(s)-8]), DigitWord(s[len(s)-8:])
		return WordValue(high)*1e8 + WordValue(low), NonDigits(high)|NonDigits(low) == 0
	}
	for i := range len(s) {
		d := s[i] - '0'
		if d > 9 {
			return 0, false
		}
		n = n*10 + int64(d)
	}
	return n, s != "" && len(s) <= 18
}

// Fixed returns the digits of a number such as -1234.50, and how many follow its point. It takes at
// most eighteen, with one on each side of any point, and any spaces around.
func Fixed(s string) (n int64, places int, ok bool) {
	if !vector.Short(s) {
		return fixedByBytes(s)
	}
	// Neither a sign nor one space in front costs a branch: each is read as a leading zero.
	word, first := DigitWord(s), vector.Spare(s)
	var lead, sign uint64
	if s[0] == ' ' {
		lead = 0xFF
	}
	if s[0] == '-' {
		lead, sign = 0xFF, 1<<64-1
	}
	word &^= lead << first
	others := NonDigits(word)
	if others == 0 {
		return (WordValue(word) ^ int64(sign)) - int64(sign), 0, lead == 0 || len(s) > 1
	}
	point := uint(bits.TrailingZeros64(others)) & 56
	if others&(others-1) != 0 || byte(word>>point) != '.'^'0' || point == 56 || point <= first+uint(lead&8) {
		return fixedByBytes(s)
	}
	whole := word & (1<<point - 1)
	word = whole<<8 | word&^whole&^(0xFF<<point)
	return (WordValue(word) ^ int64(sign)) - int64(sign), int(7 - point/8), true
}

func fixedByBytes(s string) (n int64, places int, ok bool) {
	for s != "" && s[0] == ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] == ' ' {
		s = s[:len(s)-1]
	}
	negative := s != "" && s[0] == '-'
	if negative {
		s = s[1:]
	}
	for i := range len(s) {
		if d := s[i] - '0'; d <= 9 {
			n = n*10 + int64(d)
		} else if s[i] != '.' || places > 0 || i == 0 || i == len(s)-1 {
			return 0, 0, false
		} else {
			places = len(s) - 1 - i
		}
	}
	if negative {
		n = -n
	}
	return n, places, s != "" && len(s)-min(places, 1) <= 18
}

// FixedFloat returns the float64 nearest to a number that [Fixed] takes, if that is quickly known.
func FixedFloat(s string) (float64, bool) {
	n, places, ok := Fixed(s)
	if !ok || uint64(n+1<<53) >= 1<<54 || n == 0 && s[0] != '0' { // zero may have a sign
		return 0, false
	}
	// Both numbers are exact as float64s, so their quotient is rounded once, as ParseFloat's result is.
	return float64(n) / float64(Pow10[places]), true
}

// Pow10 holds the powers of ten that fit in an int64.
var Pow10 = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}
