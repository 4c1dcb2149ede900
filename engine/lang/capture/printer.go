package capture

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A printer prints one fragment. It goes on after an error, and keeps the first.
type printer struct {
	c *Capturer
	fragment
	out strings.Builder

	// The function being printed.
	info    *types.Info
	syntax  ast.Node
	user    bool          // it is the user's, not a library's
	generic *ast.FuncDecl // it stays generic, so its local types stay in it
	member  *member       // it is a member of a unit
	read    map[types.Object]bool
	splits  map[*ast.CallExpr]splitSite
	joins   map[*ast.BinaryExpr]bool

	pos  token.Pos // of what is being printed, for errors
	file string    // of the last line directive
}

func (c *Capturer) newPrinter() *printer { return &printer{c: c} }

func (p *printer) print(parts ...string) {
	for _, part := range parts {
		p.out.WriteString(part)
	}
}

// text returns what f prints.
func (p *printer) text(f func()) string {
	before := p.out.String()
	p.out.Reset()
	f()
	text := p.out.String()
	p.out.Reset()
	p.out.WriteString(before)
	return text
}

// declare returns a declaration of what has been printed since the last one.
func (p *printer) declare(head Decl) *Decl {
	head.Text, p.file = p.out.String(), ""
	p.out.Reset()
	return &head
}

func (p *printer) finish(decls ...*Decl) *fragment {
	var parts []string
	for _, d := range decls {
		parts = append(parts, d.Key, d.Text)
	}
	f := p.fragment
	f.decls, f.digest = decls, Digest(parts...)
	return &f
}

func (p *printer) failAt(pos token.Pos, format string, args ...any) {
	if p.err == nil {
		p.err = p.c.errorAt(pos, format, args...)
	}
}

func (p *printer) fail(format string, args ...any) { p.failAt(p.pos, format, args...) }

// refer returns the mark of d, and records that the fragment needs it.
func (p *printer) refer(d *decl) string {
	if !slices.ContainsFunc(p.needs, func(r reference) bool { return r.decl == d }) {
		p.needs = append(p.needs, reference{d, p.pos})
	}
	return Mark(d.head.Key)
}

// qualified returns the name of a library's package-level object.
func (p *printer) qualified(obj types.Object) string {
	pkg := obj.Pkg()
	if !obj.Exported() || slices.Contains(strings.Split(pkg.Path(), "/"), "internal") {
		p.fail("a task cannot use %s.%s, which is private to its package; create the value inside the function", pkg.Name(), obj.Name())
	}
	p.effects = p.effects || hasEffects(obj)
	p.spawns = p.spawns || obj.Name() == "AfterFunc" || obj.Name() == "WaitGroup"
	if dependsOnProcess(obj) {
		p.library = append(p.library, libraryUse{obj, p.pos})
	}
	return p.refer(p.c.importOf(pkg.Path(), pkg.Name())) + "." + obj.Name()
}

// hasEffects reports whether a library's object can reach files, processes or the network.
func hasEffects(obj types.Object) bool {
	_, isFunc := obj.(*types.Func)
	_, isVar := obj.(*types.Var)
	switch path := obj.Pkg().Path(); path {
	case "os":
		return isFunc && !slices.Contains([]string{"Getenv", "LookupEnv", "Getpid", "Hostname"}, obj.Name())
	case "net":
		return !strings.HasPrefix(obj.Name(), "Parse") && !strings.HasPrefix(obj.Name(), "IP")
	case "net/url", "net/netip", "net/mail":
		return false
	default:
		outside := strings.HasPrefix(path, "net/") || strings.HasPrefix(path, "os/") ||
			slices.Contains([]string{"syscall", "io/ioutil", "database/sql", "crypto/tls", "log/syslog"}, path)
		return outside && (isFunc || isVar || path == "net/http" || path == "os/exec")
	}
}

// local returns the identifier of a local variable, label or type parameter.
func local(name string) string {
	if name == "" || name == "_" {
		return "_"
	}
	return name + "_"
}

func quote(s string) string { return strconv.Quote(s) }

// enter prepares to print a function.
func (p *printer) enter(info *types.Info, syntax ast.Node, user bool) {
	p.info, p.syntax, p.user, p.pos = info, syntax, user, token.NoPos
	p.read = readObjects(info, syntax)
	if user {
		p.noteMentions()
	}
	p.splits, p.joins = nil, nil
	if p.c.rewrites {
		p.splits, p.joins = p.findSplits(), p.findJoins()
	}
}

// fileNameCleaner removes from a file name whatever could end a line directive or start a mark.
var fileNameCleaner = strings.NewReplacer("*/", "*_", "\n", " ", "\r", " ", "\x00", " ", "\uFEFF", " ", markDelimiter, " ")

// at gives the next token the position pos, if it is in the user's code.
func (p *printer) at(pos token.Pos) {
	if !p.user || !pos.IsValid() {
		return
	}
	p.pos = pos
	where, file := p.c.checker.Fset.Position(pos), ""
	if where.Filename != p.file {
		p.file, file = where.Filename, fileNameCleaner.Replace(strings.ToValidUTF8(where.Filename, "?"))
	}
	p.print(fmt.Sprintf(" /*line %s:%d:%d*/", file, where.Line, max(where.Column, 1)))
}

// inspect visits the syntax that is printed as it stands, which leaves out types and constant
// lengths. The stack holds the node's ancestors.
func inspect(info *types.Info, root ast.Node, visit func(n ast.Node, stack []ast.Node)) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && (info.Types[e].IsType() || isConstantMeasure(info, e)) {
			return false
		}
		if d, ok := n.(*ast.GenDecl); ok && d.Tok != token.VAR {
			return false
		}
		visit(n, stack)
		return true
	})
}

// isConstantMeasure reports whether e is a constant such as len(array) or unsafe.Sizeof(x), whose
// operand is never evaluated.
func isConstantMeasure(info *types.Info, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && info.Types[e].Value != nil &&
		slices.Contains([]string{"len", "cap", "Sizeof", "Alignof", "Offsetof"}, builtinName(info, call))
}

// calledObject returns the function, variable or built-in that a call names, or nil.
func calledObject(info *types.Info, call *ast.CallExpr) types.Object {
	switch fun := ast.Unparen(call.Fun).(type) {
	case *ast.Ident:
		return info.Uses[fun]
	case *ast.SelectorExpr:
		if info.Selections[fun] == nil {
			return info.Uses[fun.Sel]
		}
	}
	return nil
}

func builtinName(info *types.Info, call *ast.CallExpr) string {
	if builtin, ok := calledObject(info, call).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// readObjects returns the variables and labels that the compiler counts as used.
func readObjects(info *types.Info, root ast.Node) map[types.Object]bool {
	read, written := map[types.Object]bool{}, map[ast.Node]bool{}
	inspect(info, root, func(n ast.Node, _ []ast.Node) {
		for _, target := range assignedBy(n) {
			written[ast.Unparen(target)] = true
		}
		if id, ok := n.(*ast.Ident); ok && !written[id] {
			read[info.Uses[id]] = true
		}
	})
	return read
}

// assignedBy returns the expressions to which a statement assigns.
func assignedBy(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return slices.DeleteFunc([]ast.Expr{n.Key, n.Value}, func(e ast.Expr) bool { return e == nil })
	}
	return nil
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }
