package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

// Role is a name that agents use for a model, so that each machine can choose its own.
type Role struct {
	Name  string `json:"name"`
	Model string `json:"model" doc:"Models with commas between them. Empty for a role that agents use and nothing maps."`
	Path  string `json:"path" doc:"The settings file that maps it, or empty."`
	// inProject is set if the project's own files map it.
	inProject bool
}

func (r Registry) role(name string) (Role, bool) {
	if i := slices.IndexFunc(r.Roles, func(role Role) bool { return SameName(role.Name, name) }); i >= 0 {
		return r.Roles[i], true
	}
	return Role{}, false
}

// readRoles takes the roles that no earlier file has mapped.
func (l *loading) readRoles(path string, roles document.Field, inProject bool) {
	fields, err := roles.Fields()
	l.warn(path, err)
	for _, field := range fields {
		models, err := selectors(field)
		l.warn(path, err)
		name := Slug(field.Key)
		if _, isMapped := l.role(name); !isMapped && len(models) > 0 {
			l.Roles = append(l.Roles, Role{Name: name, Model: strings.Join(models, ", "), Path: path, inProject: inProject})
		}
	}
}

// readOmpSettings takes omp's roles, and its overrides for its own agents.
func (l *loading) readOmpSettings(folder string, inProject bool) {
	for _, name := range config.OmpSettingsNames {
		path := filepath.Join(folder, name)
		root, err := document.ReadTree(path)
		l.warn(path, err)
		l.readRoles(path, root.At("modelRoles"), inProject)
		if !inProject { // a project's agents are its own to define
			l.readOmpOverrides(path, root.At("task"))
		}
	}
}

// RolesUsed names the roles that the agent's model, prewalk and advisor refer to.
func (d Definition) RolesUsed() []string {
	written := d.Written.Model
	if d.Override.Model != "" {
		written = splitSelectors(d.Override.Model)
	}
	var roles []string
	for _, selector := range slices.Concat(written, splitSelectors(d.prewalk()), splitSelectors(d.advisor())) {
		name, _, _ := strings.Cut(strings.Replace(selector, "pi/", "@", 1), ":")
		if strings.HasPrefix(name, "@") && !slices.Contains(inheriting, name) && !slices.Contains(roles, Slug(name)) {
			roles = append(roles, Slug(name))
		}
	}
	return roles
}

// SaveRole maps a role in Drover's settings, or unmaps it there if the model is empty.
func SaveRole(home, name, model string) error {
	name = Slug(name)
	if document.Fold(name) == "" || len(name) > maxNameBytes || slices.Contains(inheriting, name) {
		return document.Flawf(0, "A role needs a short name of letters, digits and hyphens, such as review. The names default and inherit stand for the lead's model.")
	}
	models, err := selectors(document.Text("The model", 0, model))
	if err != nil {
		return err
	}
	entry := config.Entry{Path: []string{config.RolesKey, name}}
	if len(models) > 0 {
		entry.Value = strings.Join(models, ", ")
	}
	return config.SaveAt(home, entry)
}
