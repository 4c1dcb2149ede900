package text

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

const (
	// MaxLine is the length in bytes of the longest line that is read by default.
	MaxLine = 64 << 20
	// ToEnd is the end of a range that takes in the rest of the file.
	ToEnd = math.MaxInt64

	// defaultBlock keeps a block and its decoded copy within a core's own cache.
	defaultBlock = 128 << 10
)

// File is a text file that can be read from any offset.
type File struct {
	Name    string
	Open    func(offset int64) (io.ReadCloser, error)
	Charset Charset // applies unless the file starts with a byte-order mark
	// Decoder returns the decoder for an encoding other than UTF-8.
	Decoder func(Charset) (Decoder, error)

	BlockSize int // bytes read at once; 0 for the default
	MaxLine   int // 0 for the constant MaxLine

	head    string // the first bytes
	hasHead bool
}

// buffers is what one Scanner hands to the next, which matters when files are many and small.
type buffers struct {
	raw     []byte
	decoded Decoded
	lines   blockLines
	index   index
	narrow  narrower
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// Scanner reads the lines that start within a byte range.
type Scanner struct {
	// Progress, if set, is told the bytes of each block of the range as it is reached.
	Progress func(bytes int)
	// These apply from the next block on.
	// Lazy says that no line is kept but through Text, so that blocks need not be copied.
	Lazy bool
	// Narrowing, if set, lets Narrowed, Each and Pick leave out the fields that do not matter.
	Narrowing *Narrowing
	// Quote, if not empty, keeps the blocks that hold it whole.
	Quote string

	file    *File
	charset Charset
	decode  Decoder
	r       io.ReadCloser
	end     int64
	eof     bool
	err     error

	// raw[:size] is the present block, which starts at offset base. The rest is read ahead.
	*buffers
	base int64
	size int

	rawLines cutter  // catches up with lines only when asked for an offset
	faults   []Fault // those not before the present line
	before   int     // lines in earlier blocks; negative if unknown

	narrowed bool // lines cuts a block that lacks some fields
	borrowed bool // lines cuts a block that will be overwritten
}

// Scan opens the range [start, end). The caller closes the Scanner.
func (f *File) Scan(start, end int64) (*Scanner, error) {
	s := &Scanner{file: f, end: end, buffers: bufferPool.Get().(*buffers)}
	s.raw, s.narrow.useless = s.raw[:0], false
	s.lines.reset("")
	if err := s.open(start); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// LineAt returns the number of the line that holds an offset, or 0 if it cannot be read.
func (f *File) LineAt(offset int64) (line int) {
	s, err := f.Scan(0, offset+1)
	if err != nil {
		return 0
	}
	defer s.Close()
	for s.Lazy = true; s.Scan(); {
		line++
	}
	if s.Err() != nil {
		return 0
	}
	return line
}

func (s *Scanner) open(start int64) (err error) {
	f := s.file
	if start == 0 || !f.hasHead {
		if err := s.seek(0); err != nil {
			return err
		}
		for len(s.raw) < maxMark && !s.eof {
			if err := s.read(maxMark); err != nil {
				return err
			}
		}
		f.head, f.hasHead = string(s.raw[:min(len(s.raw), maxMark)]), true
	}
	s.charset, s.decode = f.Charset.declaredBy(f.head), DecodeUTF8
	if s.charset != UTF8 {
		if s.decode, err = f.Decoder(s.charset); err != nil {
			return err
		}
	}
	if start == 0 {
		return nil
	}
	s.before = -1
	return s.skipToLine(start)
}

func (s *Scanner) seek(offset int64) (err error) {
	s.closeReader()
	s.raw, s.base, s.eof = s.raw[:0], offset, false
	r, err := s.file.Open(offset)
	if err == nil {
		s.r = r
	}
	return err
}

// skipToLine moves to the first line that starts at or after start. It looks from the code unit
// before, which says whether a line starts exactly there.
func (s *Scanner) skipToLine(start int64) error {
	unit := len(s.charset.LF)
	if err := s.seek((start - 1) / int64(unit) * int64(unit)); err != nil {
		return err
	}
	for !s.eof && s.base < s.end {
		if err := s.read(s.blockSize()); err != nil {
			return err
		}
		if at := s.charset.firstBreak(view(s.raw), 0); at > 0 {
			s.discard(at)
			return nil
		}
		s.discard(max(len(s.raw)/unit-1, 0) * unit)
	}
	s.raw, s.eof = s.raw[:0], true
	return nil
}

func (s *Scanner) blockSize() int { return cmp.Or(s.file.BlockSize, defaultBlock) }

// read appends n bytes to raw, or as many as are left.
func (s *Scanner) read(n int) error {
	s.raw = slices.Grow(s.raw, n)
	for want := len(s.raw) + n; len(s.raw) < want; {
		got, err := s.r.Read(s.raw[len(s.raw):want])
		s.raw = s.raw[:len(s.raw)+got]
		if err == io.EOF {
			s.eof = true
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *Scanner) discard(n int) {
	s.raw = s.raw[:copy(s.raw, s.raw[n:])]
	s.base += int64(n)
}

// view returns b as a string, for as long as b is not changed.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Scan moves to the next line of the range, and reports whether there is one.
func (s *Scanner) Scan() bool {
	if s.lines.done() && !s.nextBlock(s.end, "") || s.base >= s.end {
		return false
	}
	s.lines.cut()
	return true
}

// Continue is Scan for a record that spans lines: it goes on past the end of the range.
func (s *Scanner) Continue() bool {
	if s.lines.done() && !s.nextBlock(ToEnd, "") {
		return false
	}
	s.lines.cut()
	return true
}

// ScanFor is Scan, except that it may pass over lines that do not hold the ASCII character c,
// without decoding them.
func (s *Scanner) ScanFor(c string) bool {
	if s.charset.LF != "\n" {
		c = ""
	}
	return (!s.lines.done() || s.nextBlock(s.end, c)) && s.Scan()
}

// nextBlock decodes the next block that starts before limit and holds needle.
func (s *Scanner) nextBlock(limit int64, needle string) bool {
	for s.err == nil {
		if s.before >= 0 {
			s.before += s.lines.count
		}
		s.discard(s.size)
		s.size = 0
		s.lines.reset("")
		if s.base >= limit {
			break
		}
		if s.size, s.err = s.measureBlock(); s.size == 0 {
			break
		}
		if s.Progress != nil && s.base < s.end {
			s.Progress(s.size)
		}
		if !strings.Contains(view(s.raw[:s.size]), needle) {
			s.before = -1
			continue
		}
		if s.err = s.decodeBlock(); s.err == nil && !s.lines.done() {
			return true
		}
	}
	return false
}

// measureBlock reads until raw starts with whole lines, and returns their size. A block never
// holds both lines of the range and lines after it.
func (s *Scanner) measureBlock() (int, error) {
	limit := cmp.Or(s.file.MaxLine, MaxLine)
	for searched := 0; ; {
		if !s.eof {
			// Doubling keeps a long line linear; the cap keeps the limit exact.
			n := min(max(s.blockSize(), len(s.raw)), limit+2*maxMark-len(s.raw))
			if err := s.read(n); err != nil {
				return 0, err
			}
		}
		raw := view(s.raw)
		size := len(raw)
		if !s.eof {
			size = s.charset.lastBreak(raw, searched)
		}
		if size > limit || size == 0 && len(raw) >= limit+2*maxMark {
			first := newCutter(raw, s.charset)
			if first.cut(); first.end > limit {
				return 0, &Error{s.file.Name, s.base, s.before + 1, tooLong(raw, limit)}
			}
		}
		if size == 0 && !s.eof {
			searched = len(raw) - maxMark
			continue
		}
		if left := s.end - s.base; left > 0 && left < int64(size) {
			size = cmp.Or(s.charset.firstBreak(raw, int(left)), size)
		}
		return size, nil
	}
}

func (s *Scanner) decodeBlock() error {
	raw := s.raw[:s.size]
	narrow := s.narrows(view(raw))
	s.decoded.Faults, s.decoded.lazy, s.decoded.undecoded = s.decoded.Faults[:0], narrow, nil
	if err := s.decode(&s.decoded, raw); err != nil {
		return err
	}
	s.faults, s.borrowed = s.decoded.Faults, s.Lazy
	s.rawLines = newCutter(view(raw), s.charset)
	s.index.reset()
	s.lines.reset(view(s.decoded.Text))
	if s.base == 0 && s.decoded.undecoded == nil && strings.HasPrefix(s.lines.block, BOM) {
		s.lines.next = len(BOM)
	}
	// A byte-order mark alone is no line.
	if s.narrowed = narrow && len(s.faults) == 0 && !s.lines.done(); s.narrowed {
		if err := s.narrowBlock(); err != nil {
			return err
		}
	}
	if !s.borrowed {
		s.lines.block = strings.Clone(s.lines.block)
	}
	return nil
}

// Each sets *line to the Narrowed text of each line that is left in the present block, and emits a record that
// holds it, until emit wants no more. It returns how many it gave. A block with invalid bytes is left to Scan.
func (s *Scanner) Each(line *string, record unsafe.Pointer, emit func(unsafe.Pointer) bool) (n int, more bool) {
	l := &s.lines
	if len(s.faults) > 0 || s.base >= s.end {
		return 0, true
	}
	block, before := unsafe.Pointer(unsafe.StringData(l.block)), l.count
	for more = true; more && !l.done(); more = emit(record) {
		l.cut()
		*line = unsafe.String((*byte)(unsafe.Add(block, l.start)), l.end-l.start)
	}
	return l.count - before, more
}

// Text returns the present line, without its ending. It stays valid for ever, and may keep its whole
// block in memory.
func (s *Scanner) Text() string {
	l := s.whole()
	return s.keep(l.block[l.start:l.end])
}

// Ending returns what ends the present line: LF, CRLF, CR or, at the end of the file, nothing.
func (s *Scanner) Ending() string {
	l := s.whole()
	return s.keep(l.block[l.end:l.next])
}

func (s *Scanner) locate() *cutter {
	for s.rawLines.count < s.lines.count {
		s.rawLines.cut()
	}
	return &s.rawLines
}

// Offset returns where the present line starts in the file.
func (s *Scanner) Offset() int64 { return s.base + int64(s.locate().start) }

// Raw returns the bytes of the present line and of its ending, valid until the next line.
func (s *Scanner) Raw() (line, ending []byte) {
	c := s.locate()
	return s.raw[c.start:c.end], s.raw[c.end:c.next]
}

// Errorf returns an error at the start of the present line.
func (s *Scanner) Errorf(format string, args ...any) *Error {
	e := &Error{File: s.file.Name, Offset: s.Offset(), Reason: fmt.Sprintf(format, args...)}
	if s.before >= 0 {
		e.Line = s.before + s.lines.count
	}
	return e
}

// Reject returns the present line as a bad record.
func (s *Scanner) Reject(reason string) *BadRecord {
	line, _ := s.Raw()
	return &BadRecord{Error: *s.Errorf("%s", reason), Start: s.Offset(), Raw: slices.Clone(line), Text: []byte(s.Text())}
}

// Invalid returns the present line as a bad record if it is not valid in its encoding, or nil.
func (s *Scanner) Invalid() *BadRecord {
	if len(s.faults) == 0 {
		return nil
	}
	return s.invalid()
}

func (s *Scanner) invalid() *BadRecord {
	for len(s.faults) > 0 && s.faults[0].Text < s.lines.start {
		s.faults = s.faults[1:]
	}
	if len(s.faults) == 0 || s.faults[0].Text >= s.lines.next {
		return nil
	}
	at := s.faults[0].Raw
	bad := s.Reject(s.charset.invalid(view(s.raw[at:max(at+1, s.locate().end)]), s.file.head))
	bad.Error.Offset, bad.Undecodable = s.base+int64(at), true
	return bad
}

// Err returns what ended the scan, unless it was the end of the range.
func (s *Scanner) Err() error { return s.err }

func (s *Scanner) closeReader() {
	if s.r != nil {
		_ = s.r.Close() // what was read has been checked already
		s.r = nil
	}
}

// Close releases the file. Only the strings that Text returned outlive it.
func (s *Scanner) Close() {
	s.closeReader()
	if s.buffers != nil && cap(s.raw) <= 16*defaultBlock {
		s.lines.block, s.narrow.whole.block = "", ""
		bufferPool.Put(s.buffers)
	}
	s.buffers = nil
}
