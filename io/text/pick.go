package text

import (
	"math"
	"unicode/utf8"
	"unsafe"

	"flint/io/vector"
)

// A Picker says which fields of a line are wanted, and receives them.
type Picker struct {
	Sep    byte // an ASCII character
	Fields []Field
}

// Field is a field of a line.
type Field struct {
	Index int
	Text  string // set by Pick; valid for ever unless the Scanner is Lazy
}

// Narrowing returns what p needs of a line, or nil if that cannot be said.
func (p *Picker) Narrowing() *Narrowing {
	n := &Narrowing{Sep: p.Sep}
	for _, f := range p.Fields {
		if f.Index >= 64 {
			return nil
		}
		n.Fields |= 1 << f.Index
	}
	return n
}

// index is where a Picker's characters lie in the present block. It is made when first needed.
type index struct {
	bitmap []uint64
	seps   []uint32 // and then a sentinel
	made   bool
	next   int // seps before this lie in earlier lines
	stopAt int // the next Quote, or the end of the block, once it is not behind the present line
}

func (x *index) reset() { x.made, x.next, x.stopAt = false, 0, -1 }

func (s *Scanner) markSeparators(sep byte) {
	x := &s.index
	x.bitmap = bitmapOf(x.bitmap, s.lines.block)
	vector.Equal(x.bitmap, s.lines.block, sep)
	if s.decoded.undecoded != nil {
		for i, trails := range s.decoded.trails {
			x.bitmap[i] &^= trails
		}
	}
}

func (x *index) locate() {
	x.seps, x.made = append(vector.Positions(x.seps[:0], x.bitmap), math.MaxUint32), true
}

// countBefore returns how many of seps, which end with a sentinel, lie before end: likely, as a rule.
func countBefore(seps []uint32, end uint32, likely int) (n int) {
	if uint(likely-1) < uint(len(seps)-1) && seps[likely-1] < end && seps[likely] >= end {
		return likely
	}
	for seps[n] < end {
		n++
	}
	return n
}

// Pick sets the fields of p from the present line, and reports whether it has so many in all, and
// something besides white space in them. It passes over a line that holds s.Quote, or that is in a block
// with invalid bytes. A Scanner serves one Picker.
func (s *Scanner) Pick(p *Picker, width int) bool {
	x, block, start, end := &s.index, s.lines.block, s.lines.start, s.lines.end
	if x.stopAt < start {
		if x.stopAt = len(block); s.Quote != "" {
			x.stopAt = start + indexUnit(block[start:], s.Quote)
		}
	}
	if x.stopAt < end || len(s.faults) > 0 || !visible(block[start:end], p.Sep) && !s.wholeVisible(p.Sep) {
		return false
	}
	if !x.made {
		s.markSeparators(p.Sep)
		x.locate()
	}
	for int(x.seps[x.next]) < start {
		x.next++
	}
	seps := x.seps[x.next:]
	n := countBefore(seps, uint32(end), width-1)
	if x.next += n; n != width-1 {
		return false
	}
	text := unsafe.Pointer(unsafe.StringData(block))
	for i := range p.Fields {
		f, from := &p.Fields[i], start
		if f.Index > 0 {
			from = int(seps[f.Index-1]) + 1
		}
		f.Text = unsafe.String((*byte)(unsafe.Add(text, min(from, len(block)-1))), min(int(seps[f.Index]), end)-from)
	}
	return true
}

// visible reports whether a line, in UTF-8 or GBK, surely holds something besides white space and sep.
func visible(line string, sep byte) bool {
	const chinese = 0xE4 // no space has so high a byte
	for _, c := range []byte(line) {
		if c > ' ' && c < utf8.RuneSelf && c != sep || c >= chinese {
			return true
		}
	}
	return false
}

func (s *Scanner) wholeVisible(sep byte) bool {
	l := s.whole()
	return visible(l.block[l.start:l.end], sep)
}
