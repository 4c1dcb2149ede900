package op

import (
	"reflect"
	"slices"
	"unsafe"

	"flint/engine/task"
)

// A rowSide is one side of the record that a [RowJoin] yields.
type rowSide struct {
	value   *part
	present *bool
	absent  task.Ref // a value that is all NULL
	wanted  bool     // by the consumer, and not only by the residual
}

// A rowJoin is a [RowJoin] at work. It is the joiner's [residual].
type rowJoin struct {
	task         *task.Task
	record       task.Ref
	probe, build rowSide
	next         task.Sink

	test     task.Sink // of the record; it sets accepted
	accepted bool
	inPlace  bool // the probing row is put in the record as it comes, and never encoded
}

func (n RowJoin) side(t *task.Task, record task.Ref, i int) rowSide {
	typ := t.Type(n.Type)
	s := rowSide{value: fieldPart(t, 0, typ, i), present: (*bool)(unsafe.Add(record, typ.Field(2+i).Offset))}
	pairs, _, _ := n.Kind.rules()
	s.absent, s.wanted = variable(s.value.Type()), pairs || i == 0
	for _, flag := range n.Nulls[i] {
		offset, _ := flag.locate(s.value.Type())
		*(*bool)(unsafe.Add(s.absent, offset)) = true
	}
	return s
}

// Open implements [task.Node].
func (n RowJoin) Open(t *task.Task) (task.Stream, error) {
	probeInput, buildInput, probeSide := n.Left, n.Right, 0
	pairs, probeRule, buildRule := n.Kind.rules()
	if n.BuildLeft {
		probeInput, buildInput, probeSide, probeRule, buildRule = buildInput, probeInput, 1, buildRule, probeRule
	}
	sides, err := openSides(t, buildInput, probeInput, n.Broadcast)
	if err != nil {
		return nil, err
	}
	return stream(func(next task.Sink) error {
		r := &rowJoin{task: t, record: variable(t.Type(n.Type)), next: next}
		r.probe, r.build = n.side(t, r.record, probeSide), n.side(t, r.record, 1-probeSide)
		j := &joiner{task: t, pairs: pairs, probeRule: probeRule, buildRule: buildRule, single: n.Kind == Single, yield: r.yield}
		if n.Residual.Entry != "" {
			j.residual, r.test = r, t.Steps(n.Residual)(func(task.Ref) bool {
				r.accepted = true
				return true
			})
		}
		if probeInput.Node != nil {
			j.probeWhole = func(p *joinPass) error { return r.probeInPlace(p, probeInput, n.Unmatchable, n.Offers) }
		}
		return j.run(sides, n.Broadcast)
	})
}

func (r *rowJoin) load(probe []byte) error {
	if r.inPlace {
		return nil
	}
	return r.probe.value.decode(probe, r.record)
}

func (r *rowJoin) accepts(build []byte) (bool, error) {
	if err := r.build.value.decode(build, r.record); err != nil {
		return false, err
	}
	r.accepted = false
	r.test(r.record)
	return r.accepted, nil
}

func (r *rowJoin) yield(_, probe, build []byte) error {
	if !r.inPlace {
		if err := r.set(&r.probe, probe); err != nil {
			return err
		}
	}
	if err := r.set(&r.build, build); err != nil {
		return err
	}
	return send(r.next, r.record)
}

func (r *rowJoin) set(side *rowSide, value []byte) error {
	*side.present = value != nil
	switch {
	case !side.wanted:
	case value == nil:
		side.value.Assign(side.value.in(r.record), side.absent)
	default:
		return side.value.decode(value, r.record)
	}
	return nil
}

