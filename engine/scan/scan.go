// Package scan splits text into fields without allocating.
//
// Split and Fields give what the functions of package strings give, length and capacity included,
// but in a buffer that the caller reuses. Split finds a separator of one byte in many bytes at a
// time, and stores only the fields that the caller will read.
package scan

import (
	"math/bits"
	"strings"
	"unsafe"

	"flint/io/vector"
)

// Path is this package's import path, for generated code.
const Path = "flint/engine/scan"

// A set of fields has bit i set if field i is wanted.
const (
	// All is the set of all fields, however many.
	All = ^uint64(0)
	// MaxPicked bounds the fields in any other set.
	MaxPicked = 63
)

// Split is strings.Split for a separator that is not empty. The result is a part of buf if that is
// long enough.
func Split(buf []string, s, sep string) []string {
	var n int
	if len(sep) == 1 {
		n = splitByte(buf, s, sep[0], All)
	} else {
		n = splitString(buf, s, sep)
	}
	if n > len(buf) {
		return strings.Split(s, sep)
	}
	return buf[:n:n]
}

// Pick is strings.Split for a caller that reads only the wanted fields, and buf has room for the last
// of those. The result starts at buf, and has the number of all fields as its length, even if that is
// more than buf holds.
//
//go:nocheckptr
func Pick(buf []string, s string, sep byte, want uint64) []string {
	if len(s) >= 64 {
		return unsafe.Slice(unsafe.SliceData(buf), splitByte(buf, s, sep, want))
	}
	starts, ends, n := vector.Fields(s, sep, want)
	for ; ends != 0; want, starts, ends = want&(want-1), starts&(starts-1), ends&(ends-1) {
		buf[bits.TrailingZeros64(want)] = s[bits.TrailingZeros64(starts):bits.TrailingZeros64(ends)]
	}
	return unsafe.Slice(unsafe.SliceData(buf), n)
}

// AtMost makes the result of Pick that of strings.SplitN, for a caller that does not read the last field.
func AtMost(fields []string, n int) []string { return fields[:min(len(fields), n)] }

// A window is the text that one search covers, with a bit for each byte.
type window [4]uint64

const windowBytes = 64 * len(window{})

// splitByte stores the wanted fields that fit in buf, and returns the number of all fields.
func splitByte(buf []string, s string, sep byte, want uint64) int {
	stored := len(buf) // no field from here on is stored
	if want != All {
		stored = min(stored, bits.Len64(want))
	}
	n, start := 0, 0
	for base := 0; base < len(s); base += windowBytes {
		var found window
		text := s[base:min(base+windowBytes, len(s))]
		vector.Equal(found[:], text, sep)
		for i, mask := range found[:(len(text)+63)/64] {
			for ; mask != 0 && n < stored; mask &= mask - 1 {
				end := base + 64*i + bits.TrailingZeros64(mask)
				if want>>(n&63)&1 != 0 {
					buf[n] = s[start:end]
				}
				n, start = n+1, end+1
			}
			n += bits.OnesCount64(mask)
		}
	}
	if n < stored {
		buf[n] = s[start:]
	}
	return n + 1
}

// splitString is splitByte for any separator. It gives up counting once buf is full.
func splitString(buf []string, s, sep string) int {
	for n := range buf {
		var more bool
		if buf[n], s, more = strings.Cut(s, sep); !more {
			return n + 1
		}
	}
	return len(buf) + 1
}

// Fields is strings.Fields. The result is a part of buf if that is long enough.
func Fields(buf []string, s string) []string {
	if len(s) >= windowBytes || !vector.IsASCII(s) {
		return fieldsByRunes(buf, s)
	}
	var spaces window
	vector.Spaces(spaces[:], s)
	spaces[len(s)/64] |= All << (len(s) % 64)
	// A field starts or ends wherever a space and another byte meet.
	n, start, before := 0, -1, uint64(1)
	for i, word := range spaces[:len(s)/64+1] {
		edges := word ^ (word<<1 | before)
		for before = word >> 63; edges != 0; edges &= edges - 1 {
			at := 64*i + bits.TrailingZeros64(edges)
			if start < 0 {
				start = at
				continue
			}
			if n == len(buf) {
				return strings.Fields(s)
			}
			buf[n], n, start = s[start:at], n+1, -1
		}
	}
	return buf[:n:n]
}

func fieldsByRunes(buf []string, s string) []string {
	n := 0
	for field := range strings.FieldsSeq(s) {
		if n == len(buf) {
			return strings.Fields(s)
		}
		buf[n] = field
		n++
	}
	return buf[:n:n]
}

// A Buffer holds the fields of one record at a time, and grows to fit. A nil Buffer allocates.
type Buffer struct {
	fields []string
	want   uint64
}

// NewBuffer returns a buffer for a reader of the wanted fields.
func NewBuffer(want uint64) *Buffer { return &Buffer{want: want, fields: make([]string, MaxPicked)} }

// Split is the package's Split or Pick, for the buffer's fields and those in want.
func (b *Buffer) Split(s, sep string, want uint64) []string {
	if b == nil {
		return strings.Split(s, sep)
	}
	if want |= b.want; want != All && len(sep) == 1 {
		return Pick(b.fields, s, sep[0], want)
	}
	return b.keep(Split(b.fields, s, sep))
}

// Fields is the package's Fields.
func (b *Buffer) Fields(s string) []string {
	if b == nil {
		return strings.Fields(s)
	}
	return b.keep(Fields(b.fields, s))
}

func (b *Buffer) keep(fields []string) []string {
	if len(fields) > len(b.fields) {
		b.fields = fields
	}
	return fields
}
