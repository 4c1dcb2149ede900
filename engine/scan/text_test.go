package scan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestTrimmingAndCaseAsInTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	pieces := []string{" ", " ", "\t", "\u3000", "\u00a0", "\u2003", "\xe4", "\xa0", "\x80", "a", "z", "A", "Z", "`", "{", "@", "[", "0017", "KX00", "kx00", "上", "é", "\x7f"}
	for range 200_000 {
		var s string
		for range r.IntN(7) {
			s += pieces[r.IntN(len(pieces))]
		}
		if TrimSpace(s) != strings.TrimSpace(s) || ToUpper(s) != strings.ToUpper(s) || ToLower(s) != strings.ToLower(s) {
			t.Fatalf("%q gives %q, %q and %q", s, TrimSpace(s), ToUpper(s), ToLower(s))
		}
	}
}

func TestTimesParseAsInTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	layouts := []string{time.DateTime, time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006/01/02 15:04:05", "2006-01-02 15:04",
		"2006/01/02 15:04", "2006/01/02", "20060102150405", "20060102"}
	shanghai, err := time.LoadLocation("Asia/Shanghai")
	if err != nil {
		t.Fatal(err)
	}
	for range 50_000 {
		layout, zone := layouts[r.IntN(len(layouts))], []*time.Location{time.UTC, shanghai}[r.IntN(2)]
		text := []byte(time.Unix(r.Int64N(1<<(30+r.IntN(8)))*int64(1-2*r.IntN(2)), 0).UTC().Format(layout))
		for range r.IntN(3) {
			text[r.IntN(len(text))] = "0123690 -:/T.+"[r.IntN(14)]
		}
		check := func(got time.Time, err error) func(time.Time, error) {
			return func(want time.Time, wantErr error) {
				if layout != time.RFC3339 && got != want || !got.Equal(want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
					t.Fatalf("%q as %q in %v: got %v, %v; want %v, %v", text, layout, zone, got, err, want, wantErr)
				}
			}
		}
		check(Parse(layout, string(text)))(time.Parse(layout, string(text)))
		check(ParseInLocation(layout, string(text), zone))(time.ParseInLocation(layout, string(text), zone))
	}
}

func TestJoiningFormattingAndSearchingAsInTheStandardLibrary(t *testing.T) {
	var wg sync.WaitGroup
	for seed := range uint64(3) { // they share the slabs
		wg.Go(func() {
			r := rand.New(rand.NewPCG(9, seed))
			var got, want []string
			for range 20_000 {
				parts := make([]string, r.IntN(6))
				for i := range parts {
					parts[i] = strings.Repeat([]string{"", "a", "上", "海", "\xb7", "上海"}[r.IntN(6)], r.IntN(1<<r.IntN(7)))
				}
				n := r.Int64() >> r.IntN(64) * int64(1-2*r.IntN(2))
				got = append(got, Join(parts...), Itoa(int(n)), FormatInt(n, 16))
				want = append(want, strings.Join(parts, ""), strconv.Itoa(int(n)), strconv.FormatInt(n, 16))
				for _, part := range []string{"上海", "海上", "上", "a上", "", "海\xb7", "\xe4"} {
					if s := want[len(want)-3]; Contains(s, part) != strings.Contains(s, part) {
						t.Errorf("Contains(%q, %q) is wrong", s, part)
					}
				}
			}
			if !slices.Equal(got, want) {
				t.Error("some strings differ")
			}
		})
	}
	wg.Wait()
	for n := 0; n <= 1e8; n += 1 + n/5000 {
		if Itoa(n) != strconv.Itoa(n) {
			t.Fatalf("Itoa(%d) = %s", n, Itoa(n))
		}
	}
}
