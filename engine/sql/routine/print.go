package routine

import (
	"fmt"
	"math"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"flint/engine/lang/capture"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
)

// A printer spells a code as Go. Nothing that the user wrote is in the text but numbers, printed
// from their values: strings reach the kernel as data, and columns have no names.
type printer struct {
	*code
	text    strings.Builder
	imports []*capture.Decl
	data    []byte // packed
	// limits are the integer constants that rows are only compared with. They are data too, so that
	// queries that differ in nothing else share a kernel.
	limits map[int]bool
}

func newPrinter(c *code) *printer {
	p := &printer{code: c, limits: map[int]bool{}}
	p.findLimits(c.Body)
	return p
}

func (p *printer) findLimits(body []instruction) {
	for _, in := range body {
		p.findLimits(in.Body)
		for _, arg := range in.Args {
			if arg.Place != registers || arg.Rep != sqltype.AsInt || !p.Registers[arg.At].Constant {
				continue
			}
			soFar, seen := p.limits[arg.At]
			p.limits[arg.At] = (soFar || !seen) && in.Op == opBranch
		}
	}
}

func (p *printer) line(format string, args ...any) {
	p.text.WriteString(fmt.Sprintf(format, args...) + "\n")
}

// qualified returns the reference to a name of a package.
func (p *printer) qualified(pkg, name string) string {
	d := capture.Import(pkg, path.Base(pkg))
	if !slices.ContainsFunc(p.imports, func(other *capture.Decl) bool { return other.Key == d.Key }) {
		p.imports = append(p.imports, d)
	}
	return capture.Mark(d.Key) + "." + name
}

func (p *printer) symbol(symbol string) string {
	dot := strings.LastIndexByte(symbol, '.')
	return p.qualified(symbol[:dot], symbol[dot+1:])
}

func (p *printer) row(name string) string { return p.qualified("flint/engine/sql/row", name) }

func (p *printer) goType(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		return p.qualified(t.PkgPath(), t.Name())
	case t.Kind() == reflect.Pointer:
		return "*" + p.goType(t.Elem())
	case t.Kind() == reflect.Slice:
		return "[]" + p.goType(t.Elem())
	case t.Kind() == reflect.Map:
		return "map[" + p.goType(t.Key()) + "]" + p.goType(t.Elem())
	}
	return t.String()
}

// entry returns the function literal that binds the code.
func (p *printer) entry(s shape) string {
	ref := p.qualified("unsafe", "Pointer")
	sink := "func(" + ref + ") bool"
	if s == stepsShape {
		p.line("func(_task *%s) func(%s) %[2]s {", p.qualified("flint/engine/task", "Env"), sink)
		p.line("return func(_next %s) %[1]s {", sink)
		if p.lasting(); p.Accumulates {
			p.line("_next(_p%d)", output)
		}
		p.line("return func(_p%d %s) bool {", input, ref)
		p.body()
		p.line("return true\n}\n}\n}")
	} else {
		p.line("func(_task *%s) func(%s, %[2]s) {", p.qualified("flint/engine/task", "Env"), ref)
		p.lasting()
		p.line("return func(_p%d, _p%d %s) {", accumulator, input, ref)
		p.body()
		p.line("}\n}")
	}
	return strings.TrimSpace(p.text.String())
}

// datum returns an expression that fetches a value from the data.
func (p *printer) datum(rep sqltype.Rep, v row.Value) string {
	p.data = row.Append(p.data, rep, v)
	return p.row("Take") + "(&_data)"
}

// lasting declares what serves all rows.
func (p *printer) lasting() {
	p.line("_data := string(_task.Values(%d)); _ = _data", dataValues)
	for i, name := range p.Records {
		p.line("_p%d := _task.New(%q); _ = _p%[1]d", output+i, name)
	}
	for i, id := range p.Counters {
		p.line("_c%d := _task.Rows(int(%s.Int)); _ = _c%[1]d", i, p.datum(sqltype.AsInt, row.Value{Int: int64(id)}))
	}
	for i, call := range p.Users {
		p.line("_u%d := %s(_task, %[1]d, %[3]s.Text); _ = _u%[1]d", i, p.qualified("flint/engine/sql/bridge", "Caller"), p.datum(sqltype.AsString, row.Value{Text: call}))
	}
	for i, r := range p.Registers {
		switch {
		case r.Constant && r.Rep == sqltype.AsString:
			p.line("_r%d := %s.Text; _ = _r%[1]d", i, p.datum(r.Rep, r.Value))
		case p.limits[i]:
			p.line("_r%d := %s.Int; _ = _r%[1]d", i, p.datum(r.Rep, r.Value))
		case r.Lasting:
			p.line("var _r%d %s; _ = _r%[1]d", i, p.goType(r.goType()))
		}
	}
}

