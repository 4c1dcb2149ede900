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
	lo, hi := one(s[0] == ' '), len(s)-one(s[len(s)-1] == ' ')
	start := unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), lo)
	// No space beyond ASCII starts with E4 or more, as Chinese characters do.
	const chinese = 0xE4
	first, last := *(*byte)(start), *(*byte)(unsafe.Add(start, hi-lo-1))
	if (visible(first) || first >= chinese) && (visible(last) || last >= 0x80 && hi >= 3 && s[hi-3] >= chinese && s[hi-2] < 0xC0) {
		return unsafe.String((*byte)(start), hi-lo)
	}
	return strings.TrimSpace(s)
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
