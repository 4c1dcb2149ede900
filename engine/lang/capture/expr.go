package capture

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (p *printer) exprs(list []ast.Expr) {
	for i, e := range list {
		if i > 0 {
			p.print(", ")
		}
		p.expr(e)
	}
}

func (p *printer) expr(e ast.Expr) {
	if e == nil {
		return
	}
	tv := p.info.Types[e]
	if tv.IsType() {
		p.print("(", p.typ(tv.Type), ")")
		return
	}
	if isConstantMeasure(p.info, e) {
		p.print(p.constant(tv.Value, tv.Type))
		return
	}
	switch e := e.(type) {
	case *ast.Ident:
		p.ident(e)
	case *ast.BasicLit:
		p.basicLit(e)
	case *ast.FuncLit:
		p.print("func", p.namedSignature(tv.Type.(*types.Signature), ""))
		p.funcBody(e.Body)
	case *ast.CompositeLit:
		if e.Type != nil {
			p.print(p.typ(tv.Type))
		}
		p.print("{")
		p.exprs(e.Elts)
		p.print("}")
	case *ast.KeyValueExpr:
		p.expr(e.Key)
		p.print(": ")
		p.expr(e.Value)
	case *ast.ParenExpr:
		p.print("(")
		p.expr(e.X)
		p.print(")")
	case *ast.SelectorExpr:
		if p.info.Selections[e] == nil {
			p.ident(e.Sel)
			break
		}
		p.expr(e.X)
		p.print(".")
		p.at(e.Sel.Pos())
		p.print(p.selector(p.info.Uses[e.Sel]))
	case *ast.IndexExpr:
		p.operands(e.X, e.Lbrack, "[", []ast.Expr{e.Index}, "]")
	case *ast.IndexListExpr:
		p.operands(e.X, e.Lbrack, "[", e.Indices, "]")
	case *ast.SliceExpr:
		p.operands(e.X, e.Lbrack, "[", []ast.Expr{e.Low}, ":")
		p.expr(e.High)
		if e.Slice3 {
			p.print(":")
			p.expr(e.Max)
		}
		p.print("]")
	case *ast.TypeAssertExpr:
		p.operands(e.X, e.Lparen, ".(", []ast.Expr{e.Type}, ")")
	case *ast.CallExpr:
		p.call(e)
	case *ast.StarExpr:
		p.at(e.Star)
		p.print(" *")
		p.expr(e.X)
	case *ast.UnaryExpr:
		p.print(" ", e.Op.String())
		p.expr(e.X)
	case *ast.BinaryExpr:
		if p.joins[e] {
			p.join(e)
		} else {
			p.binary(e.X, e.OpPos, e.Op, e.Y, tv)
		}
	default:
		p.fail("a task cannot run an expression of the form %T", e)
	}
}

// operands prints x, and a list between two tokens of which the first is at pos.
func (p *printer) operands(x ast.Expr, pos token.Pos, open string, list []ast.Expr, end string) {
	p.expr(x)
	p.at(pos)
	p.print(open)
	p.exprs(list)
	p.print(end)
}

// binary converts a product of floats to its own type. That forces rounding: otherwise the compiler
// may fuse it with a sum, even one in another function, and differ from the interpreter.
func (p *printer) binary(x ast.Expr, pos token.Pos, op token.Token, y ast.Expr, result types.TypeAndValue) {
	if op == token.MUL && result.Value == nil && mayBeFloat(result.Type) {
		p.print("(", p.typ(result.Type), ")(")
		defer p.print(")")
	}
	p.expr(x)
	if op == token.QUO || op == token.REM || op == token.SHL || op == token.SHR || op == token.EQL || op == token.NEQ {
		p.at(pos)
	}
	p.print(" ", op.String(), " ")
	p.expr(y)
}

func mayBeFloat(t types.Type) bool {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()&types.IsFloat != 0
	}
	return types.IsInterface(t) // a type parameter
}

func (p *printer) call(e *ast.CallExpr) {
	if site, ok := p.splits[e]; ok {
		p.split(site, e.Args)
		return
	}
	p.checkCall(e)
	if p.becomesConstant(e) {
		p.print("([1]", p.typ(p.info.TypeOf(e)), "{")
		defer p.print("}[0])")
	}
	end := ")"
	if e.Ellipsis.IsValid() {
		end = "...)"
	}
	v, _ := calledObject(p.info, e).(*types.Var)
	if callee := p.member.static(v); callee != nil {
		p.staticCall(callee, e, end)
		return
	}
	if fn, ok := calledObject(p.info, e).(*types.Func); ok && p.c.rewrites && !p.c.inCell(fn) && slices.Contains(quicker, fn.FullName()) {
		p.print(p.scanPackage(), ".", fn.Name())
		p.operands(nil, e.Lparen, "(", e.Args, end)
		return
	}
	p.operands(e.Fun, e.Lparen, "(", e.Args, end)
}

