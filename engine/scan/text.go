package scan

import (
	"strings"
	"unsafe"

	"flint/io/vector"
)

// TrimSpace is strings.TrimSpace. One space at either end costs no branch.
func TrimSpace(s string) string {
	if len(s) < 3 {
		return strings.TrimSpace(s)
	}
	// No space beyond ASCII starts with E4 or more, as Chinese characters do.
	const chinese = 0xE4
	s = TrimOne(s)
	n := len(s)
	if (visible(s[0]) || s[0] >= chinese) && (visible(s[n-1]) || n >= 3 && s[n-3] >= chinese && s[n-2]&s[n-1]&0x80 != 0 && s[n-2] < 0xC0) {
		return s
	}
	return strings.TrimSpace(s)
}

// TrimOne returns s, which has more than two bytes, without one space at either end.
func TrimOne(s string) string {
	lead := one(s[0] == ' ')
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), lead)), len(s)-lead-one(s[len(s)-1] == ' '))
}

func visible(c byte) bool { return c-'!' < 0x80-'!' }

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// ToUpper is strings.ToUpper.
func ToUpper(s string) string {
	if lacks(s, 'a', 'z') {
		return s
	}
	return strings.ToUpper(s)
}

// ToLower is strings.ToLower.
func ToLower(s string) string {
	if lacks(s, 'A', 'Z') {
		return s
	}
	return strings.ToLower(s)
}

// lacks reports whether s is surely ASCII with no character from least to most.
func lacks(s string, least, most byte) bool {
	for ; len(s) > 8; s = s[8:] {
		if word := vector.Word(s); word&vector.Highs|vector.Between(word, least, most) != 0 {
			return false
		}
	}
	if !vector.Short(s) {
		return false
	}
	word := vector.Word(s) << vector.Spare(s)
	return word&vector.Highs|vector.Between(word, least, most) == 0
}

// Contains is strings.Contains.
func Contains(s, part string) bool {
	last := len(part) - 1
	if last < 1 || part[0] < 0xE0 || len(part) > 32 {
		return strings.Contains(s, part)
	}
	// The library looks for the first byte, which Chinese characters share. The last is far rarer.
	for from := last; from < len(s); from++ {
		i := strings.IndexByte(s[from:], part[last])
		if i < 0 {
			break
		}
		if from += i; s[from-last:from] == part[:last] {
			return true
		}
	}
	return false
}
