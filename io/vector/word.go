package vector

import (
	"encoding/binary"
	"unsafe"
)

// Short strings vary in length at random, so a loop over their bytes is mispredicted for nearly each.
// What is here lets a caller treat one as a word instead, with no branch.

// Within reports whether s is not empty, and the n bytes from its start lie in one page. Those past
// its end can then be read, and must be ignored.
func Within(s string, n uintptr) bool {
	const page = 4096
	return s != "" && uintptr(unsafe.Pointer(unsafe.StringData(s)))%page <= page-n
}

// Short reports whether [Word] takes s, as it does nearly all strings of one to eight bytes.
func Short(s string) bool { return uint(len(s)-1) < 8 && Within(s, 8) }

// Word returns the eight bytes at the start of s, the first lowest. s has that many, or is [Within] a page for them.
//
//go:nocheckptr
//go:norace
func Word(s string) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(unsafe.StringData(s)))[:])
}

// Spare returns how many bits of a word a string of one to eight bytes leaves unused.
func Spare(s string) uint { return uint(-8*len(s)) & 63 }

// Each byte of these words is the same.
const (
	Ones  = 0x0101010101010101
	Highs = 0x80 * Ones
)

// Between returns the high bit of each byte that is from least to most. All must be ASCII.
func Between(word uint64, least, most byte) uint64 {
	return (word + Ones*uint64(0x80-least)) &^ (word + Ones*uint64(0x7F-most)) & Highs
}

// IsASCII reports whether s holds nothing else.
func IsASCII(s string) bool {
	if Short(s) {
		return Word(s)<<Spare(s)&Highs == 0
	}
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen&Highs == 0
	}
	for seen = Word(s[len(s)-8:]); len(s) > 32 && seen&Highs == 0; s = s[32:] {
		seen |= Word(s) | Word(s[8:]) | Word(s[16:]) | Word(s[24:])
	}
	for ; len(s) > 8 && seen&Highs == 0; s = s[8:] {
		seen |= Word(s)
	}
	return seen&Highs == 0
}
