package scan

import (
	"fmt"
	"math/rand/v2"
	"strings"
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
