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

// narrowBlock replaces the lines of the present block, none of which has been cut.
func (s *Scanner) narrowBlock() {
	n, sep := &s.narrow, s.Narrowing.Sep
	s.makeIndex(sep)
	n.whole, s.lines, n.gb = s.lines, n.whole, s.decoded.undecoded
	n.text = slices.Grow(n.text[:0], len(n.whole.block)+1+chunkSize)
	text := n.text[:narrowLines(&n.text[:1][0], &n.whole, s.index.seps, sep, runsOf(s.Narrowing.Fields))]
	n.useless = len(text) > len(n.whole.block)*2/3
	if n.gb != nil && !vector.IsASCII(view(text)) {
		n.gb.decodeAll(&n.decoded, text)
		text = n.decoded.Text
	}
	s.decoded.undecoded, s.borrowed = nil, false
	s.lines.reset(strings.Clone(view(text)))
}

// narrowLines writes the lines, each ended by LF, and returns their size. seps ends with a sentinel.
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
				*(*chunk)(unsafe.Add(to, size)) = *(*chunk)(unsafe.Add(from, lo))
				for at := chunkSize; at < length; at += chunkSize {
					*(*chunk)(unsafe.Add(to, size+at)) = *(*chunk)(unsafe.Add(from, lo+at))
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

// wholeText is Text with no field left out.
func (s *Scanner) wholeText() string {
	if !s.narrowed {
		return s.Text()
	}
	whole := &s.narrow.whole
	for whole.count < s.lines.count {
		whole.cut()
	}
	line := whole.block[whole.start:whole.end]
	if gb := s.narrow.gb; gb != nil {
		return string(gb.appendChecked(make([]byte, 0, len(line)*3/2+1), line))
	}
	return strings.Clone(line)
}
