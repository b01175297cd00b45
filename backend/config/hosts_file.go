package config

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"drover/backend/config/document"
)

const (
	maxHosts         = 64
	maxVariableBytes = 128
)

var (
	hostName     = regexp.MustCompile(`^[A-Za-z][\w-]{0,39}$`)
	variableName = regexp.MustCompile(`^(?:\$?([A-Z_][A-Z0-9_]*)|\$\{([A-Za-z_]\w*)})$`)
)

func (r *reading) readHosts(section document.Field) {
	entries := r.fields(section)
	if len(entries) > maxHosts {
		r.fail(document.Flawf(section.Line, "There are more than %d hosts. Remove those that you do not use.", maxHosts))
		return
	}
	for _, entry := range entries {
		if host, err := readHost(entry); err != nil {
			r.fail(err)
		} else {
			r.Hosts = append(r.Hosts, host)
		}
	}
}

// readHost refuses a key that it does not know, since with a misspelt base_url the work would go somewhere else.
func readHost(entry document.Field) (Host, error) {
	if !hostName.MatchString(entry.Key) {
		return Host{}, document.Flawf(entry.Line, "%.60q cannot be the name of a host. Use up to 40 letters, digits, - and _, and begin with a letter.", entry.Key)
	}
	fields, err := entry.Fields()
	if err != nil {
		return Host{}, err
	}
	host, err := startHost(entry, fields)
	if err != nil {
		return Host{}, err
	}
	readers := host.readers()
	known := slices.Sorted(maps.Keys(readers))
	for _, field := range fields {
		at, key := slices.IndexFunc(known, field.Is), hostsSection+"."+entry.Key+"."+field.Key
		switch {
		case field.IsEmpty():
		case field.Is("api_key"):
			return Host{}, document.Flawf(field.Line, "A key does not belong in this file. Remove %s, and name the variable that holds the key in api_key_env.", key)
		case at < 0 && host.IsDefault() && field.Is("base_url"):
			return Host{}, document.Flawf(field.Line, "The host ollama is the one at model.base_url. Set the address there, or give this host another name.")
		case at < 0:
			return Host{}, document.Flawf(field.Line, "%s is not a setting of this host. Use one of these: %s.", key, strings.Join(known, ", "))
		default:
			field.Key = key
			if err := readers[known[at]](field); err != nil {
				return Host{}, err
			}
		}
	}
	if host.BaseURL == "" && !host.IsDefault() {
		return Host{}, document.Flawf(entry.Line, "The host %s has no address. Give it a base_url, such as http://192.168.1.20:11434.", host.Name)
	}
	return host, nil
}

// startHost finds an entry's provider, which its name stands for if it gives none.
func startHost(entry document.Field, fields []document.Field) (Host, error) {
	name, word, line := entry.Key, entry.Key, entry.Line
	if field, given := document.Find(fields, "provider"); given && !field.IsEmpty() {
		word, line = field.Node.Value, field.Line
	}
	provider, known := findProvider(word)
	if !known {
		var ids []string
		for _, provider := range Providers {
			ids = append(ids, provider.ID)
		}
		return Host{}, document.Flawf(line, "The host %s needs a provider. Set it to one of these: %s.", name, strings.Join(ids, ", "))
	}
	if sameWord(name, DefaultHost) {
		if name = DefaultHost; provider.ID != Ollama {
			return Host{}, document.Flawf(line, "The name ollama is kept for the default Ollama. Give this host another.")
		}
	}
	return usualHost(name, provider), nil
}

func (h *Host) readers() map[string]reader {
	price := func(f document.Field) (float64, error) { return f.Number(0, 1_000_000) }
	readers := map[string]reader{
		"provider":     func(document.Field) error { return nil },
		"slots":        into(&h.Slots, parseConcurrency),
		"input_price":  into(&h.InputPrice, price),
		"output_price": into(&h.OutputPrice, price),
	}
	switch {
	case h.IsDefault():
	case h.Provider.ID == Ollama:
		readers["base_url"] = into(&h.BaseURL, parseAddress)
	default:
		readers["base_url"] = into(&h.BaseURL, parseAPIAddress)
		readers["api_key_env"] = into(&h.KeyVariable, parseVariable)
		readers["context_window"] = into(&h.ContextWindow, func(f document.Field) (int, error) {
			window, err := ParseWindow(f)
			return max(int(window), 0), err
		})
	}
	return readers
}

// parseAPIAddress reads the address under which /chat/completions lies. With no path, that is /v1.
func parseAPIAddress(f document.Field) (string, error) {
	text := strings.TrimSpace(f.Node.Value)
	if !strings.Contains(text, "://") && strings.Contains(text, ":") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	switch {
	case strings.ContainsAny(text, "@?"):
		return "", document.Flawf(f.Line, "%s cannot hold a password or a query. Name the variable that holds the key in api_key_env.", f.Key)
	case err != nil || len(text) > maxNameBytes || address.Hostname() == "" || address.Fragment != "" || (address.Scheme != "http" && address.Scheme != "https"):
		return "", f.Expected("an address such as http://localhost:8080/v1")
	}
	address.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions"), "/v1")
	return address.String(), nil
}

// parseVariable never quotes the value, which may be a key that was pasted by mistake.
func parseVariable(f document.Field) (string, error) {
	if match := variableName.FindStringSubmatch(strings.TrimSpace(f.Node.Value)); match != nil && len(match[1]+match[2]) <= maxVariableBytes {
		return match[1] + match[2], nil
	}
	return "", document.Flawf(f.Line, "%s must be the name of a variable in capitals, such as LAB_API_KEY, and not the key itself.", f.Key)
}