func (p *printer) body() {
	p.line("var _ok bool; _ = _ok")
	for i, r := range p.Registers {
		if !r.Constant && !r.Lasting {
			p.line("var _r%d %s; _ = _r%[1]d", i, p.goType(r.goType()))
		}
	}
	p.instructions(p.Body)
}

func (p *printer) operand(o operand) string {
	if o.Place != registers {
		return fmt.Sprintf("*(*%s)(%s(_p%d, %d))", p.goType(row.GoType(o.Rep)), p.qualified("unsafe", "Add"), o.Place, o.At)
	}
	r := p.Registers[o.At]
	if !r.Constant || r.Rep == sqltype.AsString || p.limits[o.At] {
		return "_r" + strconv.Itoa(o.At)
	}
	switch r.Rep {
	case sqltype.AsBool:
		return strconv.FormatBool(r.Value.Bool)
	case sqltype.AsInt:
		return fmt.Sprintf("int64(%d)", r.Value.Int)
	case sqltype.AsFloat:
		return fmt.Sprintf("%s(%#x)", p.qualified("math", "Float64frombits"), math.Float64bits(r.Value.Float))
	case sqltype.AsWide:
		return fmt.Sprintf("%s{Hi: %d, Lo: %d}", p.goType(r.goType()), r.Value.Wide.Hi, r.Value.Wide.Lo)
	}
	return "nil" // the only constant buffer
}

var tests = [...]string{expr.OpEq: "==", expr.OpNe: "!=", expr.OpLt: "<", expr.OpLe: "<=", expr.OpGt: ">", expr.OpGe: ">="}

func (p *printer) instructions(body []instruction) {
	wanted := map[label]bool{}
	for _, in := range body {
		wanted[in.Target] = wanted[in.Target] || in.Op != opLabel
	}
	for _, in := range body {
		args := make([]string, len(in.Args))
		for i, arg := range in.Args {
			args[i] = p.operand(arg)
		}
		switch in.Op {
		case opLabel:
			if wanted[in.Target] {
				p.line("L%d: ;", in.Target)
			}
		case opJump:
			p.line("goto L%d", in.Target)
		case opBranch:
			p.line("if !(%s %s %s) { goto L%d }", args[0], tests[in.Test], args[1], in.Target)
		case opMove:
			p.line("%s = %s", p.operand(in.Result), args[0])
		case opCall:
			p.call(in, args)
		case opTry:
			p.line("if %s(func() {", p.row("Fails"))
			p.instructions(in.Body)
			p.line("}) { goto L%d }", in.Target)
		case opUser:
			p.line("_u%d(_p%d, _p%d)", in.Index, argumentsPlace(in.Index), argumentsPlace(in.Index)+1)
		case opCount:
			p.line("*_c%d++", in.Index)
		case opTask:
			p.line("%s = int64(_task.Partition())", p.operand(in.Result))
		case opEmit:
			p.line("if !_next(_p%d) { return false }", in.Index)
		}
	}
}

func (p *printer) call(in instruction, args []string) {
	call := p.symbol(in.Symbol) + "(" + strings.Join(args, ", ") + ")"
	switch {
	case in.Target != 0:
		p.line("if %s, _ok = %s; !_ok { goto L%d }", p.operand(in.Result), call, in.Target)
	case in.Result.Rep == sqltype.AsFloat: // or a product could be fused with a later sum, and round differently
		p.line("%s = float64(%s)", p.operand(in.Result), call)
	default:
		p.line("%s = %s", p.operand(in.Result), call)
	}
}
