package capture

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"math/bits"
	"slices"

	"flint/engine/scan"
)

// This file rewrites calls of strings.Split, SplitN and Fields to fill a reused buffer, with only
// the fields that are read. The slice keeps its length and capacity, and the code that uses it is
// untouched, so results and panics are the same. The proof is by syntax: every use of the slice
// must have one of a few forms that keep no reference to it.

// A FieldUse says what code does with a slice of strings.
type FieldUse struct {
	Escapes  bool   // a reference to the slice may outlive the code
	Fields   uint64 // the elements that it may read, as package scan takes them
	returned bool   // the function returns it
}

var escapes = FieldUse{Escapes: true}

// Or returns the use by both.
func (u FieldUse) Or(v FieldUse) FieldUse {
	return FieldUse{u.Escapes || v.Escapes, u.Fields | v.Fields, u.returned || v.returned}
}

// A splitSite is a call that can be rewritten.
type splitSite struct {
	name   string // Split or Fields
	use    FieldUse
	body   *ast.BlockStmt // of the innermost function, which declares the buffer
	buffer int
	sep    string
	limit  int // of a SplitN, none of whose last field is read; or 0
}

// picks reports whether the call fills only some fields, of a buffer that ends with the last of them.
func (s splitSite) picks() bool { return len(s.sep) == 1 && s.use.Fields != scan.All }

// A useAnalysis follows a slice through one function.
type useAnalysis struct {
	c      *Capturer
	info   *types.Info
	member *member
	active map[*types.Var]bool // the variables being followed, against recursion
}

// variable returns the use of v, a parameter or local variable, in the function body.
func (a useAnalysis) variable(v *types.Var, body *ast.BlockStmt) (use FieldUse) {
	if a.active[v] || body == nil {
		return escapes
	}
	a.active[v] = true
	defer delete(a.active, v)
	inspect(a.info, body, func(n ast.Node, stack []ast.Node) {
		if id, ok := n.(*ast.Ident); !ok || a.info.Uses[id] != v {
			return
		}
		if innermostBody(stack) != body {
			use = escapes // a literal may run at any time
		}
		use = use.Or(a.value(n.(ast.Expr), stack))
	})
	return use
}

// innermostBody returns the body of the function around a node, given a stack rooted at a body.
func innermostBody(stack []ast.Node) *ast.BlockStmt {
	for _, n := range slices.Backward(stack) {
		if lit, ok := n.(*ast.FuncLit); ok {
			return lit.Body
		}
	}
	return stack[0].(*ast.BlockStmt)
}

// value returns the use of the slice e by its ancestors.
func (a useAnalysis) value(e ast.Expr, stack []ast.Node) FieldUse {
	outer := stack[:len(stack)-1]
	switch parent := stack[len(stack)-1].(type) {
	case *ast.ParenExpr:
		return a.value(parent, outer)
	case *ast.IndexExpr:
		if parent.X == e && !isAddressed(outer) {
			return FieldUse{Fields: fieldAt(a.info.Types[parent.Index].Value)}
		}
	case *ast.SliceExpr:
		return a.value(parent, outer).Or(FieldUse{Fields: scan.All})
	case *ast.RangeStmt:
		if blank, _ := parent.Value.(*ast.Ident); parent.X == e && (parent.Value == nil || blank != nil && blank.Name == "_") {
			return FieldUse{}
		} else if parent.X == e {
			return FieldUse{Fields: scan.All}
		}
	case *ast.ReturnStmt:
		return FieldUse{returned: true}
	case *ast.CallExpr:
		switch outer[len(outer)-1].(type) {
		case *ast.GoStmt, *ast.DeferStmt:
		default:
			return a.argument(parent, slices.Index(parent.Args, e))
		}
	}
	return escapes
}

func isAddressed(stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		if _, ok := n.(*ast.ParenExpr); !ok {
			unary, ok := n.(*ast.UnaryExpr)
			return ok && unary.Op == token.AND
		}
	}
	return false
}

