package function

import (
	"math"
	"slices"
	"strings"

	"flint/engine/scan"
	"flint/engine/sql/builtin"
	"flint/engine/sql/expr"
	"flint/engine/sql/sqltype"
)

var (
	length     = expr.Func1("length", builtin.Length).Total()
	byteLength = expr.Func1("octet_length", builtin.ByteLength).Total()
	lower      = expr.Func1("lower", builtin.Lower).Total()
	substring  = expr.Func3("substring", builtin.Substring).Total()
	subbytes   = expr.Func3("substring", builtin.Subbytes).Total()
	locate     = expr.Func3("locate", builtin.Locate).Total()
	reverse    = expr.Func1("reverse", builtin.Reverse).Total()
	replace    = expr.Func3("replace", builtin.Replace)
	repeat     = expr.Func2("repeat", builtin.Repeat)
	startsWith = expr.Func2("startswith", strings.HasPrefix).Total()
	endsWith   = expr.Func2("endswith", strings.HasSuffix).Total()
	contains   = expr.Func2("contains", scan.Contains).Total()
	trim       = expr.Func2("trim", builtin.Trim).Total()

	groupDouble  = expr.Maybe2("format_number", builtin.GroupDouble)
	groupDecimal = expr.Maybe3("format_number", builtin.GroupDecimal)

	concats = [...]*expr.Func{
		2: expr.Func2("concat", builtin.Concat2).Total(), expr.Func3("concat", builtin.Concat3).Total(), expr.Func4("concat", builtin.Concat4).Total(),
	}
)

var stringFunctions = []entry{
	scalar("length|len|char_length|character_length(s)", "The number of characters, or of bytes in a BINARY.",
		orBinary(plain(length, integer, text), plain(byteLength, integer, binary))),
	scalar("octet_length(s)", "The number of bytes.", plain(byteLength, integer, text)),
	scalar("bit_length(s)", "The number of bits.", func(c *call) *expr.Expr {
		return c.binary("*", expr.Call(byteLength, integer, c.arg(0, text)), expr.Int(8))
	}),
	scalar("upper|ucase(s)", "s in capitals.", plain(expr.Func1("upper", builtin.Upper).Total(), text, text)),
	scalar("lower|lcase(s)", "s in small letters.", plain(lower, text, text)),
	scalar("initcap(s)", "s with a capital at the start of each word.", plain(expr.Func1("initcap", builtin.InitCap).Total(), text, text)),
	scalar("concat([s, ...])", "The strings or the arrays joined, or NULL if one is; also a || b.", concatenate),
	scalar("concat_ws(separator, ...)", "The strings and arrays of strings joined by the separator, without their NULLs.", concatWith),
	scalar("substring|substr(s, position[, length])", "The part from a position, which counts from 1, or from the end if it is negative.",
		defaults(orBinary(plain(substring, text, text, integer, integer), plain(subbytes, binary, binary, integer, integer)), 2, expr.Int(math.MaxInt32))),
	scalar("left(s, n)", "The first n characters.", orBinary(plain(expr.Func2("left", builtin.Left).Total(), text, text, integer), func(c *call) *expr.Expr {
		return expr.Call(subbytes, binary, c.args[0], expr.Int(1), c.arg(1, integer))
	})),
	scalar("right(s, n)", "The last n characters.", plain(expr.Func2("right", builtin.Right).Total(), text, text, integer)),
	scalar("substring_index(s, separator, n)", "What precedes the nth separator, or follows it if n is negative.",
		plain(expr.Func3("substring_index", builtin.SubstringIndex).Total(), text, text, text, integer)),
	scalar("split_part(s, separator, n)", "The nth part between separators, or '' if there is none.",
		plain(splitPart, text, text, text, integer)),
	scalar("trim([characters, ]s)", "s without spaces, or the characters, at its ends.", trimming(trim)),
	scalar("ltrim([characters, ]s)", "Like trim, at the start only.", trimming(expr.Func2("ltrim", strings.TrimLeft).Total())),
	scalar("rtrim([characters, ]s)", "Like trim, at the end only.", trimming(expr.Func2("rtrim", strings.TrimRight).Total())),
	scalar("btrim(s[, characters])", "Like trim, with s first.", defaults(plain(trim, text, text, text), 1, expr.String(" "))),
	scalar("lpad(s, length[, pad])", "s cut to the length, or filled to it on the left.",
		textOnly(defaults(plain(expr.Func3("lpad", builtin.PadLeft), text, text, integer, text), 2, expr.String(" ")))),
	scalar("rpad(s, length[, pad])", "s cut to the length, or filled to it on the right.",
		textOnly(defaults(plain(expr.Func3("rpad", builtin.PadRight), text, text, integer, text), 2, expr.String(" ")))),
	scalar("repeat(s, n)", "n copies of s.", plain(repeat, text, text, integer)),
	scalar("space(n)", "n spaces.", func(c *call) *expr.Expr { return expr.Call(repeat, text, expr.String(" "), c.arg(0, integer)) }),
	scalar("reverse(s)", "A string or an array, backwards.", func(c *call) *expr.Expr {
		if t := c.args[0].Type; t.Kind == sqltype.Array {
			return expr.Call(reverseArray, t, c.args[0])
		}
		return expr.Call(reverse, text, c.arg(0, text))
	}),
	scalar("replace(s, old[, new])", "s with each old replaced, or removed.",
		defaults(plain(replace, text, text, text, text), 2, expr.String(""))),
	scalar("translate(s, from, to)", "s with each character of from replaced by the one at its place in to.",
		plain(expr.Func3("translate", builtin.Translate).Total(), text, text, text, text)),
	scalar("overlay(s, new, position[, length])", "s with the part at a position replaced.",
		textOnly(defaults(plain(expr.Func4("overlay", builtin.Overlay).Total(), text, text, text, integer, integer), 3, expr.Int(-1)))),
	scalar("instr(s, part)", "The first position of the part, from 1, or 0.", func(c *call) *expr.Expr {
		return expr.Call(locate, integer, c.arg(1, text), c.arg(0, text), expr.Int(1))
	}),
	scalar("locate|position(part, s[, from])", "Like instr, from a position on.", defaults(func(c *call) *expr.Expr {
		return expr.Let(c.arg(2, integer), func(from *expr.Expr) *expr.Expr {
			return when(allPresent(list(from)), expr.Call(locate, integer, c.arg(0, text), c.arg(1, text), from))
		})
	}, 2, expr.Int(1))),
	scalar("contains(s, part)", "Whether s has the part.", plain(contains, boolean, text, text)),
	scalar("startswith(s, prefix)", "Whether s starts with the prefix.", plain(startsWith, boolean, text, text)),
	scalar("endswith(s, suffix)", "Whether s ends with the suffix.", plain(endsWith, boolean, text, text)),
	scalar("find_in_set(s, list)", "The position of s in a list with commas, or 0.", plain(expr.Func2("find_in_set", builtin.FindInSet).Total(), integer, text, text)),
	scalar("elt(n, s, ...)", "The nth of the strings.", func(c *call) *expr.Expr {
		index := c.binary("-", c.arg(0, integer), expr.Int(1))
		return expr.First(expr.Call(at, texts, expr.Pack(texts, c.rest(1, text)...), index), text)
	}),
	scalar("ascii(s)", "The code point of the first character.", plain(expr.Func1("ascii", builtin.Codepoint).Total(), integer, text)),
	scalar("chr|char(n)", "The character whose code is n modulo 256.", plain(expr.Func1("chr", builtin.Chr).Total(), text, bigint)),
	scalar("levenshtein(a, b)", "The edit distance.", plain(expr.Func2("levenshtein", builtin.Levenshtein).Total(), integer, text, text)),
	scalar("soundex(s)", "The Soundex code.", plain(expr.Func1("soundex", builtin.Soundex).Total(), text, text)),
	scalar("mask(s[, upper, lower, digit, other])", "s with its characters replaced by kind, by X, x and n unless others are given; NULL keeps a kind.",
		defaults(mask, 1, expr.String("X"), expr.String("x"), expr.String("n"), expr.Null(text))),
}

