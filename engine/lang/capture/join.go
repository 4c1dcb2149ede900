package capture

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file rewrites a sum of strings as one call. The compiler makes the calls of a statement first
// and does the rest after them, so the rewrite moves the sum's reads and panics forward. It is made
// only where nothing can tell.

// findJoins returns the sums to rewrite in the function being printed.
func (p *printer) findJoins() map[*ast.BinaryExpr]bool {
	joins := map[*ast.BinaryExpr]bool{}
	inspect(p.info, p.syntax, func(n ast.Node, stack []ast.Node) {
		if sum, ok := n.(*ast.BinaryExpr); ok {
			parts := p.addends(sum)
			joins[sum] = len(parts) > 1 && (!slices.ContainsFunc(parts, p.isReadLate) || p.standsAlone(sum, stack))
		}
	})
	return joins
}

// addends returns the strings that e adds up, or else e alone.
func (p *printer) addends(e ast.Expr) []ast.Expr {
	sum, ok := e.(*ast.BinaryExpr)
	if tv := p.info.Types[e]; !ok || sum.Op != token.ADD || tv.Value != nil || tv.Type != types.Typ[types.String] {
		return []ast.Expr{e}
	}
	return append(p.addends(sum.X), sum.Y)
}

// isReadLate reports whether e is anything but a constant or the call of a function.
func (p *printer) isReadLate(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok && p.info.Types[call.Fun].IsValue() {
		return false
	}
	return p.info.Types[e].Value == nil
}

// standsAlone reports whether nothing beside e in its statement can panic or have an effect.
func (p *printer) standsAlone(e ast.Expr, stack []ast.Node) bool {
	top := len(stack) - 1
	for _, isExpr := stack[top].(ast.Expr); isExpr; _, isExpr = stack[top].(ast.Expr) {
		top--
	}
	alone := true
	ast.Inspect(stack[top], func(n ast.Node) bool {
		if slices.Contains(stack[top:], n) {
			return true
		}
		beside, isExpr := n.(ast.Expr)
		if tv := p.info.Types[beside]; !isExpr || beside == e || tv.IsType() || tv.Value != nil {
			return false
		}
		alone = alone && p.isHarmless(beside)
		return alone
	})
	return alone
}

// isHarmless reports whether e, apart from its operands, surely neither panics nor has an effect.
func (p *printer) isHarmless(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident, *ast.ParenExpr, *ast.FuncLit, *ast.KeyValueExpr:
		return true
	case *ast.CompositeLit:
		_, isStruct := p.info.TypeOf(e).Underlying().(*types.Struct)
		return isStruct
	case *ast.SelectorExpr:
		s := p.info.Selections[e]
		return s == nil || s.Kind() == types.FieldVal && !s.Indirect()
	case *ast.BinaryExpr:
		return e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL
	case *ast.CallExpr:
		_, toBasic := p.info.TypeOf(e).Underlying().(*types.Basic)
		return toBasic && p.info.Types[e.Fun].IsType()
	}
	return false
}

func (p *printer) join(sum *ast.BinaryExpr) {
	p.print(p.scanPackage(), ".Join(")
	p.exprs(p.addends(sum))
	p.print(")")
}
