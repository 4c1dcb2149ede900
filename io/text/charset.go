// Package text reads the lines of a file, or of a byte range of one, in any encoding.
//
// A line ends at LF, CRLF or CR, and belongs to the range in which it starts. Lines are found in
// the file's own bytes and decoded a block at a time, so offsets are the file's, no character is
// ever cut, and a line costs no allocation: it is a substring of its block.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"flint/io/vector"
)

// Charset is an encoding, as far as finding lines needs to know it.
type Charset struct {
	Name   string
	LF, CR string // the two code units that end lines
}

// The encodings that this package knows by name.
var (
	UTF8    = Charset{"utf-8", "\n", "\r"}
	GBK     = Charset{"gbk", "\n", "\r"}
	GB18030 = Charset{"gb18030", "\n", "\r"}
	UTF16LE = Charset{"utf-16le", "\n\x00", "\r\x00"}
	UTF16BE = Charset{"utf-16be", "\x00\n", "\x00\r"}
	UTF32LE = Charset{"utf-32le", "\n\x00\x00\x00", "\r\x00\x00\x00"}
	UTF32BE = Charset{"utf-32be", "\x00\x00\x00\n", "\x00\x00\x00\r"}
)

// BOM is the byte-order mark, decoded.
const BOM = "\uFEFF"

// maxMark is the length of the longest byte-order mark.
const maxMark = 4

// declaredBy returns the encoding that a file's byte-order mark declares, or c if it has none.
func (c Charset) declaredBy(head string) Charset {
	switch {
	case strings.HasPrefix(head, BOM):
		return UTF8
	case strings.HasPrefix(head, "\xFF\xFE\x00\x00"):
		return UTF32LE
	case strings.HasPrefix(head, "\x00\x00\xFE\xFF"):
		return UTF32BE
	case strings.HasPrefix(head, "\xFF\xFE"):
		return UTF16LE
	case strings.HasPrefix(head, "\xFE\xFF"):
		return UTF16BE
	}
	return c
}

// Decoder turns src, a run of whole lines, into UTF-8 in out, whose Faults are empty on entry.
// The text may be src itself. An error means that the decoder failed, not that the bytes are bad.
type Decoder func(out *Decoded, src []byte) error

// Decoded is a block of text. Each invalid sequence appears in it as U+FFFD.
type Decoded struct {
	Text   []byte
	Faults []Fault // the first of each line, in order

	// A reader that can do without Text sets lazy. A decoder may then only check the block, and
	// leave the source as Text with itself as undecoded.
	lazy      bool
	undecoded *gbDecoder
	trails    []uint64 // if undecoded is set, the bitmap of the second bytes of characters
	doubtful  []uint64 // and those whose pairs must be looked up
	pairs     []uint32 // where the second bytes lie

	spare   []byte // storage that decoders reuse
	checked int    // length of Text at the last call of AddFault
}

// Fault locates an invalid sequence within a block.
type Fault struct{ Text, Raw int }

// AddFault appends U+FFFD for the invalid sequence at index raw of the source.
func (d *Decoded) AddFault(raw int) {
	if len(d.Faults) == 0 || bytes.ContainsAny(d.Text[d.checked:], "\r\n") {
		d.Faults = append(d.Faults, Fault{len(d.Text), raw})
	}
	d.checked = len(d.Text)
	d.Text = utf8.AppendRune(d.Text, utf8.RuneError)
}

// Grow empties Text and gives it room for n bytes.
func (d *Decoded) Grow(n int) {
	if cap(d.spare) < n {
		d.spare = make([]byte, n)
	}
	d.Text = d.spare[:0]
}

// DecodeUTF8 is the Decoder that only validates.
func DecodeUTF8(out *Decoded, src []byte) error {
	if vector.ValidUTF8(src) {
		out.Text = src
		return nil
	}
	out.Grow(len(src))
	for i := 0; i < len(src); {
		r, size := utf8.DecodeRune(src[i:])
		if r == utf8.RuneError && size == 1 {
			out.AddFault(i)
		} else {
			out.Text = append(out.Text, src[i:i+size]...)
		}
		i += size
	}
	return nil
}
