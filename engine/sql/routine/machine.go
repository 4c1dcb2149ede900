package routine

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"flint/engine/sql/bridge"
	"flint/engine/sql/builtin"
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
	"flint/engine/task"
	"flint/engine/value"
)

// A machine runs a code for one stream of rows.
type machine struct {
	code      *code
	env       *task.Env // nil in the driver
	places    []unsafe.Pointer
	registers []expr.Cell
	next      task.Sink
	body      []bytecode
	steps     int64 // taken since the task's meter was told
}

// A bytecode is an instruction with its operands' addresses worked out, and its types known.
type bytecode struct {
	kind    bytecodeKind
	passes  uint8 // of a comparison: bits for less, equal and greater
	target  int
	a, b, c expr.Cell
	size    int64 // of a sum, in bits; or of a run of moves
	call    func()
}

type bytecodeKind uint8

const (
	doJump bytecodeKind = iota
	doCall
	doCallOrJump
	doTestBool
	doTestClear
	doTestInt
	doTestSameString
	doTestString
	doClear
	doMoveBool
	doMoveWord
	doMoveWide
	doMoveString
	doMoveBuffer
	doMoveBools
	doMoveWords
	doMoveStrings
	doCount
	doEmit
	doAdd
	doPlus
	doMultiplyLong
	doTimes
	doRemainder
	doFloatAdd
	doFloatMultiply
	doWidePlus
)

// inline holds the commonest functions of two values, which the machine calls directly.
var inline = sync.OnceValue(func() map[string]bytecodeKind {
	return map[string]bytecodeKind{
		symbolOf(builtin.Add): doAdd, symbolOf(builtin.Plus): doPlus, symbolOf(builtin.MultiplyLong): doMultiplyLong,
		symbolOf(builtin.Times): doTimes, symbolOf(builtin.Remainder): doRemainder, symbolOf(builtin.WidePlus): doWidePlus,
		symbolOf(builtin.FloatAdd): doFloatAdd, symbolOf(builtin.FloatMultiply): doFloatMultiply,
	}
})

func symbolOf[F any](f F) string { return expr.SymbolOf(reflect.ValueOf(f)) }

const less, equal, greater = 1, 2, 4

var (
	passes = [...]uint8{
		expr.OpEq: equal, expr.OpNe: less | greater, expr.OpLt: less, expr.OpLe: less | equal, expr.OpGt: greater, expr.OpGe: greater | equal,
	}
	moves = [...]bytecodeKind{
		sqltype.AsBool: doMoveBool, sqltype.AsInt: doMoveWord, sqltype.AsFloat: doMoveWord, sqltype.AsWide: doMoveWide,
		sqltype.AsString: doMoveString, sqltype.AsBuffer: doMoveBuffer,
	}
	runs = map[sqltype.Rep]bytecodeKind{sqltype.AsBool: doMoveBools, sqltype.AsInt: doMoveWords, sqltype.AsFloat: doMoveWords, sqltype.AsString: doMoveStrings}
)

// newMachine returns a machine whose own records are those given.
func newMachine(c *code, env *task.Env, records ...unsafe.Pointer) *machine {
	m := &machine{code: c, env: env, places: append(make([]unsafe.Pointer, output), records...)}
	bases := make([]unsafe.Pointer, len(c.Registers))
	for i, r := range c.Registers {
		bases[i] = reflect.New(r.goType()).UnsafePointer()
		m.registers = append(m.registers, expr.Cell{Base: &bases[i]})
		if r.Constant {
			row.Store(bases[i], r.Rep, r.Value)
		}
	}
	m.body = m.link(c.Body)
	return m
}

func lookup(symbol string) *expr.Func {
	f := expr.Lookup(symbol)
	if f == nil {
		task.Abort(fmt.Errorf("this build of Flint has no function %s", symbol))
	}
	return f
}

func (r register) goType() reflect.Type {
	if r.Rep == sqltype.AsHandle {
		return lookup(r.Maker).Signature().Out(0)
	}
	return row.GoType(r.Rep)
}

