package store

import (
	"context"
	"maps"
)

type settingsDoc struct {
	Variables map[string]string `json:"variables"`
}

// Settings returns the deploy-time settings that the function last ran with, or nil before its first tick.
// They are for the command line, so that it plans as the function does. The function never reads them.
func (s *Store) Settings(ctx context.Context) (map[string]string, error) {
	doc, err := load[settingsDoc](ctx, s.records.Collection(system), "settings")
	return doc.Value.Variables, err
}

// PublishSettings stores the function's settings, if they have changed.
func (s *Store) PublishSettings(ctx context.Context, variables map[string]string) error {
	if old, err := s.Settings(ctx); err != nil || maps.Equal(old, variables) {
		return err
	}
	_, err := s.records.Collection(system).Doc("settings").Set(ctx, encode(settingsDoc{variables}))
	return err
}
