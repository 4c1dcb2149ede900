package vector

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"
	"unsafe"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
)

func TestBitmapsAtEveryLength(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 400 {
		text := make([]byte, n)
		equal, high := make([]uint64, Words(n)), make([]uint64, Words(n))
		var positions []uint32
		for i := range text {
			if text[i] = "||}\xFC\x00\x80\x7F"[r.IntN(1+n%7)]; text[i] == '|' {
				equal[i/64] |= 1 << (i % 64)
				positions = append(positions, uint32(i))
			}
			high[i/64] |= uint64(text[i]>>7) << (i % 64)
		}
		check := func(name string, want []uint64, fill func([]uint64)) {
			got := slices.Repeat([]uint64{0xDEAD}, Words(n))
			if fill(got); !slices.Equal(got, want) {
				t.Fatalf("%s of %q is %x, want %x", name, text, got, want)
			}
		}
		check("Equal", equal, func(b []uint64) { Equal(b, string(text), '|') })
		check("equalPortable", equal, func(b []uint64) { equalPortable(b, string(text), '|') })
		check("High", high, func(b []uint64) { High(b, string(text)) })
		check("highPortable", high, func(b []uint64) { highPortable(b, string(text)) })
		portable := make([]uint32, len(positions))
		positionsPortable(portable, equal, 0)
		if got := Positions(nil, equal); !slices.Equal(got, positions) || !slices.Equal(portable, positions) {
			t.Fatalf("the positions in %q are %v and %v, want %v", text, got, portable, positions)
		}
		if got, want := IsASCII(string(text)), !slices.ContainsFunc(text, func(c byte) bool { return c >= 0x80 }); got != want {
			t.Fatalf("IsASCII(%q) = %v", text, got)
		}
	}
}

func TestPositionsOfEveryDensity(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	bitmap, want := make([]uint64, 700), []uint32{7}
	for i := range 64 * len(bitmap) {
		if r.IntN(64) < i/64%65 {
			bitmap[i/64] |= 1 << (i % 64)
			want = append(want, uint32(i))
		}
	}
	if got := Positions([]uint32{7}, bitmap); !slices.Equal(got, want) {
		t.Error("Positions is wrong")
	}
}

// atPageEnd returns a copy of text after which nothing can be read.
func atPageEnd(t *testing.T) func(text string) string {
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 2*size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil || syscall.Mprotect(pages[size:], syscall.PROT_NONE) != nil {
		t.Fatal("cannot make a guard page", err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(pages) })
	return func(text string) string {
		return unsafe.String(&pages[size-len(text)], copy(pages[size-len(text):size], text))
	}
}

func TestShortTextsAreReadWithinTheirPage(t *testing.T) {
	r, guarded := rand.New(rand.NewPCG(1, 4)), atPageEnd(t)
	for range 20_000 {
		raw, want := make([]byte, r.IntN(64)), r.Uint64()>>r.IntN(64)
		for i := range raw {
			raw[i] = "|||ab\x80"[r.IntN(3+len(raw)%4)]
		}
		var starts, ends uint64
		fields, at := strings.Split(string(raw), "|"), 0
		for i, field := range fields {
			starts, ends, at = starts|want>>i&1<<at, ends|want>>i&1<<(at+len(field)), at+len(field)+1
		}
		for _, text := range []string{string(raw), guarded(string(raw))} {
			if s, e, n := Fields(text, '|', want); s != starts || e != ends || n != len(fields) {
				t.Fatalf("fields %b of %q: got %b, %b, %d; want %b, %b", want, text, s, e, n, starts, ends)
			}
			if IsASCII(text) == strings.Contains(text, "\x80") {
				t.Fatalf("IsASCII(%q) is wrong", text)
			}
		}
	}
}

