package csv

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"flint/io/record"
	"flint/io/text/texttest"
	"flint/io/vector"
)

// The picker and the parser must agree on records and on errors, on untidy lines in every encoding
// that the picker scans raw.
func TestPickerAgreesWithParser(t *testing.T) {
	type wanted struct {
		B    string
		D    *int
		E    *string
		City *string
	}
	scripts := map[string][]string{
		"utf-8": {"上海", "\u00A0", "\u3000", "１２", "é"},
		// The trail bytes of some are | and \, and C2 A0 would be a space in UTF-8.
		"gbk":     {"\xC9\xCF\xBA\xA3", "\x83\x7C", "\xD5\x5C", "\xA1\xA1", "\xA3\xB1", "\xC2\xA0", "\x83\x7C\x83\x7C\xC9\xCF"},
		"gb18030": {"\xC9\xCF", "\x83\x7C", "\xA3\xB1"},
	}
	rare := []string{`"`, `"a|b"`, "\"x\ny\"", "|", "\n", "\r", "\xFF", "\x80", "\x83", "\x95\x34\xB2\x35", strings.Repeat("long ", 30)}
	r := rand.New(rand.NewPCG(7, 8))
	good := 0
	for round := range 100 {
		encoding := []string{"utf-8", "gbk", "gb18030"}[round%3]
		pieces := append([]string{"", " ", "7", "NA", "x"}, scripts[encoding]...)
		var content strings.Builder
		content.WriteString("a|b|c|d|e\n")
		for range r.IntN(60) {
			for cell := range 5 {
				if cell == 3 && r.IntN(8) > 0 {
					content.WriteString([]string{"", "12", " -3 ", "NA"}[r.IntN(4)])
				}
				for n := r.IntN(4); n > 0 && (cell != 3 || r.IntN(8) == 0); n-- {
					content.WriteString(pieces[r.IntN(len(pieces))])
				}
				if round%2 == 0 && r.IntN(100) == 0 {
					content.WriteString(rare[r.IntN(len(rare))])
				}
				content.WriteString([]string{"|", "|", "|", "|", []string{"\n", "\r\n"}[round/2%2]}[cell])
			}
		}
		opts := Options{Header: true, Dialect: Dialect{Sep: "|", Trim: r.IntN(4) == 0, NoQuotes: r.IntN(4) == 0}}
		if r.IntN(2) == 0 {
			opts.Null = []string{"NA"}
		}
		blockSize, cut, folders := 16<<r.IntN(6), r.IntN(content.Len()), []record.Folder{{Key: "city", Value: "北京"}}
		got, gotBad, gotErr := read[wanted](texttest.File(content.String(), encoding, blockSize), opts, folders, cut)
		opts.ParseAll = true
		want, wantBad, wantErr := read[wanted](texttest.File(content.String(), encoding, blockSize), opts, folders, cut)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotBad, wantBad) || !reflect.DeepEqual(gotErr, wantErr) {
			t.Fatalf("%s %q with %+v:\ngot  %+v %+v %v\nwant %+v %+v %v", encoding, content.String(), opts, got, gotBad, gotErr, want, wantBad, wantErr)
		}
		good += len(want)
	}
	if good < 2000 {
		t.Errorf("only %d of the lines were good", good)
	}
}

func TestQuotesInUnreadCellsCountInEveryEncoding(t *testing.T) {
	type row struct {
		N    int
		Note string
	}
	content := "n,note\n" + strings.Repeat("1,a note that nothing reads\n", 5) + "2,\"two\nlines\"\n3,\n"
	for name, e := range map[string]encoding.Encoding{
		"utf-8": unicode.UTF8, "utf-16le": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "ibm037": charmap.CodePage037,
	} {
		encoded, _ := e.NewEncoder().String(content)
		got, bad, err := read[row](texttest.File(encoded, name, 32), Options{Header: true, Unread: 1 << 1}, nil)
		if err != nil || bad != nil || len(got) != 7 || got[5].N != 2 || got[6].N != 3 {
			t.Errorf("%s: got %+v, %+v, %v", name, got, bad, err)
		}
	}
}

func TestOnOlderProcessors(t *testing.T) {
	for name := range vector.Fallbacks {
		t.Run(name, TestPickerAgreesWithParser)
	}
}
