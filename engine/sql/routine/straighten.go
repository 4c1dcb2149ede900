package routine

import (
	"slices"

	"flint/engine/sql/row"
)

// straighten orders instructions so that the path on which no test fails, which is that of a row with
// no NULLs, has no jumps. The paths that leave it follow, and jump back.
func straighten(body []instruction) (ordered []instruction) {
	const end label = -1
	body = append(body[:len(body):len(body)], instruction{Op: opLabel, Target: end})
	at := map[label]int{}
	for i, in := range body {
		if in.Op == opLabel {
			at[in.Target] = i
		}
	}
	placed := make([]bool, len(body))
	placed[at[end]] = true
	for starts := []int{0}; len(starts) > 0; starts = starts[1:] {
		i := starts[0]
		if placed[i] {
			continue
		}
		for !placed[i] {
			in := body[i]
			if placed[i] = true; in.Op == opJump {
				i = at[in.Target]
				continue
			}
			if in.Op != opLabel && in.Target != 0 {
				starts = append(starts, at[in.Target])
			}
			ordered, i = append(ordered, in), i+1
		}
		ordered = append(ordered, instruction{Op: opJump, Target: body[i].Target}) // only a label is reached twice
	}
	if last := len(ordered) - 1; last >= 0 && ordered[last].Target == end {
		ordered = ordered[:last]
	}
	return append(ordered, body[at[end]])
}

// gatherMoves makes one instruction of the moves of neighbouring fields from the input to the output,
// which is most of what passing a row on takes. Its Index is the number of fields after the first.
func gatherMoves(body []instruction) (gathered []instruction) {
	copies := func(in instruction) bool {
		return in.Op == opMove && in.Result.Place == output && in.Args[0].Place == input && runs[in.Result.Rep] != 0
	}
	for len(body) > 0 {
		n := slices.IndexFunc(body, func(in instruction) bool { return !copies(in) }) // the body ends with a label
		if n == 0 {
			gathered, body = append(gathered, body[0]), body[1:]
			continue
		}
		moves, first := slices.Clone(body[:n]), len(gathered)
		slices.SortStableFunc(moves, func(a, b instruction) int { return a.Result.At - b.Result.At })
		for _, in := range moves {
			if len(gathered) > first && continues(gathered[len(gathered)-1], in) {
				gathered[len(gathered)-1].Index++
			} else {
				gathered = append(gathered, in)
			}
		}
		body = body[n:]
	}
	return gathered
}

func continues(run, in instruction) bool {
	reach := (1 + run.Index) * int(row.GoType(in.Result.Rep).Size())
	return runs[run.Result.Rep] == runs[in.Result.Rep] && in.Result.At == run.Result.At+reach && in.Args[0].At == run.Args[0].At+reach
}
