package text

import (
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"flint/io/vector"
)

// A Narrowing says that only some fields of a line matter, so that the others may be left empty.
// A line with no separator stays whole. It is plain data.
type Narrowing struct {
	Sep    byte   // an ASCII character
	Fields uint64 // bit i stands for field i
}

// A narrower makes a block of narrowed lines. It works on GBK as it lies, and decodes only what is left.
type narrower struct {
	whole   blockLines
	gb      *gbDecoder // of whole, unless that is UTF-8
	text    []byte
	decoded Decoded
	vector  vector.Narrower
	useless bool // too little is left out to repay the work
}

// A fieldRun is the neighbouring fields from first to last.
type fieldRun struct{ first, last int }

func runsOf(fields uint64) (runs []fieldRun) {
	for fields != 0 {
		first := bits.TrailingZeros64(fields)
		n := bits.TrailingZeros64(^(fields >> first))
		runs, fields = append(runs, fieldRun{first, first + n - 1}), fields&^(1<<(first+n)-1)
	}
	return runs
}

// chunk is how many bytes are copied at once. A copy may read and write past its end by less.
type chunk [2][16]byte

const chunkSize = int(unsafe.Sizeof(chunk{}))

// narrows reports whether a block is to be narrowed.
func (s *Scanner) narrows(raw string) bool {
	if n := s.Narrowing; n == nil || s.narrow.useless || n.Sep == '\n' || n.Sep == '\r' { // which no line holds
		return false
	}
	// A quote shows before decoding only where the encoding extends ASCII.
	return s.Quote == "" || s.charset.LF == "\n" && !strings.Contains(raw, s.Quote)
}

// narrowBlock replaces the lines of the present block, none of which has been cut.
func (s *Scanner) narrowBlock() error {
	n, want := &s.narrow, s.Narrowing
	s.markSeparators(want.Sep)
	n.whole, s.lines, n.gb, s.decoded.undecoded = s.lines, n.whole, s.decoded.undecoded, nil
	whole := &n.whole
	n.text = slices.Grow(n.text[:0], len(whole.block)+2*chunkSize)[:len(whole.block)+2*chunkSize]
	size, done := 0, false
	if whole.next == 0 && !whole.unended {
		size, done = n.vector.Narrow(n.text, whole.block, s.index.bitmap, whole.lf, want.Fields)
	}
	if !done {
		s.index.locate()
		size = narrowLines(&n.text[0], whole, s.index.seps, want.Sep, runsOf(want.Fields))
	}
	text := n.text[:size]
	if n.useless = size > len(whole.block)*2/3; n.gb != nil && !vector.IsASCII(view(text)) {
		if err := n.gb.decode(&n.decoded, text); err != nil {
			return err
		}
		text = n.decoded.Text
	}
	s.index.reset()
	s.lines.reset(view(text))
	return nil
}

// narrowLines writes the lines, each ended by LF, and returns their size. seps ends with a sentinel.
//
//go:nocheckptr
func narrowLines(dst *byte, lines *blockLines, seps []uint32, sep byte, runs []fieldRun) (size int) {
	from, to := unsafe.Pointer(unsafe.StringData(lines.block)), unsafe.Pointer(dst)
	pattern, start, count := uint64(sep)*vector.Ones, lines.next, 0
	for i, end := range lines.ends {
		count = countBefore(seps, end, count)
		if count == 0 || int(end)+chunkSize > len(lines.block) {
			size += copy(unsafe.Slice((*byte)(unsafe.Add(to, size)), int(end)-start), lines.block[start:end])
		} else {
			field := 0
			for _, run := range runs {
				if run.first > count {
					break
				}
				size = repeat(to, size, pattern, run.first-field)
				lo := start
				if field = min(run.last, count); run.first > 0 {
					lo = int(seps[run.first-1]) + 1
				}
				length := int(min(seps[field], end)) - lo
				for at := 0; at == 0 || at < length; at += chunkSize {
					room, field := (*chunk)(unsafe.Add(to, size+at)), (*chunk)(unsafe.Add(from, lo+at))
					room[0] = field[0] // in halves, as one move would be a call
					room[1] = field[1]
				}
				size += length
			}
			size = repeat(to, size, pattern, count-field)
		}
		*(*byte)(unsafe.Add(to, size)) = '\n'
		size, start, seps = size+1, int(lines.lasts[i])+1, seps[count:]
	}
	return size
}

// repeat writes n of a word's equal bytes at an offset, and returns where they end.
func repeat(to unsafe.Pointer, at int, word uint64, n int) int {
	*(*uint64)(unsafe.Add(to, at)) = word
	for i := 8; i < n; i += 8 {
		*(*uint64)(unsafe.Add(to, at+i)) = word
	}
	return at + n
}

// whole returns the lines of the present block with no field left out, at the present one.
func (s *Scanner) whole() *blockLines {
	if !s.narrowed {
		return &s.lines
	}
	whole := &s.narrow.whole
	for whole.count < s.lines.count {
		whole.cut()
	}
	return whole
}

// keep returns a part of the whole block as UTF-8 that stays valid for ever.
func (s *Scanner) keep(part string) string {
	switch n := &s.narrow; {
	case s.narrowed && n.gb != nil:
		var decoded Decoded
		n.gb.decodeAny(&decoded, unsafe.Slice(unsafe.StringData(part), len(part)))
		return view(decoded.Text)
	case s.narrowed || s.borrowed:
		return strings.Clone(part)
	}
	return part
}

// Narrowed is Text, with the fields left out that Narrowing allows. The Scanner is not Lazy.
func (s *Scanner) Narrowed() string { return s.lines.block[s.lines.start:s.lines.end] }
