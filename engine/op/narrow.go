package op

import (
	"cmp"
	"errors"
	"unsafe"

	"flint/engine/task"
	"flint/shuffle"
)

// Open implements [task.Node].
func (n Range) Open(t *task.Task) (task.Stream, error) {
	step := cmp.Or(n.Step, 1)
	// Unsigned distances do not overflow, wherever the ends lie.
	var count uint
	if step > 0 && n.Start < n.End {
		count = (uint(n.End)-uint(n.Start)-1)/uint(step) + 1
	} else if step < 0 && n.Start > n.End {
		count = (uint(n.Start)-uint(n.End)-1)/-uint(step) + 1
	}
	return func(next task.Sink) error {
		record, number := new(int), n.Start
		for left := count; left > 0; left -= min(left, tallyStep) {
			size := int64(min(left, tallyStep))
			for i := range size {
				*record, number = number, number+step
				if !next(task.Ref(record)) {
					t.Meter.InputRows.Add(i + 1)
					return nil
				}
			}
			t.Meter.InputRows.Add(size)
		}
		return nil
	}, nil
}

// Open implements [task.Node].
func (n Values) Open(t *task.Task) (task.Stream, error) {
	values := newPart(t, 0, t.Type(n.Type))
	return stream(func(next task.Sink) (err error) {
		t.Meter.InputBytes.Add(int64(len(n.Rows.Data)))
		t.Meter.InputRows.Add(int64(n.Rows.Count))
		record, data := variable(values.Type()), n.Rows.Data
		for i := 0; i < n.Rows.Count && err == nil; i++ {
			if data, err = values.View(data, record); err == nil {
				err = send(next, record)
			}
		}
		return err
	})
}

// Open implements [task.Node].
func (n Steps) Open(t *task.Task) (task.Stream, error) {
	in, err := n.Input.Open(t)
	return func(next task.Sink) error { return in(t.Steps(n.Func)(next)) }, err
}

// Open implements [task.Node].
func (n Accumulate) Open(t *task.Task) (task.Stream, error) {
	in, err := n.Input.Open(t)
	return func(next task.Sink) error {
		var acc task.Ref
		add := t.Steps(n.Func)(func(given task.Ref) bool {
			acc = given
			return true
		})
		t.Steps(n.Zero)(func(zero task.Ref) bool {
			newPart(t, 0, t.Type(n.Type)).Assign(acc, zero)
			return true
		})(task.Ref(new(int)))
		err := firstError(in(add), t.Err())
		if err == nil {
			next(acc)
		}
		return err
	}, err
}

// Open implements [task.Node].
func (n Partition) Open(t *task.Task) (task.Stream, error) {
	in, err := n.Input.Open(t)
	return func(next task.Sink) error {
		var failed error
		read := func(sink task.Sink) {
			if failed == nil {
				failed = in(sink)
			}
		}
		// To the function, a failure looks like the end of its input; what it then yields is dropped.
		t.PartitionFunc(n.Func)(n.Index, read, func(record task.Ref) bool { return failed == nil && next(record) })
		return failed
	}, err
}

