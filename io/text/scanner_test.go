package text_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"flint/io/charset"
	"flint/io/text"
	"flint/io/text/texttest"
	"flint/io/vector"
)

type line struct {
	Offset int64
	Text   string
	Fault  int64 // offset of the first invalid byte, or -1
}

func scan(f *text.File, start, end int64) (lines []line, err error) {
	s, err := f.Scan(start, end)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for s.Scan() {
		l := line{s.Offset(), s.Text(), -1}
		if bad := s.Invalid(); bad != nil {
			l.Text, l.Fault = "", bad.Error.Offset
		}
		lines = append(lines, l)
	}
	return lines, s.Err()
}

// scanInTwo reads a file as two ranges that share nothing.
func scanInTwo(t *testing.T, content, encoding string, blockSize int, cut int64) []line {
	t.Helper()
	first, err1 := scan(texttest.File(content, encoding, blockSize), 0, cut)
	second, err2 := scan(texttest.File(content, encoding, blockSize), cut, int64(len(content)))
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	return append(first, second...)
}

func TestEverySplitAndBlockSize(t *testing.T) {
	for _, c := range []struct {
		name, encoding, content string
		want                    []line
	}{
		{"empty", "", "", nil},
		{"only a mark", "", "\uFEFF", nil},
		{"line endings", "", "a\r\nb\rc\nd", []line{{0, "a", -1}, {3, "b", -1}, {5, "c", -1}, {7, "d", -1}}},
		{"empty lines", "", "\n\r\r\n\n\r", []line{{0, "", -1}, {1, "", -1}, {2, "", -1}, {4, "", -1}, {5, "", -1}}},
		{"UTF-8 mark", "", "\uFEFF北\n\uFEFFx", []line{{0, "北", -1}, {7, "\uFEFFx", -1}}},
		{"mark over label", "gbk", "\uFEFF北\n京", []line{{0, "北", -1}, {7, "京", -1}}},
		{"GBK as UTF-8", "", "ok\n\xB1\xB1\xBE\xA9\nok", []line{{0, "ok", -1}, {3, "", 3}, {8, "ok", -1}}},
		{"GBK", "gbk", "\xB1\xB1\xBE\xA9\n\x80", []line{{0, "北京", -1}, {5, "€", -1}}},
		{"separator as trail byte", "gbk", "A|\x83\x7C\xDF\x5F|5\n", []line{{0, "A|億達|5", -1}}},
		{"four bytes", "gb18030", "\x95\x34\xB2\x35\n\x84\x31\xA4\x37", []line{{0, "𠮷", -1}, {5, "\uFFFD", -1}}},
		{"four bytes as GBK", "gbk", "a\x95\x34\xB2\x35", []line{{0, "", 1}}},
		{"ends after a lead byte", "gbk", "ab\n\xB1\xB1\xBE", []line{{0, "ab", -1}, {3, "", 5}}},
		{"lead byte before a line break", "gbk", "\xB1\nx", []line{{0, "", 0}, {2, "x", -1}}},
		{"UTF-16LE", "", "\xFF\xFE\x0A\x4E\r\x00\n\x00\x41\x0A\x00\x4E", []line{{0, "上", -1}, {8, "\u0A41一", -1}}},
		{"UTF-16BE", "utf-16", "\xFE\xFF\x4E\x0A\x00\n\x4E\x00\x0A\x41", []line{{0, "上", -1}, {6, "一\u0A41", -1}}},
		{"UTF-16 faults", "utf-16le", "\xFD\xFF\n\x00a\x00\x00\xD8\n\x00b", []line{{0, "\uFFFD", -1}, {4, "", 6}, {10, "", 10}}},
		{"UTF-32", "", "\xFF\xFE\x00\x00a\x00\x00\x00\n\x00\x00\x00b\x00\x00\x00", []line{{0, "a", -1}, {12, "b", -1}}},
		{"Big5", "big5", "\xB3\x5C|1\n\xA4\x40\xA4\nz", []line{{0, "許|1", -1}, {5, "", 7}, {9, "z", -1}}},
		{"Shift JIS", "shift_jis", "\x95\x5C\r\n\x82\xA0", []line{{0, "表", -1}, {4, "あ", -1}}},
		{"ISO-2022-JP", "iso-2022-jp", "\x1B$B$\"\x1B(B\nx", []line{{0, "あ", -1}, {9, "x", -1}}},
		{"EBCDIC", "ibm037", "\xC1\x25\xC2", []line{{0, "A", -1}, {2, "B", -1}}},
		{"ASCII", "ascii", "a\xE9", []line{{0, "", 1}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			for blockSize := range len(c.content) + 2 {
				for cut := 1; cut <= max(len(c.content), 1); cut++ {
					if got := scanInTwo(t, c.content, c.encoding, blockSize, int64(cut)); !reflect.DeepEqual(got, c.want) {
						t.Fatalf("blocks of %d, cut at %d: got %+v, want %+v", blockSize, cut, got, c.want)
					}
				}
			}
		})
	}
}

