package parquet

import (
	"flint/io/column"
	"flint/shuffle"
)

const maxDictionarySize = 1 << 20

// dictionary numbers the distinct values of a chunk, for as long as that pays.
type dictionary struct {
	entries column.Values
	table   shuffle.Table
	closed  bool
}

func (d *dictionary) size() int {
	return len(d.entries.Data) + 4*len(d.entries.Ends) + int(d.table.Size())
}

// index appends the index of each value. If the dictionary grows too large, or the first page
// hardly repeats itself, it takes back the page's entries and declines that page and all after it.
func (d *dictionary) index(dst []int32, v *column.Values, t column.Type) (_ []int32, ok bool) {
	width := t.Width()
	n, before, count := v.Len(width), d.entries, d.entries.Len(width)
	if d.closed || n == 0 || t.Physical == column.Bool {
		return dst, false
	}
	most := count + n
	if count == 0 {
		most = n * 3 / 4
	}
	var b shuffle.Batch
	for first := 0; first < n; first += b.Len {
		b.Len = min(shuffle.BatchLen, n-first)
		for j := range b.Len {
			b.Keys[j] = v.At(first+j, width)
		}
		d.table.Insert(&b)
		for j, i := range b.Numbers[:b.Len] {
			if dst = append(dst, int32(i)); i < count {
				continue
			}
			if count++; count > most || len(d.entries.Data)+len(b.Keys[j]) > maxDictionarySize {
				*d = dictionary{entries: before, closed: true}
				return dst, false
			}
			d.entries.Add(b.Keys[j], width)
		}
	}
	return dst, true
}