// probeInPlace probes a table that holds the whole built side. A row without a match costs only
// the lookup of its key.
func (r *rowJoin) probeInPlace(p *joinPass, input Input, unmatchable Path, offers []int64) error {
	if p.table.keys.Len() == 0 && !p.probeRule.unmatched {
		return nil
	}
	in, err := input.Node.Open(r.task)
	if err != nil {
		return err
	}
	r.inPlace, *r.probe.present = true, true
	defer func() { r.inPlace = false }()

	pair := r.task.Type(input.Type)
	keys := newKeyPart(r.task, pair.Field(0).Type)
	valueOffset, _ := second(pair)
	tagOffset, _ := unmatchable.locate(pair)
	tagged := unmatchable != nil
	index := p.table.index(r.task, keys, tagged)
	ints := index.ints
	value, to, wantsUnmatched := r.probe.value, r.probe.value.in(r.record), p.probeRule.unmatched
	for i, id := range offers {
		if set := index.setAt(pair.Field(0).Type.Field(i).Offset); set != nil && id != 0 && !wantsUnmatched {
			defer r.task.Offer(id, set.bitmap())()
		}
	}
	var key []byte
	var failed error
	join := func(record task.Ref, i int) bool {
		value.Assign(to, unsafe.Add(record, valueOffset))
		failed = p.probeRow(0, i, true, nil, someRow)
		return failed == nil
	}
	if whole := newPart(r.task, 0, pair); p.table.keys.Len() > nearKeys && whole.Flat() {
		batch := &probeBatch{table: p.table, index: index, keys: keys, pairs: whole, rows: newSlots(pair), join: join, wantsUnmatched: wantsUnmatched}
		err = in(func(record task.Ref) bool {
			return batch.take(record, tagged && *(*int64)(unsafe.Add(record, tagOffset)) != 0)
		})
		if err = firstError(r.task.Err(), err, failed); err == nil {
			batch.flush()
		}
		return firstError(err, failed)
	}
	err = in(func(record task.Ref) bool {
		i := -1
		switch {
		case tagged && *(*int64)(unsafe.Add(record, tagOffset)) != 0:
		case ints == nil:
			if index.lacks(record) {
				break
			}
			if key, failed = keys.canonical.Append(key[:0], record); failed != nil {
				return false
			}
			i = p.table.keys.Number(key)
		case ints.has(*(*int64)(record)):
			i = int(ints.numbers[ints.rank(*(*int64)(record))])
		}
		return i < 0 && !wantsUnmatched || join(record, i)
	})
	return firstError(r.task.Err(), err, failed)
}

// A tableIndex spares most probes of a table the encoding and hashing of their keys.
type tableIndex struct {
	ints *intIndex // if the key is one integer, it takes the table's place
	// Otherwise a key is absent if any of these parts of it is.
	parts []keyInts
}

// keyInts are the values that one integer field of a table's keys has.
type keyInts struct {
	offset uintptr
	*intSet
}

// setAt returns the values of the keys' field at an offset, or nil.
func (x *tableIndex) setAt(offset uintptr) *intSet {
	if x.ints != nil && offset == 0 {
		return &x.ints.intSet
	}
	if i := slices.IndexFunc(x.parts, func(part keyInts) bool { return part.offset == offset }); i >= 0 {
		return x.parts[i].intSet
	}
	return nil
}

func (x *tableIndex) lacks(key task.Ref) bool {
	for i := range x.parts {
		if part := &x.parts[i]; !part.has(*(*int64)(unsafe.Add(key, part.offset))) {
			return true
		}
	}
	return false
}

// index returns the index of a sealed table. tagged says that a key has a tag for rows that match nothing.
func (b *buildTable) index(t *task.Task, keys *keyPart, tagged bool) *tableIndex {
	b.indexed.Do(func() {
		typ := keys.canonical.Type()
		var offsets []uintptr
		for field := range typ.Fields() {
			if field.Type.Kind() == reflect.Int64 {
				offsets = append(offsets, field.Offset)
			}
		}
		key, columns := variable(typ), make([][]int64, len(offsets))
		for i := range columns {
			columns[i] = make([]int64, b.keys.Len())
		}
		for n := 0; n < b.keys.Len() && offsets != nil; n++ {
			must(keys.canonical.View(b.keys.Key(n), key))
			for i, offset := range offsets {
				columns[i][n] = *(*int64)(unsafe.Add(key, offset))
			}
		}
		alone := len(columns) == typ.NumField()
		if last := len(columns) - 1; tagged {
			alone = alone && !slices.ContainsFunc(columns[last], func(tag int64) bool { return tag != 0 })
			columns = columns[:last]
		}
		for i, column := range columns {
			switch set := intSetOf(column, indexLimit(t)/int64(len(columns))); {
			case set == nil:
			case alone && len(columns) == 1:
				b.aids.ints = newIntIndex(set, column)
			default:
				b.aids.parts = append(b.aids.parts, keyInts{offsets[i], set})
			}
		}
	})
	return &b.aids
}
