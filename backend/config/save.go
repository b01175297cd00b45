package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"drover/backend/atomicfile"
	"drover/backend/config/document"
)

// Edit gives a key a new value: a string, a number, a bool, or nil for its default.
type Edit struct {
	Key   Key
	Value any
}

var saving sync.Mutex

// Save applies all of the edits to the settings file, or none. The rest of the file stays as it is, byte for byte.
// A bad value or a broken file is a document.Flaw.
func Save(home string, edits ...Edit) error {
	if len(edits) == 0 {
		return nil
	}
	return rewrite(home, func(text string, current *reading) (string, error) {
		if !current.hasModel && slices.ContainsFunc(edits, Edit.concernsModel) {
			// A model block of our own ends the inheritance, so it starts with the inherited values.
			edits = slices.Concat(readOllamaAgent().written, edits)
		}
		for _, edit := range edits {
			value, err := edit.encode()
			if err != nil {
				return "", err
			}
			section, name := edit.Key.split()
			if text, err = splice(text, []string{section, name}, value); err != nil {
				return "", document.In(current.path, err)
			}
		}
		return text, nil
	})
}

// Entry is a value under keys that the user names, such as a role's. It is any plain data, or nil to remove the key.
type Entry struct {
	Path  []string
	Value any
}

// SaveAt is Save for entries. It refuses a result that Load would refuse.
func SaveAt(home string, entries ...Entry) error {
	return rewrite(home, func(text string, current *reading) (string, error) {
		for _, entry := range entries {
			encoded, err := json.Marshal(entry.Value) // JSON is YAML on one line
			if err != nil {
				return "", err
			}
			if entry.Value == nil {
				encoded = nil
			}
			if text, err = splice(text, entry.Path, string(encoded)); err != nil {
				return "", document.In(current.path, err)
			}
		}
		if problems := readSettings(current.path, text).problems; len(problems) > 0 {
			return "", document.Flawf(0, "%s", problems[0].Reason)
		}
		return text, nil
	})
}

// rewrite replaces the text of a settings file that is sound.
func rewrite(home string, change func(text string, current *reading) (string, error)) error {
	saving.Lock()
	defer saving.Unlock()

	path := SettingsPath(home)
	raw, err := document.ReadBytes(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return document.In(path, err)
	}
	if !utf8.Valid(raw) {
		return document.In(path, document.Flawf(0, "Drover only changes this file when it is UTF-8. Save it as UTF-8 and try again."))
	}
	text := strings.TrimPrefix(string(raw), "\uFEFF")
	byteOrderMark := string(raw[:len(raw)-len(text)])

	current := readSettings(path, text)
	if len(current.problems) > 0 {
		return current.problems[0]
	}
	if text, err = change(text, current); err != nil {
		return err
	}
	return saveFile(path, byteOrderMark+text)
}

func (e Edit) concernsModel() bool {
	section, _ := e.Key.split()
	return section == modelSection
}

// encode checks the value as Load would, and spells it as YAML on one line.
func (e Edit) encode() (string, error) {
	var node yaml.Node
	if err := node.Encode(e.Value); err != nil {
		return "", err
	}
	read, known := new(Settings).readers()[e.Key]
	if !known {
		return "", document.Flawf(0, "%s is not a setting.", e.Key)
	}
	field := document.Field{Key: string(e.Key), Node: &node}
	if field.IsEmpty() {
		return "null", nil
	}
	if err := read(field); err != nil {
		return "", err
	}
	if node.ShortTag() == "!!str" {
		return fmt.Sprintf("%q", strings.TrimSpace(node.Value)), nil
	}
	return node.Value, nil
}

// saveFile writes through a link, as into a repository of dotfiles. A new file is private.
func saveFile(path, content string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = atomicfile.Write(filepath.Dir(path), filepath.Base(path), []byte(content), 0o600)
	}
	if err != nil {
		return fmt.Errorf("Drover could not save %s (%w). Check that it and its folder are writable and the disk is not full.", path, err)
	}
	return nil
}
