// Package jsonl reads and writes JSON lines as typed records.
//
// It follows encoding/json's tags and interfaces, with these differences: unexported fields count,
// a number may be in quotes, NaN and the infinities are allowed, and nothing is replaced silently,
// not even a null by zero. Each type is compiled once into closures over offsets, and strings
// are substrings of their line.
package jsonl

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"flint/io/vector"
)

// MaxDepth is how deeply objects and arrays may nest.
const MaxDepth = 1000

var (
	errTooDeep = fmt.Errorf("the value nests deeper than the limit of %d", MaxDepth)
	errEnds    = errors.New("the line ends inside a value; JSON lines has one whole value on each line, as jq -c writes")
)

// cursor reads the tokens of one line.
type cursor struct {
	s     string
	i     int
	depth int
}

// peek passes spaces and returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.i < len(c.s); c.i++ {
		if b := c.s[c.i]; b > ' ' || b != ' ' && b != '\t' && b != '\n' && b != '\r' {
			return b
		}
	}
	return 0
}

func (c *cursor) expected(what string) error {
	if c.i >= len(c.s) {
		return errEnds
	}
	return fmt.Errorf("expected %s at %.20q", what, c.s[c.i:])
}

// take passes word if it comes next.
func (c *cursor) take(word string) bool {
	if c.peek() != word[0] || !strings.HasPrefix(c.s[c.i:], word) {
		return false
	}
	c.i += len(word)
	return true
}

// enter passes the bracket that opens an object or array, and reports whether it has members.
func (c *cursor) enter(opening, closing byte, what string) (bool, error) {
	if c.peek() != opening {
		return false, c.expected(what)
	}
	if c.depth >= MaxDepth {
		return false, errTooDeep
	}
	if c.i++; c.peek() == closing {
		c.i++
		return false, nil
	}
	c.depth++
	return true, nil
}

// next passes what follows a member, and reports whether another comes.
func (c *cursor) next(closing byte) (bool, error) {
	switch c.peek() {
	case ',':
		c.i++
		return true, nil
	case closing:
		c.i++
		c.depth--
		return false, nil
	}
	return false, c.expected("a comma or " + string(closing))
}

// object calls member at each value of an object.
func (c *cursor) object(member func(key string) error) error {
	more, err := c.enter('{', '}', "an object")
	for ; more; more, err = c.next('}') {
		key, err := c.key()
		if err != nil {
			return err
		}
		if err := member(key); err != nil {
			return err
		}
	}
	return err
}

func (c *cursor) key() (string, error) {
	if s, i := c.s, c.i; i < len(s) && s[i] == '"' { // as machines write it
		if end := plainUntil(s, i+1); end+1 < len(s) && s[end] == '"' && s[end+1] == ':' {
			c.i = end + 2
			return s[i+1 : end], nil
		}
	}
	if c.peek() != '"' {
		return "", c.expected("a key in double quotes")
	}
	key, err := c.quoted()
	if err != nil {
		return "", err
	}
	if c.peek() != ':' {
		return "", c.expected("a colon")
	}
	c.i++
	return key, nil
}

// array calls element at each value of an array.
func (c *cursor) array(element func() error) error {
	more, err := c.enter('[', ']', "an array")
	for ; more; more, err = c.next(']') {
		if err := element(); err != nil {
			return err
		}
	}
	return err
}

// plain marks the bytes that stand for themselves in a string.
var plain = func() (table [256]bool) {
	for b := int(' '); b < len(table); b++ {
		table[b] = b != '"' && b != '\\'
	}
	return table
}()

