package shuffle

import (
	"math/bits"
	"unsafe"

	"flint/io/vector"
)

// Loc is the place of a record in an [Arena]. Later records have greater places.
type Loc uint64

// An Arena holds records in large chunks that never move, so it costs the collector next to
// nothing and leaves no garbage as it grows. The zero value is empty.
type Arena struct {
	chunks [][]byte
	closed int64    // capacity of all chunks but the last
	spare  [][]byte // earlier chunks, each to be used again in its place
}

const (
	minChunk = 1 << 10
	maxChunk = 256 << 10
)

func locOf(chunk, offset int) Loc { return Loc(chunk)<<32 | Loc(offset) }

// Add stores a record.
func (a *Arena) Add(key, value []byte) Loc {
	chunk := a.room(maxPrefix + len(key) + len(value))
	loc := locOf(len(a.chunks)-1, len(*chunk))
	*chunk = AppendRecord(*chunk, key, value)
	return loc
}

// AddAll stores some records.
func (a *Arena) AddAll(records []byte) {
	chunk := a.room(len(records))
	*chunk = append(*chunk, records...)
}

// room returns the last chunk, once it has room for need bytes.
func (a *Arena) room(need int) *[]byte {
	if last := len(a.chunks) - 1; last < 0 || need > cap(a.chunks[last])-len(a.chunks[last]) {
		a.grow(need)
	}
	return &a.chunks[len(a.chunks)-1]
}

func (a *Arena) grow(need int) {
	if last := len(a.chunks) - 1; last >= 0 {
		a.closed += int64(cap(a.chunks[last]))
	}
	// Powers of two make it likely that the spare chunk has the size.
	size := max(min(1<<bits.Len64(uint64(max(a.closed, minChunk, int64(need))-1)), maxChunk), need)
	var chunk []byte
	if i := len(a.chunks); i < len(a.spare) {
		chunk, a.spare[i] = a.spare[i], nil
	}
	if cap(chunk) != size {
		chunk = make([]byte, 0, size)
	}
	a.chunks = append(a.chunks, chunk)
}

// At returns the record at loc.
func (a *Arena) At(loc Loc) (key, value []byte) {
	record := a.chunks[loc>>32][uint32(loc):]
	start, mid, end := shortBounds(record)
	if start == 0 {
		start, mid, end = longBounds(record)
	}
	return record[start:mid], record[mid:end]
}

// warm starts to bring the records at up to a batch of places into the cache: the line in which each
// starts, and the next if a short one may reach it.
func (a *Arena) warm(locs []Loc) {
	const short = 40
	var places [2 * BatchLen]unsafe.Pointer
	for j, loc := range locs {
		chunk, at := a.chunks[loc>>32], int(uint32(loc))
		places[2*j], places[2*j+1] = unsafe.Pointer(&chunk[at]), unsafe.Pointer(&chunk[min(at+short, len(chunk)-1)])
	}
	vector.Prefetch(places[:2*len(locs)])
}

// Size returns the bytes in use.
func (a *Arena) Size() int64 {
	if len(a.chunks) == 0 {
		return 0
	}
	return a.closed + int64(len(a.chunks[len(a.chunks)-1]))
}

// Reset empties the arena and keeps its memory for the next records.
func (a *Arena) Reset() {
	for i, chunk := range a.chunks {
		if i == len(a.spare) {
			a.spare = append(a.spare, nil)
		}
		if cap(chunk) <= maxChunk {
			a.spare[i] = chunk[:0]
		}
	}
	a.chunks, a.closed = nil, 0
}

// A Column is a growing array whose elements never move. The zero value is empty.
type Column[T any] struct {
	pages []*[pageLen]T
	n     int
}

const pageLen = 1 << 10

// Len returns the number of elements.
func (c *Column[T]) Len() int { return c.n }

// At returns the address of element i.
func (c *Column[T]) At(i int) *T { return &c.pages[uint(i)/pageLen][uint(i)%pageLen] }

// Append adds an element.
func (c *Column[T]) Append(v T) { *c.Extend() = v }

// Extend adds an element, which the caller sets.
func (c *Column[T]) Extend() *T {
	if c.n == len(c.pages)*pageLen {
		c.pages = append(c.pages, new([pageLen]T))
	}
	c.n++
	return c.At(c.n - 1)
}

// Reset empties the column and keeps its memory.
func (c *Column[T]) Reset() { c.n = 0 }
