package capture

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"unsafe"
)

// A unit is the source of a function value. The functions that it holds in captured variables are
// bound statically: they become further members of the unit, called directly so that the compiler
// can inline them. All members share one struct of pointers to their other captured variables.
type unit struct {
	*Func
	*fragment
	members []*member
	boxes   []types.Type // see Capturer.boxedBy; nil until asked for
}

// maxStaticFunctions bounds a unit, since a loop can chain any number of closures.
const maxStaticFunctions = 32

// A member is one function of a unit. A nil *member is a declared function, which has no bindings.
type member struct {
	*function
	index    int
	statics  map[*types.Var]*member
	fields   map[*types.Var]int
	receiver int // the field of a method value's receiver
	shape    *shape
}

// A capturedValue is the value of a field of a unit's struct: a pointer to a variable, or a receiver.
type capturedValue struct {
	name  string
	use   token.Pos
	value reflect.Value
}

// A shape is the tree of functions behind a func value. Values of one shape share a unit.
type shape struct {
	c         *Capturer
	limit     int
	key       []byte
	members   []*member
	byValue   map[unsafe.Pointer]*member
	values    []capturedValue
	recursive bool // a member refers to the first
	splits    bool // the first member uses the field Buffer
}

// unitOf returns the source of fn, and the values of its struct's fields.
func (c *Capturer) unitOf(fn reflect.Value, limit int) (*unit, []capturedValue, error) {
	s := &shape{c: c, limit: limit, byValue: map[unsafe.Pointer]*member{}}
	if _, err := s.add(fn); err != nil {
		return nil, nil, err
	}
	u := c.units[string(s.key)]
	if u == nil {
		u = s.print()
		c.units[string(s.key)] = u
	}
	values := s.values
	s.values, s.byValue = nil, nil // the cached unit must not keep the user's data alive
	return u, values, u.err
}

// identity returns the address that tells one func value from another.
func identity(fn reflect.Value) unsafe.Pointer {
	box := reflect.New(fn.Type())
	box.Elem().Set(fn)
	return *(*unsafe.Pointer)(box.UnsafePointer())
}

func (s *shape) add(fn reflect.Value) (*member, error) {
	f, bindings, err := s.c.resolve(fn)
	if err != nil {
		return nil, err
	}
	m := &member{function: f, index: len(s.members), shape: s, statics: map[*types.Var]*member{}, fields: map[*types.Var]int{}}
	s.members, s.byValue[identity(fn)] = append(s.members, m), m
	s.key = fmt.Appendf(s.key, "%d(", f.id)
	if f.call == callMethodValue {
		m.receiver = len(s.values)
		s.values = append(s.values, capturedValue{name: "the receiver of " + f.callee.Name(), value: bindings[0]})
	}
	for _, v := range f.captures {
		var pointer reflect.Value
		if v.binding >= 0 {
			pointer = bindings[v.binding]
		} else {
			pointer = s.c.session.Value(v.Var).Addr()
		}
		if target := s.bind(v, pointer.Elem()); target != nil {
			m.statics[v.Var] = target
			s.recursive = s.recursive || target.index == 0
			s.key = fmt.Appendf(s.key, "=%d ", target.index)
			continue
		}
		captured := capturedValue{name: v.Name(), value: pointer}
		if f.user {
			captured.use = v.use
		}
		m.fields[v.Var], s.values = len(s.values), append(s.values, captured)
		s.key = append(s.key, "_ "...)
	}
	s.key = append(s.key, ')')
	return m, nil
}

// bind returns the member for the value of v, or nil if v must stay a variable.
func (s *shape) bind(v capturedVar, value reflect.Value) *member {
	if value.Kind() != reflect.Func || !v.fixed || value.Type().Name() != "" {
		return nil
	}
	if m := s.byValue[identity(value)]; m != nil || len(s.members) >= s.limit {
		return m
	}
	m, _ := s.add(value) // an error comes up again, with the variable's name, when it is encoded
	return m
}

// self stands for the unit's key until its text, from which the key is derived, is complete.
const self = "\x02"

var envMark = Mark(self + ".env")

func (m *member) mark() string { return Mark(fmt.Sprint(self, ".", m.index)) }

// hasEnv reports whether the members take a struct.
func (s *shape) hasEnv() bool { return len(s.values) > 0 || s.splits }

func (s *shape) print() *unit {
	p, root := s.c.newPrinter(), s.members[0]
	s.splits = s.c.rewrites && p.returnsSplit(root)
	fn := &Func{Name: root.mark(), Fields: len(s.values), Variadic: root.sig.Variadic(), Splits: s.splits, Reads: p.parameterUse(root), Line: p.lineUse(root),
		Members: [2]uint64{p.membersRead(root, 0), p.membersRead(root, 1)}}
	// The depth reaches the records of func(in func(yield func(T) bool)).
	const depth = 2
	for v := range root.sig.Params().Variables() {
		fn.Params = append(fn.Params, p.described(v.Type(), depth))
	}
	for v := range root.sig.Results().Variables() {
		fn.Results = append(fn.Results, p.described(v.Type(), depth))
	}

	var decls []*Decl
	fields := make([]string, len(s.values))
	for _, m := range s.members {
		p.memberDecl(m, fields)
		decls = append(decls, p.declare(Decl{Kind: GeneratedDecl, Key: fmt.Sprint(self, ".", m.index), Name: "task"}))
	}
	if s.hasEnv() {
		fn.Env = envMark
		p.print("type ", envMark, " struct {\n")
		for i, field := range fields {
			p.print(fmt.Sprintf("F%d %s\n", i, field))
		}
		if s.splits {
			p.print("Buffer *", p.scanPackage(), ".Buffer\n")
		}
		p.print("}")
		decls = append(decls, p.declare(Decl{Kind: GeneratedDecl, Key: self + ".env", Name: "captured"}))
	}

	f := p.finish(decls...)
	fn.Key = f.digest
	for _, text := range []*string{&fn.Name, &fn.Env} {
		*text = strings.ReplaceAll(*text, self, fn.Key)
	}
	for _, d := range decls {
		d.Key, d.Text = strings.ReplaceAll(d.Key, self, fn.Key), strings.ReplaceAll(d.Text, self, fn.Key)
	}
	return &unit{Func: fn, fragment: f, members: s.members}
}

