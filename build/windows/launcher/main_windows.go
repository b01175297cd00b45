// Launcher opens Drover's window on Windows with no console. It starts bin\drover.exe with a hidden one, which the
// programs that Drover runs then share, and shows in a dialog what a failure would have printed.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

func main() {
	if err := launch(); err != nil {
		message := windows.StringToUTF16Ptr(strings.ReplaceAll(err.Error(), "\x00", ""))
		_, _ = windows.MessageBox(0, message, windows.StringToUTF16Ptr("Drover"), windows.MB_ICONERROR)
		os.Exit(1)
	}
}

func launch() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	drover := exec.Command(filepath.Join(filepath.Dir(self), "bin", "drover.exe"), os.Args[1:]...)
	if len(os.Args) == 1 { // a double click starts in the program's own folder, which is no project
		drover.Dir, _ = os.UserHomeDir()
	}
	var said strings.Builder
	drover.Stderr, drover.WaitDelay = &said, time.Second
	drover.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if err := drover.Start(); err != nil {
		return fmt.Errorf("Drover did not start (%w). Unpack the whole archive, and keep the bin folder beside Drover.exe.", err)
	}
	if err := drover.Wait(); err != nil && !drover.ProcessState.Success() {
		return fmt.Errorf("Drover stopped (%w).\n\n%.1000s", err, said.String())
	}
	return nil
}
