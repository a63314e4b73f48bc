package store

import (
	"context"

	"cloud.google.com/go/firestore"
)

// Policies reads every policy, in order of id.
func (s *Store) Policies(ctx context.Context) (all []PolicyDoc, err error) {
	err = each(ctx, s.authored.Collection(policies).Query, func(doc *firestore.DocumentSnapshot) {
		all = append(all, PolicyDoc{doc.Ref.ID, doc.Data(), doc.UpdateTime})
	})
	return all, err
}

type pushDoc struct {
	Digest string `json:"digest"`
}

// LastPushed returns the digest of what was last pushed from a file to a policy, or "".
func (s *Store) LastPushed(ctx context.Context, id string) (string, error) {
	doc, err := load[pushDoc](ctx, s.authored.Collection(pushes), id)
	return doc.Value.Digest, err
}

// ReplacePolicy writes a policy that is still as old has it, or else returns enroll.ErrChanged.
// A digest is kept as the last one pushed.
func (s *Store) ReplacePolicy(ctx context.Context, old PolicyDoc, fields map[string]any, digest string) error {
	if err := CheckID(old.ID); err != nil {
		return err
	}
	b, ref := newBatch(s.authored), s.authored.Collection(policies).Doc(old.ID)
	if old.EditedAt.IsZero() {
		b.writes.Create(ref, fields)
	} else {
		b.writes.Update(ref, updates(old.Fields, fields), firestore.LastUpdateTime(old.EditedAt))
	}
	if digest != "" {
		b.writes.Set(s.authored.Collection(pushes).Doc(old.ID), encode(pushDoc{digest}))
	}
	_, err := b.commit(ctx)
	return err
}

// NotePushed records that a policy equals a file, without touching the policy.
func (s *Store) NotePushed(ctx context.Context, id, digest string) error {
	_, err := s.authored.Collection(pushes).Doc(id).Set(ctx, encode(pushDoc{digest}))
	return err
}
