//go:build !amd64

package vector

// Fallbacks yields nothing, as this processor has only one form of each loop.
func Fallbacks(func(name string) bool) {}

// With these false, the compiler drops every call of the functions below.
const accelerated, wide = false, false

func positionsFast(*uint32, []uint64, uint32) int      { return 0 }
func positionsWide(*uint32, []uint64, uint32) int      { return 0 }
func unpackFast(*Unpacker, *uint32, *byte, int) uint32 { return 0 }
func validFast(*pairTables, []byte) bool               { return false }

func pairsFast(_ *Pairs, _, _ *uint64, _ string, _ uint64) uint64       { return 0 }
func fieldsWide(string, byte, uint64) (uint64, uint64, int)             { return 0, 0, 0 }
func unsnappyFast(_ *[256]snappyStep, _, _ []byte, d, s int) (int, int) { return d, s }
func lineEndsWide(_, _, _ *uint64, _ int) int                           { return 0 }
func compressWide(_ *byte, _ string, _, _, _ *uint64) int               { return 0 }
func decodePairsFast(_, _ *byte, _ []uint32, _ *[1 << 15]uint32) int    { return 0 }