func fieldAt(index constant.Value) uint64 {
	if index != nil {
		if i, exact := constant.Int64Val(constant.ToInt(index)); exact && i < scan.MaxPicked {
			return 1 << i
		}
	}
	return scan.All
}

// argument returns the use of a slice by the call of which it is argument i.
func (a useAnalysis) argument(call *ast.CallExpr, i int) FieldUse {
	switch obj := calledObject(a.info, call).(type) {
	case *types.Builtin:
		if obj.Name() == "len" {
			return FieldUse{}
		} else if obj.Name() == "cap" { // which for SplitN depends on the whole text
			return FieldUse{Fields: scan.All}
		}
	case *types.Var:
		if callee := a.member.static(obj); callee != nil && callee.body != nil {
			return useAnalysis{a.c, callee.info, callee, a.active}.parameter(callee.declared, i, callee.body)
		}
	case *types.Func:
		if slices.Contains([]string{"strings.Join", "slices.Contains", "slices.Index", "slices.Equal"}, obj.FullName()) {
			return FieldUse{Fields: scan.All}
		}
		if node, info := a.c.checker.Decl(obj); node != nil && a.c.inCell(obj) {
			return useAnalysis{a.c, info, nil, a.active}.parameter(obj.Signature(), i, node.(*ast.FuncDecl).Body)
		}
	}
	return escapes
}

func (a useAnalysis) parameter(sig *types.Signature, i int, body *ast.BlockStmt) FieldUse {
	if i < 0 || sig.Variadic() {
		return escapes
	}
	if use := a.variable(sig.Params().At(i), body); !use.returned {
		return use
	}
	return escapes
}

// splitName returns Split or Fields if the call is one that package scan can make.
func splitName(info *types.Info, call *ast.CallExpr) string {
	fn, ok := calledObject(info, call).(*types.Func)
	switch {
	case !ok:
	case fn.FullName() == "strings.Fields":
		return fn.Name()
	case fn.FullName() == "strings.Split" && len(call.Args) == 2, fn.FullName() == "strings.SplitN" && limitOf(info, call) > 0:
		if sep := info.Types[call.Args[1]].Value; sep != nil && constant.StringVal(sep) != "" {
			return "Split"
		}
	}
	return ""
}

// limitOf returns the constant limit of a call of SplitN, if a set of fields can tell the last from the others, or 0.
func limitOf(info *types.Info, call *ast.CallExpr) int {
	if len(call.Args) == 3 && info.Types[call.Args[2]].Value != nil {
		if n, _ := constant.Int64Val(constant.ToInt(info.Types[call.Args[2]].Value)); n > 0 && n <= scan.MaxPicked {
			return int(n)
		}
	}
	return 0
}

// sites returns the calls in a function whose results do not escape, though they may be returned.
func (a useAnalysis) sites(body *ast.BlockStmt, visit func(*ast.CallExpr, splitSite)) {
	inspect(a.info, body, func(n ast.Node, stack []ast.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok || splitName(a.info, call) == "" {
			return
		}
		site := splitSite{name: splitName(a.info, call), body: innermostBody(stack)}
		if site.name == "Split" {
			site.sep, site.limit = *a.text(call.Args[1]), limitOf(a.info, call)
		}
		if v := a.definedBy(call, stack[len(stack)-1]); v != nil {
			site.use = a.variable(v, site.body)
		} else {
			site.use = a.value(call, stack)
		}
		if !site.use.Escapes && (site.limit == 0 || site.picks() && !site.use.returned && site.use.Fields>>(site.limit-1) == 0) {
			visit(call, site)
		}
	})
}

// definedBy returns the new variable that the parent of call initialises with it, or nil.
func (a useAnalysis) definedBy(call ast.Expr, parent ast.Node) *types.Var {
	var id *ast.Ident
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, call); i >= 0 {
			id, _ = parent.Lhs[i].(*ast.Ident)
		}
	case *ast.ValueSpec:
		id = parent.Names[slices.Index(parent.Values, call)]
	}
	v, _ := a.info.Defs[id].(*types.Var)
	return v
}

