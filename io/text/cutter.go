package text

import "strings"

// cutter steps through the lines of a block as the file has them.
type cutter struct {
	block  string
	lf, cr string
	// The present line is block[start:end], and its ending is block[end:next].
	start, end, next int
	count            int // lines cut so far
	// The next LF and CR, or len(block), once they are not behind next. Remembering them means
	// that a block with only one kind is searched for the other once.
	lfAt, crAt int
}

func newCutter(block string, c Charset) cutter {
	return cutter{block: block, lf: c.LF, cr: c.CR, lfAt: -1, crAt: -1}
}

// cut moves to the next line.
func (c *cutter) cut() {
	c.start = c.next
	c.count++
	if c.lfAt < c.start {
		c.lfAt = c.start + indexUnit(c.block[c.start:], c.lf)
	}
	if c.crAt < c.start {
		c.crAt = c.start + indexUnit(c.block[c.start:], c.cr)
	}
	c.end = min(c.lfAt, c.crAt)
	c.next = c.end + len(c.lf)
	if c.next == c.lfAt {
		c.next += len(c.lf)
	}
	c.next = min(c.next, len(c.block))
}

// indexUnit returns the index of the first aligned code unit in s that equals unit, or len(s).
func indexUnit(s, unit string) int {
	if len(unit) == 1 {
		if i := strings.IndexByte(s, unit[0]); i >= 0 {
			return i
		}
		return len(s)
	}
	for from := 0; ; {
		i := strings.Index(s[from:], unit)
		if i < 0 {
			return len(s)
		}
		if from += i; from%len(unit) == 0 {
			return from
		}
		from++
	}
}

// endsLine reports whether a line is known to end just before the aligned index i of raw.
// A CR at the very end is not enough: an LF may follow.
func (c Charset) endsLine(raw string, i int) bool {
	unit := len(c.LF)
	switch raw[i-unit : i] {
	case c.LF:
		return true
	case c.CR:
		return i+unit <= len(raw) && raw[i:i+unit] != c.LF
	}
	return false
}

// firstBreak returns the first index, not before from, at which a line of raw is known to start, or 0.
func (c Charset) firstBreak(raw string, from int) int {
	unit := len(c.LF)
	for i := max((from+unit-1)/unit, 1) * unit; i <= len(raw); i += unit {
		if c.endsLine(raw, i) {
			return i
		}
	}
	return 0
}

// lastBreak returns the last index, not before from, at which a line of raw is known to start, or 0.
func (c Charset) lastBreak(raw string, from int) int {
	unit := len(c.LF)
	for i := len(raw) / unit * unit; i >= max(from, unit); i -= unit {
		if c.endsLine(raw, i) {
			return i
		}
	}
	return 0
}
