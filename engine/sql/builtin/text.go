package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"flint/engine/scan"
	"flint/io/vector"
)

// Positions and lengths count code points, and positions start at 1.

// Length returns the number of code points.
func Length(s string) int64 {
	if vector.IsASCII(s) {
		return int64(len(s))
	}
	return int64(utf8.RuneCountInString(s))
}

// ByteLength returns the number of bytes.
func ByteLength(s string) int64 { return int64(len(s)) }

// offset returns the number of bytes in the first n code points, or in all if there are fewer.
func offset(s string, n int64) int {
	i := int(min(max(n, 0), int64(len(s))))
	if vector.IsASCII(s[:i]) {
		return i
	}
	for i = 0; n > 0 && i < len(s); n-- {
		if s[i] < utf8.RuneSelf {
			i++
		} else {
			_, size := utf8.DecodeRuneInString(s[i:])
			i += size
		}
	}
	return i
}

// Left returns the first n code points.
func Left(s string, n int64) string { return s[:offset(s, n)] }

// Right returns the last n code points.
func Right(s string, n int64) string { return s[offset(s, Length(s)-max(n, 0)):] }

// Substring returns n code points from a position. A negative one counts from the end.
func Substring(s string, position, n int64) string {
	start := max(position-1, 0)
	if end := start + n; position >= 0 && n >= 0 && uint64(end) <= uint64(len(s)) && vector.IsASCII(s[:end]) {
		return s[start:end]
	}
	if position < 0 {
		start = Length(s) + position
	}
	return Left(s[offset(s, start):], n+min(start, 0))
}

// Subbytes is like [Substring], for bytes.
func Subbytes(s string, position, n int64) string {
	start, size := max(position-1, 0), int64(len(s))
	if position < 0 {
		start = size + position
	}
	from := min(max(start, 0), size)
	return s[from:min(max(start+n, from), size)]
}

// Trim returns s without the characters at its ends. One space at either costs no branch.
func Trim(s, characters string) string {
	if characters == " " && len(s) > 2 {
		if inner := scan.TrimOne(s); inner[0] != ' ' && inner[len(inner)-1] != ' ' {
			return inner
		}
	}
	return strings.Trim(s, characters)
}

// Concat2 joins two strings, or two arrays.
func Concat2(a, b string) string { return scan.Join(a, b) }

// Concat3 is like [Concat2].
func Concat3(a, b, c string) string { return scan.Join(a, b, c) }

// Concat4 is like [Concat2].
func Concat4(a, b, c, d string) string { return scan.Join(a, b, c, d) }

// Locate returns the first position of part in s that is not before from, or 0.
func Locate(part, s string, from int64) int64 {
	if from < 1 {
		return 0
	} else if part == "" {
		return 1
	}
	i := offset(s, from-1)
	found := strings.Index(s[i:], part)
	if found < 0 {
		return 0
	}
	return Length(s[:i+found]) + 1
}

// Replace replaces each old in s. An empty old is never found.
func Replace(s, old, with string) string {
	if old == "" {
		return s
	}
	if len(with) > len(old) {
		CheckBytes("replace", int64(strings.Count(s, old)), len(with)-len(old))
	}
	return strings.ReplaceAll(s, old, with)
}

// Translate replaces each character of from by the one at its position in to, or by nothing.
func Translate(s, from, to string) string {
	return strings.Map(func(r rune) rune {
		i := strings.IndexRune(from, r)
		if i < 0 {
			return r
		}
		for _, with := range to[offset(to, Length(from[:i])):] {
			return with
		}
		return -1
	}, s)
}

// Repeat returns n copies of s.
func Repeat(s string, n int64) string {
	CheckBytes("repeat", n, len(s))
	return strings.Repeat(s, int(max(n, 0)))
}

// Reverse returns the code points in the opposite order.
func Reverse(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

// PadLeft cuts s to n code points, or fills it to n with copies of pad.
func PadLeft(s string, n int64, pad string) string { return padding("lpad", s, n, pad) + Left(s, n) }

// PadRight is like [PadLeft].
func PadRight(s string, n int64, pad string) string { return Left(s, n) + padding("rpad", s, n, pad) }

func padding(function, s string, n int64, pad string) string {
	missing, size := n-Length(s), Length(pad)
	if missing <= 0 || size == 0 {
		return ""
	}
	CheckBytes(function, missing/size, len(pad))
	return strings.Repeat(pad, int(missing/size)) + Left(pad, missing%size)
}

// SubstringIndex returns what precedes the nth separator, or for a negative n what follows the
// nth from the end. Separators may overlap.
func SubstringIndex(s, separator string, n int64) string {
	if separator == "" || n == 0 {
		return ""
	}
	for at := 0; n > 0; at++ {
		found := strings.Index(s[at:], separator)
		if found < 0 {
			return s
		}
		if at, n = at+found, n-1; n == 0 {
			return s[:at]
		}
	}
	for end := len(s); ; end-- {
		found := strings.LastIndex(s[:end], separator)
		if found < 0 {
			return s
		}
		if end, n = found+len(separator), n+1; n == 0 {
			return s[end:]
		}
	}
}

// Overlay replaces n code points of s from a position. A negative n stands for the length of with.
func Overlay(s, with string, position, n int64) string {
	if n < 0 {
		n = Length(with)
	}
	return Left(s, position-1) + with + Substring(s, position+n, int64(len(s))+max(-position-n, 0))
}

// Codepoint returns the first code point, or 0.
func Codepoint(s string) int64 {
	for _, r := range s {
		return int64(r)
	}
	return 0
}

// Chr returns the character whose code point is n modulo 256, and nothing for a negative n.
func Chr(n int64) string {
	if n < 0 {
		return ""
	}
	return string(rune(n & 0xFF))
}

// FindInSet returns the position of s in a list with commas, or 0.
func FindInSet(s, list string) int64 {
	position := int64(0)
	for item := range strings.SplitSeq(list, ",") {
		if position++; item == s {
			return position
		}
	}
	return 0
}

// Levenshtein returns the fewest insertions, deletions and replacements that turn a into b.
func Levenshtein(a, b string) int64 {
	target := []rune(b)
	costs := make([]int64, len(target)+1)
	for j := range costs {
		costs[j] = int64(j)
	}
	for _, r := range a {
		diagonal := costs[0]
		costs[0]++
		for j, t := range target {
			if r != t {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(target)]
}

// Soundex returns the American Soundex code of a word, or s itself if it starts with no letter.
func Soundex(s string) string {
	const codes = "01230127022455012623017202" // for A to Z; 7 does not part two consonants
	codeOf := func(c byte) (byte, bool) {
		if letter := c&^0x20 - 'A'; letter < 26 {
			return codes[letter], true
		}
		return '0', false
	}
	if s == "" {
		return s
	}
	last, ok := codeOf(s[0])
	if !ok {
		return s
	}
	sound := []byte{s[0] &^ 0x20}
	for i := 1; i < len(s) && len(sound) < 4; i++ {
		if code, _ := codeOf(s[i]); code != '7' {
			if code != '0' && code != last {
				sound = append(sound, code)
			}
			last = code
		}
	}
	return string(append(sound, "000"...)[:4])
}
