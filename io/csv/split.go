package csv

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"flint/io/vector"
)

// appendSplit appends the parts of line between separators. Cells are mostly too short to repay a
// search each, so it tests eight bytes at a time for a separator of one byte.
func appendSplit(cells []string, line, sep string) []string {
	if len(sep) > 1 {
		return slices.AppendSeq(cells, strings.SplitSeq(line, sep))
	}
	const ones, low7 = vector.Ones, 0x7F * vector.Ones
	bytes, pattern := unsafe.Slice(unsafe.StringData(line), len(line)), ones*uint64(sep[0])
	start, i := 0, 0
	for ; i+8 <= len(bytes); i += 8 {
		x := binary.LittleEndian.Uint64(bytes[i:]) ^ pattern
		// The high bit is set in just those bytes of x that are zero.
		for found := ^((x&low7 + low7) | x | low7); found != 0; found &= found - 1 {
			at := i + bits.TrailingZeros64(found)/8
			cells, start = append(cells, line[start:at]), at+1
		}
	}
	for ; i < len(line); i++ {
		if line[i] == sep[0] {
			cells, start = append(cells, line[start:i]), i+1
		}
	}
	return append(cells, line[start:])
}
