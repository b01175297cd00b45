package config

import "drover/backend/config/document"

// Host is a model server that the settings name.
type Host struct{}

func (r *reading) readHosts(document.Field) {}
