package program_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"flint/engine/program"
)

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// randomUse returns statements that use the slice f and add to the string out. Some keep f beyond
// the record, and read what they kept from the record before.
func randomUse(r *rand.Rand) string {
	var uses []string
	for range 1 + r.IntN(3) {
		use := pick(r,
			`if len(f) > # { out += f[#] }`, `if len(f) > # { out += (f)[#] }`, `out += f[#%3]`, `out += strconv.Itoa(len(f) + cap(f))`,
			`if len(f) > 70 { out += f[70] }`, `if len(f) > 0 { out += f[len(f)-1] }`,
			`for i := range f { out += strconv.Itoa(i % 2) }`, `for _, s := range f { out += s }`,
			`out += strings.Join(f[len(f)/2:], "+")`, `if len(f) > # { f[#] += "!" }`, `out += second(f)`, `out += secondOf(f)`,
			`out += memory.swap(f)`, `out += memory.swap(same(f))`, `out += memory.swap(f[:len(f)/2])`, `{ g := f; out += memory.swap(g) }`,
			`out += memory.later(func() string { return fmt.Sprint(len(f), second(f)) })`,
			`if len(f) > 0 { p := &f[0]; out += memory.later(func() string { return *p }) }`,
			`f = append(f, "z")`, `out += fmt.Sprint(f == nil)`,
		)
		uses = append(uses, strings.ReplaceAll(use, "#", fmt.Sprint(r.IntN(6))))
	}
	return strings.Join(uses, "\n")
}

const splitHelpers = `
type Memory struct { last []string; pending func() string }
func (m *Memory) swap(f []string) string { defer func() { m.last = f }(); return fmt.Sprint(m.last) }
func (m *Memory) later(f func() string) (s string) { if m.pending != nil { s = m.pending() }; m.pending = f; return }
memory := new(Memory)
func same(f []string) []string { return f }
func second(f []string) string { if len(f) < 2 { return "" }; return f[1] }
secondOf := func(f []string) string { return second(f) }
`

// randomSteps returns the kinds and source of steps from lines to strings.
func randomSteps(r *rand.Rand) (kinds []program.Kind, texts []string) {
	add := func(kind program.Kind, format string, args ...any) {
		kinds, texts = append(kinds, kind), append(texts, fmt.Sprintf(format, args...))
	}
	split := pick(r, `strings.Split(line, "|")`, `strings.Split(line, "|")`, `strings.Split(line, "||")`, `strings.Split(line, "")`, `strings.Fields(line)`)
	splitter := pick(r, "func(line string) []string { return "+split+" }", "strings.Fields",
		"func(line string) []string { out := ``; f := "+split+"\n"+randomUse(r)+"\nif len(out)%5 == 4 { return []string{out} }; return f }")
	switch r.IntN(5) {
	case 0:
		add(program.Map, "func(line string) (out string) { for range 2 { f := %s\n%s\nline += `|x y` }; return }", split, randomUse(r))
	case 1:
		add(program.FlatMap, "%s", splitter)
	default:
		add(program.Map, "%s", splitter)
		for range r.IntN(3) {
			add(program.Filter, "func(f []string) bool { out := ``\n%s\nreturn len(out)%%4 != 3 }", randomUse(r))
		}
		add(program.Map, "func(f []string) (out string) { %s\nreturn }", randomUse(r))
	}
	return kinds, texts
}

func randomLines(r *rand.Rand) (lines []string) {
	for i := range 24 {
		// Short lines come last, since they end the run with a panic.
		line, pieces := "", 6+r.IntN(1<<r.IntN(9))
		if i >= 20 {
			pieces = r.IntN(3)
		}
		for range pieces {
			line += pick(r, "a", "上海", "\xff", "", "12.50") + pick(r, "| ", " || ", "|\u3000", "|\t")
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSplitRewriteChangesNoResultOrError(t *testing.T) {
	r, s := rand.New(rand.NewPCG(5, 6)), newShell(t)
	s.run(splitHelpers)
	rewritten := 0
	for range 80 {
		kinds, texts := randomSteps(r)
		functions, lines := s.run(strings.Join(texts, "\n")), randomLines(r)
		entry := func(rewrites bool) *program.Entry {
			s.capturer.SetRewrites(rewrites)
			var steps []program.Step
			for i, fn := range functions {
				steps = append(steps, program.Step{Kind: kinds[i], Bundle: s.take(fn)})
			}
			return program.Steps(steps...)
		}
		off, on := entry(false), entry(true)
		if slices.Contains(program.Generate([]*program.Entry{off}, nil).Imports, "flint/engine/scan") {
			t.Fatalf("rewritten with rewrites off: %s", texts)
		}
		if text := program.Generate([]*program.Entry{on}, nil).Text; strings.Contains(text, "NewBuffer") || strings.Contains(text, "_fields") {
			rewritten++
		}
		var want []string
		s.queue(off, lines, stringType, 0, func(_ *testing.T, got []string) { want = got })
		s.queue(on, lines, stringType, 0, func(t *testing.T, got []string) { equals(strings.Join(texts, "\n"), want...)(t, got) })
	}
	if rewritten < 20 || rewritten > 60 {
		t.Errorf("%d of 80 pipelines are rewritten; the test needs many of both sorts", rewritten)
	}
	s.finish()
}

func TestStoreSalesSplitsOnlyTheFieldsItReads(t *testing.T) {
	s := newShell(t)
	s.run("type Slot struct{ Store, Hour string }\nfunc shopCode(code string) string { return strings.ToUpper(code[:4]) }")
	entry := program.Steps(
		s.step(program.Map, `func(line string) []string { return strings.Split(line, "|") }`),
		s.step(program.Filter, `func(f []string) bool { return len(f) == 12 }`),
		s.step(program.Map, `func(f []string) (Slot, float64) {
			amount, _ := strconv.ParseFloat(strings.TrimSpace(f[8]), 64)
			return Slot{shopCode(strings.TrimSpace(f[3])), strings.TrimSpace(f[11])[11:13]}, amount
		}`))
	want := fmt.Sprintf("scan.NewBuffer(%#x)", 1<<3|1<<8|1<<11)
	if text := program.Generate([]*program.Entry{entry}, nil).Text; !strings.Contains(text, want) {
		t.Errorf("no %s in:\n%s", want, text)
	}
	lines := []string{"0|1|2| a0017|4|5|6|7| 12.5|9|10|2019-07-28 20:29:00", "short|row", "0|1|2|b0021|4|5|6|7|3|9|10|2019-07-28 09:00:00"}
	s.queue(entry, lines, reflect.TypeOf(s.run(`Pair[Slot, float64]{}`)[0]), 0, equals("sales", "{{A001 20} 12.5}", "{{B002 09} 3}"))
	s.finish()
}

func TestUsualSumsOfStringsAreJoined(t *testing.T) {
	s := newShell(t)
	s.run("type Sale struct{ Item, City string; N int }")
	for _, f := range []string{
		`func(f []string) (string, int) { return f[0] + "|" + strings.TrimSpace(f[1]), 1 }`,
		`func(s Sale) (string, Sale) { return s.City + "/" + s.Item, Sale{N: int(s.N) + 1} }`,
		`func(n int) Sale { return Sale{"item-" + strconv.Itoa(n), fmt.Sprint(n), 9 / n} }`,
	} {
		if text := program.Generate([]*program.Entry{program.Steps(s.step(program.Map, f))}, nil).Text; !strings.Contains(text, "scan.Join(") {
			t.Errorf("%s is not joined:\n%s", f, text)
		}
	}
}
