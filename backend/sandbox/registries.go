package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"drover/backend/shellenv"
	"drover/backend/workspace"
)

// The settings of package managers that say where packages come from and how they are laid out. Their files stay
// hidden, because they may hold tokens too.
var (
	npmSettings   = regexp.MustCompile(`^((@[\w.-]+:)?registry|legacy-peer-deps|save-(exact|prefix)|engine-strict|ignore-scripts|package-lock|fund|audit|update-notifier)$`)
	pipSettings   = regexp.MustCompile(`^((extra-)?index-url|trusted-host)$`)
	cargoSettings = regexp.MustCompile(`^(replace-with|registry|index)$`)
)

// registrySettings returns the user's and the project's settings for npm and pip as variables, weakest first.
func registrySettings(environ []string, home, root string) (variables []string) {
	for _, file := range []string{filepath.Join(home, ".npmrc"), filepath.Join(root, ".npmrc")} {
		for _, s := range settingsIn(file, npmSettings) {
			if shellenv.Get(environ, "npm_config_"+s.key)+shellenv.Get(environ, strings.ToUpper("npm_config_"+s.key)) == "" {
				variables = append(variables, "npm_config_"+s.key+"="+strings.Trim(s.value, `"'`))
			}
		}
	}
	config := cmp.Or(shellenv.Get(environ, "XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	for _, file := range []string{filepath.Join(home, ".pip", "pip.conf"), filepath.Join(config, "pip", "pip.conf")} {
		for _, s := range settingsIn(file, pipSettings) {
			if name := "PIP_" + strings.ToUpper(strings.ReplaceAll(s.key, "-", "_")); shellenv.Get(environ, name) == "" {
				variables = append(variables, name+"="+s.value)
			}
		}
	}
	return variables
}

// showCargoSources puts the user's mirrors at the root of the disk, where Cargo looks whatever its home is.
func (l *layout) showCargoSources(cargoHome string) error {
	var config strings.Builder
	for _, s := range settingsIn(filepath.Join(cargoHome, "config.toml"), cargoSettings) {
		if strings.HasPrefix(s.section, "source.") || strings.HasPrefix(s.section, "registries.") {
			config.WriteString(s.section + "." + s.key + " = " + s.value + "\n")
		}
	}
	if config.Len() == 0 {
		return nil
	}
	standIn := filepath.Join(l.scratch, "cargo.toml")
	l.standIns["/.cargo/config.toml"] = standIn
	return os.WriteFile(standIn, []byte(config.String()), 0o600)
}

type setting struct{ section, key, value string }

// settingsIn reads the wanted lines of the form key = value, without the login of any address in them.
func settingsIn(file string, wanted *regexp.Regexp) (settings []setting) {
	const limit = 1 << 20
	target, _ := filepath.EvalSymlinks(file)
	raw, _ := workspace.Path{Abs: target}.Read(limit) // Most users have no such file.
	section := ""
	for line := range strings.Lines(workspace.Text(raw)) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, "=")
		if name, isSection := strings.CutPrefix(line, "["); isSection {
			section, _, _ = strings.Cut(name, "]")
		} else if key, value = strings.TrimSpace(key), strings.TrimSpace(value); wanted.MatchString(key) && value != "" {
			settings = append(settings, setting{section, key, shellenv.WithoutLogins(value)})
		}
	}
	return settings
}
