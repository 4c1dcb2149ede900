//go:build !amd64 && !arm64

package vector

import "unsafe"

const marksFast = false

func equalFast(*uint64, string, byte) {}
func equalWord(*byte, byte) uint64    { return 0 }
func highFast(*uint64, string)        {}

// Prefetch does nothing on this processor.
func Prefetch([]unsafe.Pointer) {}
