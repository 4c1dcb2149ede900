package text

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf8"
	"unsafe"

	"flint/io/vector"
)

// The layout of the table from which a GBK or GB18030 decoder is made: little-endian 16-bit code
// points, 0 where a sequence is invalid.
const (
	// GBPairs entries come first, one for each two bytes from 80 00 to FF FF.
	GBPairs = 1 << 15
	// GBQuads entries follow for GB18030, one for each four-byte sequence in the basic plane.
	GBQuads = 39420

	gbSupplementary = 189000 // the index of the four-byte sequence for U+10000
)

// gbDecoder decodes GBK and GB18030 by table.
type gbDecoder struct {
	// pairs holds UTF-8 in the low three bytes and its length in the top one, by the first byte's
	// low seven bits and the second byte. 0 sends the decoder to its slow path.
	pairs [GBPairs]uint32
	quads []byte
	// ideographs holds whole rows of the table, so that most pairs need not be looked up to be checked.
	ideographs *vector.Pairs
}

// NewGB returns the decoder that a table describes.
func NewGB(table []byte) (Decoder, error) {
	if len(table) != 2*GBPairs && len(table) != 2*(GBPairs+GBQuads) {
		return nil, fmt.Errorf("a GBK table cannot have %d bytes", len(table))
	}
	d := &gbDecoder{quads: table[2*GBPairs:]}
	const all = 0xFFFF
	d.ideographs = vector.NewPairs(
		[]vector.Bytes{{High: 1 << 8, Low: all &^ 1}, {High: 1<<9 | 1<<0xB | 1<<0xC | 1<<0xE, Low: all}, {High: 1 << 0xD, Low: all &^ (1 << 7)}, {High: 1 << 0xF, Low: 0xFF}},
		[]vector.Bytes{{High: 0x7F70, Low: all}, {High: 1<<7 | 1<<0xF, Low: all >> 1}}) // 40 to FE, but for 7F
	for i := range d.pairs {
		if r := rune(binary.LittleEndian.Uint16(table[2*i:])); r == 0 && d.ideographs.Has(byte(i>>8|0x80), byte(i)) {
			return nil, fmt.Errorf("a GBK table cannot lack %X", i|0x8000)
		} else if r != 0 {
			var b [4]byte
			b[3] = byte(utf8.EncodeRune(b[:], r))
			d.pairs[i] = binary.LittleEndian.Uint32(b[:])
		}
	}
	return d.decode, nil
}

// stride is how many bytes the fast path reads, and may write, at once.
const stride = 32

func (d *gbDecoder) decode(out *Decoded, src []byte) error {
	switch {
	case !out.lazy && !vector.Accelerated() || !d.findTrails(out, src):
		d.decodeAny(out, src)
	case out.lazy:
		out.Text, out.undecoded = src, d
	default:
		d.decodePairs(out, src)
	}
	return nil
}

// decodePairs decodes what findTrails has passed.
func (d *gbDecoder) decodePairs(out *Decoded, src []byte) {
	out.pairs = vector.Positions(out.pairs[:0], out.trails)
	out.Grow(len(src) + len(out.pairs) + 2*stride)
	read, written := vector.DecodePairs(out.Text[:cap(out.Text)], src, out.pairs, &d.pairs)
	out.Text = out.Text[:written]
	d.appendAny(out, src, read)
}

// decodeAny decodes a block that may hold faults, or characters of one high byte or of four.
func (d *gbDecoder) decodeAny(out *Decoded, src []byte) {
	out.Grow(len(src) + len(src)/2 + stride)
	d.appendAny(out, src, 0)
}

func (d *gbDecoder) appendAny(out *Decoded, src []byte, from int) {
	for i := from; i < len(src); {
		n := len(out.Text)
		read, written := d.run(out.Text[n:cap(out.Text)], src[i:])
		out.Text = out.Text[:n+written]
		if i += read; i == len(src) {
			break
		}
		if r, size := d.one(src[i:]); size > 0 {
			out.Text = utf8.AppendRune(out.Text, r)
			i += size
		} else {
			out.AddFault(i)
			i++
		}
	}
}

