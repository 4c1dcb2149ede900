package codec

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// Which way a scalar is written or read depends on the capacity of the buffer, and must not show.
func TestScalarsIgnoreSpareCapacity(t *testing.T) {
	type record struct {
		I int64
		S string
		B bool
		U uint64
	}
	c, r := codecOf[record](t), rand.New(rand.NewPCG(1, 0))
	const page = 4 << 10
	text := strings.Repeat("\xff\x80a\x00", page)
	for range 20000 {
		start := r.IntN(len(text) - 200)
		in := record{int64(r.Uint64()) >> r.IntN(64), text[start:][:r.IntN(1+r.IntN(200))], true, r.Uint64() >> r.IntN(65)}
		want := binary.AppendUvarint(append(appendString(binary.AppendVarint(nil, in.I), in.S), 1), in.U)
		got, err := c.Append(bytes.Repeat([]byte{0x81}, r.IntN(80))[:0], unsafe.Pointer(&in))
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%+v is written as %x, %v; want %x", in, got, err, want)
		}
		var out record
		if rest, err := c.Read(got, unsafe.Pointer(&out)); err != nil || len(rest) > 0 || out != in {
			t.Fatalf("%+v is read as %+v, %v", in, out, err)
		}
		short := got[:r.IntN(len(got))]
		if _, err := c.Read(short, unsafe.Pointer(&out)); err == nil {
			t.Fatalf("%x is read although it is cut short", short)
		}
		if Hash(short) != Hash(slices.Clip(short)) {
			t.Fatalf("the hash of %x depends on what follows it", short)
		}
	}
}
