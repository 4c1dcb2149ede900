package capture

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"flint/engine/scan"
)

// This file proves that a function cannot tell a line from the same line with some of its fields
// emptied. A reader may then leave those out, and never decode or copy them. A line with no
// separator is always whole, so that no line becomes empty.

// A LineUse says what code does with a string.
type LineUse struct {
	Whole    bool   // it may see any part
	Returned bool   // it returns the fields in the buffer that its caller lends
	Fields   uint64 // those that it reads, as package scan takes them

	sep      byte // 0 if it does not split the string
	trimmed  bool
	prefixes string // those that it tests for, joined
}

var whole = LineUse{Whole: true}

// Or returns the use by both.
func (u LineUse) Or(v LineUse) LineUse {
	return LineUse{
		Whole:    u.Whole || v.Whole || u.sep != 0 && v.sep != 0 && u.sep != v.sep,
		Returned: u.Returned || v.Returned, Fields: u.Fields | v.Fields,
		sep: cmp.Or(u.sep, v.sep), trimmed: u.trimmed || v.trimmed, prefixes: u.prefixes + v.prefixes,
	}
}

// Separator returns what the fields are separated by, if only those in Fields matter.
func (u LineUse) Separator() (sep byte, ok bool) {
	return u.sep, !u.Whole && u.sep != 0 && u.Fields != scan.All &&
		(!u.trimmed || !unicode.IsSpace(rune(u.sep))) && strings.IndexByte(u.prefixes, u.sep) < 0
}

// lineUse returns what m does with its first parameter.
func (p *printer) lineUse(m *member) LineUse {
	if !p.c.rewrites || m.body == nil || m.sig.Params().Len() == 0 {
		return whole
	}
	return p.analysis(m.info, m).line(m.declared, 0, m.body, p.returnedSite(m))
}

// line returns the use of parameter i by a function, in which lent is the call that may be returned.
func (a useAnalysis) line(sig *types.Signature, i int, body *ast.BlockStmt, lent *ast.CallExpr) (use LineUse) {
	if sig.Variadic() || body == nil {
		return whole
	}
	v := sig.Params().At(i)
	if a.active[v] || !types.Identical(v.Type(), types.Typ[types.String]) {
		return whole
	}
	a.active[v] = true
	defer delete(a.active, v)
	splits := map[*ast.CallExpr]LineUse{}
	a.sites(body, func(call *ast.CallExpr, site splitSite) {
		if sep := &site.sep; site.name == "Split" && (!site.use.returned || call == lent) {
			splits[call] = splitBy(sep).Or(LineUse{Fields: site.use.Fields, Returned: site.use.returned})
		}
	})
	inspect(a.info, body, func(n ast.Node, stack []ast.Node) {
		if id, ok := n.(*ast.Ident); ok && a.info.Uses[id] == v {
			use = use.Or(a.lineValue(id, stack, splits))
		}
	})
	return use
}

func splitBy(sep *string) LineUse {
	if sep == nil || len(*sep) != 1 || (*sep)[0] == 0 || (*sep)[0] >= utf8.RuneSelf {
		return whole
	}
	return LineUse{sep: (*sep)[0]}
}

// text returns the value of a constant string, or nil.
func (a useAnalysis) text(e ast.Expr) *string {
	if value := a.info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return new(constant.StringVal(value))
	}
	return nil
}

// lineValue returns the use of the line e by its ancestors.
func (a useAnalysis) lineValue(e ast.Expr, stack []ast.Node, splits map[*ast.CallExpr]LineUse) LineUse {
	outer := stack[:len(stack)-1]
	switch parent := stack[len(stack)-1].(type) {
	case *ast.ParenExpr:
		return a.lineValue(parent, outer, splits)
	case *ast.AssignStmt: // to the parameter itself, whose uses are all followed
		target, _ := parent.Lhs[0].(*ast.Ident)
		if v, _ := a.info.Uses[target].(*types.Var); parent.Tok == token.ASSIGN && len(parent.Lhs) == 1 && a.active[v] {
			return LineUse{}
		}
	case *ast.BinaryExpr:
		if other := cmp.Or(a.text(parent.X), a.text(parent.Y)); other != nil && *other == "" && (parent.Op == token.EQL || parent.Op == token.NEQ) {
			return LineUse{}
		}
	case *ast.CallExpr:
		i := slices.Index(parent.Args, e)
		if use, ok := splits[parent]; ok {
			return use
		}
		switch obj := calledObject(a.info, parent).(type) {
		case *types.Var:
			if callee := a.member.static(obj); callee != nil && callee.body != nil && i >= 0 {
				return useAnalysis{a.c, callee.info, callee, a.active}.line(callee.declared, i, callee.body, nil)
			}
		case *types.Func:
			switch name := obj.FullName(); {
			case i < 0:
			case a.c.inCell(obj):
				if node, info := a.c.checker.Decl(obj); node != nil {
					return useAnalysis{a.c, info, nil, a.active}.line(obj.Signature(), i, node.(*ast.FuncDecl).Body, nil)
				}
			case name == "strings.TrimSpace":
				return a.lineValue(parent, outer, splits).Or(LineUse{trimmed: true})
			case name == "strings.Count" && i == 0:
				return splitBy(a.text(parent.Args[1]))
			case name == "strings.HasPrefix" && i == 0 && a.text(parent.Args[1]) != nil:
				return LineUse{Fields: 1, prefixes: *a.text(parent.Args[1])}
			}
		}
	}
	return whole
}