// run decodes ASCII and valid pairs until it meets anything else or nears the end of either slice.
// It copies each stride before it looks at it, and then keeps only the ASCII at its start.
func (d *gbDecoder) run(dst, src []byte) (read, written int) {
	const high = vector.Highs
	from, to := unsafe.Pointer(unsafe.SliceData(src)), unsafe.Pointer(unsafe.SliceData(dst))
	i, j, lastSrc, lastDst := 0, 0, len(src)-2*stride, len(dst)-2*stride
	for i <= lastSrc && j <= lastDst {
		in := (*[stride]byte)(unsafe.Add(from, i))
		*(*[16]byte)(unsafe.Add(to, j)) = [16]byte(in[:]) // in halves, as one move of 32 would be a call
		*(*[16]byte)(unsafe.Add(to, j+16)) = [16]byte(in[16:])
		w0, w1 := binary.LittleEndian.Uint64(in[:])&high, binary.LittleEndian.Uint64(in[8:])&high
		w2, w3 := binary.LittleEndian.Uint64(in[16:])&high, binary.LittleEndian.Uint64(in[24:])&high
		if w0|w1|w2|w3 == 0 {
			i, j = i+stride, j+stride
			continue
		}
		// Each product gathers a word's eight high bits in its top byte.
		const gather = 0x0002040810204081
		ascii := bits.TrailingZeros64(w0*gather>>56 | w1*gather>>56<<8 | w2*gather>>56<<16 | w3*gather>>56<<24)
		i, j = i+ascii, j+ascii
		for {
			pair := binary.BigEndian.Uint16((*[2]byte)(unsafe.Add(from, i))[:])
			if pair < 0x8000 {
				break
			}
			entry := d.pairs[pair&0x7FFF]
			if entry == 0 {
				return i, j
			}
			binary.LittleEndian.PutUint32((*[4]byte)(unsafe.Add(to, j))[:], entry)
			i, j = i+2, j+int(entry>>24)
			if i > lastSrc || j > lastDst {
				break
			}
		}
	}
	return i, j
}

// findTrails reports whether src is only ASCII and valid pairs, and if so sets out.trails.
func (d *gbDecoder) findTrails(out *Decoded, src []byte) bool {
	if len(src) > 0 && src[len(src)-1] >= utf8.RuneSelf { // it may lack its second byte
		return false
	}
	out.trails, out.doubtful = bitmapOf(out.trails, view(src)), bitmapOf(out.doubtful, view(src))
	d.ideographs.Find(out.trails, out.doubtful, view(src))
	for i, word := range out.doubtful {
		for ; word != 0; word &= word - 1 {
			if d.pairs[binary.BigEndian.Uint16(src[64*i+bits.TrailingZeros64(word)-1:])&0x7FFF] == 0 {
				return false
			}
		}
	}
	return true
}

// one decodes the character at the start of src. Its size is 0 if the bytes are invalid.
func (d *gbDecoder) one(src []byte) (r rune, size int) {
	switch lead := src[0]; {
	case lead < utf8.RuneSelf:
		return rune(lead), 1
	case lead == 0x80:
		return '€', 1
	case len(src) < 2:
		return 0, 0
	}
	if entry := d.pairs[binary.BigEndian.Uint16(src)&0x7FFF]; entry != 0 {
		var b [4]byte
		binary.LittleEndian.PutUint32(b[:], entry)
		r, _ = utf8.DecodeRune(b[:])
		return r, 2
	}
	if len(d.quads) == 0 || len(src) < 4 || src[0] == 0xFF || src[1]-'0' > 9 || src[2]-0x81 >= 126 || src[3]-'0' > 9 {
		return 0, 0
	}
	index := ((int(src[0]-0x81)*10+int(src[1]-'0'))*126+int(src[2]-0x81))*10 + int(src[3]-'0')
	if index < GBQuads {
		r = rune(binary.LittleEndian.Uint16(d.quads[2*index:]))
	} else if index >= gbSupplementary {
		r = rune(index - gbSupplementary + 0x10000)
	}
	if r == 0 || r > utf8.MaxRune {
		return 0, 0
	}
	return r, 4
}
