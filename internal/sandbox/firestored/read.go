package firestored

import (
	"context"
	"maps"
	"slices"
	"strings"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"
)

const maxPageSize = 300

// GetDocument returns one document.
func (s *Server) GetDocument(_ context.Context, req *pb.GetDocumentRequest) (*pb.Document, error) {
	replies, err := s.get(req, "", []string{req.Name}, req.Mask)
	if err != nil {
		return nil, err
	}
	if doc := replies[0].GetFound(); doc != nil {
		return doc, nil
	}
	return nil, status.Errorf(codes.NotFound, "Document %q not found.", req.Name)
}

// BatchGetDocuments answers once for each distinct name.
func (s *Server) BatchGetDocuments(req *pb.BatchGetDocumentsRequest, stream pb.Firestore_BatchGetDocumentsServer) error {
	replies, err := s.get(req, req.Database, req.Documents, req.Mask)
	if err != nil {
		return err
	}
	for _, reply := range replies {
		if err := stream.Send(reply); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) get(req readRequest, database string, names []string, fieldMask *pb.DocumentMask) ([]*pb.BatchGetDocumentsResponse, error) {
	mask, err := parseMask(fieldMask)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	now := timestamppb.New(s.readTime())
	var replies []*pb.BatchGetDocumentsResponse
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if _, err := parseDocument(name, database); err != nil {
			return nil, err
		}
		doc := s.document(name)
		if err := s.watch(req, func() bool { return s.document(name) == doc }); err != nil {
			return nil, err
		}
		reply := &pb.BatchGetDocumentsResponse{ReadTime: now, Result: &pb.BatchGetDocumentsResponse_Missing{Missing: name}}
		if doc != nil {
			reply.Result = &pb.BatchGetDocumentsResponse_Found{Found: masked(doc, mask)}
		}
		replies = append(replies, reply)
	}
	s.usage.Reads += len(replies)
	return replies, nil
}

// ListDocuments pages through a collection by id.
func (s *Server) ListDocuments(_ context.Context, req *pb.ListDocumentsRequest) (*pb.ListDocumentsResponse, error) {
	if req.OrderBy != "" || req.ConsistencySelector != nil {
		return nil, unsupported("listing documents with an order, a transaction or a read time")
	}
	if _, err := parseCollection(req.Parent, req.CollectionId); err != nil {
		return nil, err
	}
	mask, err := parseMask(req.Mask)
	if err != nil {
		return nil, err
	}
	size := maxPageSize
	if req.PageSize > 0 {
		size = min(size, int(req.PageSize))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	name := req.Parent + "/" + req.CollectionId
	ids := s.ids(name, req.ShowMissing)
	start, found := slices.BinarySearch(ids, req.PageToken)
	if found {
		start++
	}
	resp := &pb.ListDocumentsResponse{}
	if ids = ids[start:]; len(ids) > size {
		ids, resp.NextPageToken = ids[:size], ids[size-1]
	}
	for _, id := range ids {
		doc := s.document(name + "/" + id)
		if doc == nil {
			doc = &pb.Document{Name: name + "/" + id}
		}
		resp.Documents = append(resp.Documents, masked(doc, mask))
	}
	s.usage.Reads += max(1, len(ids))
	return resp, nil
}

// ids returns a collection's sorted ids. A missing document is one that has only subcollections.
func (s *Server) ids(name string, withMissing bool) []string {
	var ids []string
	if c := s.collections[name]; c != nil {
		ids = slices.Collect(maps.Keys(c.documents))
	}
	if withMissing {
		prefix := name + "/"
		for other := range s.collections {
			if rest, ok := strings.CutPrefix(other, prefix); ok {
				id, _, _ := strings.Cut(rest, "/")
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// RunQuery sends each matching document, or only the read time when there is none.
func (s *Server) RunQuery(req *pb.RunQueryRequest, stream pb.Firestore_RunQueryServer) error {
	q, err := parseQuery(req.Parent, req.GetStructuredQuery())
	if err != nil {
		return err
	}
	docs, now, err := s.search(req, q, 1)
	if err != nil {
		return err
	}
	if len(docs) == 0 {
		return stream.Send(&pb.RunQueryResponse{ReadTime: now})
	}
	for _, doc := range docs {
		if err := stream.Send(&pb.RunQueryResponse{Document: masked(doc, q.mask), ReadTime: now}); err != nil {
			return err
		}
	}
	return nil
}

// RunAggregationQuery counts a query's documents.
func (s *Server) RunAggregationQuery(req *pb.RunAggregationQueryRequest, stream pb.Firestore_RunAggregationQueryServer) error {
	aggregations := req.GetStructuredAggregationQuery().GetAggregations()
	if len(aggregations) == 0 {
		return invalid("An aggregation query needs at least one aggregation.")
	}
	for _, a := range aggregations {
		if a.GetCount() == nil || a.GetCount().UpTo != nil || a.Alias == "" {
			return unsupported("aggregations other than a plain count with an alias")
		}
	}
	q, err := parseQuery(req.Parent, req.GetStructuredAggregationQuery().GetStructuredQuery())
	if err != nil {
		return err
	}
	docs, now, err := s.search(req, q, 1000)
	if err != nil {
		return err
	}
	counts := fields{}
	for _, a := range aggregations {
		counts[a.Alias] = integerValue(int64(len(docs)))
	}
	return stream.Send(&pb.RunAggregationQueryResponse{Result: &pb.AggregationResult{AggregateFields: counts}, ReadTime: now})
}

// search runs a query, and bills one read for every perRead documents, skipped ones too.
func (s *Server) search(req readRequest, q *query, perRead int) ([]*pb.Document, *timestamppb.Timestamp, error) {
	if s.config.EnforceIndexes {
		if err := checkIndexes(q, s.config.Indexes); err != nil {
			return nil, nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	docs := s.collections[q.collection].find(q)
	if err := s.watch(req, func() bool { return slices.Equal(s.collections[q.collection].find(q), docs) }); err != nil {
		return nil, nil, err
	}
	s.usage.Reads += max(1, (len(docs)+perRead-1)/perRead)
	return docs[min(q.offset, len(docs)):], timestamppb.New(s.readTime()), nil
}
