package engine

import (
	"fmt"
	"slices"

	"drover/backend/feed"
	"drover/backend/policy"
	"drover/backend/store"
	"drover/backend/view"
)

// grant stores what a decision makes stand, and reports whether any of it holds for the project.
func (e *Engine) grant(c *chat, grants []policy.Grant, decision string) (forProject bool, err error) {
	if len(grants) == 0 && (decision == "chat" || decision == "project") {
		return false, invalid("This call can only be allowed once.")
	}
	var ofChat, ofProject []store.Grant
	for _, grant := range grants {
		stored := store.Grant{ID: newID(), Workspace: c.lead().Workspace, Grant: grant}
		switch {
		case decision == "project" || decision != "deny" && askedOnce(grant):
			ofProject = append(ofProject, stored)
		case decision == "chat":
			stored.Chat = c.id
			ofChat = append(ofChat, stored)
		}
	}
	if err := e.addGrants(c.store, ofChat); err != nil {
		return false, err
	}
	return len(ofProject) > 0, e.addGrants(e.disk, ofProject)
}

func (e *Engine) addGrants(in store.Store, grants []store.Grant) error {
	if len(grants) == 0 {
		return nil
	}
	defer e.options.Feed.Publish(feed.Grants)
	return in.AddGrants(grants)
}

// Approved reports whether an approval of an effect stands for a project.
func (e *Engine) Approved(workspace string, effect policy.Effect) bool {
	grants, _ := e.disk.Grants() // what cannot be read approves nothing
	return slices.ContainsFunc(grants, func(g store.Grant) bool {
		return g.Chat == "" && g.Workspace == workspace && g.Grant == policy.Grant(effect)
	})
}

// Approve makes an approval of an effect stand for a project.
func (e *Engine) Approve(workspace string, effect policy.Effect) error {
	if e.Approved(workspace, effect) {
		return nil
	}
	defer e.Reconsider()
	return e.addGrants(e.disk, []store.Grant{{ID: newID(), Workspace: workspace, Grant: policy.Grant(effect)}})
}

func (e *Engine) allGrants() ([]store.Grant, error) {
	stored, err := e.disk.Grants()
	incognito, _ := e.incognito.Grants() // memory cannot fail
	return append(stored, incognito...), err
}

// Grants lists the standing approvals.
func (e *Engine) Grants() ([]view.Grant, error) {
	grants, err := e.allGrants()
	if err != nil {
		return nil, err
	}
	chats, err := e.Chats()
	shown := make([]view.Grant, len(grants))
	for i, grant := range grants {
		shown[i] = view.Grant{ID: grant.ID, Label: grant.Grant.Label(), Target: grant.Grant.Target, Scope: "project", Where: grant.Workspace}
		if at := slices.IndexFunc(chats, func(c view.Chat) bool { return c.ID == grant.Chat }); at >= 0 {
			shown[i].Scope, shown[i].Where = "chat", chats[at].Title
		}
	}
	return shown, err
}

// Revoke withdraws a standing approval. The next call that relied on it asks again.
func (e *Engine) Revoke(id string) error {
	defer e.options.Feed.Publish(feed.Grants)
	_ = e.incognito.Revoke(id) // memory cannot fail
	if err := e.disk.Revoke(id); err != nil {
		return fmt.Errorf("The approval could not be revoked: %w.", err)
	}
	return nil
}
