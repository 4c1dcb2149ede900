package vector

import "slices"

// Bytes is a set of bytes: those whose high half is in High and whose low half is in Low.
// Bit i of each stands for the half byte i.
type Bytes struct{ High, Low uint16 }

// Pairs is a set of pairs of bytes.
type Pairs struct {
	// Each table has, for a half byte, a bit for each product that allows it.
	firstHigh, firstLow, secondHigh, secondLow [16]byte
}

// NewPairs returns the pairs of any of firsts and any of seconds. There may be eight such products.
func NewPairs(firsts, seconds []Bytes) *Pairs {
	p, product := new(Pairs), 0
	for _, first := range firsts {
		for _, second := range seconds {
			for i := range 16 {
				p.firstHigh[i] |= byte(first.High>>i&1) << product
				p.firstLow[i] |= byte(first.Low>>i&1) << product
				p.secondHigh[i] |= byte(second.High>>i&1) << product
				p.secondLow[i] |= byte(second.Low>>i&1) << product
			}
			product++
		}
	}
	return p
}

// Has reports whether a pair is in the set.
func (p *Pairs) Has(first, second byte) bool {
	return p.firstHigh[first>>4]&p.firstLow[first&15]&p.secondHigh[second>>4]&p.secondLow[second&15] != 0
}

// Find takes a text in which each byte above ASCII starts a pair, unless it ends one. It makes trails
// mark the second byte of each pair, and doubtful those whose pairs are not known to be in the set.
func (p *Pairs) Find(trails, doubtful []uint64, text string) {
	var carried uint64
	portable := func(from, to int) {
		High(trails[from:to], text[64*from:min(64*to, len(text))])
		for i := from; i < to; i++ {
			trails[i], carried = trailsOf(trails[i], carried)
			doubtful[i] = trails[i]
		}
	}
	whole := len(text) / 64
	if !accelerated || whole < 2 {
		portable(0, Words(len(text)))
		return
	}
	portable(0, 1)
	carried = pairsFast(p, &trails[1], &doubtful[1], text[64:64*whole], carried)
	if whole < Words(len(text)) {
		portable(whole, whole+1)
	}
}

// trailsOf returns the second bytes of pairs, given the bytes above ASCII. A carry is 1 if a word
// ends with a first byte.
func trailsOf(high, carried uint64) (trails, carry uint64) {
	// The first bytes of a run are those with the parity of its start. Subtracting the run from
	// itself shifted borrows all through it only if that is odd.
	const odd = 0xAAAAAAAAAAAAAAAA
	high &^= carried
	leads := ((high<<1 | odd) - high ^ odd) & high
	return leads<<1 | carried, leads >> 63
}

// DecodePairs starts to decode a text of ASCII and pairs, whose second bytes lie at trails, and returns
// how far it has come in both. It goes from pair to pair, and copies what lies between by moves of a fixed
// size, so that it takes no branch on how long a run of either is. table holds UTF-8 in the low three
// bytes and its length in the top one, by a pair's low 15 bits. dst has room for a byte more than
// src for each pair, and 64 besides.
func DecodePairs(dst, src []byte, trails []uint32, table *[1 << 15]uint32) (read, written int) {
	n, _ := slices.BinarySearch(trails, uint32(max(len(src)-64, 0))) // a move from a later one could pass the end
	if !accelerated || n == 0 {
		return 0, 0
	}
	_ = dst[len(src)+len(trails)+63]
	return int(trails[n-1]) + 1, decodePairsFast(&dst[0], &src[0], trails[:n], table)
}
