package store

import (
	"context"
	"maps"
)

// settingsID names the document in the system collection that holds a settingsDoc.
const settingsID = "settings"

type settingsDoc struct {
	Variables map[string]string `json:"variables"`
}

// Settings returns the deploy-time settings that the function last ran with, or nil before its first tick.
// They are for the command line, so that it plans as the function does. The function never reads them.
func (s *Store) Settings(ctx context.Context) (map[string]string, error) {
	doc, err := readDoc[settingsDoc](ctx, s.db.Collection(systemCollection), settingsID)
	return doc.Value.Variables, err
}

// PublishSettings stores the function's settings, if they have changed.
func (s *Store) PublishSettings(ctx context.Context, variables map[string]string) error {
	old, err := s.Settings(ctx)
	if err != nil || maps.Equal(old, variables) {
		return err
	}
	_, err = s.db.Collection(systemCollection).Doc(settingsID).Set(ctx, encode(settingsDoc{Variables: variables}))
	return err
}
