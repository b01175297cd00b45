package document

import (
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// settling is longer than the coarsest clock of a disk. A file younger than this could change again and keep its
	// time, so what was made of it is not kept.
	settling  = 2 * time.Second
	maxCached = 20_000
)

var generation atomic.Int64

// Forget makes every cache read its files again.
func Forget() { generation.Add(1) }

// Cache keeps what was made of a file for as long as the file stays the same. It is safe for concurrent use.
type Cache[T any] struct {
	mu      sync.RWMutex
	entries map[string]cached[T]
}

type cached[T any] struct {
	info       fs.FileInfo
	variant    string
	generation int64
	value      T
}

// Get returns what read makes of the file. The variant stands for all else that the result depends on.
func (c *Cache[T]) Get(path, variant string, read func() T) T {
	info, err := os.Stat(path)
	if err != nil {
		return read()
	}
	c.mu.RLock()
	old, found := c.entries[path]
	c.mu.RUnlock()
	current := generation.Load()
	if found && old.variant == variant && old.generation == current && isUnchanged(old.info, info) {
		return old.value
	}
	isSettled := time.Since(info.ModTime()).Abs() > settling
	value := read()
	if isSettled {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.entries == nil || len(c.entries) >= maxCached {
			c.entries = map[string]cached[T]{}
		}
		c.entries[path] = cached[T]{info, variant, current, value}
	}
	return value
}

func isUnchanged(old, now fs.FileInfo) bool {
	return old.Size() == now.Size() && old.ModTime().Equal(now.ModTime()) && old.Mode() == now.Mode() && os.SameFile(old, now)
}
