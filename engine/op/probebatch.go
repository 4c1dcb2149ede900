package op

import (
	"unsafe"

	"flint/engine/task"
	"flint/io/vector"
	"flint/shuffle"
)

// nearKeys is the most keys of a join's table that are taken to fit a core's own caches.
const nearKeys = 32 << 10

// A probeBatch sets flat rows aside until it has enough for their waits for a large table to overlap.
type probeBatch struct {
	table          *buildTable
	index          *tableIndex
	keys           *keyPart
	pairs          *part
	rows           *slots
	join           func(row task.Ref, key int) bool // reports whether more rows are wanted
	wantsUnmatched bool

	batch  shuffle.Batch
	absent [shuffle.BatchLen]bool
	bytes  []byte
}

// take reports whether more rows are wanted. An unmatchable row is not looked up.
func (p *probeBatch) take(row task.Ref, unmatchable bool) bool {
	ints, b := p.index.ints, &p.batch
	absent := unmatchable || ints != nil && !ints.has(*(*int64)(row)) || p.index.lacks(row)
	if absent && !p.wantsUnmatched {
		return true
	}
	p.pairs.Assign(p.rows.add(b.Len), row)
	if p.absent[b.Len] = absent; ints == nil {
		start := len(p.bytes)
		p.bytes = must(p.keys.canonical.Append(p.bytes, row))
		b.Keys[b.Len] = p.bytes[start:]
	}
	b.Len++
	return b.Len < shuffle.BatchLen || p.flush()
}

func (p *probeBatch) flush() bool {
	b := &p.batch
	numbers := b.Numbers[:b.Len]
	if ints := p.index.ints; ints == nil {
		p.table.keys.Find(b)
	} else {
		var places [shuffle.BatchLen]unsafe.Pointer
		for j := range numbers {
			if places[j] = unsafe.Pointer(&ints.numbers[0]); !p.absent[j] {
				places[j] = unsafe.Pointer(&ints.numbers[ints.rank(*(*int64)(p.rows.at(j)))])
			}
		}
		vector.Prefetch(places[:b.Len])
		for j := range numbers {
			numbers[j] = int(*(*int32)(places[j]))
		}
	}
	p.table.rows.Warm(numbers)
	b.Len, p.bytes = 0, p.bytes[:0]
	for j, i := range numbers {
		if p.absent[j] {
			i = -1
		}
		if (i >= 0 || p.wantsUnmatched) && !p.join(p.rows.at(j), i) {
			return false
		}
	}
	return true
}
