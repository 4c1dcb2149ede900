package shuffle

import (
	"encoding/binary"
	"unsafe"

	"flint/io/vector"
	"flint/shuffle/codec"
)

// A packed is some bytes as two words. Short ones are themselves, padded with zeros, with their
// length in the last byte, so the words are equal only if the bytes are. Long ones have the last
// byte set to isLong, and lie elsewhere.
type packed struct{ lo, hi uint64 }

const (
	packedSize = 16
	maxShort   = packedSize - 1
	isLong     = 0xff << 56
	ones       = 1<<64 - 1
)

// masks holds, for each short length, the bits that it fills.
var masks = [packedSize]packed{
	{0, 0}, {ones >> 56, 0}, {ones >> 48, 0}, {ones >> 40, 0},
	{ones >> 32, 0}, {ones >> 24, 0}, {ones >> 16, 0}, {ones >> 8, 0},
	{ones, 0}, {ones, ones >> 56}, {ones, ones >> 48}, {ones, ones >> 40},
	{ones, ones >> 32}, {ones, ones >> 24}, {ones, ones >> 16}, {ones, ones >> 8},
}

// packable reports whether packShort can take b.
func packable(b []byte) bool { return len(b) <= maxShort && cap(b) >= packedSize }

// packShort loads b with what lies behind it, and so takes no branch on its length.
func packShort(b []byte) packed {
	words, mask := (*[packedSize]byte)(b[:packedSize]), &masks[len(b)&maxShort]
	return packed{
		binary.LittleEndian.Uint64(words[:]) & mask.lo,
		binary.LittleEndian.Uint64(words[8:])&mask.hi | uint64(len(b))<<56,
	}
}

func pack(b []byte) packed {
	if len(b) > maxShort {
		return packed{0, isLong}
	}
	var padded [packedSize]byte
	if !packable(b) {
		b = padded[:copy(padded[:], b)]
	}
	return packShort(b)
}

// packKey is pack with the hash of a long key in its second word.
func packKey(key []byte) packed {
	if len(key) > maxShort {
		return packed{0, codec.Hash(key) | isLong}
	}
	return pack(key)
}

// A cell is a packed in memory. If it is long, its first word is a [Loc].
type cell [packedSize]byte

func (c *cell) lo() uint64 { return binary.LittleEndian.Uint64(c[:]) }
func (c *cell) hi() uint64 { return binary.LittleEndian.Uint64(c[8:]) }

// cells is a growing array of byte strings, in which a short one costs one visit to memory.
type cells struct {
	Column[cell]
	long Arena
}

// add appends b, which p packs.
func (c *cells) add(p packed, b []byte) {
	if p.hi >= isLong {
		p.lo = uint64(c.long.Add(b, nil))
	}
	added := c.Extend()
	binary.LittleEndian.PutUint64(added[:], p.lo)
	binary.LittleEndian.PutUint64(added[8:], p.hi)
}

// bytes returns what one of the cells, or a copy of it, holds.
func (c *cells) bytes(of *cell) []byte {
	if n := of[maxShort]; n <= maxShort {
		return of[:n]
	}
	b, _ := c.long.At(Loc(of.lo()))
	return b
}

// warm brings into the cache what up to a batch of the cells in column hold.
func (c *cells) warm(column *Column[cell], indexes []int) {
	var places [BatchLen]unsafe.Pointer
	for j, i := range indexes {
		places[j] = unsafe.Pointer(column.At(i))
	}
	vector.Prefetch(places[:len(indexes)])
	c.warmLong(places[:len(indexes)])
}

// warmLong brings into the cache what those of some cells that are long hold.
func (c *cells) warmLong(places []unsafe.Pointer) {
	if c.long.Size() == 0 {
		return
	}
	var locs [BatchLen]Loc
	n := 0
	for _, place := range places {
		at := (*cell)(place)
		locs[n] = Loc(at.lo())
		n += int(at[maxShort] >> 7)
	}
	c.long.warm(locs[:n])
}

func (c *cells) size() int64 { return int64(c.Len())*packedSize + c.long.Size() }

func (c *cells) reset() {
	c.Reset()
	c.long.Reset()
}
