package workspace

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// All of these are in lower case, and match in any case, because most desktop disks ignore it.
var (
	secretFolders = []string{".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store"}
	secretNames   = []string{
		".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".dockercfg",
		".vault-token", ".s3cfg", ".dev.vars", "kubeconfig",
	}
	secretExtensions = []string{
		".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate", ".tfvars",
	}
	secretPrefixes = []string{".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
	secretEndings  = []string{"/.docker/config.json", "/gh/hosts.yml", ".tfstate.backup"}
	// A file with one of the secretStems is secret if it holds data, and not if it is source code.
	secretStems    = []string{"credentials", "secret", "secrets", "service_account", "serviceaccountkey"}
	dataExtensions = []string{"", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".txt", ".xml", ".csv", ".properties"}
	// publicExtensions mark the templates and public halves of secret files.
	publicExtensions = []string{".example", ".sample", ".template", ".dist", ".pub"}

	protectedNames = []string{
		".git", ".drover", ".skills", ".omp", ".proxyai", ".ollama-agent", ".claude", ".codex", ".cursor", ".gemini",
		".opencode", ".mcp.json", "opencode.json", "opencode.jsonc", ".vscode/mcp.json", ".github/agents",
	}
)

// IsSecret reports whether a path's name marks it as keys or credentials.
func IsSecret(name string) bool {
	name = "/" + strings.ToLower(filepath.ToSlash(name))
	base := path.Base(name)
	extension := path.Ext(base)
	stem := strings.ReplaceAll(strings.TrimPrefix(strings.TrimSuffix(base, extension), "."), "-", "_")
	if stem == "" {
		stem, extension = strings.TrimPrefix(extension, "."), ""
	}
	switch {
	case hasSegment(name, secretFolders):
		return true
	case slices.Contains(publicExtensions, extension):
		return false
	}
	return slices.Contains(secretNames, base) ||
		slices.Contains(secretExtensions, extension) ||
		slices.ContainsFunc(secretPrefixes, func(prefix string) bool { return strings.HasPrefix(base, prefix) }) ||
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) ||
		slices.Contains(dataExtensions, extension) && (slices.Contains(secretStems, stem) || strings.HasPrefix(stem, "client_secret"))
}

// IsProtected reports whether a path's name marks it as something that grants rights or runs later.
func IsProtected(name string) bool {
	return hasSegment(strings.ToLower(filepath.ToSlash(name)), protectedNames)
}

func hasSegment(lowerName string, segments []string) bool {
	return slices.ContainsFunc(segments, func(segment string) bool {
		return strings.Contains(lowerName, segment) && strings.Contains("/"+lowerName+"/", "/"+segment+"/")
	})
}

func (w *Workspace) secret(name string) bool {
	return IsSecret(name) || w.inHome(name) || w.Withholds(name, false)
}

// secretFolder is narrower than secret, because a folder called credentials is usually source code.
func (w *Workspace) secretFolder(name string) bool {
	return hasSegment(strings.ToLower(filepath.ToSlash(name)), secretFolders) || w.inHome(name) || w.Withholds(name, true)
}

func (w *Workspace) protected(name string) bool {
	return !filepath.IsAbs(name) && (w.rootProtected || IsProtected(name)) || w.inHome(name)
}

// isProtectedRoot is true of a workspace such as .drover or .git/hooks. Deeper ones are worktrees, which are not.
func isProtectedRoot(root string) bool {
	return IsProtected(filepath.Join(filepath.Base(filepath.Dir(root)), filepath.Base(root)))
}

func (w *Workspace) inHome(name string) bool {
	return w.home != "" && !filepath.IsAbs(name) && Contains(strings.ToLower(w.home), strings.ToLower(w.abs(name)))
}

// behindProtectedLink catches the real folder of, say, a .drover that is a symlink.
func (w *Workspace) behindProtectedLink(abs string) bool {
	return slices.ContainsFunc(protectedNames, func(name string) bool {
		target, err := filepath.EvalSymlinks(w.abs(name))
		return err == nil && Contains(w.root, target) && Contains(target, abs)
	})
}

// Guarded is what a sandbox must keep from a command, as sorted absolute paths. Symlinks are listed as they are.
type Guarded struct {
	Secret, Protected []string
}

// Guarded finds every secret and protected path, ignored or not. It does not look inside installed dependencies,
// whose keys and certificates are public.
func (w *Workspace) Guarded(ctx context.Context) (Guarded, error) {
	var (
		mu    sync.Mutex
		found Guarded
	)
	note := func(list *[]string, name string) {
		mu.Lock()
		defer mu.Unlock()
		*list = append(*list, w.abs(name))
	}
	err := walk(ctx, folder{}, func(dir folder) (below []folder) {
		inProtected := dir.name != "" && (w.protected(dir.name) || w.frozen.cover(dir.name, true))
		for _, entry := range readDir(w.abs(dir.name)) {
			name := path.Join(dir.name, entry.Name())
			if !inProtected && (w.protected(name) || w.frozen.cover(name, entry.IsDir())) {
				note(&found.Protected, name)
			}
			switch {
			case entry.IsDir() && w.secretFolder(name), !entry.IsDir() && w.secret(name):
				note(&found.Secret, name)
			case entry.IsDir() && entry.Name() != ".git" && !slices.Contains(dependencyFolders, entry.Name()):
				below = append(below, folder{name: name})
			}
		}
		return below
	}, func() bool { return false })
	slices.Sort(found.Secret)
	slices.Sort(found.Protected)
	return found, err
}