func (m *machine) cell(o operand) expr.Cell {
	if o.Place == registers {
		return m.registers[o.At]
	}
	return expr.Cell{Base: &m.places[o.Place], Offset: uintptr(o.At)}
}

func (m *machine) isConstant(o operand) bool {
	return o.Place == registers && m.code.Registers[o.At].Constant
}

// isFalse reports whether an operand is the constant that NULL flags are mostly tested for and set to.
func (m *machine) isFalse(o operand) bool {
	return m.isConstant(o) && o.Rep == sqltype.AsBool && !m.code.Registers[o.At].Value.Bool
}

func cellOf[T any](p *T) expr.Cell { return expr.Cell{Base: new(unsafe.Pointer(p))} }

func (m *machine) link(body []instruction) []bytecode {
	body = gatherMoves(straighten(body))
	at, n := map[label]int{}, 0
	for _, in := range body {
		if in.Op == opLabel {
			at[in.Target] = n
		} else {
			n++
		}
	}
	linked := make([]bytecode, 0, n)
	for _, in := range body {
		if in.Op != opLabel {
			b := m.translate(in)
			b.target = at[in.Target]
			linked = append(linked, b)
		}
	}
	return linked
}

func (m *machine) translate(in instruction) bytecode {
	args := make([]expr.Cell, len(in.Args))
	for i, arg := range in.Args {
		args[i] = m.cell(arg)
	}
	switch in.Op {
	case opBranch:
		b := bytecode{kind: doTestInt, passes: passes[in.Test], a: args[0], b: args[1]}
		switch rep := in.Args[0].Rep; {
		case m.isFalse(in.Args[1]):
			b.kind = doTestClear
		case rep == sqltype.AsBool:
			b.kind = doTestBool
		case rep == sqltype.AsString && (in.Test == expr.OpEq || in.Test == expr.OpNe):
			b.kind = doTestSameString
		case rep == sqltype.AsString:
			b.kind = doTestString
		}
		return b
	case opMove:
		to := m.cell(in.Result)
		if in.Result.Rep == sqltype.AsHandle {
			t := m.code.Registers[in.Result.At].goType()
			to, from := reflect.NewAt(t, *to.Base).Elem(), reflect.NewAt(t, *args[0].Base).Elem()
			return bytecode{kind: doCall, call: func() { to.Set(from) }}
		}
		if m.isFalse(in.Args[0]) {
			return bytecode{kind: doClear, a: to}
		}
		if in.Index > 0 {
			return bytecode{kind: runs[in.Result.Rep], a: to, b: args[0], size: int64(1 + in.Index)}
		}
		return bytecode{kind: moves[in.Result.Rep], a: to, b: args[0]}
	case opCall:
		if kind, ok := inline()[in.Symbol]; ok && (kind != doAdd || m.isConstant(in.Args[2])) {
			b := bytecode{kind: kind, a: args[0], b: args[1], c: m.cell(in.Result)}
			if kind == doAdd {
				b.size = m.code.Registers[in.Args[2].At].Value.Int
			}
			return b
		}
		if in.Target == 0 {
			return bytecode{kind: doCall, call: lookup(in.Symbol).Bind(m.cell(in.Result), expr.Cell{}, args)}
		}
		null := cellOf(new(bool))
		return bytecode{kind: doCallOrJump, a: null, call: lookup(in.Symbol).Bind(m.cell(in.Result), null, args)}
	case opTry:
		body, failed := m.link(in.Body), new(bool)
		run := func() { m.run(body) }
		return bytecode{kind: doCallOrJump, a: cellOf(failed), call: func() { *failed = row.Fails(run) }}
	case opUser:
		call, records := bridge.Caller(m.env, in.Index, m.code.Users[in.Index]), m.places[argumentsPlace(in.Index):]
		return bytecode{kind: doCall, call: func() { call(records[0], records[1]) }}
	case opCount:
		return bytecode{kind: doCount, a: cellOf(m.env.Rows(m.code.Counters[in.Index]))}
	case opTask:
		var partition int64
		if m.env != nil {
			partition = int64(m.env.Partition())
		}
		return bytecode{kind: doMoveWord, a: m.cell(in.Result), b: cellOf(&partition)}
	case opEmit:
		return bytecode{kind: doEmit, a: expr.Cell{Base: &m.places[in.Index]}}
	}
	return bytecode{kind: doJump}
}

