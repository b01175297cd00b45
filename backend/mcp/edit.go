package mcp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"drover/backend/atomicfile"
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/mcpconfig"
	"drover/backend/secret"
)

// ServerChoices changes what the user has chosen for a server. What is absent stays as it is.
type ServerChoices struct {
	Enabled *bool           `json:"enabled,omitempty"`
	Tools   map[string]bool `json:"tools,omitempty" doc:"Turns tools on or off, by name."`
	Reading *[]string       `json:"reading,omitempty" doc:"All the tools that only read. This marks the server."`
}

// Choose saves choices. A server that is turned off stops.
func (m *Manager) Choose(entry mcpconfig.Server, chosen ServerChoices) error {
	if chosen.Enabled != nil && !*chosen.Enabled {
		defer m.Stop(entry)
	}
	return m.book.change(func(c choices) {
		for name, on := range chosen.Tools {
			c.Switches[place(entry, name)] = on
		}
		if chosen.Enabled != nil {
			c.Switches[place(entry, "")] = *chosen.Enabled
		}
		if chosen.Reading != nil {
			c.Reading[entry.Fingerprint()] = append([]string{}, *chosen.Reading...)
		}
	})
}

// Add writes all the entries of a JSON text, or none, to Drover's mcp.json or, given a workspace, to the project's.
func (m *Manager) Add(text, workspace string) ([]mcpconfig.Server, error) {
	place := mcpconfig.Server{Path: filepath.Join(m.options.Home, fileName)}
	if workspace != "" {
		project, found := config.FindProject(m.options.Home, workspace)
		if !found {
			project = config.Project{Folder: filepath.Join(workspace, config.FolderName), Root: workspace}
		}
		place = mcpconfig.Server{Path: filepath.Join(project.Folder, fileName), FromProject: true}
		if _, err := os.Lstat(place.Path); err == nil && !config.IsProjectFile(project.Root, place.Path) {
			return nil, fmt.Errorf("%s is a link, which Drover does not follow in a project. Put the file itself there.", place.Path)
		}
	}
	return m.put(text, place)
}

// Replace puts the entries of a JSON text in the place of one.
func (m *Manager) Replace(old Found, text string) ([]mcpconfig.Server, error) {
	if err := old.checkEditable(); err != nil {
		return nil, err
	}
	return m.put(text, old.Server)
}

// Remove takes an entry out of its file.
func (m *Manager) Remove(old Found) error {
	if err := old.checkEditable(); err != nil {
		return err
	}
	defer m.Stop(old.Server)
	return m.rewrite(old.Path, func(file string) (string, error) { return mcpconfig.Put(file, old.Name, nil) })
}

func (f Found) checkEditable() error {
	if f.Source != FromHome && f.Source != FromProject {
		return fmt.Errorf("Drover does not change the file that defines %s. Turn the server off, or edit that file.", f.Name)
	}
	return nil
}

// put writes entries to the file of old, which they replace if it has a name.
func (m *Manager) put(text string, old mcpconfig.Server) ([]mcpconfig.Server, error) {
	servers, err := parsePasted(text)
	if err != nil {
		return nil, err
	}
	err = m.rewrite(old.Path, func(file string) (_ string, err error) {
		existing, _ := mcpconfig.ParseFile(file) // Put refuses a file that it cannot keep
		for _, server := range servers {
			if slices.ContainsFunc(existing, func(other mcpconfig.Server) bool { return other.SameName(server) && other.Name != old.Name }) {
				return "", fmt.Errorf("There is a server called %s already. Choose another name, or edit that one.", server.Name)
			}
		}
		if !slices.ContainsFunc(servers, func(s mcpconfig.Server) bool { return s.Name == old.Name }) {
			if file, err = mcpconfig.Put(file, old.Name, nil); err != nil {
				return "", document.In(old.Path, err)
			}
		}
		for i := range servers {
			server := &servers[i]
			server.Path, server.FromProject = old.Path, old.FromProject
			if server.Entry, err = intoKeychain(*server, old.Literals()); err != nil {
				return "", err
			}
			if file, err = mcpconfig.Put(file, server.Name, &server.Entry); err != nil {
				return "", document.In(old.Path, err)
			}
		}
		return file, nil
	})
	if err == nil {
		m.Stop(old)
	}
	return servers, err
}

var fence = regexp.MustCompile("(?m)^\\s*```\\w*")

// parsePasted also takes what people copy out of a larger file: entries with no braces around them, or
// with a fence.
func parsePasted(text string) ([]mcpconfig.Server, error) {
	if text = strings.Trim(fence.ReplaceAllString(text, ""), "\uFEFF \t\r\n"); strings.HasPrefix(text, `"`) {
		text = "{" + text + "\n}"
	}
	servers, flaws := mcpconfig.ParseFile(text)
	if len(flaws) > 0 {
		if flaw := document.In("", flaws[0]); flaw.Line > 0 && strings.Contains(text, "\n") {
			return nil, fmt.Errorf("Line %d: %w", flaw.Line, flaw)
		}
		return nil, flaws[0]
	}
	if len(servers) == 0 {
		return nil, errors.New(`There is no server in this. Paste an entry such as {"mcpServers": {"NAME": {"command": "…"}}}.`)
	}
	return servers, nil
}

var notInAVariable = regexp.MustCompile(`[^A-Z0-9]+`)

// intoKeychain moves an entry's secrets to the keychain, and leaves variables in their place. Those that the user was
// shown masked are among kept, and stay as they were.
func intoKeychain(server mcpconfig.Server, kept []mcpconfig.Literal) (mcpconfig.Entry, error) {
	var failure error
	entry := server.Replacing(func(literal mcpconfig.Literal) string {
		if slices.ContainsFunc(kept, func(k mcpconfig.Literal) bool { return k.Mask() == literal.Value }) {
			return literal.Value
		}
		// The digest keeps two servers of one name, in different files, from sharing a secret.
		name := "MCP_" + notInAVariable.ReplaceAllString(strings.ToUpper(server.Name+"_"+literal.Name+"_"+mcpconfig.Digest(server.Path, literal.Name)[:4]), "_")
		if secret.Save(name, literal.Value) != nil {
			failure = fmt.Errorf("%s looks like a secret, and Drover never writes one to a file, but no keychain would take it. "+
				"Export it in your shell's profile, and write ${THAT_VARIABLE} in its place.", literal.Name)
		}
		return "${" + name + "}"
	})
	for _, literal := range kept {
		entry = entry.Map(func(text string) string { return strings.ReplaceAll(text, literal.Mask(), literal.Value) })
	}
	return entry, failure
}

// rewrite writes through a link, as into a repository of dotfiles.
func (m *Manager) rewrite(path string, change func(file string) (string, error)) error {
	defer m.options.Changed()
	m.editing.Lock()
	defer m.editing.Unlock()
	file, err := document.ReadOptional(path)
	if err != nil {
		return document.In(path, err)
	}
	if file, err = change(file); err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
		err = atomicfile.Write(filepath.Dir(path), filepath.Base(path), []byte(file), 0o600)
	}
	if err != nil {
		return fmt.Errorf("Drover could not save %s (%w). Check that it and its folder are writable.", path, err)
	}
	return nil
}
