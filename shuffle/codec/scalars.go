package codec

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"flint/io/vector"
)

// Most records consist of 64-bit numbers, bools and strings: the scalars. This file encodes and
// decodes those a word at a time. The lengths of real numbers and strings vary at random, so a loop
// over their bytes would be mispredicted for nearly each. Varints are those of encoding/binary.

// compound reports whether o is not of a scalar.
func compound(o op) bool {
	return o.kind != opWord && o.kind != opBool && o.kind != opInt64 && o.kind != opUint64 && o.kind != opString
}

const (
	continued     = 0x8080808080808080 // the bit of each byte that says another follows
	continuedHalf = 0x808080
	shortString   = 32
)

// scalarRoom is the most that appendScalars writes for a part without making room.
const scalarRoom = 1 + shortString

// appendScalars appends the parts of *base that ops describe. It may overwrite dst's spare capacity.
//
//go:nocheckptr
func appendScalars(dst []byte, ops []op, base unsafe.Pointer) []byte {
	if cap(dst)-len(dst) < scalarRoom*len(ops) {
		return appendScalarsSlowly(dst, ops, base)
	}
	start, n := unsafe.Pointer(unsafe.SliceData(dst)), len(dst)
	for i := range ops {
		p, to := unsafe.Add(base, ops[i].off), unsafe.Add(start, n)
		switch kind := ops[i].kind; kind {
		case opInt64, opUint64:
			x := *(*uint64)(p)
			if kind == opInt64 {
				x = zigzag(x)
			}
			last := (bits.Len64(x|1) - 1) * 37 >> 8 // a division by 7
			if x < 1<<28 {
				binary.LittleEndian.PutUint32((*[4]byte)(to)[:], spreadHalf(uint32(x))|continuedHalf>>((24-8*last)&31))
			} else if x < 1<<56 {
				binary.LittleEndian.PutUint64((*[8]byte)(to)[:], spread(x)|continued&(1<<(8*last&63)-1))
			} else {
				return appendScalarsSlowly(dst[:n], ops[i:], base)
			}
			n += last + 1
		case opString:
			s := *(*string)(p)
			if !loadable(s) {
				return appendScalarsSlowly(dst[:n], ops[i:], base)
			}
			*(*byte)(to) = byte(len(s))
			load((*[shortString]byte)(unsafe.Add(to, 1)), s)
			n += 1 + len(s)
		case opBool:
			*(*byte)(to) = *(*byte)(p)
			n++
		default:
			binary.LittleEndian.PutUint64((*[8]byte)(to)[:], *(*uint64)(p))
			n += 8
		}
	}
	return dst[:n]
}

// appendScalarsSlowly takes the first part whatever it is, and leaves the rest to appendScalars.
func appendScalarsSlowly(dst []byte, ops []op, base unsafe.Pointer) []byte {
	switch p := unsafe.Add(base, ops[0].off); ops[0].kind {
	case opInt64:
		dst = binary.AppendUvarint(dst, zigzag(*(*uint64)(p)))
	case opUint64:
		dst = binary.AppendUvarint(dst, *(*uint64)(p))
	case opString:
		dst = appendString(dst, *(*string)(p))
	case opBool:
		dst = append(dst, *(*byte)(p))
	default:
		dst = binary.LittleEndian.AppendUint64(dst, *(*uint64)(p))
	}
	return appendScalars(dst, ops[1:], base)
}

func zigzag(x uint64) uint64 { return x<<1 ^ uint64(int64(x)>>63) }

// loadable reports whether s is short, and the shortString bytes from its start can be read.
func loadable(s string) bool { return len(s) <= shortString && vector.Within(s, shortString) }

// load copies a loadable string with whatever lies behind it, which the caller must ignore.
//
//go:nocheckptr
//go:norace
func load(dst *[shortString]byte, s string) {
	from, to := (*[2][16]byte)(unsafe.Pointer(unsafe.StringData(s))), (*[2][16]byte)(unsafe.Pointer(dst))
	to[0] = from[0] // one statement would copy them twice
	to[1] = from[1]
}

// spread puts each seven of 56 bits in a byte of their own, and gather undoes that.
func spread(x uint64) uint64 {
	x = x&0x000000000fffffff | x&0x00fffffff0000000<<4
	x = x&0x00003fff00003fff | x&0x0fffc0000fffc000<<2
	return x&0x007f007f007f007f | x&0x3f803f803f803f80<<1
}

// spreadHalf is spread for 28 bits. Adding a part to the number doubles that part.
func spreadHalf(x uint32) uint32 {
	x += x &^ 0x3fff * 3
	return x + x&0x3f803f80
}

func gather(x uint64) uint64 {
	x = x&0x007f007f007f007f | x&0x7f007f007f007f00>>1
	x = x&0x00003fff00003fff | x&0x3fff00003fff0000>>2
	return x&0x000000000fffffff | x&0x0fffffff00000000>>4
}

// readScalars decodes the parts of *base that ops describe. With borrow, strings point into src.
func readScalars(src []byte, ops []op, base unsafe.Pointer, borrow bool) (rest []byte, err error) {
	for i := range ops {
		p := unsafe.Add(base, ops[i].off)
		switch kind := ops[i].kind; kind {
		case opInt64, opUint64:
			var x, ends uint64
			if cap(src) >= 8 {
				x = binary.LittleEndian.Uint64(src[:8])
				ends = ^x & continued
			}
			n := bits.TrailingZeros64(ends)/8 + 1
			if x = gather(x & (ends ^ (ends - 1))); ends == 0 || n > len(src) {
				if x, n = binary.Uvarint(src); n <= 0 {
					return nil, ErrCorrupt
				}
			}
			if kind == opInt64 {
				x = x>>1 ^ -(x & 1)
			}
			*(*uint64)(p), src = x, src[n:]
		case opString:
			var text []byte
			if len(src) > 0 && int(src[0]) < min(len(src), 0x80) {
				text, src = src[1:1+src[0]], src[1+src[0]:]
			} else if long, rest, ok := cutText(src); ok {
				text, src = long, rest
			} else {
				return nil, ErrCorrupt
			}
			if borrow && len(text) > 0 {
				*(*string)(p) = unsafe.String(&text[0], len(text))
			} else {
				*(*string)(p) = string(text)
			}
		case opBool:
			if len(src) == 0 || src[0] > 1 {
				return nil, ErrCorrupt
			}
			*(*byte)(p), src = src[0], src[1:]
		default:
			if len(src) < 8 {
				return nil, ErrCorrupt
			}
			*(*uint64)(p), src = binary.LittleEndian.Uint64(src), src[8:]
		}
	}
	return src, nil
}

// cutText returns the bytes of the string that starts src.
func cutText(src []byte) (text, rest []byte, ok bool) {
	size, n := binary.Uvarint(src)
	if n <= 0 || size > uint64(len(src)-n) {
		return nil, nil, false
	}
	return src[n : n+int(size)], src[n+int(size):], true
}