var masked = expr.Func5("mask", builtin.Mask).Total()

func mask(c *call) *expr.Expr {
	args := list(c.arg(0, text))
	for i := 1; i < len(c.args); i++ {
		with := c.constant(i, text)
		if !with.Null && builtin.Length(with.Text) != 1 {
			mismatch("argument %d of mask must be one character, or NULL", i+1)
		}
		args = append(args, expr.String(with.Text))
	}
	return expr.Call(masked, text, args...)
}

// rest returns the arguments from i on, as values of type t.
func (c *call) rest(i int, t sqltype.Type) (args []*expr.Expr) {
	for ; i < len(c.args); i++ {
		args = append(args, c.arg(i, t))
	}
	return args
}

// orBinary chooses by the type of the first argument.
func orBinary(ofText, ofBinary resolver) resolver {
	return func(c *call) *expr.Expr {
		if c.args[0].Type.Kind == sqltype.Binary {
			return ofBinary(c)
		}
		return ofText(c)
	}
}

// textOnly refuses the BINARY form of a function.
func textOnly(resolve resolver) resolver {
	return orBinary(resolve, func(c *call) *expr.Expr {
		refuse("UNSUPPORTED_FEATURE", "%s does not take a BINARY; cast it to STRING", c.name)
		return nil
	})
}

func trimming(f *expr.Func) resolver {
	return func(c *call) *expr.Expr {
		if len(c.args) == 1 {
			return expr.Call(as(f.Label, f, 1), text, c.arg(0, text), expr.String(" "))
		}
		return expr.Call(f, text, c.arg(1, text), c.arg(0, text))
	}
}

// concat joins strings, or arrays, of type t.
func concat(t sqltype.Type, parts ...*expr.Expr) *expr.Expr {
	switch most := len(concats) - 1; {
	case len(parts) == 0:
		return emptyOf(t)
	case len(parts) == 1:
		return parts[0]
	case len(parts) > most:
		var joined []*expr.Expr
		for chunk := range slices.Chunk(parts, most) {
			joined = append(joined, concat(t, chunk...))
		}
		return concat(t, joined...)
	}
	return expr.Call(concats[len(parts)], t, parts...)
}

func concatenate(c *call) *expr.Expr {
	all := func(kind sqltype.Kind) bool {
		return len(c.args) > 0 && !slices.ContainsFunc(c.args, func(e *expr.Expr) bool { return e.Type.Kind != kind })
	}
	if all(sqltype.Array) || all(sqltype.Binary) {
		parts := c.unify(c.args...)
		return concat(parts[0].Type, parts...)
	}
	return concat(text, c.rest(0, text)...)
}

func concatWith(c *call) *expr.Expr {
	var arrays, run []*expr.Expr
	flush := func() {
		if run != nil {
			arrays, run = append(arrays, expr.Pack(texts, run...)), nil
		}
	}
	for i := 1; i < len(c.args); i++ {
		if c.args[i].Type.Kind == sqltype.Array {
			flush()
			arrays = append(arrays, expr.Coalesce(c.arg(i, texts), emptyOf(texts)))
		} else {
			run = append(run, c.arg(i, text))
		}
	}
	flush()
	return expr.Call(as(c.name, join, 0), text, concat(texts, arrays...), c.arg(0, text))
}
