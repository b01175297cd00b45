package shellenv

// readLogin has no shell to ask: Windows gives every program the user's whole environment.
func readLogin(own []string) ([]string, error) { return own, nil }
