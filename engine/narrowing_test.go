package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"flint/engine/plan"
)

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// untidyLines has fields of every length around that of a copy, and second bytes that are separators.
func untidyLines(r *rand.Rand, sep string) string {
	var text strings.Builder
	for range 40 {
		var fields []string
		for range []int{5, 5, 5, 1, 2, 11, 70}[r.IntN(7)] {
			fields = append(fields, strings.Repeat(oneOf(r, "", " ", "a", "7", "#", "億達", "12.5", "\u3000", "誠x"), []int{1, 1, 1, 4, 17}[r.IntN(5)]))
		}
		text.WriteString(strings.Join(fields, sep) + oneOf(r, "\n", "\n", "\r\n", "\r", "\n\n"))
	}
	return text.String()
}

// lineSteps returns calls that turn lines into strings. Some may see the whole line, and some panic.
func lineSteps(r *rand.Rand) string {
	steps := ""
	for range r.IntN(3) {
		steps += ".Filter(func(line string) bool { return " + oneOf(r,
			`line != ""`, `strings.TrimSpace(line) != ""`, `!strings.HasPrefix(line, "#")`, `!strings.HasPrefix(strings.TrimSpace(line), "a")`,
			`strings.Count(line, SEP) > 1`, `len(strings.Split(line, SEP)) != 2`, `field(line) != "a"`, `field(line) != "7"`,
			`!strings.HasPrefix(line, "a" + SEP + "a")`, `len(line)%3 != 0`, `strings.Count(line, "a") != 1`,
		) + " })"
	}
	use := func() string {
		return fmt.Sprintf(oneOf(r, `if len(f) > %[1]d { return f[%[1]d] + strconv.Itoa(len(f)) }`, `if len(f) > %[1]d { return f[0] + f[%[1]d] }`,
			`if len(f) > %[1]d { n, err := strconv.ParseFloat(f[%[1]d], 64); return fmt.Sprint(n, err) }`, `if len(f) > %d { return f[len(f)-1] }`,
			`if len(f) > 60 { return f[%d] + f[62] + f[69] }`, `if len(f) > 1 { return f[%d] }`,
			`if len(f) > %d { return strconv.Itoa(cap(f)) }`), r.IntN(6)) + `; return "-"`
	}
	split := `strings.Split(` + oneOf(r, "line", "line", "strings.TrimSpace(line)") + `, SEP)`
	if r.IntN(3) == 0 {
		split = fmt.Sprintf("strings.SplitN(line, SEP, %d)", r.IntN(9)-1)
	}
	return steps + oneOf(r,
		".Map(func(line string) []string { return "+split+" }).Filter(func(f []string) bool { return len(f) != 11 }).Map(func(f []string) string { "+use()+" })",
		".Map(func(line string) string { "+oneOf(r, "", "line = strings.TrimSpace(line); ", `if line == "a" { return line }; `)+"f := "+split+"; "+use()+" })",
		".Map(func(line string) string { return field(line) })",
		".FlatMap(func(line string) []string { return "+split+" })")
}

func TestNarrowingChangesNoResultOrError(t *testing.T) {
	r, s, narrowed := rand.New(rand.NewPCG(8, 9)), newShell(t, "flint.tier=interp"), 0
	path := filepath.Join(t.TempDir(), "lines.txt")
	const rounds = 200
	for range rounds {
		sep, encoding := oneOf(r, "|", "|", "\t", `\`), oneOf(r, "gbk", "utf-8")
		text := untidyLines(r, sep)
		if encoding == "gbk" {
			text, _ = simplifiedchinese.GBK.NewEncoder().String(text)
		}
		if r.IntN(10) == 0 {
			text += "a" + sep + "\xff\xff" + sep + untidyLines(r, sep)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		script := strings.ReplaceAll(fmt.Sprintf(`
			field := func(line string) string { if f := strings.Split(line, SEP); len(f) > 2 { return f[2] }; return "" }
			made := sc.TextFile(%q, Encoding(%q), Partitions(1))%s`, path, encoding, lineSteps(r)), "SEP", fmt.Sprintf("%q", sep))
		outcome := func(rewrites string) string {
			s.Set("flint.kernel.rewrites", rewrites)
			made, err := s.try(t.Context(), script+"\nmade")
			if err != nil {
				t.Fatal(script, err)
			}
			if inside[plan.RDD](made[0]).(*rdd).fused().narrowing != nil {
				narrowed++
			}
			values, err := s.try(t.Context(), "made.Collect()")
			return stageNames.ReplaceAllString(fmt.Sprintf("%q %v", values, err), "")
		}
		if want, got := outcome("false"), outcome("true"); got != want {
			t.Fatalf("%s\n got %s\nwant %s", script, got, want)
		}
	}
	if narrowed < rounds/5 || narrowed > rounds*4/5 {
		t.Errorf("%d of %d pipelines are narrowed; the test needs many of both sorts", narrowed, rounds)
	}
}
