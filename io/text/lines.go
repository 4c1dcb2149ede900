package text

import (
	"slices"
	"strings"

	"flint/io/vector"
)

// blockLines steps through the lines of a block of UTF-8, or of checked GBK, whose endings it finds all at once.
type blockLines struct {
	block string
	// The present line is block[start:end], and its ending is block[end:next].
	start, end, next int
	count            int // lines cut so far
	// Where each line ends, and the last byte of its ending. They are one slice if the block has no CR.
	ends, lasts []uint32
	unended     bool // the last line has no ending

	lf, cr         []uint64 // lf marks the lasts
	endsOf, lastOf []uint32 // storage
}

// bitmapOf returns storage for the bitmap of a text.
func bitmapOf(old []uint64, text string) []uint64 {
	return slices.Grow(old[:0], vector.Words(len(text)))[:vector.Words(len(text))]
}

func (l *blockLines) reset(block string) {
	l.block, l.start, l.end, l.next, l.count = block, 0, 0, 0, 0
	l.lf = bitmapOf(l.lf, block)
	vector.Equal(l.lf, block, '\n')
	ends, hasCR := l.lf, strings.IndexByte(block, '\r') >= 0
	if hasCR {
		l.cr = bitmapOf(l.cr, block)
		vector.Equal(l.cr, block, '\r')
		ends = l.cr
		pairUp(l.cr, l.lf)
	}
	l.unended = block != "" && block[len(block)-1] != '\n' && block[len(block)-1] != '\r'
	if l.endsOf = vector.Positions(l.endsOf[:0], ends); !hasCR && !l.unended {
		l.ends, l.lasts = l.endsOf, l.endsOf
		return
	}
	if l.lastOf = vector.Positions(l.lastOf[:0], l.lf); l.unended {
		l.endsOf, l.lastOf = append(l.endsOf, uint32(len(block))), append(l.lastOf, uint32(len(block)-1))
	}
	l.ends, l.lasts = l.endsOf, l.lastOf
}

// pairUp makes cr mark the first byte of each ending, and lf the last.
func pairUp(cr, lf []uint64) {
	var crBefore uint64
	for i := range cr {
		var lfAfter uint64
		if i+1 < len(lf) {
			lfAfter = lf[i+1]
		}
		r, n := cr[i], lf[i]
		cr[i], lf[i], crBefore = r|n&^(r<<1|crBefore>>63), n|r&^(n>>1|lfAfter<<63), r
	}
}

func (l *blockLines) done() bool { return l.next == len(l.block) }

// cut moves to the next line.
func (l *blockLines) cut() {
	l.start, l.end, l.next = l.next, int(l.ends[l.count]), int(l.lasts[l.count])+1
	l.count++
}
