package shuffle

import (
	"bufio"
	"bytes"
	"io"
	"unsafe"

	"flint/shuffle/codec"
)

// Buckets collects records in numbered buckets, each in the order of arrival, and spills them to
// one file as the budget requires.
//
// Each bucket fills one open frame at a time. Only full frames are spilled, so where frames end
// depends on the records alone, and the output is the same under every budget.
type Buckets struct {
	space    Space
	quota    Quota
	buckets  []bucket
	maxFrame int
	held     int64    // capacity of the full frames in memory
	free     [][]byte // frames of capacity maxFrame, to use again

	file    File
	out     *bufio.Writer
	spilled int64
}

type bucket struct {
	open    []byte
	full    [][]byte
	extents []extent // frames that precede the full ones
	size    int64    // of all but the open frame
	digest  uint64
}

const (
	minFrame = 256
	// openFrames is what all open frames may take, unless that makes them less than minFrame. They
	// are written in no order, so they should fit the processor's cache.
	openFrames = 800 << 10
)

// NewBuckets returns n empty buckets. The caller closes them.
func NewBuckets(space Space, n int) *Buckets {
	return &Buckets{
		space:    space,
		quota:    space.Quota(),
		buckets:  make([]bucket, n),
		maxFrame: min(max(openFrames/n, minFrame), frameSize),
	}
}

// Add appends a record to bucket i.
func (b *Buckets) Add(i int, key, value []byte) error {
	bucket := &b.buckets[i]
	if need := maxPrefix + len(key) + len(value); need > cap(bucket.open)-len(bucket.open) {
		if err := b.turn(bucket, need); err != nil {
			return err
		}
	}
	bucket.open = AppendRecord(bucket.open, key, value)
	if cap(bucket.open) > b.maxFrame {
		b.finish(bucket) // left open, one in each bucket, outsize frames would escape the budget
	}
	return nil
}

// AddAlone is Add for a record that starts a frame, so that a reader of frames finds it with no search.
func (b *Buckets) AddAlone(i int, key, value []byte) error {
	b.finish(&b.buckets[i])
	return b.Add(i, key, value)
}

// shortRecord is the size up to which a record is moved whole, with what lies behind it.
const shortRecord = 48

// Scatter adds each of records to the bucket that choose gives for its key, and returns their number.
// With no choose, that is the [HashPartition] of the key.
func (b *Buckets) Scatter(records []byte, choose func(key []byte) int) (n int64, err error) {
	for at := 0; at < len(records) && err == nil; n++ {
		record := records[at:]
		start, mid, end := shortBounds(record)
		if start == 0 {
			start, mid, end = longBounds(record)
		}
		at += end
		var i int
		if choose == nil {
			i = HashPartition(codec.Hash(record[start:mid]), len(b.buckets))
		} else {
			i = choose(record[start:mid])
		}
		// With this much room, Add would not end the frame either.
		open := &b.buckets[i].open
		if used := len(*open); end <= shortRecord && cap(record) >= shortRecord && cap(*open)-used >= maxPrefix+shortRecord {
			from, to := (*[shortRecord / 16][16]byte)(unsafe.Pointer(&record[0])), (*[shortRecord / 16][16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(*open)), used))
			to[0] = from[0] // one statement would copy them twice
			to[1] = from[1]
			to[2] = from[2]
			*open = (*open)[:used+end]
		} else {
			err = b.Add(i, record[start:mid], record[mid:end])
		}
	}
	return n, err
}

// turn gives a bucket a new open frame with room for need bytes. Frames start small and grow, so
// that a small output takes little memory however many buckets it has.
func (b *Buckets) turn(bucket *bucket, need int) error {
	if need > maxRecord {
		return errRecordTooLarge
	}
	size := max(min(max(4*cap(bucket.open), minFrame), b.maxFrame), headerSize+need)
	b.finish(bucket)
	if !b.quota.Fit(b.held) {
		if err := b.spill(); err != nil {
			return err
		}
	}
	if last := len(b.free) - 1; last >= 0 && size == b.maxFrame {
		bucket.open, b.free = b.free[last][:headerSize], b.free[:last]
	} else {
		bucket.open = make([]byte, headerSize, size)
	}
	if size <= b.maxFrame {
		clear(bucket.open[:size]) // one sweep brings it into the cache faster than its records would
	}
	return nil
}

// finish ends a bucket's open frame.
func (b *Buckets) finish(bucket *bucket) {
	if bucket.open == nil {
		return
	}
	bucket.digest = seal(bucket.open, bucket.digest)
	bucket.size += int64(len(bucket.open))
	bucket.full = append(bucket.full, bucket.open)
	b.held += int64(cap(bucket.open))
	bucket.open = nil
}

// spill moves all full frames to the file.
func (b *Buckets) spill() error {
	if b.file == nil {
		file, err := b.space.NewFile()
		if err != nil {
			return err
		}
		b.file, b.out = file, bufio.NewWriterSize(file, writeSize)
	}
	for i := range b.buckets {
		bucket := &b.buckets[i]
		start := b.spilled
		for _, frame := range bucket.full {
			if _, err := b.out.Write(frame); err != nil {
				return err
			}
			b.spilled += int64(len(frame))
			if cap(frame) == b.maxFrame {
				b.free = append(b.free, frame)
			}
		}
		if b.spilled > start {
			bucket.extents = append(bucket.extents, extent{start, b.spilled - start})
		}
		bucket.full = nil
	}
	b.held = 0
	return b.out.Flush()
}

// writeSize is the most that is gathered for one write.
const writeSize = 256 << 10

// Seal ends the adding, so that the buckets can be read.
func (b *Buckets) Seal() {
	for i := range b.buckets {
		b.finish(&b.buckets[i])
	}
	b.free = nil
	b.quota.Set(b.held)
}

// Evict seals the buckets and moves them wholly to disk.
func (b *Buckets) Evict() error {
	b.Seal()
	err := b.spill()
	b.free, b.out = nil, nil
	b.quota.Set(0)
	return err
}

// Open points r at bucket i, which must be sealed. A bucket can be read any number of times.
func (b *Buckets) Open(r *Reader, i int) {
	bucket := &b.buckets[i]
	parts := make([]io.Reader, 0, len(bucket.extents)+len(bucket.full))
	for _, e := range bucket.extents {
		parts = append(parts, e.in(b.file))
	}
	for _, frame := range bucket.full {
		parts = append(parts, bytes.NewReader(frame))
	}
	r.Reset(io.MultiReader(parts...), bucket.size)
}

// Export seals the buckets and writes them to w in order. It returns the size of each, and a
// checksum of the whole.
func (b *Buckets) Export(w io.Writer) (sizes []int64, sum uint64, err error) {
	b.Seal()
	// Hiding w's ReadFrom keeps small extents from becoming a system call each.
	out := bufio.NewWriterSize(struct{ io.Writer }{w}, int(min(b.held+b.spilled+1, writeSize)))
	sizes = make([]int64, len(b.buckets))
	for i := range b.buckets {
		bucket := &b.buckets[i]
		for _, e := range bucket.extents {
			if _, err := io.CopyN(out, e.in(b.file), e.length); err != nil {
				return nil, 0, err
			}
		}
		for _, frame := range bucket.full {
			if _, err := out.Write(frame); err != nil {
				return nil, 0, err
			}
		}
		sizes[i], sum = bucket.size, Mix(sum^bucket.digest)
	}
	return sizes, sum, out.Flush()
}

// Close gives back the buckets' memory and file.
func (b *Buckets) Close() {
	discard(b.file)
	b.quota.Set(0)
	*b = Buckets{quota: b.quota}
}
