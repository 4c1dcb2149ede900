package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
)

var stageNames = regexp.MustCompile(`stage \d+`)

// sameWithoutRewrites checks that a script gives the same values or error with rewrites on and off, and returns that.
func (s *shell) sameWithoutRewrites(script string) string {
	s.t.Helper()
	outcome := func(rewrites string) string {
		s.Set("flint.kernel.rewrites", rewrites)
		values, err := s.try(s.t.Context(), script)
		return stageNames.ReplaceAllString(fmt.Sprintf("%q %v", values, err), "")
	}
	want, got := outcome("false"), outcome("true")
	if got != want {
		s.t.Fatalf("%s\n got %s\nwant %s", script, got, want)
	}
	return got
}

// saveUntidy writes text in one of two encodings, and returns the file and the encoding.
func saveUntidy(t *testing.T, r *rand.Rand, text string) (path, encoding string) {
	if encoding = oneOf(r, "gbk", "utf-8"); encoding == "gbk" {
		text, _ = simplifiedchinese.GBK.NewEncoder().String(text)
	}
	path = filepath.Join(t.TempDir(), "lines.txt")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path, encoding
}

func TestSplitsInSQLChangeNoResultOrError(t *testing.T) {
	r, s, answered := rand.New(rand.NewPCG(1, 9)), newShell(t), 0
	const rounds = 120
	for range rounds {
		path, encoding := saveUntidy(t, r, untidyLines(r, "|"))
		part := func() string {
			return fmt.Sprintf(oneOf(r, "get(f, %d)", "get(f, %d)", "f[%d]", "element_at(f, %d)", "element_at(f, -%d)", "size(f) + %d", "get(f, size(f) - %d)",
				"split_part(value, '|', %d)", "get(split(value, 'a'), %d)", "length(value) + %d", "array_contains(f, '%d')", "get(f, 6%d)"), r.IntN(5))
		}
		lines := "(SELECT value, split(value, '[|]') AS g, split(value, '\\\\|') AS f FROM lines)" + oneOf(r, "", " WHERE size(f) = 5", " WHERE get(f, 1) <> 'a'")
		query := oneOf(r,
			"SELECT "+part()+", "+part()+" FROM "+lines,
			"SELECT "+part()+", count(*), max("+part()+") FROM "+lines+" GROUP BY 1 ORDER BY 1",
			"SELECT count("+part()+"), sum(length(string("+part()+"))) FROM "+lines,
			"SELECT "+oneOf(r, "explode", "posexplode", "posexplode_outer")+"(split(nullif(value, 'a'), "+oneOf(r, `'\\|'`, "'aa'", "''")+")) FROM lines")
		got := s.sameWithoutRewrites(fmt.Sprintf(`_ = sc.SQL(%q); sc.SQL(%q).As[string]().Collect()`,
			fmt.Sprintf("CREATE OR REPLACE TEMPORARY VIEW lines USING text OPTIONS (path '%s', encoding '%s')", path, encoding),
			"SELECT string(struct(*)) FROM ("+query+")"))
		if strings.HasSuffix(got, "<nil>") {
			answered++
		}
	}
	if answered < rounds/2 || answered == rounds {
		t.Errorf("%d of %d queries have answers; the test needs most to, and some errors", answered, rounds)
	}
}

func TestPruningChangesNoResultOrError(t *testing.T) {
	r, s, answered := rand.New(rand.NewPCG(2, 9)), newShell(t, "flint.tier=interp"), 0
	s.eval(`
		type Place struct{ City, Street string }
		type Row struct { A string; Place; N *float64; E string }
		func city(r Row) string { return r.City }
		func whole(r Row) string { return fmt.Sprint(r.A, r.Place, r.E) }
		func (r Row) last() string { return r.E }
		func third(line string) (string, error) {
			if f := strings.Split(line, "|"); len(f) == 5 { return strings.TrimSpace(f[2]) + "/" + strings.ToUpper(f[0]), nil }
			return "", errors.New("not five")
		}`)
	const rounds = 40
	for range rounds {
		// Only blocks after the first are narrowed for CSV.
		path, encoding := saveUntidy(t, r, strings.Repeat(strings.Repeat("x", 4000)+"|||7|\n", 33)+untidyLines(r, "|"))
		read := func() string {
			return oneOf(r, "r.A", "r.Street", "r.E", "city(r)", "whole(r)", "r.last()", "fmt.Sprint(r.Place)", "(&r).E")
		}
		rejects := fmt.Sprintf("Rejects(%q, %d)", path+".bad", []int{3, 99, 99, 99}[r.IntN(4)])
		rows := fmt.Sprintf(`sc.CSV[Row](%q, Encoding(%q), Sep("|"), Header(false), %s)`, path, encoding, rejects) +
			oneOf(r, "", ".Filter(func(r Row) bool { return "+read()+` != "a" })`)
		got := s.sameWithoutRewrites(fmt.Sprintf("_ = os.Remove(%q)\nmade := ", path+".bad") + oneOf(r,
			rows+".Map(func(r Row) string { return "+read()+" + "+read()+" }).Collect()",
			rows+`.Aggregate("", func(all string, r Row) string { return all + `+read()+` }, func(a, b string) string { return a + b })`,
			rows+".TryMap(func(r Row) (string, error) { return "+read()+", nil }).Collect()",
			fmt.Sprintf("sc.TextFile(%q, Encoding(%q)).TryMap(third, %s).Collect()", path, encoding, rejects),
		) + fmt.Sprintf("\nbad, _ := os.ReadFile(%q)\nfmt.Sprint(made, string(bad))", path+".bad"))
		if strings.HasSuffix(got, "<nil>") {
			answered++
		}
	}
	if answered < rounds/2 || answered == rounds {
		t.Errorf("%d of %d jobs have answers; the test needs most to, and some errors", answered, rounds)
	}
}

func TestJoinedStringsAreEvaluatedInOrder(t *testing.T) {
	inBothTiers(t, func(s *shell) {
		got := s.sameWithoutRewrites(`
			type Name string
			sc.Range(99, 102).Map(func(n int) string {
				text := "a"
				grow := func() string { text += "b"; return strconv.Itoa(n) }
				return "<" + ">" + grow() + string(Name(text)+"!") + (grow() + "-") + strings.Repeat("x", n*n%4)
			}).Collect()`)
		if !strings.Contains(got, `"<>100ab`) {
			s.t.Error(got)
		}
	})
}

func TestSumsOfStringsKeepTheirPlaceAmongCalls(t *testing.T) {
	inBothTiers(t, func(s *shell) {
		got := s.sameWithoutRewrites(`
			sc.Range(0, 1).Map(func(n int) (all []string) {
				var x string
				var f []string
				var p *int
				set := func() string { x = "new"; return "-" }
				for _, try := range []func() string{
					func() string { return (x + "1") + set() },
					func() string { return fmt.Sprint(x+"2", set()) },
					func() string { a, b := x+"3", set(); return a + b },
					func() string { return fmt.Sprint(f[3]+"4", strings.ToUpper(f[8])) },
					func() string { return fmt.Sprint(*p, f[3]+"5") },
				} {
					func() {
						defer func() { all = append(all, fmt.Sprint(recover())) }()
						x = "old"
						all = append(all, try())
					}()
				}
				return all
			}).Collect()`)
		for _, want := range []string{"new1-", "new2-", "new3-", "[8]"} {
			if !strings.Contains(got, want) {
				s.t.Errorf("%s lacks %s", got, want)
			}
		}
	})
}
