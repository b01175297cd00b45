//go:build linux

// Package webkit drives a real window on a display of its own, for the tests and the benchmarks. The page is read
// through WebKit's inspector, and worked with real clicks and keys.
package webkit

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Display is a running Xvfb.
type Display struct {
	Name   string
	server *exec.Cmd
	// screen is the live framebuffer, as an X window dump.
	screen []byte
}

// StartDisplay starts one that keeps its framebuffer in a folder.
func StartDisplay(folder string) (*Display, error) {
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1440x860x24", "-fbdir", folder, "-nolisten", "tcp", "-noreset")
	announcement, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return nil, err
	}
	d := &Display{server: server}
	number, err := bufio.NewReader(announcement).ReadString('\n')
	if err == nil {
		d.Name = ":" + strings.TrimSpace(number)
		d.screen, err = mapFile(filepath.Join(folder, "Xvfb_screen0"))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("Xvfb did not start: %w", err), d.Close())
	}
	return d, nil
}

func mapFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
}

// Close ends the display.
func (d *Display) Close() error {
	_ = syscall.Munmap(d.screen) // fails only if there is none
	return errors.Join(d.server.Process.Signal(syscall.SIGTERM), d.server.Wait())
}

// Environ puts a window on the display, and keeps it from the desktop's services.
func (d *Display) Environ() []string {
	return []string{"DISPLAY=" + d.Name, "NO_AT_BRIDGE=1", "DBUS_SESSION_BUS_ADDRESS=disabled:"}
}

// Xdotool runs that program on the display.
func (d *Display) Xdotool(args ...string) error {
	command := exec.Command("xdotool", args...)
	command.Env = append(os.Environ(), d.Environ()...)
	return command.Run()
}

// Click presses the middle of an area.
func (d *Display) Click(area image.Rectangle) error {
	middle := area.Min.Add(area.Size().Div(2))
	return d.Xdotool("mousemove", strconv.Itoa(middle.X), strconv.Itoa(middle.Y), "click", "1")
}

// Pixels copies what an area of the screen shows now.
func (d *Display) Pixels(area image.Rectangle) []byte {
	const headerSize, bytesPerLine, colours = 0, 48, 76 // offsets in the header
	const colourSize, pixelSize = 12, 4
	field := func(offset int) int { return int(binary.BigEndian.Uint32(d.screen[offset:])) }
	pixels := make([]byte, 0, area.Dx()*area.Dy()*pixelSize)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		line := d.screen[field(headerSize)+field(colours)*colourSize+y*field(bytesPerLine):]
		pixels = append(pixels, line[area.Min.X*pixelSize:area.Max.X*pixelSize]...)
	}
	return pixels
}
