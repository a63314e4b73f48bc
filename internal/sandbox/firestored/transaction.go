package firestored

import (
	"context"
	"strconv"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// transaction takes no locks. It commits only if each of its reads would still give the same answer.
type transaction struct{ unchanged []func() bool }

var errNoTransaction = invalid("The referenced transaction has expired or is no longer valid.")

// BeginTransaction starts a read-write transaction.
func (s *Server) BeginTransaction(_ context.Context, req *pb.BeginTransactionRequest) (*pb.BeginTransactionResponse, error) {
	if req.Options.GetReadOnly() != nil {
		return nil, unsupported("read-only transactions")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastTransaction++
	id := strconv.Itoa(s.lastTransaction)
	s.transactions[id] = &transaction{}
	return &pb.BeginTransactionResponse{Transaction: []byte(id)}, nil
}

// Rollback forgets a transaction. Clients also send it after a failed commit.
func (s *Server) Rollback(_ context.Context, req *pb.RollbackRequest) (*emptypb.Empty, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.transactions, string(req.Transaction))
	return &emptypb.Empty{}, nil
}

// finishTransaction ends the transaction, if there is one, and says whether it may commit.
func (s *Server) finishTransaction(id []byte) error {
	if len(id) == 0 {
		return nil
	}
	tx := s.transactions[string(id)]
	if tx == nil {
		return errNoTransaction
	}
	delete(s.transactions, string(id))
	for _, unchanged := range tx.unchanged {
		if !unchanged() {
			return status.Error(codes.Aborted, "Aborted due to cross-transaction contention.")
		}
	}
	return nil
}

// readRequest is what every read has in common.
type readRequest interface {
	GetTransaction() []byte
	GetReadTime() *timestamppb.Timestamp
}

// watch adds a read to the request's transaction, if it has one.
func (s *Server) watch(req readRequest, unchanged func() bool) error {
	if req.GetReadTime() != nil {
		return unsupported("reads in the past")
	}
	if r, ok := req.(interface{ GetNewTransaction() *pb.TransactionOptions }); ok && r.GetNewTransaction() != nil {
		return unsupported("starting a transaction with a read")
	}
	if len(req.GetTransaction()) == 0 {
		return nil
	}
	tx := s.transactions[string(req.GetTransaction())]
	if tx == nil {
		return errNoTransaction
	}
	tx.unchanged = append(tx.unchanged, unchanged)
	return nil
}
