package store

import (
	"maps"
	"slices"
	"sync"

	"drover/backend/run"
)

// Memory is a Store that never touches the disk.
type Memory struct {
	mu     sync.Mutex
	heads  map[string]run.Head
	logs   map[string]map[string][]run.Event
	grants []Grant
}

// NewMemory returns an empty store.
func NewMemory() *Memory {
	return &Memory{heads: map[string]run.Head{}, logs: map[string]map[string][]run.Event{}}
}

// Append implements Store.
func (m *Memory) Append(head run.Head, records []Record) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.logs[head.ID] == nil {
		m.logs[head.ID] = map[string][]run.Event{}
	}
	m.heads[head.ID] = head
	for _, record := range records {
		m.logs[head.ID][record.Run] = append(m.logs[head.ID][record.Run], record.Event)
	}
	return nil
}

// Load implements Store.
func (m *Memory) Load(chat string) (map[string][]run.Event, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.logs[chat]), nil
}

// Heads implements Store.
func (m *Memory) Heads() ([]run.Head, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.heads)), nil
}

// Delete implements Store.
func (m *Memory) Delete(chat string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.heads, chat)
	delete(m.logs, chat)
	m.grants = slices.DeleteFunc(m.grants, func(g Grant) bool { return g.Chat == chat })
	return nil
}

// Grants implements Store.
func (m *Memory) Grants() ([]Grant, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.grants), nil
}

// AddGrants implements Store.
func (m *Memory) AddGrants(grants []Grant) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.grants = append(m.grants, grants...)
	return nil
}

// Revoke implements Store.
func (m *Memory) Revoke(id string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.grants = slices.DeleteFunc(m.grants, func(g Grant) bool { return g.ID == id })
	return nil
}
