package lower

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"flint/engine/lang/rt"
)

// A builder lowers one function. Its steps outlive it, so they must not refer to it.
type builder struct {
	prog      *Program
	fn        *ssa.Function
	code      *rt.Code
	text      rt.Unit
	pos       token.Pos // of the instruction being lowered, or else the last one known
	regs      map[ssa.Value]rt.Reg
	constants map[constantKey]rt.Reg
	waiting   int  // the last steps, which the text has yet to run
	mayFail   bool // one of them is fallible
}

func (p *Program) lowerFunction(fn *ssa.Function) *rt.Code {
	build(fn)
	if fn.Blocks == nil {
		panic(fmt.Errorf("%s has no body", fn))
	}
	b := &builder{
		prog:      p,
		fn:        fn,
		code:      &rt.Code{Fset: fn.Prog.Fset, User: isUsers(fn)},
		pos:       fn.Pos(),
		regs:      map[ssa.Value]rt.Reg{},
		constants: map[constantKey]rt.Reg{},
	}
	b.code.Params = define(b, fn.Params)
	b.code.FreeVars = define(b, fn.FreeVars)
	for v := range fn.Signature.Results().Variables() {
		b.code.Results = append(b.code.Results, b.typ(v.Type()))
	}
	if fn.Recover != nil {
		b.line("if %s { goto L%d }", rt.Failed, fn.Recover.Index)
	}
	order := p.syntax.schedule(fn)
	for _, block := range fn.Blocks {
		if len(block.Preds) > 0 || block == fn.Recover {
			b.line("L%d:", block.Index)
		}
		for _, instr := range order[block.Index] {
			if !b.prog.syntax.skips(instr) {
				b.locate(instr)
				b.instruction(instr)
			}
		}
	}
	if err := b.code.Compile(&b.text); err != nil {
		panic(fmt.Errorf("%s: %w", fn, err))
	}
	return b.code
}

// outermost returns the declared function whose text holds fn.
func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// isUsers reports whether fn's text is in a cell.
func isUsers(fn *ssa.Function) bool {
	if fn = outermost(fn); fn.Origin() != nil {
		fn = fn.Origin()
	}
	return fn.Pkg != nil && fn.Pkg.Pkg.Path() == "main"
}

func (b *builder) locate(instr ssa.Instruction) {
	if name, ok := b.prog.syntax.callNames[instr.Pos()]; ok {
		b.pos = name
	} else if instr.Pos().IsValid() {
		b.pos = instr.Pos()
	}
}

// line emits a statement, after the steps that are waiting.
func (b *builder) line(format string, args ...any) {
	if b.waiting > 0 {
		fallible := b.mayFail
		b.startRun()
		if fmt.Fprintln(&b.text, rt.RunStep); fallible {
			fmt.Fprintf(&b.text, "if %s { return }\n", rt.Failed)
		}
	}
	fmt.Fprintf(&b.text, format+"\n", args...)
}

// startRun makes the first of the waiting steps the current one.
func (b *builder) startRun() {
	fmt.Fprintf(&b.text, "%s = %d\n", rt.At, len(b.code.Sites)-b.waiting)
	b.waiting, b.mayFail = 0, false
}

// step adds a step that fails only by a Go panic. Steps in a row are one call of the host.
func (b *builder) step(step func(*rt.Frame)) {
	if b.waiting > 0 {
		b.code.Sites[len(b.code.Sites)-1].Joined = true
	}
	b.code.Sites = append(b.code.Sites, rt.Site{Pos: b.pos, Step: step})
	b.waiting++
}

// fallible adds a step that may call Frame.Fail.
func (b *builder) fallible(step func(*rt.Frame)) {
	b.step(step)
	b.mayFail = true
}

// exit adds a step that ends the function.
func (b *builder) exit(step func(*rt.Frame)) {
	b.step(step)
	b.code.Plain = b.text.Len() == 0 && len(b.fn.Blocks) == 1
	b.startRun()
	b.line("return")
}

// faultIf emits a check: if the comparison cond holds, raise is called and must panic.
func (b *builder) faultIf(cond string, raise func(*rt.Frame)) {
	b.line("%s = %s", rt.Cond, cond)
	b.line("if %s {", rt.Cond)
	b.exit(raise)
	b.line("}")
}

