package shuffle

import (
	"math/bits"
	"slices"
)

// A Ranker orders the values of records whose keys are equal. It works on decoded values, which it
// keeps in numbered slots. Only a few thousand are in use at once.
type Ranker interface {
	Load(slot int, value []byte) error
	Compare(a, b int) int
}

// A Sorter sorts records stably by the bytes of their keys, however many they are.
type Sorter struct {
	quota  Quota
	ranker Ranker
	runs   *Runs

	records        Arena
	count          int
	minKey, maxKey int    // lengths, of the records being sorted
	skipped        int    // bytes with which all their keys start
	items          []item // one for each record, then as many spare
}

// NewSorter returns an empty sorter, which the caller closes. ranker may be nil.
func NewSorter(space Space, ranker Ranker) *Sorter {
	return &Sorter{quota: space.Quota(), ranker: ranker, runs: NewRuns(space, ranker)}
}

// Add adds some records.
func (s *Sorter) Add(records []byte) error {
	s.records.AddAll(records)
	s.count += int(CountRecords(records))
	if s.quota.Fit(s.records.Size() + int64(s.count)*2*itemSize) {
		return nil
	}
	return s.spill()
}

// spill writes the records in memory as one run.
func (s *Sorter) spill() error {
	sorted, err := s.sort()
	if err != nil {
		return err
	}
	if err := s.runs.AddRun(sorted); err != nil {
		return err
	}
	s.records.Reset()
	s.count = 0
	return nil
}

// Sorted ends the adding and returns the records in order.
func (s *Sorter) Sorted() (Cursor, error) {
	if s.runs.Len() == 0 {
		return s.sort()
	}
	if err := s.spill(); err != nil {
		return nil, err
	}
	s.release()
	return s.runs.Merge()
}

func (s *Sorter) release() {
	s.records, s.items = Arena{}, nil
	s.quota.Set(0)
}

// Reset empties the sorter, for other records.
func (s *Sorter) Reset() {
	if s.records.Reset(); !s.quota.Trifling(s.quota.held) {
		s.release()
	}
	s.runs.Close()
	s.count = 0
}

// Close gives back the sorter's memory and files.
func (s *Sorter) Close() {
	s.release()
	s.runs.Close()
}

// sort sorts the records in memory.
func (s *Sorter) sort() (Cursor, error) {
	if len(s.items) < 2*s.count {
		s.items = nil // so that a collection during the allocation can free it
		s.items = make([]item, 2*s.count+s.count/32)
	}
	items, spare := s.items[:0:s.count], s.items[s.count:2*s.count]
	least, most := maxRecord, 0
	for i, chunk := range s.records.chunks {
		for at := 0; at < len(chunk); {
			start, mid, end := shortBounds(chunk[at:])
			if start == 0 {
				start, mid, end = longBounds(chunk[at:])
			}
			items = append(items, item{prefixOf(chunk[at+start : at+mid]), locOf(i, at)})
			least, most, at = min(least, mid-start), max(most, mid-start), at+end
		}
	}
	s.minKey, s.maxKey = least, most
	s.skipShared(items)
	sortWords(items, spare)
	err := s.breakTies(items, spare, s.skipped+8)
	return &itemCursor{records: &s.records, items: items, ahead: BatchLen}, err
}

// skipShared takes the words of long keys from past the bytes that all share, as those of a range do.
func (s *Sorter) skipShared(items []item) {
	if s.skipped = 0; s.maxKey <= 8 {
		return
	}
	var differ uint64
	for _, it := range items {
		differ |= it.word ^ items[0].word
	}
	if s.skipped = min(bits.LeadingZeros64(differ)/8, s.minKey); s.skipped > 0 {
		for i := range items {
			key, _ := s.records.At(items[i].loc)
			items[i].word = prefixOf(key[s.skipped:])
		}
	}
}

// breakTies finishes sorting items that are in the order of their words, which reach to depth.
func (s *Sorter) breakTies(items, spare []item, depth int) error {
	allEnded := s.minKey == s.maxKey && s.maxKey <= depth
	if allEnded && s.ranker == nil {
		return nil
	}
	for len(items) > 1 {
		n := 1
		for n < len(items) && items[n].word == items[0].word {
			n++
		}
		tied := items[:n]
		switch {
		case n == 1:
		case allEnded || depth > s.skipped+8 && byte(tied[0].word) != goesOn:
			if err := s.rank(tied, spare); err != nil {
				return err
			}
		default:
			for i := range tied {
				if i%BatchLen == 0 {
					s.records.warmItems(tied[i:])
				}
				key, _ := s.records.At(tied[i].loc)
				tied[i].word = deepWord(key, depth)
			}
			sortWords(tied, spare[:n])
			if n == len(items) { // loop, so that long equal keys do not recurse deeply
				depth += 7
				continue
			}
			if err := s.breakTies(tied, spare, depth+7); err != nil {
				return err
			}
		}
		items = items[n:]
	}
	return nil
}

// A block is as many values as are decoded and sorted at once: few enough to stay in the cache.
const (
	minBlock, maxBlock = 16, 4 << 10
	blockBytes         = 256 << 10
)

// rank sorts items whose keys are equal, in blocks that it then merges.
func (s *Sorter) rank(items, spare []item) error {
	if s.ranker == nil {
		return nil
	}
	var blocks []Cursor
	for rest := items; len(rest) > 0; {
		n, err := s.rankBlock(rest)
		if err != nil || n == len(items) {
			return err
		}
		blocks, rest = append(blocks, &itemCursor{records: &s.records, items: rest[:n], ahead: 8}), rest[n:]
	}
	m := newMerger(blocks, s.ranker)
	for i := range items {
		if _, _, ok := m.Next(); !ok {
			return m.Err()
		}
		spare[i].loc = m.winner().(*itemCursor).last
	}
	copy(items, spare)
	return nil
}

// rankBlock sorts the first block of items, and returns its length.
func (s *Sorter) rankBlock(items []item) (n int, err error) {
	for size := 0; n < min(len(items), maxBlock) && (n < minBlock || size < blockBytes); n++ {
		if n%BatchLen == 0 {
			s.records.warmItems(items[n:])
		}
		_, value := s.records.At(items[n].loc)
		if err := s.ranker.Load(n, value); err != nil {
			return 0, err
		}
		items[n].word, size = uint64(n), size+len(value)
	}
	slices.SortFunc(items[:n], func(a, b item) int {
		if order := s.ranker.Compare(int(a.word), int(b.word)); order != 0 {
			return order
		}
		return int(a.word) - int(b.word)
	})
	return n, nil
}

// warmItems brings the records of the first batch of items into the cache.
func (a *Arena) warmItems(items []item) {
	var locs [BatchLen]Loc
	items = items[:min(BatchLen, len(items))]
	for i, it := range items {
		locs[i] = it.loc
	}
	a.warm(locs[:len(items)])
}

// An itemCursor yields records from an arena in the order of items.
type itemCursor struct {
	records *Arena
	items   []item
	ahead   int // how many records to warm at once: a power of two, small if cursors share the cache
	last    Loc // of the record yielded last
}

func (c *itemCursor) Next() (key, value []byte, ok bool) {
	if len(c.items) == 0 {
		return nil, nil, false
	}
	if len(c.items)&(c.ahead-1) == 0 {
		c.records.warmItems(c.items[:c.ahead])
	}
	c.last, c.items = c.items[0].loc, c.items[1:]
	key, value = c.records.At(c.last)
	return key, value, true
}

func (c *itemCursor) Err() error { return nil }
