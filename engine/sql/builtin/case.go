package builtin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"flint/engine/scan"
	"flint/io/vector"
)

// longUppers holds each letter whose capital is several letters, and then those, as Unicode gives them.
const longUppers = "" +
	" \u00DFSS \u0149\u02BCN \u01F0J\u030C \u0390\u0399\u0308\u0301 \u03B0\u03A5\u0308\u0301 \u0587\u0535\u0552 \u1E96H\u0331" +
	" \u1E97T\u0308 \u1E98W\u030A \u1E99Y\u030A \u1E9AA\u02BE \u1F50\u03A5\u0313 \u1F52\u03A5\u0313\u0300 \u1F54\u03A5\u0313\u0301" +
	" \u1F56\u03A5\u0313\u0342 \u1F80\u1F08\u0399 \u1F81\u1F09\u0399 \u1F82\u1F0A\u0399 \u1F83\u1F0B\u0399 \u1F84\u1F0C\u0399" +
	" \u1F85\u1F0D\u0399 \u1F86\u1F0E\u0399 \u1F87\u1F0F\u0399 \u1F88\u1F08\u0399 \u1F89\u1F09\u0399 \u1F8A\u1F0A\u0399" +
	" \u1F8B\u1F0B\u0399 \u1F8C\u1F0C\u0399 \u1F8D\u1F0D\u0399 \u1F8E\u1F0E\u0399 \u1F8F\u1F0F\u0399 \u1F90\u1F28\u0399" +
	" \u1F91\u1F29\u0399 \u1F92\u1F2A\u0399 \u1F93\u1F2B\u0399 \u1F94\u1F2C\u0399 \u1F95\u1F2D\u0399 \u1F96\u1F2E\u0399" +
	" \u1F97\u1F2F\u0399 \u1F98\u1F28\u0399 \u1F99\u1F29\u0399 \u1F9A\u1F2A\u0399 \u1F9B\u1F2B\u0399 \u1F9C\u1F2C\u0399" +
	" \u1F9D\u1F2D\u0399 \u1F9E\u1F2E\u0399 \u1F9F\u1F2F\u0399 \u1FA0\u1F68\u0399 \u1FA1\u1F69\u0399 \u1FA2\u1F6A\u0399" +
	" \u1FA3\u1F6B\u0399 \u1FA4\u1F6C\u0399 \u1FA5\u1F6D\u0399 \u1FA6\u1F6E\u0399 \u1FA7\u1F6F\u0399 \u1FA8\u1F68\u0399" +
	" \u1FA9\u1F69\u0399 \u1FAA\u1F6A\u0399 \u1FAB\u1F6B\u0399 \u1FAC\u1F6C\u0399 \u1FAD\u1F6D\u0399 \u1FAE\u1F6E\u0399" +
	" \u1FAF\u1F6F\u0399 \u1FB2\u1FBA\u0399 \u1FB3\u0391\u0399 \u1FB4\u0386\u0399 \u1FB6\u0391\u0342 \u1FB7\u0391\u0342\u0399" +
	" \u1FBC\u0391\u0399 \u1FC2\u1FCA\u0399 \u1FC3\u0397\u0399 \u1FC4\u0389\u0399 \u1FC6\u0397\u0342 \u1FC7\u0397\u0342\u0399" +
	" \u1FCC\u0397\u0399 \u1FD2\u0399\u0308\u0300 \u1FD3\u0399\u0308\u0301 \u1FD6\u0399\u0342 \u1FD7\u0399\u0308\u0342" +
	" \u1FE2\u03A5\u0308\u0300 \u1FE3\u03A5\u0308\u0301 \u1FE4\u03A1\u0313 \u1FE6\u03A5\u0342 \u1FE7\u03A5\u0308\u0342" +
	" \u1FF2\u1FFA\u0399 \u1FF3\u03A9\u0399 \u1FF4\u038F\u0399 \u1FF6\u03A9\u0342 \u1FF7\u03A9\u0342\u0399 \u1FFC\u03A9\u0399" +
	" \uFB00FF \uFB01FI \uFB02FL \uFB03FFI \uFB04FFL \uFB05ST \uFB06ST \uFB13\u0544\u0546 \uFB14\u0544\u0535 \uFB15\u0544\u053B" +
	" \uFB16\u054E\u0546 \uFB17\u0544\u053D "

// Upper returns s in capitals.
func Upper(s string) string {
	if vector.IsASCII(s) || !strings.ContainsFunc(s, func(r rune) bool { return longUpper(r) != "" }) {
		return scan.ToUpper(s)
	}
	var upper strings.Builder
	for _, r := range s {
		if long := longUpper(r); long != "" {
			upper.WriteString(long)
		} else {
			upper.WriteRune(unicode.ToUpper(r))
		}
	}
	return upper.String()
}

func longUpper(r rune) string {
	if r < 'ß' || 0x2000 <= r && r < 0xFB00 {
		return ""
	}
	_, rest, _ := strings.Cut(longUppers, " "+string(r))
	long, _, _ := strings.Cut(rest, " ")
	return long
}

// Lower returns s in small letters.
func Lower(s string) string {
	if vector.IsASCII(s) || !strings.ContainsAny(s, "İΣ") {
		return scan.ToLower(s)
	}
	var lower strings.Builder
	for i, r := range s {
		lower.WriteString(lowerAt(s, i, r))
	}
	return lower.String()
}

// lowerAt returns the small form of the letter r at s[i]. Sigma has its own at the end of a word.
func lowerAt(s string, i int, r rune) string {
	switch r {
	case 'İ':
		return "i\u0307"
	case 'Σ':
		ignored := func(r rune) bool {
			return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) || strings.ContainsRune("'.:·‘’", r)
		}
		cased := func(r rune, _ int) bool { return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt) }
		before, after := strings.TrimRightFunc(s[:i], ignored), strings.TrimLeftFunc(s[i+len("Σ"):], ignored)
		if cased(utf8.DecodeLastRuneInString(before)) && !cased(utf8.DecodeRuneInString(after)) {
			return "ς"
		}
	}
	return string(unicode.ToLower(r))
}

// InitCap returns s with a capital at its start and after each space, and small letters elsewhere.
func InitCap(s string) string {
	var text strings.Builder
	for i, r := range s {
		if i > 0 && s[i-1] != ' ' {
			text.WriteString(lowerAt(s, i, r))
		} else if long := longUpper(r); long != "" && unicode.ToTitle(r) == r {
			text.WriteString(InitCap(long))
		} else {
			text.WriteRune(unicode.ToTitle(r))
		}
	}
	return text.String()
}

// Mask replaces each character by the one that is given for its kind, if that is not empty.
func Mask(s, upper, lower, digit, other string) string {
	return strings.Map(func(r rune) rune {
		with := other
		switch {
		case unicode.IsUpper(r):
			with = upper
		case unicode.IsLower(r):
			with = lower
		case unicode.IsDigit(r):
			with = digit
		}
		if with != "" {
			r, _ = utf8.DecodeRuneInString(with)
		}
		return r
	}, s)
}