// memberDecl prints m, and stores the types of its fields.
func (p *printer) memberDecl(m *member, fields []string) {
	p.member, p.user, p.pos = m, false, token.NoPos
	env := ""
	if m.shape.hasEnv() {
		env = "_env *" + envMark
	}
	if m.body == nil {
		if m.call == callMethodValue {
			fields[m.receiver] = p.typ(m.ssa.FreeVars[0].Type())
		}
		p.print("func ", m.mark())
		p.forward(m.sig, env, func(args []string) string { return p.forwardedCall(m, args) })
		return
	}
	p.enter(m.info, m.syntax, m.user)
	p.at(m.syntax.Pos())
	p.print("func ", m.mark(), p.namedSignature(m.declared, env))
	p.funcBody(m.body)
	for _, v := range m.captures {
		if i, ok := m.fields[v.Var]; ok {
			if m.user {
				p.pos = v.use
			}
			fields[i] = "*" + p.typ(v.Type())
		}
	}
}

// forward prints the signature and body of a function that passes its arguments to a call.
func (p *printer) forward(sig *types.Signature, first string, call func(args []string) string) {
	var params []*types.Var
	var args []string
	for v := range sig.Params().Variables() {
		name := fmt.Sprint("a", len(args))
		params, args = append(params, types.NewParam(token.NoPos, nil, name, v.Type())), append(args, local(name))
	}
	if sig.Variadic() {
		args[len(args)-1] += "..."
	}
	var results []*types.Var
	for v := range sig.Results().Variables() {
		results = append(results, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	p.print(p.namedSignature(types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(results...), sig.Variadic()), first), " { ")
	if len(results) > 0 {
		p.print("return ")
	}
	p.print(call(args), " }")
}

func (p *printer) forwardedCall(m *member, args []string) string {
	if m.index == 0 && m.shape.splits {
		return fmt.Sprintf("_env.Buffer.Fields(%s)", args[0])
	}
	return p.forwardedFunc(m) + "(" + strings.Join(args, ", ") + ")"
}

// forwardedFunc returns an expression for m, which has no body.
func (p *printer) forwardedFunc(m *member) string {
	var callee string
	switch m.call {
	case callMethodValue:
		callee = fmt.Sprintf("_env.F%d.%s", m.receiver, p.selector(m.callee))
	case callMethodExpr:
		callee = "(" + p.typ(m.sig.Params().At(0).Type()) + ")." + p.selector(m.callee)
	default:
		callee = p.funcName(m.callee)
	}
	if own := m.callee.Origin().Signature().TypeParams().Len(); own > 0 {
		var texts []string
		for _, arg := range m.ssa.TypeArgs()[len(m.ssa.TypeArgs())-own:] {
			texts = append(texts, p.typ(arg))
		}
		callee += bracketed(texts)
	}
	return callee
}

const wrappedRecover = "a captured function that calls recover must be deferred by its own name; declare it with func instead"

// captured returns the expression for v if the member being printed captures it, or "".
func (p *printer) captured(v *types.Var) string {
	if p.member == nil {
		return ""
	}
	if i, ok := p.member.fields[v]; ok {
		return fmt.Sprintf("(*_env.F%d)", i)
	}
	target := p.member.statics[v]
	if target == nil {
		return ""
	}
	if target.body == nil {
		return p.forwardedFunc(target) // with no wrapper, so that it can recover
	}
	if !target.shape.hasEnv() {
		return target.mark()
	}
	if target.recovers {
		p.fail("a task cannot pass on %s: %s", v.Name(), wrappedRecover)
	}
	return p.text(func() {
		p.print("(func")
		p.forward(target.sig, "", func(args []string) string {
			return target.mark() + "(" + strings.Join(append([]string{"_env"}, args...), ", ") + ")"
		})
		p.print(")")
	})
}

func (p *printer) staticCall(callee *member, call *ast.CallExpr, end string) {
	spreads := false // as in f(g()), where no argument can be added
	if len(call.Args) == 1 {
		_, spreads = p.info.TypeOf(call.Args[0]).(*types.Tuple)
	}
	if spreads || callee.body == nil || !callee.shape.hasEnv() {
		p.operands(call.Fun, call.Lparen, "(", call.Args, end)
		return
	}
	p.print(callee.mark())
	p.operands(nil, call.Lparen, "(_env, ", call.Args, end)
}

func (m *member) static(v *types.Var) *member {
	if m == nil {
		return nil
	}
	return m.statics[v]
}

func (m *member) typeArg(t *types.TypeParam) types.Type {
	if m == nil {
		return nil
	}
	return m.typeArgs[t]
}

func (m *member) localType(t *types.Named) *types.Named {
	if m == nil {
		return nil
	}
	return m.locals[t.Obj().Pos()]
}
