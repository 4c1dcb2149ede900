package function

import (
	"flint/engine/scan"
	"flint/engine/sql/builtin"
	"flint/engine/sql/expr"
)

var (
	split = expr.Func3("split", builtin.Split).Total()
	// These read a part of split(s, literal) without making the array.
	splitCount   = expr.Func2("split_count", builtin.SplitCount).Total()
	splitGet     = expr.Maybe3("split_get", builtin.SplitGet).Total()
	splitAt      = expr.Func3("split_at", builtin.SplitAt)
	splitElement = expr.Func3("split_element", builtin.SplitElement)
	splitPart    = expr.Func3("split_part", builtin.SplitPart)
)

// PlainSplit returns the text that e splits wholly at a literal separator, or nil if e is anything else.
func PlainSplit(e *expr.Expr) (text *expr.Expr, separator string) {
	if !is(e, split) || e.Args[2].Op != expr.OpLiteral || e.Args[2].Value.Null || e.Args[2].Value.Int > 0 || e.Args[1].Value.Text == "" {
		return nil, ""
	}
	return e.Args[0], e.Args[1].Value.Text
}

func isPlainSplit(e *expr.Expr) bool {
	text, _ := PlainSplit(e)
	return text != nil
}

// Unsplit returns e, or if that counts or picks the parts of a plain split, the same without the array.
func Unsplit(e *expr.Expr) *expr.Expr {
	if is(e, size) && isPlainSplit(e.Args[0]) {
		return expr.Call(splitCount, e.Type, e.Args[0].Args[:2]...)
	}
	if !is(e, expr.Unpacker(text.Rep())) {
		return e
	}
	for f, ofSplit := range map[*expr.Func]*expr.Func{get: splitGet, at: splitAt, elementAt: splitElement} {
		if pick := e.Args[0]; is(pick, f) && isPlainSplit(pick.Args[0]) {
			return expr.Call(ofSplit, text, pick.Args[0].Args[0], pick.Args[0].Args[1], pick.Args[1])
		}
	}
	return e
}

// PartsRead reports whether e reads nothing of its first argument but the number of its parts between
// separators, and the parts in a set, as package scan takes it.
func PartsRead(e *expr.Expr) (separator string, parts uint64, ok bool) {
	if e.Op != expr.OpCall || len(e.Args) < 2 || e.Args[1].Op != expr.OpLiteral {
		return "", 0, false
	}
	separator = e.Args[1].Value.Text
	var first int64
	switch {
	case is(e, splitCount):
		return separator, 0, true
	case is(e, splitElement), is(e, splitPart):
		first = 1
	case !is(e, splitGet) && !is(e, splitAt):
		return "", 0, false
	}
	index := e.Args[2]
	if i := index.Value.Int - first; index.Op == expr.OpLiteral && i >= 0 && i < scan.MaxPicked {
		return separator, 1 << i, true
	}
	return "", 0, false
}