func TestInvalidBytesNameTheFix(t *testing.T) {
	for content, want := range map[string]string{
		"ok\n\xB1\xB1\xBE\xA9\n": `f: line 2, offset 3: the bytes B1 B1 BE A9 are not valid UTF-8: give the file's encoding, such as Encoding("gbk")`,
		"\x1F\x8B\x08":           `Compression("gzip")`,
		"PK\x03\x04\xFF":         "workbook",
	} {
		s, err := texttest.File(content, "", 0).Scan(0, text.ToEnd)
		if err != nil {
			t.Fatal(err)
		}
		for s.Scan() && s.Invalid() == nil {
		}
		if got := s.Invalid().Error.Error(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		s.Close()
	}
}

func TestLineLimit(t *testing.T) {
	for _, ending := range []string{"", "\n", "\r\nb\n", "\rb"} {
		for length := 95; length < 120; length++ {
			f := texttest.File("a\n"+strings.Repeat("x", length)+ending, "", 7)
			f.MaxLine = 100
			_, err := scan(f, 0, text.ToEnd)
			if e, refused := errors.AsType[*text.Error](err); refused != (length > 100) || refused && e.Offset != 2 {
				t.Errorf("a line of %d bytes and %q: %v", length, ending, err)
			}
		}
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	const content = "one\ntwo\nthree\n"
	broken := fmt.Errorf("connection: %w", io.EOF)
	for n := range len(content) {
		for _, start := range []int64{0, 2} {
			f := texttest.File(content, "", 3)
			f.Open = func(offset int64) (io.ReadCloser, error) {
				return io.NopCloser(io.MultiReader(strings.NewReader(content[min(int(offset), n):n]), iotest.ErrReader(broken))), nil
			}
			if lines, err := scan(f, start, text.ToEnd); !errors.Is(err, broken) {
				t.Errorf("failing after %d bytes gave %v, %v", n, lines, err)
			}
		}
	}
}

// sameAsXText compares the table decoder with x/text's, up to the first invalid sequence.
func sameAsXText(t *testing.T, c text.Charset, src []byte) {
	t.Helper()
	var got, want text.Decoded
	ours, err1 := texttest.Decoder(c)
	theirs, err2 := charset.NewDecoder(c)
	if err := errors.Join(err1, err2, ours(&got, src), theirs(&want, src)); err != nil {
		t.Fatal(err)
	}
	for _, d := range []*text.Decoded{&got, &want} {
		if len(d.Faults) > 0 {
			d.Text, d.Faults = d.Text[:d.Faults[0].Text], d.Faults[:1]
		}
	}
	if !bytes.Equal(got.Text, want.Text) || !reflect.DeepEqual(got.Faults, want.Faults) {
		t.Fatalf("%s % X: got %q %v, want %q %v", c.Name, src, got.Text, got.Faults, want.Text, want.Faults)
	}
}

func TestGBEqualsXText(t *testing.T) {
	padding := strings.Repeat("x", 80) // so that the fast path sees the sequence
	for _, c := range []text.Charset{text.GBK, text.GB18030} {
		for pair := 0x8000; pair <= 0xFFFF; pair++ {
			sameAsXText(t, c, append([]byte{byte(pair >> 8), byte(pair)}, padding...))
		}
	}
	quad := func(dst []byte, i int) []byte {
		return append(dst, byte(0x81+i/12600), byte('0'+i/1260%10), byte(0x81+i/10%126), byte('0'+i%10))
	}
	var all []byte
	for i := range 126 * 12600 {
		if i < text.GBQuads || i >= 189000 && i < 189000+0x100000 {
			all = quad(all, i)
		} else if i%997 == 0 || i == text.GBQuads || i == 188999 || i == 189000+0x100000 {
			sameAsXText(t, text.GB18030, quad(nil, i))
		}
	}
	sameAsXText(t, text.GB18030, all)

	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "0123456789|", padding[:33], "\xB1\xB1", "\x83\x7C", "\xA1\xA4", "\x80", strings.Repeat("\xBE\xA9", 40), strings.Repeat("\x80", 50)}
	for range 3000 {
		var src []byte
		for range random.IntN(30) {
			src = append(src, pieces[random.IntN(len(pieces))]...)
		}
		sameAsXText(t, text.GBK, src[:random.IntN(len(src)+1)])
	}
}

func TestLazyScansFindTheSameInEveryPair(t *testing.T) {
	padding := strings.Repeat("x", 140) // so that vector instructions see the pair
	for pair := 0x8000; pair <= 0xFFFF; pair++ {
		content := padding[:63+pair%67] + string([]byte{byte(pair >> 8), byte(pair)}) + padding + "\n"
		first := func(lazy bool) (line string, valid bool) {
			s, err := texttest.File(content, "gbk", 512).Scan(0, text.ToEnd)
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			if lazy {
				s.Narrowing = &text.Narrowing{Sep: '\t'}
			}
			s.Scan()
			return s.Text(), s.Invalid() == nil
		}
		want, wantValid := first(false)
		if got, valid := first(true); got != want || valid != wantValid {
			t.Fatalf("%X: got %q, %v; want %q, %v", pair, got, valid, want, wantValid)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a\r\n\xB1\xB1\xBE\n\x95\x34\xB2\x35\r", uint8(3), uint8(4), uint8(2))
	f.Add("\xFF\xFE\x0A\x4E\n\x00", uint8(1), uint8(3), uint8(0))
	f.Add(strings.Repeat("\xB1\xB1 text|", 20), uint8(0), uint8(9), uint8(1))
	ending := regexp.MustCompile("\r\n|\r|\n")
	f.Fuzz(func(t *testing.T, content string, blockSize, cut, which uint8) {
		encodings := []string{"", "gbk", "gb18030", "big5", "utf-16be", "euc-jp"}
		encoding := encodings[int(which)%len(encodings)]
		want := scanInTwo(t, content, encoding, 0, int64(len(content)+1))
		if got := scanInTwo(t, content, encoding, int(blockSize), int64(cut)+1); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if encoding == "gbk" {
			sameAsXText(t, text.GBK, []byte(content))
		}
		if encoding == "" && content != "" && content[0] > 0 && content[0] < 0x80 {
			for i, plain := range ending.Split(content, -1)[:len(want)] {
				if want[i].Fault < 0 && want[i].Text != plain {
					t.Fatalf("line %d is %q, want %q", i, want[i].Text, plain)
				}
			}
		}
	})
}

func BenchmarkScanGBK(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var content strings.Builder
	for content.Len() < 32<<20 {
		fmt.Fprintf(&content, "%d|%s|%d|ab1234|%d|%s|%d|2|19.90|0.00|CASH|2019-07-28 20:29:00\n", random.Int64(),
			strings.Repeat("\xB1\xB1", 2+random.IntN(2)), random.IntN(1e4), random.IntN(3e6), strings.Repeat("\x83\x7C", 2+random.IntN(5)), random.Int32())
	}
	f := texttest.File(content.String(), "gbk", 0)
	b.SetBytes(int64(content.Len()))
	b.ReportAllocs()
	for b.Loop() {
		s, err := f.Scan(0, text.ToEnd)
		if err != nil {
			b.Fatal(err)
		}
		for s.Scan() {
		}
		s.Close()
	}
}

func TestNarrowedLinesKeepTheWantedFields(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 400 {
		encoding, pieces := "utf-8", []string{"", "a", "12.5", " ", "上海", strings.Repeat("x", 70)}
		if round%2 == 0 {
			encoding, pieces[4] = "gbk", "\x83\x7C\xC9\xCF"
		}
		var content strings.Builder
		for range r.IntN(200) {
			for field := range []int{12, 12, 12, 1, 2, 70, 150}[r.IntN(7)] {
				content.WriteString(strings.Repeat("|", min(field, 1)) + pieces[r.IntN(len(pieces)-r.IntN(2))])
			}
			content.WriteString([]string{"\n", "\r\n", "\r"}[r.IntN(1+round%3)])
		}
		file := texttest.File(content.String()[:content.Len()-min(r.IntN(2), content.Len())], encoding, 64<<r.IntN(9))
		want, _ := scan(file, 0, text.ToEnd)
		s, err := file.Scan(0, text.ToEnd)
		if err != nil {
			t.Fatal(err)
		}
		fields := r.Uint64() & r.Uint64() & r.Uint64() >> r.IntN(64)
		s.Narrowing = &text.Narrowing{Sep: '|', Fields: fields}
		for i, line := range want {
			if !s.Scan() || s.Text() != line.Text {
				t.Fatalf("line %d is not %q", i, line.Text)
			}
			got, all := strings.Split(s.Narrowed(), "|"), strings.Split(line.Text, "|")
			for j := range all {
				if len(got) != len(all) || got[j] != all[j] && (fields>>j&1 != 0 || len(all) == 1 || got[j] != "") {
					t.Fatalf("fields %b of %q are %q", fields, line.Text, s.Narrowed())
				}
			}
		}
		if s.Scan() {
			t.Fatalf("%q follows the last line", s.Text())
		}
		s.Close()
	}
}

func TestNarrowingAddsAndLosesNoLine(t *testing.T) {
	padding := strings.Repeat("x", 40) // so that lines are not near the end of the block
	for content, want := range map[string][]string{
		"\uFEFF":                             nil,
		"\uFEFF\n":                           {""},
		"a\r\nb\r\n":                         {"a", "b"},
		"a\nb\r\nc\r" + padding + "\r\nlast": {"a", "b", "c", padding, "last"},
	} {
		for _, sep := range []byte("|\r\n") {
			s, err := texttest.File(content, "", 0).Scan(0, text.ToEnd)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for s.Narrowing = (&text.Narrowing{Sep: sep}); s.Scan(); {
				got = append(got, s.Narrowed())
			}
			if s.Close(); !reflect.DeepEqual(got, want) {
				t.Errorf("%q, narrowed at %q, has the lines %q", content, sep, got)
			}
		}
	}
}

func TestOnOlderProcessors(t *testing.T) {
	for name := range vector.Fallbacks {
		t.Run(name, func(t *testing.T) {
			TestEverySplitAndBlockSize(t)
			TestLazyScansFindTheSameInEveryPair(t)
			TestNarrowedLinesKeepTheWantedFields(t)
			TestNarrowingAddsAndLosesNoLine(t)
		})
	}
}