func moveRun[T any](b *bytecode) {
	to, from := unsafe.Pointer(expr.At[T](b.a)), unsafe.Pointer(expr.At[T](b.b))
	for at, size := uintptr(0), unsafe.Sizeof(*new(T)); at < uintptr(b.size)*size; at += size {
		*(*T)(unsafe.Add(to, at)) = *(*T)(unsafe.Add(from, at))
	}
}

// run reports whether more rows are wanted.
func (m *machine) run(body []bytecode) bool {
	if m.steps > 1<<16 && m.env != nil {
		m.env.CountSteps(m.steps)
		m.steps = 0
	}
	for i := 0; uint(i) < uint(len(body)); m.steps++ {
		b := &body[i]
		i++
		switch b.kind {
		case doJump:
			i = b.target
		case doCall:
			b.call()
		case doCallOrJump:
			if b.call(); *expr.At[bool](b.a) {
				i = b.target
			}
		case doTestBool:
			if *expr.At[bool](b.a) != *expr.At[bool](b.b) {
				i = b.target
			}
		case doTestClear:
			if *expr.At[bool](b.a) {
				i = b.target
			}
		case doTestInt:
			x, y, outcome := *expr.At[int64](b.a), *expr.At[int64](b.b), uint8(equal)
			if x < y {
				outcome = less
			}
			if x > y {
				outcome = greater
			}
			if outcome&b.passes == 0 {
				i = b.target
			}
		case doTestSameString:
			if (*expr.At[string](b.a) == *expr.At[string](b.b)) != (b.passes == equal) {
				i = b.target
			}
		case doTestString:
			if 1<<(strings.Compare(*expr.At[string](b.a), *expr.At[string](b.b))+1)&b.passes == 0 {
				i = b.target
			}
		case doClear:
			*expr.At[bool](b.a) = false
		case doMoveBool:
			*expr.At[bool](b.a) = *expr.At[bool](b.b)
		case doMoveWord:
			*expr.At[int64](b.a) = *expr.At[int64](b.b)
		case doMoveWide:
			*expr.At[value.Int128](b.a) = *expr.At[value.Int128](b.b)
		case doMoveString:
			*expr.At[string](b.a) = *expr.At[string](b.b)
		case doMoveBuffer:
			*expr.At[[]byte](b.a) = *expr.At[[]byte](b.b)
		case doMoveBools:
			moveRun[bool](b)
		case doMoveWords:
			moveRun[int64](b)
		case doMoveStrings:
			moveRun[string](b)
		case doCount:
			*expr.At[int64](b.a)++
		case doEmit:
			if !m.next(*b.a.Base) {
				return false
			}
		case doAdd:
			*expr.At[int64](b.c) = builtin.Add(*expr.At[int64](b.a), *expr.At[int64](b.b), b.size)
		case doPlus:
			*expr.At[int64](b.c) = builtin.Plus(*expr.At[int64](b.a), *expr.At[int64](b.b))
		case doMultiplyLong:
			*expr.At[int64](b.c) = builtin.MultiplyLong(*expr.At[int64](b.a), *expr.At[int64](b.b))
		case doTimes:
			*expr.At[int64](b.c) = builtin.Times(*expr.At[int64](b.a), *expr.At[int64](b.b))
		case doRemainder:
			*expr.At[int64](b.c) = builtin.Remainder(*expr.At[int64](b.a), *expr.At[int64](b.b))
		case doFloatAdd:
			*expr.At[float64](b.c) = builtin.FloatAdd(*expr.At[float64](b.a), *expr.At[float64](b.b))
		case doFloatMultiply:
			*expr.At[float64](b.c) = builtin.FloatMultiply(*expr.At[float64](b.a), *expr.At[float64](b.b))
		case doWidePlus:
			*expr.At[value.Int128](b.c) = builtin.WidePlus(*expr.At[value.Int128](b.a), *expr.At[value.Int128](b.b))
		}
	}
	return true
}
