package scan

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"flint/io/vector"
)

// Most strings that a job makes are short and soon dropped. They are cut from slabs, which costs a
// third of an allocation each. One that is kept keeps its slab.
const (
	slabSize    = 4 << 10
	longestCut  = 256
	overrunRoom = 16 // what a copy of a fixed size may write past its end
)

// slab is what is left of the present one. It belongs to the first processor, which is a worker's only one.
var slab struct {
	bytes *[slabSize]byte
	left  int
}

// cut returns room for n bytes.
//
//go:norace
func cut(n int) unsafe.Pointer {
	if procPin() == 0 && n <= slab.left {
		room := unsafe.Add(unsafe.Pointer(slab.bytes), slabSize-slab.left)
		slab.left -= n
		procUnpin()
		return room
	}
	procUnpin()
	return cutAnew(n)
}

//go:norace
func cutAnew(n int) unsafe.Pointer {
	first := procPin() == 0
	if procUnpin(); !first {
		return unsafe.Pointer(unsafe.SliceData(make([]byte, n)))
	}
	fresh := new([slabSize]byte)
	if procPin() == 0 {
		slab.bytes, slab.left = fresh, slabSize-n
	}
	procUnpin()
	return unsafe.Pointer(fresh)
}

// procPin keeps other goroutines off this processor until procUnpin, and returns its number. It costs
// a fraction of an atomic operation.
//
//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// put copies s, perhaps with an overrun.
//
//go:nocheckptr
//go:norace
func put(to unsafe.Pointer, s string) {
	if len(s) <= overrunRoom && vector.Within(s, overrunRoom) {
		*(*[overrunRoom]byte)(to) = *(*[overrunRoom]byte)(unsafe.Pointer(unsafe.StringData(s)))
	} else {
		copy(unsafe.Slice((*byte)(to), len(s)), s)
	}
}

// Join returns the sum of the parts.
func Join(parts ...string) string {
	n := 0
	for _, part := range parts {
		n += len(part)
	}
	if n > longestCut {
		return strings.Join(parts, "")
	}
	start := cut(n + overrunRoom)
	to := start
	for _, part := range parts {
		put(to, part)
		to = unsafe.Add(to, len(part))
	}
	return unsafe.String((*byte)(start), n)
}

// Clone is string(b).
func Clone(b []byte) string {
	if len(b) > longestCut {
		return string(b)
	}
	return Join(unsafe.String(unsafe.SliceData(b), len(b)))
}

// Itoa is strconv.Itoa.
func Itoa(n int) string { return FormatInt(int64(n), 10) }

// FormatInt is strconv.FormatInt.
func FormatInt(n int64, base int) string {
	if n < 100 || n >= 1e8 || base != 10 { // the library has those under 100 ready
		return strconv.FormatInt(n, base)
	}
	// Each step halves the groups of digits, with a product in place of each division.
	word := uint64(n/1e4) | uint64(n%1e4)<<32
	high := word * 10486 >> 20 & 0x0000007F0000007F
	word = high | (word-100*high)<<16
	high = word * 103 >> 10 & 0x000F000F000F000F
	word = high | (word-10*high)<<8
	zeros := uint(bits.TrailingZeros64(word)) & 56
	to := (*[8]byte)(cut(8))
	binary.LittleEndian.PutUint64(to[:], (word|'0'*vector.Ones)>>zeros)
	return unsafe.String(&to[0], 8-zeros/8)
}