func (p *printer) analysis(info *types.Info, m *member) useAnalysis {
	return useAnalysis{p.c, info, m, map[*types.Var]bool{}}
}

// parameterUse returns what m does with its only parameter.
func (p *printer) parameterUse(m *member) FieldUse {
	if !p.c.rewrites || m.body == nil || m.sig.Params().Len() == 0 {
		return escapes
	}
	return p.analysis(m.info, m).parameter(m.declared, 0, m.body)
}

// returnsSplit reports whether m, the first of its unit, can return a buffer that its caller lends.
func (p *printer) returnsSplit(m *member) bool {
	if m.body == nil {
		return m.callee.FullName() == "strings.Fields"
	}
	return p.returnedSite(m) != nil
}

// returnedSite returns the one call in m that may use the lent buffer, or nil. Recursion would
// overwrite the buffer, and deferred code could see it through a named result.
func (p *printer) returnedSite(m *member) (found *ast.CallExpr) {
	if results := m.declared.Results(); m.index != 0 || m.shape.recursive || results.Len() != 1 || results.At(0).Name() != "" ||
		!types.Identical(m.sig.Results().At(0).Type().Underlying(), types.NewSlice(types.Typ[types.String])) {
		return nil
	}
	p.analysis(m.info, m).sites(m.body, func(call *ast.CallExpr, site splitSite) {
		if found == nil && site.use.returned && site.body == m.body {
			found = call
		}
	})
	return found
}

// findSplits returns the calls to rewrite in the function being printed.
func (p *printer) findSplits() map[*ast.CallExpr]splitSite {
	var body *ast.BlockStmt
	var lent *ast.CallExpr
	if p.member != nil {
		body, lent = p.member.body, p.returnedSite(p.member)
	} else {
		body = p.syntax.(*ast.FuncDecl).Body
	}
	sites := map[*ast.CallExpr]splitSite{}
	p.analysis(p.info, p.member).sites(body, func(call *ast.CallExpr, site splitSite) {
		if !site.use.returned || call == lent {
			site.buffer = len(sites)
			sites[call] = site
		}
	})
	return sites
}

// stackFields is the size of a buffer on the stack. A line with more fields is split on the heap.
const stackFields = 32

// splitBuffers returns the declarations of the buffers of a function body. They come first, so no
// goto jumps over them.
func (p *printer) splitBuffers(body *ast.BlockStmt) (text string) {
	for _, site := range slices.SortedFunc(maps.Values(p.splits), func(a, b splitSite) int { return a.buffer - b.buffer }) {
		if site.body == body && !site.use.returned {
			size := stackFields
			if site.picks() {
				size = max(bits.Len64(site.use.Fields), 1)
			}
			text += fmt.Sprintf("var _fields%d [%d]string; _ = &_fields%[1]d\n", site.buffer, size)
		}
	}
	return text
}

func (p *printer) scanPackage() string { return p.refer(p.c.importOf(scan.Path, "scan")) }

func (p *printer) split(site splitSite, args []ast.Expr) {
	switch {
	case site.use.returned:
		p.print("_env.Buffer.", site.name, "(")
		if p.exprs(args); site.name == "Split" {
			p.print(fmt.Sprintf(", %#x", site.use.Fields))
		}
	case site.picks():
		if site.limit > 0 {
			p.print(p.scanPackage(), ".AtMost(")
			defer func() {
				p.print(", ")
				p.exprs(args[2:])
				p.print(")")
			}()
		}
		p.print(fmt.Sprintf("%s.Pick(_fields%d[:], ", p.scanPackage(), site.buffer))
		p.exprs(args[:1])
		p.print(", (")
		p.exprs(args[1:2]) // a constant, which may be the only use of its name
		p.print(fmt.Sprintf(")[0], %#x", site.use.Fields))
	default:
		p.print(fmt.Sprintf("%s.%s(_fields%d[:], ", p.scanPackage(), site.name, site.buffer))
		p.exprs(args)
	}
	p.print(")")
}
