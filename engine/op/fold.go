package op

import (
	"unsafe"

	"flint/engine/task"
	"flint/io/vector"
	"flint/shuffle"
)

// A folder keeps an accumulator for each key of a table, under the key's number. With no combiner
// it keeps only the keys' spellings, which is all that Distinct needs.
type folder struct {
	key *keyPart
	in  *part    // V; nil with no combiner
	tmp task.Ref // a V

	acc    *part // C
	accs   *slots
	create task.Sink // leaves its result in *target; nil if the first value is the accumulator
	target task.Ref
	zero   bool
	fold   task.Fold

	len       int
	spellings shuffle.Arena
	spelled   shuffle.Column[shuffle.Loc]
	heap      heapGauge
	buf       []byte
}

// newFolder returns a folder of records in format f. c may be nil.
func newFolder(t *task.Task, f *format, c *Combiner) *folder {
	d := &folder{key: f.key}
	if c == nil {
		return d
	}
	_, acc := second(t.Type(c.Type))
	d.in, d.tmp = f.value, variable(f.value.Type())
	d.acc, d.accs = newPart(t, 0, acc), newSlots(acc)
	d.zero, d.fold = c.Zero, t.Fold(c.Add)
	if c.Create.Entry != "" {
		d.create = t.Steps(c.Create)(func(created task.Ref) bool {
			d.acc.Copy(d.target, created)
			return true
		})
	}
	return d
}

// start makes the next accumulator from a value that it may keep.
func (d *folder) start(spelling []byte, value task.Ref) {
	acc := d.push(spelling)
	if acc == nil {
		return
	}
	d.initialize(acc, value)
	d.weigh(acc)
}

func (d *folder) initialize(acc, value task.Ref) {
	if d.create == nil {
		d.acc.Assign(acc, value)
		return
	}
	d.target = acc
	if d.create(value); d.zero {
		d.fold(acc, value)
	}
}

// push makes room for the next key, and returns its accumulator, if there are any.
func (d *folder) push(spelling []byte) task.Ref {
	if d.key.spelled != nil {
		d.spelled.Append(d.spellings.Add(spelling, nil))
	}
	if d.len++; d.acc == nil {
		return nil
	}
	return d.accs.add(d.len - 1)
}

// weigh accounts for a new accumulator.
func (d *folder) weigh(acc task.Ref) {
	if !d.acc.Flat() {
		d.heap.measured += int64(d.acc.Size(acc))
	}
}

// more folds a value that it may keep, of about the given size, into accumulator i.
func (d *folder) more(i int, value task.Ref, size int) {
	if d.acc == nil {
		return
	}
	d.fold(d.accs.at(i), value)
	if !d.acc.Flat() && d.heap.stale(size, d.len) {
		var total int64
		for i := range d.len {
			total += int64(d.acc.Size(d.accs.at(i)))
		}
		d.heap.set(total)
	}
}

func (d *folder) add(i int, fresh bool, value []byte) error {
	spelling, value := d.key.cut(value)
	if d.in != nil {
		if _, err := d.in.Read(value, d.tmp); err != nil {
			return err
		}
	}
	if fresh {
		d.start(spelling, d.tmp)
	} else {
		d.more(i, d.tmp, len(value))
	}
	return nil
}

func (d *folder) resume(state []byte) (err error) {
	spelling, state := d.key.cut(state)
	if acc := d.push(spelling); acc != nil {
		_, err = d.acc.Read(state, acc)
		d.weigh(acc)
	}
	return err
}

func (d *folder) warm(keys []int) {
	if d.acc == nil || d.accs.size == 0 || d.len <= shuffle.CachedKeys {
		return
	}
	var places [shuffle.BatchLen]unsafe.Pointer
	for j, i := range keys {
		places[j] = d.accs.at(i & ((i - d.len) >> 63)) // 0 stands for a new key, with no branch
	}
	vector.Prefetch(places[:len(keys)])
}

func (d *folder) divisible() bool { return false }

func (d *folder) size() int64 {
	size := d.spellings.Size() + 8*int64(d.spelled.Len()) + d.heap.estimate()
	if d.acc != nil {
		size += int64(d.len) * int64(d.accs.size)
	}
	return size
}

func (d *folder) spelling(i int) (spelling []byte) {
	if d.key.spelled != nil {
		spelling, _ = d.spellings.At(*d.spelled.At(i))
	}
	return spelling
}

func (d *folder) drain(_ int, yield func(i int, value []byte) error) (err error) {
	defer d.forget()
	for i := 0; i < d.len && err == nil; i++ {
		d.buf = append(d.buf[:0], d.spelling(i)...)
		if d.acc != nil {
			d.buf, err = d.acc.Append(d.buf, d.accs.at(i))
		}
		if err == nil {
			err = yield(i, d.buf)
		}
	}
	return err
}

// passOn is drain for flat accumulators, or none, that go to next as records in format out. They
// need no encoding on the way.
func (d *folder) passOn(keys *shuffle.Table, out *format, record task.Ref, next task.Sink) error {
	defer d.forget()
	for i := range d.len {
		if err := out.key.decode(keys.Key(i), d.spelling(i), record); err != nil {
			return err
		}
		if d.acc != nil {
			d.acc.Assign(out.value.in(record), d.accs.at(i))
		}
		if !next(record) {
			return errEnough
		}
	}
	return nil
}

func (d *folder) forget() {
	const keptBytes = 256 << 10 // as much as a slice may need
	if d.acc != nil && (!d.acc.Flat() || d.size() > keptBytes) {
		d.accs.reset()
	}
	d.len, d.heap = 0, heapGauge{rate: d.heap.rate}
	d.spellings, d.spelled = shuffle.Arena{}, shuffle.Column[shuffle.Loc]{}
}

// A heapGauge estimates the memory that accumulators refer to. Measuring means walking them all, so
// it is done only after input in proportion to their size; in between, they are taken to grow as
// they did before. The estimate depends only on the records.
type heapGauge struct {
	measured int64
	input    int64   // bytes folded in since
	rate     float64 // growth for each byte of input
}

// stale counts one folded value, and reports whether it is time to measure the n accumulators.
func (g *heapGauge) stale(size, n int) bool {
	const perValue, perAccumulator = 16, 16
	g.input += int64(size + perValue)
	return float64(g.input)*max(g.rate, 1) > float64(g.measured/2+int64(n)*perAccumulator)
}

func (g *heapGauge) set(measured int64) {
	*g = heapGauge{measured: measured, rate: float64(max(measured-g.measured, 0)) / float64(g.input)}
}

func (g *heapGauge) estimate() int64 { return g.measured + int64(g.rate*float64(g.input)) }
