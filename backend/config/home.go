package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"drover/backend/config/document"
)

// FolderName is the name of the default home, and of a project's own folder.
const FolderName = ".drover"

// The names of other products' folders in a project.
const (
	OmpFolderName     = ".omp"
	ProxyAIFolderName = ".proxyai"
	ClaudeFolderName  = ".claude"
)

// Home is DROVER_HOME, else ~/.drover, as an absolute path. It may not exist yet.
func Home() (string, error) {
	if home := os.Getenv("DROVER_HOME"); home != "" {
		return filepath.Abs(home)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("Drover cannot find your home folder (%w). Set DROVER_HOME to the folder that it should use.", err)
	}
	return filepath.Join(user, FolderName), nil
}

// SettingsPath is where a home keeps its settings.
func SettingsPath(home string) string { return filepath.Join(home, "settings.yaml") }

// OllamaAgentPath is where ollama-agent keeps its settings, or empty for a user with no home folder.
func OllamaAgentPath() string { return InUserHome(".ollama-agent", "settings.yaml") }

// OmpSettingsNames are the names of omp's settings files, in its agent folder or in a project's .omp.
var OmpSettingsNames = []string{"config.yml", "config.yaml", "settings.json"}

// OmpRoot is omp's own folder, or empty.
func OmpRoot() string { return InUserHome(cmp.Or(os.Getenv("PI_CONFIG_DIR"), OmpFolderName)) }

// OmpProfile is the folder of omp's active profile, which holds its agent and plugins folders, or empty.
func OmpProfile() string {
	if profile := os.Getenv("OMP_PROFILE"); filepath.IsLocal(profile) && profile != "default" && OmpRoot() != "" {
		return filepath.Join(OmpRoot(), "profiles", profile)
	}
	return OmpRoot()
}

// InUserHome is a path in the user's home folder, or empty for a user with none.
func InUserHome(names ...string) string {
	user, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(user, filepath.Join(names...))
}

func soulPath(home string) string { return filepath.Join(home, "SOUL.md") }

// Soul is the lead's persona from SOUL.md, or empty.
func Soul(home string) (string, error) { return readProse(soulPath(home)) }

// SaveSoul replaces the lead's persona.
func SaveSoul(home, persona string) error {
	if len(persona) >= document.MaxBytes {
		return document.Flawf(0, "The persona is larger than 1 MB. Shorten it.")
	}
	if _, err := Soul(home); err != nil {
		return err
	}
	return saveFile(soulPath(home), strings.TrimSpace(persona)+"\n")
}

func readProse(path string) (string, error) {
	text, err := document.ReadOptional(path)
	if err != nil {
		return "", document.In(path, err)
	}
	return strings.TrimSpace(text), nil
}
