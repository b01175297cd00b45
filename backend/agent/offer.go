package agent

import (
	"path/filepath"

	"drover/backend/config"
)

// Offer is the Claude Code agents of a workspace that Drover could import.
type Offer struct {
	Folder string   `json:"folder" doc:"The path to import."`
	Names  []string `json:"names"`
}

func claudeFolder(workspace string) string {
	return filepath.Join(workspace, config.ClaudeFolderName, folderName)
}

// OfferIn lists the agents in a workspace's .claude/agents that no file of Drover's defines yet. It is nil with none.
func (r Registry) OfferIn(workspace string) *Offer {
	if !config.IsFolder(claudeFolder(workspace)) {
		return nil
	}
	offer := &Offer{Folder: claudeFolder(workspace)}
	for _, e := range agentFolderIn(workspace).read(newLead(r.settings.Model)) {
		existing, err := r.Lookup(e.Name)
		_, isBroken := r.broken(e.Name)
		if len(e.flaws) == 0 && !isBroken && (err != nil || !existing.Source.Editable()) {
			offer.Names = append(offer.Names, e.Name)
		}
	}
	if len(offer.Names) == 0 {
		return nil
	}
	return offer
}
