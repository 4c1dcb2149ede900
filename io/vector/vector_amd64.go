package vector

var (
	accelerated, wide = detect()
	marksFast         = accelerated
)

// detect reports whether the processor has AVX2 and BMI1, and whether it also has AVX-512 with VBMI2.
// The system must save their registers too.
func detect() (avx2, avx512 bool) {
	has := func(word, bits uint32) bool { return word&bits == bits }
	const osxsave, avx = 1 << 27, 1 << 28
	leaves, _, _ := cpuid(0)
	if _, _, features := cpuid(1); leaves < 7 || !has(features, osxsave|avx) {
		return false, false
	}
	const bmi1, avx2Bit, bmi2, avx512F, avx512BW, vbmi2 = 1 << 3, 1 << 5, 1 << 8, 1 << 16, 1 << 30, 1 << 6
	const ymmState, zmmState = 0x06, 0xE0
	_, first, second := cpuid(7)
	saved := savedRegisters()
	avx2 = has(saved, ymmState) && has(first, bmi1|avx2Bit)
	return avx2, avx2 && has(saved, zmmState) && has(first, bmi2|avx512F|avx512BW) && has(second, vbmi2)
}

// Fallbacks yields the names of the forms that older processors run, and has each in use meanwhile.
// It is for tests, during which no other goroutine may use the package.
func Fallbacks(yield func(name string) bool) {
	defer func(was, wasWide bool) { accelerated, marksFast, wide = was, was, wasWide }(accelerated, wide)
	if wide {
		if wide = false; !yield("AVX2") {
			return
		}
	}
	if accelerated {
		accelerated, marksFast = false, false
		yield("portable")
	}
}

func cpuid(leaf uint32) (eax, ebx, ecx uint32)
func savedRegisters() uint32

// positionsFast is positionsPortable, but for positionsSlack.
//
//go:noescape
func positionsFast(dst *uint32, bitmap []uint64, base uint32) (n int)

// positionsWide is positionsFast in AVX-512.
//
//go:noescape
func positionsWide(dst *uint32, bitmap []uint64, base uint32) (n int)

// fieldsWide is Fields in AVX-512. Every processor that has that also deposits bits quickly.
//
//go:noescape
func fieldsWide(text string, sep byte, want uint64) (starts, ends uint64, n int)

// lineEndsWide sets a bit of fields for each field that ends a line, and returns the number of all.
//
//go:noescape
func lineEndsWide(fields, seps, lasts *uint64, words int) (count int)

// compressWide copies the separators, the ends of lines, and the fields whose bits are set.
//
//go:noescape
func compressWide(dst *byte, text string, fields, seps, lasts *uint64) (size int)

//go:noescape
func decodePairsFast(dst, src *byte, trails []uint32, table *[1 << 15]uint32) (written int)

// unpackFast unpacks groups of eight numbers, and reads 16 bytes from the middle of each.
//
//go:noescape
func unpackFast(u *Unpacker, dst *uint32, src *byte, groups int) (greatest uint32)

// validFast reports whether a multiple of 32 bytes is the start of some UTF-8.
//
//go:noescape
func validFast(t *pairTables, text []byte) bool

// pairsFast is [Pairs.Find] for a multiple of 64 bytes, with the carries of trailsOf. It reads the byte before them too.
//
//go:noescape
func pairsFast(p *Pairs, trails, doubtful *uint64, text string, carried uint64) (carry uint64)

// unsnappyFast decodes from dst[d] and src[s] until either ends, or a step is rare or invalid. It may
// pass their ends by snappySlack.
//
//go:noescape
func unsnappyFast(steps *[256]snappyStep, dst, src []byte, d, s int) (nextD, nextS int)
