package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"drover/backend/shellenv"
	"drover/backend/workspace"
	"drover/backend/worktree"
)

// layout is what a command sees, in terms that every sandbox can express. Each list of paths overrides those above it.
type layout struct {
	dir     string
	environ []string
	network bool

	// readOnly is the system and the toolchains. Of userHome, only these show.
	readOnly []string
	userHome string
	// project is the workspace and what git needs around it.
	project         []string
	projectWritable bool
	protected       []string
	hidden          []string
	// standIns maps a file to the one that is shown in its place.
	standIns map[string]string
	// cache lasts from one command to the next. scratch holds the files that Drover made for this one.
	cache, scratch string
	// indexesWritable is set while git prepares the stand-ins for its indexes.
	indexesWritable bool
}

const placeholder = "# Drover's sandbox hides this file because it may hold secrets.\n"

func (l layout) placeholder() string { return filepath.Join(l.scratch, "placeholder") }

func arrange(ctx context.Context, command Command) (l layout, guarded workspace.Guarded, err error) {
	ws := command.Workspace
	repository, inGit := visibleRepository(ws.Root())
	if inGit && command.Access == Unprotected && repository.Root != ws.Root() {
		if ws, err = workspace.Open(repository.Root); err != nil {
			return l, guarded, err
		}
	}
	environ, origin, shown := shellenv.Merged(command.Environ), command.Workspace.Root(), command.Shown
	if tree, isCopy := worktree.Holding(command.Home, origin); isCopy {
		origin, shown = tree.Origin, slices.Concat(shown, tree.Borrowed())
	}
	gitSettings := make(chan string, 1) // Git takes as long to answer as all that follows.
	go func() { gitSettings <- usersGitSettings(ctx, command.Workspace.Root(), environ) }()
	l = layout{
		dir: command.Workspace.Root(), network: command.Network, userHome: userHome(environ),
		project: []string{ws.Root()}, projectWritable: command.Access != ReadOnly, standIns: map[string]string{},
	}
	droverHome, err := l.makeOwnFolders(command.Home, origin)
	if err != nil {
		return l, guarded, err
	}
	for _, folder := range slices.Compact([]*workspace.Workspace{command.Workspace, ws}) { // Only the first knows what the project withholds.
		found, err := folder.Guarding(droverHome).Guarded(ctx)
		if err != nil {
			return l, guarded, err
		}
		guarded.Secret, guarded.Protected = append(guarded.Secret, found.Secret...), append(guarded.Protected, found.Protected...)
	}
	l.environ = unattended(shellenv.Clean(append(goSettings(environ, l.userHome), environ...)))
	l.environ = append(append(l.environ, registrySettings(environ, l.userHome, origin)...), "HOME="+l.userHome)
	if err := l.showCargoSources(l.cargoHome()); err != nil {
		return l, guarded, err
	}
	l.addToolchains()
	l.readOnly = append(l.readOnly, slices.DeleteFunc(existing(shown...), l.passesThroughProject)...)
	l.hidden = append(l.hidden, existing(privateSystemFiles()...)...)
	if anyContains(l.readOnly, droverHome) {
		l.hidden = append(l.hidden, droverHome)
	}

	protected := targetsIn(ws.Root(), guarded.Protected)
	if inGit {
		around := aroundWorkspace(repository, ws.Root())
		l.project, protected = append(l.project, around...), append(protected, around...)
	}
	if command.Access == Writable {
		l.protected = protected
	}
	secrets := slices.DeleteFunc(targetsIn(ws.Root(), guarded.Secret), func(secret string) bool { return slices.Contains(command.Reveal, secret) })
	ignored, err := l.hideFromGit(ctx, secrets, command.Access)
	l.hidden = outermost(l.hidden)
	err = errors.Join(err, l.configureGit(<-gitSettings, environ, ignored))
	return l, guarded, err
}

// makeOwnFolders gives each project its own cache, so that one project's commands cannot affect another's builds.
func (l *layout) makeOwnFolders(droverHome, project string) (resolvedHome string, err error) {
	cache := filepath.Join("sandbox", workspace.Version([]byte(project)))
	if err := os.MkdirAll(filepath.Join(droverHome, cache), 0o700); err != nil {
		return "", err
	}
	home, err := workspace.Open(droverHome)
	if err != nil {
		return "", err
	}
	l.cache = filepath.Join(home.Root(), cache)
	sweep(filepath.Dir(l.cache))
	if l.scratch, err = os.MkdirTemp(filepath.Dir(l.cache), ownScratch); err != nil {
		return "", err
	}
	if err := errors.Join(os.Mkdir(l.temporary(), 0o700), os.Mkdir(l.indexes(), 0o700)); err != nil {
		return "", err
	}
	return home.Root(), os.WriteFile(l.placeholder(), []byte(placeholder), 0o600)
}

// ownScratch starts the name of each scratch folder of this process.
var ownScratch = "run-" + rand.Text()[:8] + "-"

// sweep removes the scratch folders of an engine that was killed. They hold whatever its commands wrote to /tmp.
func sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "run-") && !strings.HasPrefix(entry.Name(), ownScratch) {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name())) // The next command tries again.
		}
	}
}

// temporary serves as /tmp. It is on disk, because a large build would not fit in memory beside a model.
func (l layout) temporary() string { return filepath.Join(l.scratch, "tmp") }

func (l layout) indexes() string { return filepath.Join(l.scratch, "indexes") }

func userHome(environ []string) string {
	if home := shellenv.Get(environ, "HOME"); filepath.IsAbs(home) {
		return filepath.Clean(home)
	}
	home, _ := os.UserHomeDir()
	return home
}

func systemFolders() []string {
	if runtime.GOOS == "darwin" {
		return existing("/usr", "/bin", "/sbin", "/opt", "/nix", "/Library", "/Applications", "/private/etc", "/private/var/db/timezone",
			"/private/var/select", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes")
	}
	return existing("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix", "/snap")
}

// privateSystemFiles are what only root can read in /etc, such as password hashes and host keys.
var privateSystemFiles = sync.OnceValue(func() (private []string) {
	if os.Getuid() != 0 {
		return nil
	}
	_ = filepath.WalkDir("/etc", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode()&0o004 == 0 {
			private = append(private, path)
		}
		return nil
	})
	return private
})

func existing(paths ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil || !filepath.IsAbs(path)
	})
}

func isFolder(path string) bool { return workspace.Path{Abs: path}.IsFolder() }

// targetsIn follows symlinks and keeps what they lead to in root. The rest is out of a command's sight anyway.
func targetsIn(root string, paths []string) (targets []string) {
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil && workspace.Contains(root, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// outermost sorts the paths and drops each that lies in another.
func outermost(paths []string) (kept []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !anyContains(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}

func anyContains(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return workspace.Contains(dir, path) })
}
