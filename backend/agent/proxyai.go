package agent

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"drover/backend/config"
	"drover/backend/config/document"
)

func proxyAIFile(workspace string) (string, bool) {
	project, found := config.FindFolder(workspace, config.ProxyAIFolderName, config.InUserHome(config.ProxyAIFolderName))
	path := filepath.Join(project.Folder, "settings.json")
	return path, found && project.Holds(path)
}

var jsonTitle = regexp.MustCompile(`"title"\s*:\s*"([^"\n]*)"`)

// readProxyAI reads the subagents of ProxyAI's settings.
func readProxyAI(path, text string, lead config.Model) (entries []*entry) {
	root, err := document.ParseJSON(text)
	if err == nil {
		_, err = root.Fields()
	}
	if err != nil {
		var names []string
		for _, match := range jsonTitle.FindAllStringSubmatch(text, -1) {
			names = append(names, Slug(match[1]))
		}
		return brokenList(path, names, err)
	}
	for _, item := range root.At("subagents").Items() {
		d := draft{Definition: Definition{Path: path, Line: item.Line}, bodyOptional: true}
		fields, err := d.fieldsOf(item, "title")
		if err == nil {
			fields, err = d.fromProxyAI(fields)
		}
		if err != nil {
			entries = append(entries, failure(path, d.Name, err))
		} else {
			entries = append(entries, d.read(fields, lead))
		}
	}
	return entries
}

// runtimeKeys gives our key for each spelling of a runtime that target replaces.
var runtimeKeys = map[string]string{
	"provider": "provider", "legacyprovider": "provider", "model": "model", "legacymodel": "model",
	"externalagentid": "external_agent", "legacyexternalagentid": "external_agent",
}

// fromProxyAI respells an entry in our keys. Its objective is both the description and the instructions.
func (d *draft) fromProxyAI(written []document.Field) (fields []document.Field, err error) {
	const descriptionWidth = 140
	var runtime, target []document.Field
	as := func(key string, f document.Field) document.Field { f.Key = key; return f }
	for _, f := range written {
		switch key := runtimeKeys[document.Fold(f.Key)]; {
		case f.Is("id"):
		case f.Is("title"):
			fields = append(fields, as("name", f))
		case f.Is("objective"):
			if d.Written.Instructions, err = f.Text(); err != nil {
				return nil, err
			}
		case f.Is("target"):
			native, external := f.At("native"), f.At("external")
			if !native.IsEmpty() && !external.IsEmpty() || !f.IsEmpty() && !f.IsMap() {
				return nil, f.Expected("either native or external")
			}
			target = slices.DeleteFunc([]document.Field{native.At("provider"), native.At("model"), as("external_agent", external)}, document.Field.IsEmpty)
		case key == "":
			fields = append(fields, f)
		case !f.IsEmpty() && !slices.ContainsFunc(runtime, func(earlier document.Field) bool { return earlier.Key == key }):
			runtime = append(runtime, as(key, f))
		}
	}
	if d.Name == "" || d.Written.Instructions == "" {
		return nil, document.Flawf(d.Line, "A subagent needs a title and an objective. Add what is missing.")
	}
	if len(target) > 0 {
		runtime = target
	}
	if _, isDescribed := document.Find(fields, "description"); !isDescribed {
		fields = append(fields, document.Text("description", d.Line, ansi.Truncate(oneLine(d.Written.Instructions), descriptionWidth, "…")))
	}
	return append(fields, runtime...), nil
}
