package config

import (
	"cmp"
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
	if !current.hasModel && slices.ContainsFunc(edits, Edit.concernsModel) {
		// A model block of our own ends the inheritance, so it starts with the inherited values.
		edits = slices.Concat(readOllamaAgent().written, edits)
	}
	for _, edit := range edits {
		value, err := edit.encode()
		if err != nil {
			return err
		}
		if text, err = splice(text, edit.Key, value); err != nil {
			return document.In(path, err)
		}
	}
	return replaceFile(path, byteOrderMark+text)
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

// replaceFile writes a file so that a crash leaves the old content or the new. It keeps the mode, and writes through
// a link, as into a repository of dotfiles.
func replaceFile(path, content string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := writeThenRename(path, content, mode); err != nil {
		return fmt.Errorf("Drover could not save %s (%w). Check that its folder is writable and the disk is not full.", path, err)
	}
	return nil
}

func writeThenRename(path, content string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // already gone after the rename
	_, err = file.WriteString(content)
	if err := cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