func TestUnpackAtEveryWidth(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for width := range 33 {
		u := NewUnpacker(width)
		for n := 1; n < 200; n += 1 + r.IntN(9) {
			want, packed := make([]uint32, n), make([]byte, (n*width+7)/8)
			for i := range want {
				want[i] = uint32(r.Uint64() >> 32 >> (32 - width) >> r.IntN(3))
				for bit := range width {
					at := i*width + bit
					packed[at/8] |= byte(want[i]>>bit&1) << (at % 8)
				}
			}
			for _, unpack := range []func([]uint32, []byte) uint32{u.Unpack, u.unpackPortable} {
				got := make([]uint32, n)
				if greatest := unpack(got, packed); !slices.Equal(got, want) || greatest != slices.Max(want) {
					t.Fatalf("width %d: got %v with the greatest %d, want %v", width, got, greatest, want)
				}
			}
		}
	}
}

// Every sequence of four bytes from the edges of UTF-8's ranges, at each place around the end of a vector.
func TestValidUTF8(t *testing.T) {
	const edges = "\x00\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC1\xC2\xDF\xE0\xE1\xEC\xED\xEE\xEF\xF0\xF1\xF3\xF4\xF5\xFF"
	for _, length := range []int{35, 64} {
		for _, at := range []int{14, 28, 29, 30, 31} {
			text := []byte(strings.Repeat("a", length))
			for n := range len(edges) * len(edges) * len(edges) * len(edges) {
				for i := at; i < min(at+4, length); i, n = i+1, n/len(edges) {
					text[i] = edges[n%len(edges)]
				}
				if got := ValidUTF8(text); got != utf8.Valid(text) {
					t.Fatalf("ValidUTF8(%q) is %v", text, got)
				}
			}
		}
	}
}

func TestFindMarksSecondBytesAndDoubtsAllOutsideTheSet(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	set := NewPairs([]Bytes{{High: 1 << 0xB, Low: 0xFFFF}}, []Bytes{{High: 0x7F70, Low: 0x7FFF}})
	for n := range 2000 {
		text := make([]byte, n%500)
		for i := range text {
			text[i] = "\xB1\xBF\x81|a\x20"[r.IntN(1+n%6)]
		}
		trails, doubtful := make([]uint64, Words(len(text))), make([]uint64, Words(len(text)))
		set.Find(trails, doubtful, string(text))
		for i, second := 0, false; i < len(text); i, second = i+1, !second && text[i] >= 0x80 {
			marked, doubted := trails[i/64]>>(i%64)&1 != 0, doubtful[i/64]>>(i%64)&1 != 0
			if marked != second || doubted && !second || second && !doubted && !set.Has(text[i-1], text[i]) {
				t.Fatalf("byte %d of %q: marked is %v, and doubted %v", i, text, marked, doubted)
			}
		}
	}
}

func TestUnsnappyAgreesWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 400 {
		var data []byte
		for size := r.IntN(1 << r.IntN(18)); len(data) < size; {
			length, back := 1+r.IntN(1<<r.IntN(9)), r.IntN(min(len(data), 1<<r.IntN(18))+1)
			for range length {
				if back == 0 {
					data = append(data, byte(r.Int()))
				} else {
					data = append(data, data[len(data)-back])
				}
			}
		}
		packed := s2.EncodeSnappyBetter(nil, data)
		for damage := range 8 {
			want, err := snappy.DecodeStrict(make([]byte, len(data)), packed)
			for _, fast := range []bool{accelerated, false} {
				const guard = "beyond the end"
				got := append(make([]byte, len(data)), guard...)
				ok := unsnappy(got[:len(data)], packed, fast)
				if ok != (err == nil) || ok && !bytes.Equal(got[:len(data)], want) || string(got[len(data):]) != guard {
					t.Fatalf("%d bytes, damaged %d times: %v, and the library's error is %v", len(data), damage, ok, err)
				}
			}
			if len(packed) > 4 { // past the size
				packed[3+r.IntN(len(packed)-3)] = byte(r.Int())
			}
		}
	}
}

func TestOnOlderProcessors(t *testing.T) {
	for name := range Fallbacks {
		t.Run(name, func(t *testing.T) {
			TestBitmapsAtEveryLength(t)
			TestPositionsOfEveryDensity(t)
			TestShortTextsAreReadWithinTheirPage(t)
			TestFindMarksSecondBytesAndDoubtsAllOutsideTheSet(t)
		})
	}
}
