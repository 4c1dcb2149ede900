package op

import (
	"bytes"
	"slices"
	"sort"

	"flint/engine/task"
	"flint/shuffle"
)

// Run implements [task.Action]. The result is [Rows] that count all records, and whose data is the
// sampled ones: their keys, or with a Compare their values.
func (a SampleKeys) Run(t *task.Task) error {
	o := a.Order.bind(t, t.Type(a.Type))
	if o.compare == nil {
		o.format.value = nil
	}
	var reservoir [][]byte
	seed, seen, size := shuffle.Mix(uint64(a.Index)), 0, 0
	count, err := consume(t, a.Input, func(record task.Ref) error {
		seen++
		i := len(reservoir)
		if i < a.N && (a.Bytes <= 0 || size < a.Bytes) {
			reservoir = append(reservoir, nil)
		} else if i = shuffle.HashPartition(shuffle.Mix(seed+uint64(seen)), seen); i >= len(reservoir) {
			return nil
		}
		var err error
		reservoir[i], err = o.format.appendRecord(reservoir[i][:0], record)
		size += len(reservoir[i])
		return err
	})
	if err != nil {
		return err
	}
	if _, err := t.Result.Write(bytes.Join(reservoir, nil)); err != nil {
		return err
	}
	return endRows(t, count)
}

// A weightedSample stands for weight records.
type weightedSample struct {
	key, value []byte
	record     task.Ref // with a Compare
	weight     float64
}

// Run implements [task.Action].
func (a ThinSamples) Run(t *task.Task) error {
	bounds, err := a.Order.bind(t, t.Type(a.Type)).bounds(a.Samples, a.N+1)
	if err != nil {
		return err
	}
	var data []byte
	for _, b := range bounds {
		data = shuffle.AppendRecord(data, b.key, b.value)
	}
	if _, err := t.Result.Write(data); err != nil {
		return err
	}
	return endRows(t, int64(len(bounds)))
}

// bounds returns the last record of each partition but the last, as far as the samples tell.
func (o ordering) bounds(results [][]byte, partitions int) ([]weightedSample, error) {
	var samples []weightedSample
	records := newSlots(o.output)
	for _, result := range results {
		rows, err := RowsOf(result)
		if err != nil {
			return nil, err
		}
		weight := float64(rows.Count) / float64(shuffle.CountRecords(rows.Data))
		err = eachRecord(rows.Data, func(key, value []byte) (err error) {
			s := weightedSample{key: key, value: value, weight: weight}
			if o.compare != nil {
				s.record = records.add(len(samples))
				err = o.format.decode(key, value, s.record)
			}
			samples = append(samples, s)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(samples, func(x, y weightedSample) int {
		if o.compare != nil {
			return o.compare(x.record, y.record)
		}
		return bytes.Compare(x.key, y.key)
	})
	weights := make([]float64, len(samples))
	for i, s := range samples {
		weights[i] = s.weight
	}
	var bounds []weightedSample
	for _, i := range shuffle.Cuts(weights, partitions) {
		bounds = append(bounds, samples[i])
	}
	return bounds, nil
}

// Run implements [task.Action].
func (a RangeWrite) Run(t *task.Task) error {
	o := a.Order.bind(t, t.Type(a.Type))
	bounds, err := o.bounds(a.Samples, a.Target.Partitions)
	if err != nil {
		return err
	}
	return a.Target.write(t, a.Input, func(in task.Stream, out *mapOutput) error {
		if o.compare == nil {
			keys := make([][]byte, len(bounds))
			for i, b := range bounds {
				keys[i] = b.key
			}
			if a.Counted {
				return writeCounted(encoded(t, in, o.format), shuffle.NewRanges(keys), out)
			}
			return encoded(t, in, o.format)(out.scatter(shuffle.NewRanges(keys).Partition))
		}
		return each(t, in, func(record task.Ref) error {
			key, value, err := o.format.encode(record)
			if err != nil {
				return err
			}
			partition := sort.Search(len(bounds), func(i int) bool { return o.compare(bounds[i].record, record) >= 0 })
			return out.add(partition, key, value)
		})
	})
}
