package sandbox

import (
	"fmt"
	"slices"
	"strings"
)

// seatbeltBase is what any program needs in order to start. In a profile, the last rule that matches decides.
const seatbeltBase = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
`

const seatbeltNetwork = `(allow system-socket)
(allow network* (local ip "*:*") (remote ip "*:*"))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
`

// seatbelt passes every path as a parameter, so that no name can be read as part of the profile.
func (l layout) seatbelt(command []string) process {
	var (
		profile    strings.Builder
		parameters []string
	)
	rule := func(action string, paths ...string) {
		for _, path := range paths {
			name := fmt.Sprint("P", len(parameters))
			parameters = append(parameters, "-D"+name+"="+path)
			fmt.Fprintf(&profile, "(%s (subpath (param %q)))\n", action, name)
		}
	}
	profile.WriteString(seatbeltBase)
	if l.network {
		profile.WriteString(seatbeltNetwork)
	}
	rule("allow file-read*", slices.Concat(l.readOnly, l.project)...)
	if l.projectWritable {
		rule("allow file-write*", l.project...)
	}
	rule("deny file-write*", l.protected...)
	rule("deny file-read-data file-write*", l.hidden...)
	if l.scratch != "" {
		rule("allow file-read-data file-read*", l.scratch)
		rule("allow file-read-data file-read* file-write*", l.cache, l.temporary())
	}
	return process{
		args:    slices.Concat([]string{"/usr/bin/sandbox-exec", "-p", profile.String()}, parameters, []string{"--"}, command),
		dir:     l.dir,
		environ: append(slices.Clip(l.environ), "TMPDIR="+l.temporary()),
	}
}
