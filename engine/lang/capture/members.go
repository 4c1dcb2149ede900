package capture

import (
	"go/ast"
	"go/types"
	"slices"
)

// This file finds the fields of a struct that a function can see. A reader need not fill the others.

// AllMembers stands for a whole struct. Any other set has bit i for field i.
const AllMembers = ^uint64(0)

// membersRead returns the fields that m reads of its parameter i.
func (p *printer) membersRead(m *member, i int) uint64 {
	if !p.c.rewrites || m.body == nil || m.sig.Params().Len() <= i {
		return AllMembers
	}
	return p.analysis(m.info, m).members(m.declared, i, m.body)
}

func (a useAnalysis) members(sig *types.Signature, i int, body *ast.BlockStmt) (read uint64) {
	if sig.Variadic() || body == nil {
		return AllMembers
	}
	v := sig.Params().At(i)
	if _, isStruct := v.Type().Underlying().(*types.Struct); !isStruct || a.active[v] {
		return AllMembers
	}
	a.active[v] = true
	defer delete(a.active, v)
	inspect(a.info, body, func(n ast.Node, stack []ast.Node) {
		if id, ok := n.(*ast.Ident); ok && a.info.Uses[id] == v {
			read |= a.membersOf(id, stack[len(stack)-1], v.Type())
		}
	})
	return read
}

// membersOf returns what the parent of e, a struct of type t, reads of it.
func (a useAnalysis) membersOf(e ast.Expr, parent ast.Node, t types.Type) uint64 {
	switch parent := parent.(type) {
	case *ast.SelectorExpr:
		if s := a.info.Selections[parent]; s != nil && s.Kind() == types.FieldVal && s.Index()[0] < 63 {
			return 1 << s.Index()[0]
		}
	case *ast.CallExpr:
		f, ok := calledObject(a.info, parent).(*types.Func)
		if !ok || !a.c.inCell(f) || f.Signature().Recv() != nil || f.Signature().Variadic() {
			break
		}
		i := slices.Index(parent.Args, e)
		if node, info := a.c.checker.Decl(f); node != nil && i >= 0 && types.Identical(f.Signature().Params().At(i).Type(), t) {
			return useAnalysis{a.c, info, nil, a.active}.members(f.Signature(), i, node.(*ast.FuncDecl).Body)
		}
	}
	return AllMembers
}
