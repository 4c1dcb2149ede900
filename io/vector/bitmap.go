// Package vector holds the loops over bytes that repay vector instructions: finding bytes in text,
// checking UTF-8, unpacking small integers and decompressing Snappy. Each has a portable form.
//
// A bitmap has a bit for each byte of a text: bit i%64 of word i/64 stands for byte i.
package vector

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

const (
	low7   = 0x7F7F7F7F7F7F7F7F
	gather = 0x0102040810204080 // moves the low bit of byte i to bit 56+i
)

// Accelerated reports whether this processor runs all the vector forms.
func Accelerated() bool { return accelerated }

// Words returns the length of the bitmap of n bytes.
func Words(n int) int { return (n + 63) / 64 }

// Equal makes the start of bitmap mark the bytes of text that equal c.
func Equal(bitmap []uint64, text string, c byte) {
	bitmap = bitmap[:Words(len(text))]
	if !marksFast {
		equalPortable(bitmap, text, c)
		return
	}
	whole := len(text) / 64
	if whole > 0 {
		equalFast(&bitmap[0], text[:64*whole], c)
	}
	if whole < len(bitmap) {
		bitmap[whole] = EqualShort(text[64*whole:], c)
	}
}

// EqualShort returns the bitmap that Equal would make of a text of less than 64 bytes.
func EqualShort(text string, c byte) uint64 {
	if marksFast && Within(text, 64) {
		return equalWord(unsafe.StringData(text), c) & (1<<(len(text)&63) - 1)
	}
	var bitmap [1]uint64
	equalPortable(bitmap[:], text, c)
	return bitmap[0]
}

// Fields cuts a text of less than 64 bytes at each sep, into n fields. For each i in want, starts
// marks the first byte of field i, and ends the byte after its last, if there is such a field.
func Fields(text string, sep byte, want uint64) (starts, ends uint64, n int) {
	if wide {
		return fieldsWide(text, sep, want)
	}
	return fieldsPortable(text, sep, want)
}

func fieldsPortable(text string, sep byte, want uint64) (starts, ends uint64, n int) {
	seps := EqualShort(text, sep)
	allStarts, allEnds := seps<<1|1, seps|1<<(len(text)&63)
	for ; want != 0 && allEnds != 0; want >>= 1 {
		wanted := -(want & 1)
		starts, ends = starts|allStarts&-allStarts&wanted, ends|allEnds&-allEnds&wanted
		allStarts, allEnds = allStarts&(allStarts-1), allEnds&(allEnds-1)
	}
	return starts, ends, bits.OnesCount64(seps) + 1
}

func equalPortable(bitmap []uint64, text string, c byte) {
	clear(bitmap)
	data, pattern := unsafe.Slice(unsafe.StringData(text), len(text)), Ones*uint64(c)
	i := 0
	for ; i+8 <= len(data); i += 8 {
		x := binary.LittleEndian.Uint64(data[i:]) ^ pattern
		// The sum carries into the high bit of each byte that is not zero, and never beyond it.
		equal := ^((x&low7 + low7) | x | low7) >> 7
		bitmap[i/64] |= equal * gather >> 56 << (i % 64)
	}
	for ; i < len(data); i++ {
		if data[i] == c {
			bitmap[i/64] |= 1 << (i % 64)
		}
	}
}

// Spaces makes the start of bitmap mark the white space of a text that is ASCII.
func Spaces(bitmap []uint64, text string) {
	Equal(bitmap, text, ' ')
	// The other kinds are rare, so each word is first asked whether it has any control character.
	for i := 0; i < len(text); i += 8 {
		at := max(min(i, len(text)-8), 0)
		if len(text) >= 8 && (Word(text[at:])-' '*Ones)&Highs == 0 {
			continue
		}
		for ; at < min(i+8, len(text)); at++ {
			if text[at]-'\t' <= '\r'-'\t' {
				bitmap[at/64] |= 1 << (at % 64)
			}
		}
	}
}

// High makes the start of bitmap mark the bytes of text that are not ASCII.
func High(bitmap []uint64, text string) {
	bitmap = bitmap[:Words(len(text))]
	if whole := len(text) / 64; marksFast && whole > 0 {
		highFast(&bitmap[0], text[:64*whole])
		bitmap, text = bitmap[whole:], text[64*whole:]
	}
	highPortable(bitmap, text)
}

func highPortable(bitmap []uint64, text string) {
	clear(bitmap)
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	i := 0
	for ; i+8 <= len(data); i += 8 {
		bitmap[i/64] |= binary.LittleEndian.Uint64(data[i:]) >> 7 & Ones * gather >> 56 << (i % 64)
	}
	for ; i < len(data); i++ {
		bitmap[i/64] |= uint64(data[i]>>7) << (i % 64)
	}
}

// Positions appends to dst the bytes that a bitmap marks, in order.
func Positions(dst []uint32, bitmap []uint64) []uint32 {
	const step = 128 // words, for all of whose bits there must be room
	for base := 0; base < len(bitmap); base += step {
		words := bitmap[base:min(base+step, len(bitmap))]
		dst = slices.Grow(dst, 64*len(words)+positionsSlack)
		room, n := dst[len(dst):cap(dst)], 0
		switch {
		case wide:
			n = positionsWide(&room[0], words, uint32(64*base))
		case accelerated:
			n = positionsFast(&room[0], words, uint32(64*base))
		default:
			n = positionsPortable(room, words, uint32(64*base))
		}
		dst = dst[:len(dst)+n]
	}
	return dst
}

// positionsSlack is how many numbers the assembly may write past the last.
const positionsSlack = 16

func positionsPortable(dst []uint32, bitmap []uint64, base uint32) (n int) {
	for _, word := range bitmap {
		for ; word != 0; word &= word - 1 {
			dst[n] = base + uint32(bits.TrailingZeros64(word))
			n++
		}
		base += 64
	}
	return n
}
