package record

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"
	"unsafe"
)

func TestQuickFloatsAreTheLibrarys(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	scalar, _ := new(Syntax).Scalar(reflect.TypeFor[float64]())
	for range 50_000 {
		digits := strconv.FormatUint(r.Uint64()>>r.IntN(64), 10)
		point := 1 + r.IntN(len(digits))
		text := []string{"", "-"}[r.IntN(2)] + digits[:point] + "." + digits[point:]
		want, _ := strconv.ParseFloat(text, 64)
		var got float64
		if err := scalar.Parse(text, unsafe.Pointer(&got)); err != nil || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s is %v, %v; want %v", text, got, err, want)
		}
		if size := math.Abs(want); size >= 1e-6 && size < 1e21 {
			if spelled, _ := scalar.Append(nil, unsafe.Pointer(&want)); string(spelled) != strconv.FormatFloat(want, 'f', -1, 64) {
				t.Fatalf("%v is spelled %s", want, spelled)
			}
		}
	}
}

func TestQuickTimesAreTheLibrarys(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for range 50_000 {
		text := fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d", []int{r.IntN(10000), 2000 + r.IntN(30)}[r.IntN(2)], r.IntN(14), r.IntN(33), r.IntN(25), r.IntN(61), r.IntN(61))
		wall, wantErr := time.Parse(time.DateTime, text)
		want := OnClock(wall, zone)
		if got, err := new(Syntax).Time(text, zone); (err != nil) != (wantErr != nil) || err == nil && !got.Equal(want) {
			t.Fatalf("%s is %v, %v; want %v, %v", text, got, err, want, wantErr)
		}
	}
}

func TestOnClockTakesTheOffsetFromBeforeAChange(t *testing.T) {
	for _, c := range []struct{ zone, wall, want string }{
		{"America/New_York", "2021-03-14 02:30:00", "2021-03-14T03:30:00-04:00"},
		{"America/New_York", "2021-03-14 03:00:00", "2021-03-14T03:00:00-04:00"},
		{"America/New_York", "2021-11-07 01:30:00", "2021-11-07T01:30:00-04:00"},
		{"Europe/Berlin", "2021-03-28 02:30:00", "2021-03-28T03:30:00+02:00"},
		{"Europe/Berlin", "2021-10-31 02:30:00", "2021-10-31T02:30:00+02:00"},
		{"Europe/Berlin", "2021-10-31 03:00:00", "2021-10-31T03:00:00+01:00"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range []*Syntax{{}, {DateLayout: time.DateTime}} {
			if got, err := s.Time(c.wall, zone); err != nil || got.Format(time.RFC3339) != c.want {
				t.Errorf("%s in %s is %v, %v; want %s", c.wall, c.zone, got, err, c.want)
			}
		}
	}
}

func TestWordsOfDigitsReadAsTheirBytesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 300_000 {
		text := make([]byte, r.IntN(11), 20)
		for i := range text {
			if text[i] = byte('0' + r.IntN(10)); r.IntN(4) == 0 {
				text[i] = ".....--  /:\x00\xb0\xff"[r.IntN(14)]
			}
		}
		n, places, ok := Fixed(string(text))
		if wantN, wantPlaces, want := fixedByBytes(string(text)); ok != want || ok && (n != wantN || places != wantPlaces) {
			t.Fatalf("Fixed(%q) = %d, %d, %v; want %d, %d, %v", text, n, places, ok, wantN, wantPlaces, want)
		}
	}
}