func (b *builder) instruction(instr ssa.Instruction) {
	switch v := instr.(type) {
	case *ssa.Phi, *ssa.Extract, *ssa.DebugRef, *ssa.RunDefers:
		// See edge, reg and ret.
	case *ssa.Jump:
		b.edge(v.Block(), 0)
	case *ssa.If:
		b.line("if %s {", b.name(v.Cond))
		b.edge(v.Block(), 0)
		b.line("}")
		b.edge(v.Block(), 1)
	case *ssa.Return:
		b.ret(v)
	case *ssa.Panic:
		b.panic(v)
	case *ssa.Call:
		b.call(v)
	case *ssa.Defer:
		b.deferCall(v)
	case *ssa.Go:
		b.goCall(v)
	case *ssa.MakeClosure:
		b.makeClosure(v)
	case *ssa.BinOp:
		b.binary(v)
	case *ssa.UnOp:
		b.unary(v)
	case *ssa.Convert:
		b.convert(v)
	case *ssa.ChangeType:
		b.changeType(v, v.X)
	case *ssa.ChangeInterface:
		b.changeType(v, v.X)
	case *ssa.MakeInterface:
		b.makeInterface(v)
	case *ssa.TypeAssert:
		b.typeAssert(v)
	case *ssa.Alloc:
		b.alloc(v)
	case *ssa.Store:
		b.store(v)
	case *ssa.Field:
		b.field(v)
	case *ssa.FieldAddr:
		b.fieldAddr(v)
	case *ssa.Index:
		b.index(v)
	case *ssa.IndexAddr:
		b.indexAddr(v)
	case *ssa.Slice:
		b.slice(v)
	case *ssa.MakeSlice:
		b.makeSlice(v, v.Len, v.Cap)
	case *ssa.SliceToArrayPointer:
		b.sliceToArrayPointer(v)
	case *ssa.MakeMap:
		b.makeMap(v)
	case *ssa.Lookup:
		b.lookup(v)
	case *ssa.MapUpdate:
		b.mapUpdate(v)
	case *ssa.Range:
		b.startRange(v)
	case *ssa.Next:
		b.next(v)
	case *ssa.MakeChan:
		b.makeChan(v)
	case *ssa.Send:
		b.send(v)
	case *ssa.Select:
		b.selectCase(v)
	default:
		panic(fmt.Errorf("unexpected instruction %s", instr))
	}
}

// edge emits the jump to successor i of from, with the assignments to its φ-nodes.
func (b *builder) edge(from *ssa.BasicBlock, i int) {
	to := from.Succs[i]
	if to.Index <= from.Index { // every loop has such an edge
		b.fallible(func(f *rt.Frame) { f.Fail(f.Thread.Poll()) })
	}
	pred := slices.Index(to.Preds, from)
	var copies []string
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		src := phi.Edges[pred]
		if src == phi {
			continue
		}
		name := b.name(src)
		if other, ok := src.(*ssa.Phi); ok && other.Block() == to {
			// The assignments are simultaneous, and this source may be overwritten first.
			saved := b.declare(b.newReg(b.typ(src.Type())))
			b.line("%s = %s", saved, name)
			name = saved
		}
		copies = append(copies, b.name(phi)+" = "+name)
	}
	for _, c := range copies {
		b.line("%s", c)
	}
	b.line("goto L%d", to.Index)
}

// ret lowers a return. A function that defers has stored its results by now,
// and its Recover block reloads them. go/ssa's RunDefers is of no use, since it
// is missing when the only defer is in the body of a range over a function.
func (b *builder) ret(v *ssa.Return) {
	if reload := b.fn.Recover; reload != nil && v.Block() != reload {
		b.fallible((*rt.Frame).RunDefers)
		b.line("goto L%d", reload.Index)
		return
	}
	results := b.span(v.Results...)
	b.exit(func(f *rt.Frame) { f.Return(results) })
}

func (b *builder) panic(v *ssa.Panic) {
	x := b.reg(v.X)
	value := func(f *rt.Frame) any { return *rt.Var[any](f, x) }

	// go/ssa reports a misbehaving iterator in words of its own.
	switch block := v.Block(); block.Comment {
	case "rangefunc.resume.busy":
		value = func(*rt.Frame) any {
			return rt.Error("runtime error: range function recovered a loop body panic and did not resume panicking")
		}
	case "yield-invalid":
		test := block.Preds[0].Instrs
		state := b.reg(test[len(test)-1].(*ssa.If).Cond.(*ssa.BinOp).X)
		value = func(f *rt.Frame) any { return lateYield(*rt.Var[int](f, state)) }
	}
	b.exit(func(f *rt.Frame) { f.Fail(f.Thread.NewPanic(value(f))) })
}

// lateYield returns the error for a call of yield in one of go/ssa's states of a loop.
func lateYield(state int) rt.Error {
	const prefix, busy, done = "runtime error: range function continued iteration after ", -1, -2
	switch state {
	case busy:
		return prefix + "loop body panic"
	case done:
		return prefix + "whole loop exit"
	}
	return prefix + "function for loop body returned false"
}
