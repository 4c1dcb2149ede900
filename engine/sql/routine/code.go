package routine

import (
	"flint/engine/sql/expr"
	"flint/engine/sql/row"
	"flint/engine/sql/sqltype"
	"flint/engine/task"
)

// A code is a routine as a flat list of instructions. It is plain data, which a task can run as it
// is, and from which a kernel's Go is printed line for line.
type code struct {
	Body      []instruction
	Labels    int
	Registers []register
	// Records are those that the routine holds itself: its output, and then the arguments and the
	// result of each call of a user's function.
	Records []task.Type
	Users   []string // each an encoded bridge.Call
	// Counters are the IDs of the task's row counters.
	Counters []int
	// Accumulates says that the output is given to the sink once, before any row, and then only changed.
	Accumulates bool
}

// A register is a variable, or a constant.
type register struct {
	Rep      sqltype.Rep
	Maker    string // for a handle, the symbol of the function that returns it
	Constant bool
	Value    row.Value
	Lasting  bool // it keeps its value from row to row
}

// The places where values lie. Own records follow output.
const (
	nowhere = iota
	registers
	input
	accumulator
	output
)

// An operand is a register, or a field of a record.
type operand struct {
	Place int
	At    int // the register's number, or the field's offset
	Rep   sqltype.Rep
}

// A label is a place in the instructions. It is counted from 1.
type label int

type opcode uint8

const (
	opLabel  opcode = iota // Target is here
	opJump                 // go to Target
	opBranch               // go to Target unless Args[0] Test Args[1]
	opMove                 // Result = Args[0]
	opCall                 // Result = Symbol(Args...); if that is NULL, go to Target
	opTry                  // run Body; if it fails on bad data, go to Target
	opUser                 // make the call Users[Index]
	opCount                // add one to the counter Counters[Index]
	opTask                 // Result = the index of the task's partition
	opEmit                 // pass on the record at the place Index, and return if no more are wanted
)

type instruction struct {
	Op     opcode
	Test   expr.Op
	Symbol string
	Result operand
	Args   []operand
	Target label
	Index  int
	Body   []instruction
}