// quicker lists the functions that package scan has equals of.
var quicker = []string{"strconv.Atoi", "strconv.FormatInt", "strconv.Itoa", "strconv.ParseFloat", "strconv.ParseInt",
	"strings.Contains", "strings.ToLower", "strings.ToUpper", "strings.TrimSpace", "time.Parse", "time.ParseInLocation"}

// becomesConstant reports whether e, such as T(1), is a variable value that substituting type
// arguments would make a constant. Constants neither wrap around nor have a negative zero.
func (p *printer) becomesConstant(e *ast.CallExpr) bool {
	_, generic := types.Unalias(p.info.TypeOf(e)).(*types.TypeParam)
	return generic && p.member != nil && p.info.Types[e.Fun].IsType() && p.info.Types[e.Args[0]].Value != nil
}

func (p *printer) basicLit(e *ast.BasicLit) {
	switch value := constant.MakeFromLiteral(e.Value, e.Kind, 0); e.Kind {
	case token.STRING:
		if p.user && typeVerb().MatchString(constant.StringVal(value)) {
			p.typeVerb = e.Pos()
		}
		p.print(quote(constant.StringVal(value)))
	case token.CHAR:
		p.print(p.constant(value, types.Typ[types.UntypedRune]))
	default:
		p.print(e.Value)
	}
}

func (p *printer) ident(id *ast.Ident) {
	if p.user {
		p.pos = id.Pos()
	}
	switch obj := p.info.ObjectOf(id).(type) {
	case nil:
		p.print(local(id.Name)) // the blank identifier, or the symbol of a type switch
	case *types.Var:
		p.print(p.variable(obj))
	case *types.Const:
		if obj.Pkg() != nil && obj.Exported() && !p.c.inCell(obj) && obj.Pkg().Scope().Lookup(obj.Name()) == obj {
			p.print(p.qualified(obj))
		} else {
			p.print(p.constant(obj.Val(), obj.Type()))
		}
	case *types.Func:
		p.print(p.funcName(obj))
	case *types.Builtin:
		if obj.Exported() {
			p.print(p.refer(p.c.importOf("unsafe", "unsafe")), ".")
		}
		p.print(obj.Name())
	default:
		p.print(id.Name) // nil
	}
}

func (p *printer) funcName(obj *types.Func) string {
	if p.c.inCell(obj) {
		return p.refer(p.c.declOf(obj.Origin()))
	}
	return p.qualified(obj)
}

func (p *printer) variable(v *types.Var) string {
	if v.IsField() {
		return p.selector(v)
	}
	if text := p.captured(v); text != "" {
		return text
	}
	switch {
	case v.Kind() != types.PackageVar:
		return local(v.Name())
	case p.c.inCell(v):
		return "(*" + p.refer(p.c.declOf(v)) + ")"
	}
	return p.qualified(v)
}

// constant returns an operand with the value and type, typed or not.
func (p *printer) constant(value constant.Value, t types.Type) string {
	basic := t.Underlying().(*types.Basic)
	var text string
	switch info := basic.Info(); {
	case info&types.IsString != 0:
		text = quote(constant.StringVal(value))
	case basic.Kind() == types.UntypedRune:
		text = `'\x00' + ` + value.ExactString()
	case info&types.IsFloat != 0:
		text = floatLiteral(value)
	case info&types.IsComplex != 0:
		text = fmt.Sprintf("%s + %s*1i", floatLiteral(constant.Real(value)), floatLiteral(constant.Imag(value)))
	case info&types.IsInteger != 0:
		text = constant.ToInt(value).ExactString()
	default:
		text = value.ExactString()
	}
	if basic.Info()&types.IsUntyped != 0 {
		return "(" + text + ")"
	}
	return p.typ(t) + "(" + text + ")"
}

// floatLiteral returns an untyped floating-point expression for exactly the value.
func floatLiteral(value constant.Value) string {
	text := constant.ToFloat(value).ExactString()
	if strings.Contains(text, "0x") {
		return text
	}
	numerator, denominator, isFraction := strings.Cut(text, "/")
	if isFraction {
		return numerator + ".0/" + denominator
	}
	return numerator + ".0"
}