// plainUntil returns the index of the first byte from i on that is not plain, or len(s).
func plainUntil(s string, i int) int {
	const ones = vector.Ones
	for ; i+8 <= len(s); i += 8 {
		// A subtraction borrows first at the lowest byte that is below what it takes away.
		w := vector.Word(s[i:])
		if stops := ((w ^ '"'*ones - ones) | (w ^ '\\'*ones - ones) | (w - ' '*ones)) &^ w & vector.Highs; stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	for i < len(s) && plain[s[i]] {
		i++
	}
	return i
}

// quoted reads the string whose quote is next.
func (c *cursor) quoted() (string, error) {
	s, start := c.s, c.i+1
	if end := plainUntil(s, start); end < len(s) && s[end] == '"' {
		c.i = end + 1
		return s[start:end], nil
	}
	return c.escaped()
}

// escaped is quoted for any string.
func (c *cursor) escaped() (string, error) {
	var unescaped []byte
	for c.i++; ; {
		s, start := c.s, c.i
		i := plainUntil(s, start)
		c.i = i
		switch {
		case i < len(s) && s[i] == '"':
			c.i++
			return string(append(unescaped, s[start:i]...)), nil
		case i+1 < len(s) && s[i] == '\\':
			r, err := c.escape()
			if err != nil {
				return "", err
			}
			if unescaped == nil {
				unescaped = make([]byte, 0, 64)
			}
			unescaped = utf8.AppendRune(append(unescaped, s[start:i]...), r)
		default:
			return "", c.expected("a closing quote or an escape")
		}
	}
}

func (c *cursor) escape() (rune, error) {
	if at := strings.IndexByte(`"\/bfnrt`, c.s[c.i+1]); at >= 0 {
		c.i += 2
		return rune("\"\\/\b\f\n\r\t"[at]), nil
	}
	r, ok := hexEscape(c.s[c.i:])
	if !ok {
		return 0, c.expected("a valid escape")
	}
	if utf16.IsSurrogate(r) {
		low, _ := hexEscape(c.s[c.i+6:])
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			return 0, c.expected("both halves of a surrogate pair")
		}
		c.i += 6
	}
	c.i += 6
	return r, nil
}

func hexEscape(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}

// literal reads a number, true, false or null, and returns its text.
func (c *cursor) literal() (string, error) {
	first, start := c.peek(), c.i
	if first == '-' {
		c.i++
	}
	if n := c.digits(); n > 0 {
		ok := n == 1 || c.s[c.i-n] != '0'
		if ok && c.skipAny(".") {
			ok = c.digits() > 0
		}
		if ok && c.skipAny("eE") {
			c.skipAny("+-")
			ok = c.digits() > 0
		}
		if ok {
			return c.s[start:c.i], nil
		}
	}
	c.i = start
	for _, word := range [...]string{"true", "false", "null", "NaN", "Infinity", "-Infinity"} {
		if c.take(word) {
			return word, nil
		}
	}
	return "", c.expected("a single value")
}

func (c *cursor) digits() int {
	start, i := c.i, c.i
	for i < len(c.s) && c.s[i]-'0' <= 9 {
		i++
	}
	c.i = i
	return i - start
}

// skipAny passes one byte if it is either of at most two.
func (c *cursor) skipAny(set string) bool {
	if c.i < len(c.s) && (c.s[c.i] == set[0] || c.s[c.i] == set[len(set)-1]) {
		c.i++
		return true
	}
	return false
}

// skip passes any value, checking that it is valid.
func (c *cursor) skip() (err error) {
	switch c.peek() {
	case '{':
		return c.object(func(string) error { return c.skip() })
	case '[':
		return c.array(c.skip)
	case '"':
		_, err = c.quoted()
	default:
		_, err = c.literal()
	}
	return err
}

// finish checks that nothing follows the line's value.
func (c *cursor) finish() error {
	if c.peek(); c.i < len(c.s) {
		return c.expected("the end of the line, which holds one value,")
	}
	return nil
}

// untyped reads a value as encoding/json does into an interface, except that an integer which a
// float64 would round stays an int64.
func (c *cursor) untyped() (any, error) {
	switch c.peek() {
	case '{':
		m := map[string]any{}
		return m, c.object(func(key string) (err error) {
			m[key], err = c.untyped()
			return err
		})
	case '[':
		list := []any{}
		err := c.array(func() error {
			v, err := c.untyped()
			list = append(list, v)
			return err
		})
		return list, err
	case '"':
		return c.quoted()
	}
	word, err := c.literal()
	switch {
	case err != nil || word == "null":
		return nil, err
	case word == "true" || word == "false":
		return word == "true", nil
	case len(word) > 15:
		if n, err := strconv.ParseInt(word, 10, 64); err == nil && (n > 1<<53 || n < -1<<53) {
			return n, nil
		}
	}
	f, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return nil, fmt.Errorf("%.60s does not fit in float64", word)
	}
	return f, nil
}
