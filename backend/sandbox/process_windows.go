package sandbox

import (
	"errors"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// findShell looks beside git, because the bash on PATH is usually WSL's, which sees other files.
func findShell() (string, error) {
	if git, err := exec.LookPath("git"); err == nil {
		if found := existing(filepath.Join(git, `..\..\bin\bash.exe`), filepath.Join(git, `..\..\..\bin\bash.exe`)); len(found) > 0 {
			return found[0], nil
		}
	}
	return "", errors.New("Commands need the bash of Git for Windows. Install that, then restart Drover.")
}

// tethered has nothing to add: a job ends with the last handle to it.
func tethered(p process) process { return p }

// startTree puts the process in a job, which takes all of its descendants with it.
func startTree(cmd *exec.Cmd, _ bool) (end func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	end = func() { _ = windows.CloseHandle(job) }
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		err = cmd.Start()
	}
	if err != nil {
		end()
		return nil, err
	}
	// This fails only if the process has ended already.
	_ = cmd.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return end, nil
}