// Open implements [task.Node].
func (n Concat) Open(t *task.Task) (task.Stream, error) {
	return stream(func(next task.Sink) error {
		for _, input := range n.Inputs {
			in, err := input.Open(t)
			if err != nil {
				return err
			}
			if err := each(t, in, func(record task.Ref) error { return send(next, record) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// Open implements [task.Node].
func (n Limit) Open(t *task.Task) (task.Stream, error) {
	in, err := n.Input.Open(t)
	return func(next task.Sink) error {
		left, skip := n.N, n.Skip
		if left <= 0 {
			return nil
		}
		return in(func(record task.Ref) bool {
			if skip > 0 {
				skip--
				return true
			}
			left--
			return next(record) && left > 0
		})
	}, err
}

// Open implements [task.Node].
func (n Enumerate) Open(t *task.Task) (task.Stream, error) {
	in, err := n.Input.Open(t)
	pair := t.Type(n.Type)
	first := fieldPart(t, 0, pair, 0)
	offset, _ := second(pair)
	return func(next task.Sink) error {
		out, index, stride := variable(pair), n.Start, cmp.Or(n.Stride, 1)
		wanted := true
		err := in(func(record task.Ref) bool {
			if n.Counted && index == n.Start+n.Count {
				return t.Fail(recounted())
			}
			first.Assign(out, record)
			*(*int)(unsafe.Add(out, offset)) = index
			index += stride
			wanted = next(out)
			return wanted
		})
		if err == nil && wanted && n.Counted && index != n.Start+n.Count {
			return recounted()
		}
		return err
	}, err
}

func recounted() error {
	return task.DataError(errors.New("a lost partition had another number of records when it was computed again, " +
		"so ZipWithIndex cannot number them; call it again, or make the functions before it deterministic"))
}

// Open implements [task.Node].
func (n Match) Open(t *task.Task) (task.Stream, error) {
	in, err := n.Input.Open(t)
	if err != nil {
		return nil, err
	}
	keys := setFormat(t, t.Type(n.Type).Field(0).Type)
	return stream(func(next task.Sink) error {
		return each(t, in, func(record task.Ref) error {
			key, _, err := keys.encode(record)
			if err != nil || string(key) != string(n.Key) {
				return err
			}
			return send(next, record)
		})
	})
}

// A pairing is what [Zip] and [Cartesian] share: the right side is stored first, and then read
// back while the left side streams by.
type pairing struct {
	left, right *part
	stored      *shuffle.Buckets // the right side is bucket 0
	out         task.Ref
	next        task.Sink
}

func openPairing(t *task.Task, left, right task.Node, typ task.Type, run func(*pairing, task.Stream) error) (task.Stream, error) {
	lefts, err := left.Open(t)
	if err != nil {
		return nil, err
	}
	rights, err := right.Open(t)
	if err != nil {
		return nil, err
	}
	pair := t.Type(typ)
	return stream(func(next task.Sink) error {
		p := &pairing{
			left: fieldPart(t, 0, pair, 0), right: fieldPart(t, 0, pair, 1),
			stored: shuffle.NewBuckets(spaceOf(t), 1), out: variable(pair), next: next,
		}
		defer p.stored.Close()
		store := func(key, value []byte) error { return p.stored.Add(0, key, value) }
		if err := encoded(t, rights, plainFormat(t, p.right.Type())).each(store); err != nil {
			return err
		}
		p.stored.Seal()
		return run(p, lefts)
	})
}

// send passes on the pair of the left record that is in place and this right one.
func (p *pairing) send(right []byte) error {
	if err := p.right.decode(right, p.out); err != nil {
		return err
	}
	return send(p.next, p.out)
}

var errZipLengths = task.DataError(errors.New(
	"the partitions to zip have different numbers of records; join by ZipWithIndex instead"))

// Open implements [task.Node].
func (n Zip) Open(t *task.Task) (task.Stream, error) {
	return openPairing(t, n.Left, n.Right, n.Type, func(p *pairing, lefts task.Stream) error {
		var rights shuffle.Reader
		p.stored.Open(&rights, 0)
		err := each(t, lefts, func(left task.Ref) error {
			_, right, ok := rights.Next()
			if !ok {
				return firstError(rights.Err(), errZipLengths)
			}
			p.left.Assign(p.out, left)
			return p.send(right)
		})
		if _, _, more := rights.Next(); more && err == nil {
			return errZipLengths
		}
		return firstError(err, rights.Err())
	})
}

// Open implements [task.Node].
func (n Cartesian) Open(t *task.Task) (task.Stream, error) {
	return openPairing(t, n.Left, n.Right, n.Type, func(p *pairing, lefts task.Stream) error {
		rights := bucketSource(p.stored, 0)
		f := plainFormat(t, p.left.Type())
		return each(t, lefts, func(record task.Ref) error {
			_, left, err := f.encode(record)
			if err != nil {
				return err
			}
			return rights.each(func(_, right []byte) error {
				// Decoding afresh keeps the pairs from sharing memory.
				if err := p.left.decode(left, p.out); err != nil {
					return err
				}
				return p.send(right)
			})
		})
	})
}
