package shuffle

import (
	"math/bits"
	"unsafe"

	"flint/io/vector"
)

// A Table numbers distinct keys from 0, in the order of their first insertion. Callers keep what
// belongs to a key in arrays of their own, under its number. The zero value is empty.
type Table struct {
	groups []group // a key is in the first, from the one that its hash picks, that had room
	keys   cells
}

// A group holds the numbers of a few keys, and a tag for each: a set bit and seven of its hash. The
// tags are compared all at once, so most lookups take no branch that depends on where the key lies.
type group struct {
	tags    uint64
	numbers [groupLen]uint32
}

const (
	groupLen  = 6
	groupTags = vector.Highs >> (8 * (8 - groupLen))
	minGroups = 16
	// Groups are between 1/4 and 1/2 full. slotCost is the most that this comes to for a key.
	keysPerGroup = groupLen / 2
	slotCost     = 2*int64(unsafe.Sizeof(group{}))/keysPerGroup + 1
)

func tagOf(hash uint32) uint64 { return uint64(hash>>25 | 0x80) }

// matches returns the high bit of each tag that equals that of the hash, and perhaps of some after the first.
func (g *group) matches(hash uint32) uint64 {
	x := g.tags ^ tagOf(hash)*vector.Ones
	return (x - vector.Ones) &^ x & groupTags
}

// number returns that of the first of some matches. With none, it is some key's, or 0.
func (g *group) number(matches uint64) int {
	return int(*(*uint32)(unsafe.Add(unsafe.Pointer(&g.numbers), bits.TrailingZeros64(matches|1<<(8*groupLen-1))>>3*4)))
}

func (g *group) full() bool { return g.tags>>(8*groupLen-1) != 0 }

// hash is unrelated to [codec.Hash] of a short key, whose high bits the keys of a partition share.
func (k packed) hash() uint32 {
	hi, lo := bits.Mul64(k.lo^0x243f6a8885a308d3, k.hi^0xb7e151628aed2a6b)
	return uint32((hi ^ lo) * 0x9e3779b97f4a7c15 >> 32)
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.keys.Len() }

// Size returns about the most memory that a table of these keys takes. It depends only on the keys.
func (t *Table) Size() int64 { return int64(t.Len())*slotCost + t.keys.size() }

// Key returns key number i. It is valid until Reset.
func (t *Table) Key(i int) []byte { return t.keys.bytes(t.keys.At(i)) }

// Find sets the batch's Numbers to those of its keys, or to -1 for keys that the table lacks.
func (t *Table) Find(b *Batch) { t.lookUp(b, false) }

// Insert is like Find, but adds the keys that the table lacks. So a key is new where its number is
// that of all keys before it.
func (t *Table) Insert(b *Batch) {
	for t.Len()+b.Len > keysPerGroup*len(t.groups) {
		t.grow()
	}
	t.lookUp(b, true)
}

// lookUp takes each step for the whole batch, so that the waits for memory overlap.
func (t *Table) lookUp(b *Batch, insert bool) {
	keys := b.Keys[:b.Len]
	var places [BatchLen]unsafe.Pointer
	groups, mask := unsafe.Pointer(unsafe.SliceData(t.groups)), uint32(max(len(t.groups)-1, 0))
	for j, key := range keys {
		var k packed
		if packable(key) {
			k = packShort(key)
		} else {
			k = packKey(key)
		}
		hash := k.hash()
		b.packed[j], b.hashes[j], places[j] = k, hash, unsafe.Add(groups, uintptr(hash&mask)*unsafe.Sizeof(group{}))
	}
	if t.Len() == 0 {
		for j := range keys {
			t.settle(b, j, insert)
		}
		return
	}
	large := t.Len() > CachedKeys
	if large {
		vector.Prefetch(places[:len(keys)])
	}
	for j := range keys {
		g := (*group)(places[j])
		i := g.number(g.matches(b.hashes[j]))
		b.Numbers[j], places[j] = i, unsafe.Pointer(t.keys.At(i))
	}
	if large {
		vector.Prefetch(places[:len(keys)])
		t.keys.warmLong(places[:len(keys)])
	}
	for j := range keys {
		if likely, k := (*cell)(places[j]), b.packed[j]; likely.hi() != k.hi || !t.holds(likely, k, keys[j]) {
			t.settle(b, j, insert)
		}
	}
}

