package scratch

import (
	"context"
	"fmt"
	"os/exec"
	"sync"
	"syscall"
)

// Run runs cmd in a process group of its own, which the terminal's Ctrl-C does not reach. The whole
// group is killed when cmd ends, when ctx is done, or when this process dies.
//
// The group's leader is a shell that waits for the end of a pipe from this process, since only
// another process can act after kill -9.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	guard := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return err
	}
	if err := guard.Start(); err != nil {
		return fmt.Errorf("start a guard for %s: %w", cmd.Path, err)
	}
	// A Ctrl-C that came as the guard started may have killed it, so the group is killed directly. Its
	// number is not reused until the guard has been waited for.
	var waiting sync.Mutex
	waited := false
	cut := func() {
		waiting.Lock()
		defer waiting.Unlock()
		if !waited {
			_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		}
	}
	defer func() {
		cut()
		waiting.Lock()
		defer waiting.Unlock()
		waited = true
		_, _ = lifeline.Close(), guard.Wait() // it is killed
	}()

	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, cut)()
	if err = cmd.Wait(); err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
