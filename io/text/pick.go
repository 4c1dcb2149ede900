package text

import (
	"math"
	"unicode/utf8"
	"unsafe"

	"flint/io/vector"
)

// A Picker says which fields of a line are wanted, and receives them.
type Picker struct {
	Sep    byte   // an ASCII character
	Stop   string // lines that hold this are not picked; empty, or an ASCII character below '0'
	Fields []Field
}

// Field is a field of a line.
type Field struct {
	Index int
	Keep  bool   // Text must stay valid for ever, and not only until the next line
	Text  string // set by Pick
}

// index is where a Picker's characters lie in the present block. It is made when first needed.
type index struct {
	bitmap []uint64
	seps   []uint32 // and then a sentinel
	made   bool
	next   int // seps before this lie in earlier lines
	stopAt int // the next Stop, or the end of the block, once it is not behind the present line
}

func (x *index) reset() { x.made, x.next, x.stopAt = false, 0, -1 }

func (s *Scanner) makeIndex(sep byte) {
	x := &s.index
	x.bitmap = bitmapOf(x.bitmap, s.lines.block)
	vector.Equal(x.bitmap, s.lines.block, sep)
	if s.decoded.undecoded != nil {
		for i, trails := range s.decoded.trails {
			x.bitmap[i] &^= trails
		}
	}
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
// something besides white space in them. It passes over a line that holds p.Stop, or that is in a block
// with invalid bytes. Only the wanted fields are copied or decoded. A Scanner serves one Picker.
func (s *Scanner) Pick(p *Picker, width int) bool {
	x, block, start, end := &s.index, s.lines.block, s.lines.start, s.lines.end
	if x.stopAt < start {
		if x.stopAt = len(block); p.Stop != "" {
			x.stopAt = start + indexUnit(block[start:], p.Stop)
		}
	}
	if x.stopAt < end || len(s.faults) > 0 || !visible(block[start:end], p.Sep) {
		return false
	}
	if !x.made {
		s.makeIndex(p.Sep)
	}
	for int(x.seps[x.next]) < start {
		x.next++
	}
	seps := x.seps[x.next:]
	n := countBefore(seps, uint32(end), width-1)
	if x.next += n; n != width-1 {
		return false
	}
	text, undecoded := unsafe.Pointer(unsafe.StringData(block)), s.decoded.undecoded != nil
	for i := range p.Fields {
		f, from := &p.Fields[i], start
		if f.Index > 0 {
			from = int(seps[f.Index-1]) + 1
		}
		size := min(int(seps[f.Index]), end) - from
		switch f.Text = unsafe.String((*byte)(unsafe.Add(text, min(from, end-1))), size); {
		case undecoded && s.holdsPair(from, from+size):
			f.Text = s.copy(f.Text)
		case !f.Keep || !s.borrowed:
		case size <= chunkSize && from+chunkSize <= len(block) && cap(s.kept)-len(s.kept) >= chunkSize:
			room := unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.kept)), len(s.kept))
			*(*chunk)(room) = *(*chunk)(unsafe.Add(text, from)) // a move of a fixed size needs no call
			s.kept, f.Text = s.kept[:len(s.kept)+size], unsafe.String((*byte)(room), size)
		default:
			f.Text = s.copy(f.Text)
		}
	}
	return true
}

// holdsPair reports whether a part of an undecoded block may be more than ASCII.
func (s *Scanner) holdsPair(from, to int) bool {
	trails := s.decoded.trails
	return to-from > 56 || from/64+1 >= len(trails) ||
		// One load, wherever the words part; both processors are little-endian.
		*(*uint64)(unsafe.Add(unsafe.Pointer(&trails[0]), from>>3))>>(from&7)&(1<<((to-from)&63)-1) != 0
}

// visible reports whether a line surely holds something besides white space and sep.
func visible(line string, sep byte) bool {
	for _, c := range []byte(line) {
		if c > ' ' && c < utf8.RuneSelf && c != sep {
			return true
		}
	}
	return false
}

// keep returns a part of the present block as UTF-8 that stays valid for ever.
func (s *Scanner) keep(part string) string {
	if !s.borrowed {
		return part
	}
	return s.copy(part)
}

// keptSize is how many bytes of copies share an allocation.
const keptSize = 32 << 10

func (s *Scanner) copy(part string) string {
	if room := len(part) + len(part)/2 + 1; cap(s.kept)-len(s.kept) < room {
		s.kept = make([]byte, 0, max(room, keptSize))
	}
	at := len(s.kept)
	if gb := s.decoded.undecoded; gb != nil {
		s.kept = gb.appendChecked(s.kept, part)
	} else {
		s.kept = append(s.kept, part...)
	}
	return view(s.kept[at:])
}
