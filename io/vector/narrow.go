package vector

import (
	"math/bits"
	"slices"
)

// A Narrower leaves fields out of whole blocks of lines, where the processor has AVX-512.
//
// It works on a bit for each field of the block, not for each byte. The fields' bits say which end a
// line, and then which are wanted.
type Narrower struct{ fields []uint64 }

// Narrow copies the lines of a text to dst without the bytes of the fields that are not wanted, and
// returns their size. A line of one field is whole. seps and lasts mark the separators and the last
// byte of each line, with which the text must end. dst has room for 64 bytes more than the text.
// ok is false if it cannot be done here.
func (x *Narrower) Narrow(dst []byte, text string, seps, lasts []uint64, want uint64) (size int, ok bool) {
	if !wide || text == "" || want>>63 != 0 {
		return 0, false
	}
	words := Words(len(text))
	_, _, _ = dst[len(text)+63], seps[words-1], lasts[words-1]
	x.fields = slices.Grow(x.fields[:0], words+2)[:words+2]
	x.fields[0] = 0
	count := lineEndsWide(&x.fields[0], &seps[0], &lasts[0], words)

	steps := bits.Len64(want)
	carries := uint64(1) // bit i says that the word's first field is field i of its line
	for i, ends := range x.fields[:count/64+1] {
		at := ends<<1 | carries&1
		wanted, next := at&ends, ends>>63
		for step := range steps {
			wanted |= at & -(want >> (step & 63) & 1)
			at &^= ends
			next |= at >> 63 << ((step + 1) & 63)
			at = at<<1 | carries>>((step+1)&63)&1
		}
		x.fields[i], carries = wanted, next
	}
	x.fields[count/64] &= 1<<(count%64) - 1
	x.fields[count/64+1] = 0
	return compressWide(&dst[0], text, &x.fields[0], &seps[0], &lasts[0]), true
}
