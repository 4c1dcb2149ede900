package scan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"flint/io/vector"
)

// untidy returns text with runs of separators, wide spaces and invalid UTF-8.
func untidy(r *rand.Rand) string {
	pieces := []string{"|", "||", "}", "\xfc", "\x00", " ", "\t", "\u3000", "\u0085", "\x85", "a", "store 17", "上海", "2019-07-28T20:29:00+08:00"}
	if r.IntN(2) == 0 {
		pieces = []string{"|", " ", " ", "\t", "\n", "\r", "\v", "\f", "\x08", "\x0e", "\x1f", "a", "store"}
	}
	var text strings.Builder
	for range r.IntN(1 << r.IntN(9)) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func TestSplitAndFieldsAgreeWithStrings(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	shared := NewBuffer(All)
	for range 5000 {
		s, sep := untidy(r), []string{"|", "\x00", "\xfc", "||", "上"}[r.IntN(5)]
		buf, picked := make([]string, r.IntN(100)), r.Uint64()>>(1+r.IntN(64))

		want := strings.Split(s, sep)
		got := NewBuffer(picked).Split(s, sep, 0)
		if len(got) != len(want) || cap(got) != cap(want) {
			t.Fatalf("Split(%q, %q) has %d fields, want %d", s, sep, len(got), len(want))
		}
		for i := range want {
			if picked>>i&1 != 0 && got[i] != want[i] {
				t.Fatalf("Split(%q, %q)[%d] = %q, want %q", s, sep, i, got[i], want[i])
			}
		}
		if !slices.Equal(Split(buf, s, sep), want) || !slices.Equal(shared.Split(s, sep, 0), want) {
			t.Fatalf("Split(%q, %q) differs", s, sep)
		}
		want = strings.Fields(s)
		if got := Fields(buf, s); !slices.Equal(got, want) || cap(got) != cap(want) || !slices.Equal(shared.Fields(s), want) {
			t.Fatalf("Fields(%q) = %q, want %q", s, got, want)
		}
	}
}

const sale = "20190728001|上海|徐汇区| A00117 |M0012345|6901234567892|农夫山泉 550ml|2| 12.50 |1|cash|2019-07-28 20:29:00"

func TestNoAllocation(t *testing.T) {
	b := NewBuffer(1 << 3)
	if n := testing.AllocsPerRun(10, func() {
		var buf [16]string
		Split(buf[:], sale, "|")
		Pick(buf[:2], sale, '|', 2)
		Fields(buf[:], sale)
		b.Split(sale, "|", 0)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkSplit(b *testing.B) {
	buffer := NewBuffer(1<<3 | 1<<8 | 1<<11)
	for b.Loop() {
		buffer.Split(sale, "|", 0)
	}
}

func TestOnOlderProcessors(t *testing.T) {
	for name := range vector.Fallbacks {
		t.Run(name, TestSplitAndFieldsAgreeWithStrings)
	}
}
