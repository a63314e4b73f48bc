package firestored

import (
	"fmt"
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// Document is a stored document as plain data.
type Document struct {
	// Name is like projects/P/databases/D/documents/policies/prod.
	Name       string    `yaml:"name"`
	CreateTime time.Time `yaml:"createTime"`
	UpdateTime time.Time `yaml:"updateTime"`
	// Fields holds the kinds of value that Put takes.
	Fields map[string]any `yaml:"fields"`
}

// Dump returns a copy of every document in every database, sorted by name.
func (s *Server) Dump() []Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	var docs []Document
	for _, c := range s.collections {
		for _, doc := range c.documents {
			docs = append(docs, Document{
				Name:       doc.Name,
				CreateTime: doc.CreateTime.AsTime(),
				UpdateTime: doc.UpdateTime.AsTime(),
				Fields:     fromFields(doc.Fields),
			})
		}
	}
	slices.SortFunc(docs, func(a, b Document) int { return strings.Compare(a.Name, b.Name) })
	return docs
}

// Restore replaces everything that the server holds with a dump. Unlike Put, it keeps each
// document's times and does not fire OnChange. After an error, nothing has changed.
func (s *Server) Restore(docs []Document) error {
	var restored []*pb.Document
	for _, doc := range docs {
		if _, err := parseDocument(doc.Name, ""); err != nil {
			return err
		}
		value, err := toValue(doc.Fields)
		if err != nil {
			return fmt.Errorf("%s: %w", doc.Name, err)
		}
		restored = append(restored, &pb.Document{
			Name:       doc.Name,
			CreateTime: timestamppb.New(doc.CreateTime),
			UpdateTime: timestamppb.New(doc.UpdateTime),
			Fields:     value.GetMapValue().Fields,
		})
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.collections)
	for _, doc := range restored {
		s.store(doc.Name, doc)
		// An update time is a document's version, so later commits must come after it.
		if updated := doc.UpdateTime.AsTime(); updated.After(s.lastTime) {
			s.lastTime = updated
		}
	}
	return nil
}
