package worker

import (
	"encoding/binary"
	"io"
	"sync"

	"flint/engine/shared"
	"flint/engine/task"
	"flint/shuffle/codec"
)

// The descriptors that a worker inherits. Its standard output and error belong to the user's code.
const (
	// controlFD is a stream socket. The executor sends an Order, and the worker answers with
	// Notices, of which the last has Done set.
	controlFD = 3
	// lifelineFD is a pipe to which nothing is written. It ends when the executor does.
	lifelineFD = 4
)

// Order is a message from the executor to an idle worker.
type Order struct {
	// Warm asks the worker to get ready to load programs. It has no answer, and only MemoryLimit goes with it.
	Warm bool

	Spec        task.Spec
	Action      task.Action
	MemoryLimit int64 // the collector's soft limit for the whole process

	StageID int64
	Stage   *Stage // nil if the worker has it already

	ForgetStages     []int64
	ForgetBroadcasts []int
}

// Stage is what the tasks of a stage share.
type Stage struct {
	Source   string // a program to interpret, or empty for the worker's own
	Captured [][]byte
}

// Notice is a message from a worker. Its frame's payload is the next piece of the task's result.
type Notice struct {
	Footprint int64 // bytes of memory that the process holds; 0 if not measured
	Progress  *task.Metrics
	Call      *Call // answered by a Reply
	Done      *Done
}

// Done ends a task.
type Done struct {
	Failure *task.Failure
	Reports []task.Report
	Blocks  []task.Block
	Updates []shared.Update
	Metrics task.Metrics
	Spent   bool // the worker should run no more tasks
	Unrun   bool // the worker was too worn to load the program; a new one may do it
}

// CallKind is a step in the life of a stream between a task and a service.
type CallKind uint8

// The kinds of call. Open and Create are answered with one byte that carries a pipe's descriptor,
// and then a Reply.
const (
	Open   CallKind = iota // start reading from a service
	Create                 // start writing to a service
	Finish                 // the task has closed its end; wait for the service's verdict
	Cancel                 // the task has closed its end and wants no more
)

// Call is a request from a task to its executor.
type Call struct {
	Kind    CallKind
	Stream  int // chosen by the worker
	Service string
	Request []byte
}

// Reply answers a Call.
type Reply struct {
	Failure *task.Failure
}

// Conn sends and receives messages. A frame is the lengths of its message and its payload, then
// both. Any goroutine may send, and one at a time may receive.
type Conn struct {
	r       io.Reader
	in      []byte
	sending sync.Mutex
	w       io.Writer
}

const (
	headerSize = 16
	// maxKept is the largest buffer that a Conn keeps between messages.
	maxKept = 1 << 20
)

// NewConn returns a connection over r and w. It reads no further than the end of a frame.
func NewConn(r io.Reader, w io.Writer) *Conn { return &Conn{r: r, w: w} }

// Frame is an encoded message.
type Frame []byte

// Encode returns the frame for *message and a payload.
func Encode[M any](message *M, payload []byte) (Frame, error) {
	body, err := codec.Marshal(task.Wire(), message)
	if err != nil {
		return nil, err
	}
	frame := make([]byte, 0, headerSize+len(body)+len(payload))
	frame = binary.LittleEndian.AppendUint64(frame, uint64(len(body)))
	frame = binary.LittleEndian.AppendUint64(frame, uint64(len(payload)))
	return append(append(frame, body...), payload...), nil
}

// Write sends a frame.
func (c *Conn) Write(frame Frame) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	_, err := c.w.Write(frame)
	return err
}

// Send encodes and sends *message and a payload.
func (c *Conn) Send[M any](message *M, payload []byte) error {
	frame, err := Encode(message, payload)
	if err != nil {
		return err
	}
	return c.Write(frame)
}

// Receive reads the next message. The payload is valid until the next call.
func (c *Conn) Receive[M any](message *M) (payload []byte, err error) {
	header, err := c.read(headerSize)
	if err != nil {
		return nil, err
	}
	bodySize := binary.LittleEndian.Uint64(header)
	data, err := c.read(bodySize + binary.LittleEndian.Uint64(header[8:]))
	if err != nil {
		return nil, err
	}
	return data[bodySize:], codec.Unmarshal(task.Wire(), data[:bodySize], message)
}

func (c *Conn) read(n uint64) ([]byte, error) {
	buf := c.in
	if uint64(cap(buf)) < n {
		if buf = make([]byte, n); n <= maxKept {
			c.in = buf
		}
	}
	_, err := io.ReadFull(c.r, buf[:n])
	return buf[:n], err
}
