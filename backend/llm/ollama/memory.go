package ollama

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/mem"
)

const (
	gib = 1 << 30
	// runnerOverhead is the room that a loaded model needs beside its weights and cache.
	runnerOverhead = 1 * gib
	// smallestGPU leaves out integrated graphics, which report a small reserved area.
	smallestGPU = 3 * gib
	// largestOnCPU is the size above which a processor alone is too slow for an agent's long prompts.
	largestOnCPU = 8 * gib
	// workingWindow is the least context worth keeping a model wholly on the GPU for.
	workingWindow = 8192
	leastWindow   = 4096
)

// Memory is a machine's room for models, in bytes. Totals are used, not what is free, so that choices made from it
// do not change from one minute to the next.
type Memory struct {
	GPU    int64
	System int64 // not counting what the GPU shares
}

// Suits reports whether a model of a size runs at full speed: on the GPU if there is one.
func (m Memory) Suits(size int64) bool {
	if m.GPU > 0 {
		return size+runnerOverhead <= m.GPU
	}
	return size <= largestOnCPU && size+runnerOverhead <= m.System*2/3
}

// Holds reports whether a model of a size runs at all.
func (m Memory) Holds(size int64) bool { return size+runnerOverhead <= m.usable() }

func (m Memory) usable() int64 { return m.GPU + m.System*3/4 }

// window is the longest context that fits beside the weights, or 0 if unknown.
func (m Memory) window(size, bytesPerToken int64) int {
	if m == (Memory{}) || bytesPerToken == 0 {
		return 0
	}
	within := func(room int64) int { return int((room-size-runnerOverhead)/bytesPerToken) / 1024 * 1024 }
	if onGPU := within(m.GPU); onGPU >= workingWindow {
		return onGPU
	}
	return max(within(m.usable()), leastWindow)
}

var localMemory = sync.OnceValue(func() Memory {
	system, err := mem.VirtualMemory()
	if err != nil {
		return Memory{}
	}
	total := int64(system.Total)
	if runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
		return Memory{GPU: total * 2 / 3, System: total / 3} // the share of unified memory that Metal may use
	}
	return Memory{GPU: max(nvidiaMemory(), amdMemory()), System: total}
})

func nvidiaMemory() int64 {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	mebibytes, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits").Output()
	if err != nil {
		return 0
	}
	return sumCards(string(mebibytes), 1<<20)
}

func amdMemory() int64 {
	cards, _ := filepath.Glob("/sys/class/drm/card?/device/mem_info_vram_total") // the pattern is valid
	var total int64
	for _, card := range cards {
		if bytes, err := os.ReadFile(card); err == nil {
			total += sumCards(string(bytes), 1)
		}
	}
	return total
}

// sumCards adds up a list of sizes, one for each card.
func sumCards(sizes string, unit int64) int64 {
	var total int64
	for field := range strings.FieldsSeq(sizes) {
		if size, err := strconv.ParseInt(field, 10, 64); err == nil && size*unit >= smallestGPU {
			total += size * unit
		}
	}
	return total
}
