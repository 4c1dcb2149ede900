package op

import (
	"cmp"

	"flint/engine/task"
	"flint/shuffle"
)

const (
	defaultFlushBytes = 16 << 20
	// A table is judged when it is flushed, and once it has taken this many records.
	trialRows = 128 << 10
	// A batch of large records is folded before it is full.
	maxPendingBytes = 64 << 10
)

// A precombiner combines records on the map side. It sets them aside until it has a batch, so that
// their waits for memory overlap.
type precombiner struct {
	task   *task.Task
	format *format
	policy Policy
	out    *mapOutput

	table  shuffle.Table
	folder *folder
	quota  shuffle.Quota
	rows   int64 // taken by the table since it was flushed
	gaveUp bool
	// packer takes what is flushed; and after giving up the records, if a value is an accumulator as it is.
	packer packer

	batch   shuffle.Batch              // its Values are the keys' spellings
	values  [shuffle.BatchLen]task.Ref // deep copies
	weights [shuffle.BatchLen]int      // what each refers to
	bytes   []byte                     // the keys and spellings of the batch
	weight  int                        // of all its values

	wordValues bool // values are eight bytes with no pointer, as most sums and counts are
}

func precombine(t *task.Task, in task.Stream, f *format, c *Combiner, policy Policy, out *mapOutput) error {
	policy.FlushBytes = cmp.Or(policy.FlushBytes, defaultFlushBytes)
	p := &precombiner{task: t, format: f, policy: policy, out: out, folder: newFolder(t, f, c), quota: spaceOf(t).Quota()}
	defer p.quota.Set(0)
	p.packer = packer{format: f, yield: out.scatterByHash()}
	if c != nil {
		values := newSlots(f.value.Type())
		for i := range p.values {
			p.values[i] = values.add(i)
		}
		p.wordValues = f.value.Flat() && values.size == 8
	}
	if err := firstError(in(p.take), t.Err(), p.packer.flush()); err != nil {
		return err
	}
	if err := p.foldBatch(); err != nil {
		return err
	}
	return p.flush()
}

// take is the sink of the input.
func (p *precombiner) take(record task.Ref) bool {
	if p.gaveUp && p.folder.create == nil {
		return p.packer.take(record)
	}
	key, b, n := p.format.key, &p.batch, p.batch.Len
	bytes, err := key.canonical.Append(p.bytes, record)
	if b.Keys[n] = bytes[len(p.bytes):]; key.spelled != nil && err == nil {
		start := len(bytes)
		bytes, err = key.appendSpelling(bytes, record)
		b.Values[n] = bytes[start:]
	}
	if err != nil {
		return p.task.Fail(err)
	}
	p.bytes, b.Len = bytes, n+1
	if value := p.format.value; p.wordValues {
		*(*uint64)(p.values[n]) = *(*uint64)(value.in(record))
	} else if value != nil && value.Flat() {
		value.Assign(p.values[n], value.in(record))
	} else if value != nil {
		value.Copy(p.values[n], value.in(record))
		p.weights[n] = value.Size(p.values[n])
		p.weight += p.weights[n]
	}
	if n+1 < shuffle.BatchLen && len(bytes)+p.weight < maxPendingBytes {
		return true
	}
	err = p.foldBatch()
	return err == nil || p.task.Fail(err)
}

// foldBatch empties the batch into the table, and flushes that if it is due.
func (p *precombiner) foldBatch() error {
	b, d := &p.batch, p.folder
	defer func() { b.Len, p.bytes, p.weight = 0, p.bytes[:0], 0 }()
	if p.gaveUp {
		return p.passOn()
	}
	p.table.Insert(b)
	d.warm(b.Numbers[:b.Len])
	flat := d.acc != nil && d.acc.Flat()
	for j, i := range b.Numbers[:b.Len] {
		switch {
		case i == d.len:
			d.start(b.Values[j], p.values[j])
		case flat:
			d.fold(d.accs.at(i), p.values[j])
		default:
			d.more(i, p.values[j], p.weights[j])
		}
	}

	before := p.rows
	p.rows += int64(b.Len)
	size := p.table.Size() + p.folder.size()
	if !p.quota.Fit(size) {
		p.quota.Set(size) // flushing now would make the output depend on what else is in memory
	}
	full := size >= p.policy.FlushBytes
	judged := p.policy.MayGiveUp && (full || before < trialRows && p.rows >= trialRows)
	if keys := int64(p.table.Len()); judged && keys*10 > p.rows*9 {
		p.task.Report(GaveUp{Rows: p.rows, Keys: keys})
		p.gaveUp = true
	}
	if p.gaveUp = p.gaveUp || p.policy.KeepsAll && p.table.Len() > 8*shuffle.CachedKeys; full || p.gaveUp {
		return p.flush()
	}
	return nil
}

// passOn writes each pending record as an accumulator of its own.
func (p *precombiner) passOn() error {
	d := p.folder
	for j, key := range p.batch.Keys[:p.batch.Len] {
		acc := d.accs.add(0)
		d.initialize(acc, p.values[j])
		var err error
		if d.buf, err = d.acc.Append(append(d.buf[:0], p.batch.Values[j]...), acc); err != nil {
			return err
		}
		if err := p.out.addByHash(key, d.buf); err != nil {
			return err
		}
	}
	return nil
}

// flush writes the table out and empties it.
func (p *precombiner) flush() error {
	err := p.folder.drain(p.table.Len(), func(i int, value []byte) error {
		return p.packer.add(p.table.Key(i), value)
	})
	err = firstError(err, p.packer.flush())
	if p.rows = 0; p.gaveUp {
		p.table = shuffle.Table{}
		p.quota.Set(0)
	} else {
		p.table.Reset()
	}
	return err
}
