//go:build amd64 || arm64

package vector

import "unsafe"

// equalFast is Equal for a multiple of 64 bytes.
//
//go:noescape
func equalFast(bitmap *uint64, text string, c byte)

// equalWord is Equal for the 64 bytes at text.
//
//go:noescape
func equalWord(text *byte, c byte) uint64

// highFast is High for a multiple of 64 bytes.
//
//go:noescape
func highFast(bitmap *uint64, text string)

// Prefetch starts to bring some places into the processor's cache, and does not wait for them. So the
// waits of a whole batch overlap each other, and the work that follows.
//
//go:noescape
func Prefetch(places []unsafe.Pointer)