// holds reports whether a cell whose second word is k's holds the key.
func (t *Table) holds(c *cell, k packed, key []byte) bool {
	if k.hi < isLong {
		return c.lo() == k.lo
	}
	return t.holdsLong(c, key)
}

//go:noinline
func (t *Table) holdsLong(c *cell, key []byte) bool {
	stored, _ := t.keys.long.At(Loc(c.lo()))
	return string(stored) == string(key)
}

// settle looks up a key of a batch that is not where it was likely to be.
func (t *Table) settle(b *Batch, j int, insert bool) {
	i := t.probe(b.packed[j], b.hashes[j], b.Keys[j])
	if i < 0 && insert {
		i = t.Len()
		t.keys.add(b.packed[j], b.Keys[j])
		t.place(b.hashes[j], i)
	}
	b.Numbers[j] = i
}

// Number is Find for one key.
func (t *Table) Number(key []byte) int {
	k := packKey(key)
	return t.probe(k, k.hash(), key)
}

// probe returns the number of a key, or -1.
func (t *Table) probe(k packed, hash uint32, key []byte) int {
	for at, mask := hash, uint32(len(t.groups)-1); t.groups != nil; at++ {
		g := &t.groups[at&mask]
		for matches := g.matches(hash); matches != 0; matches &= matches - 1 {
			if i := g.number(matches); t.keys.At(i).hi() == k.hi && t.holds(t.keys.At(i), k, key) {
				return i
			}
		}
		if !g.full() {
			break
		}
	}
	return -1
}

func (t *Table) place(hash uint32, number int) {
	at, mask := hash, uint32(len(t.groups)-1)
	for t.groups[at&mask].full() {
		at++
	}
	g := &t.groups[at&mask]
	used := uint(bits.Len64(g.tags)) & 56
	g.tags, g.numbers[used/8] = g.tags|tagOf(hash)<<used, uint32(number)
}

// CachedKeys is how many keys are taken to fit the processor's nearest cache.
const CachedKeys = 1 << 10

// orZero is max(i, 0), without the branch that the compiler gives to an index.
func orZero(i int) int { return i &^ (i >> 63) }

func (t *Table) grow() {
	n := max(2*len(t.groups), minGroups)
	t.groups = nil // so that a collection during the allocation can free it
	t.groups = make([]group, n)
	var hashes [BatchLen]uint32
	var places [BatchLen]unsafe.Pointer
	for first := 0; first < t.Len(); first += BatchLen {
		batch := hashes[:min(BatchLen, t.Len()-first)]
		for j := range batch {
			c := t.keys.At(first + j)
			k := packed{c.lo(), c.hi()}
			if k.hi >= isLong {
				k.lo = 0
			}
			batch[j] = k.hash()
			places[j] = unsafe.Pointer(&t.groups[batch[j]&uint32(n-1)])
		}
		vector.Prefetch(places[:len(batch)])
		for j, hash := range batch {
			t.place(hash, first+j)
		}
	}
}

// Reset empties the table and keeps its memory for the next keys.
func (t *Table) Reset() {
	clear(t.groups)
	t.keys.reset()
}

// BatchLen is the most records in a [Batch].
const BatchLen = 128

// A Batch is a few records, for looking up together.
type Batch struct {
	Len     int
	Keys    [BatchLen][]byte
	Values  [BatchLen][]byte
	Numbers [BatchLen]int // set by a table
	packed  [BatchLen]packed
	hashes  [BatchLen]uint32
}

// Fill makes the batch the first of records, and returns the rest.
func (b *Batch) Fill(records []byte) (rest []byte) {
	n, at := 0, 0
	for ; n < BatchLen && at < len(records); n++ {
		record := records[at:]
		start, mid, end := shortBounds(record)
		if start == 0 {
			start, mid, end = longBounds(record)
		}
		b.Keys[n], b.Values[n] = record[start:mid], record[mid:end]
		at += end
	}
	b.Len = n
	return records[at:]
}
