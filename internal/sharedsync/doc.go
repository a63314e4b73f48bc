// Package sharedsync gives many members their fleet default in one request. Hub runs one operation at a
// time for each feature, and only v1 can copy a default, so members that went one by one would wait for hours.
// It may import enroll, internal/feature and internal/store.
//
// A member's run plans and records its write as it does any other. Writer.Start then stores a ticket in place of
// sending a request, and Writer.Poll reads that ticket. Both also take a turn at the feature's queue: whoever
// finds that Hub is free gives the last request's tickets their result, and sends all that wait.
// The member's own run reads the write back.
//
//	writer.go    Start and Poll
//	turn.go      one turn at a queue: ending a request, and sending the next
//	ticket.go    a ticket's stages, and every move between them
//	recheck.go   whether a ticket that has waited may still be sent
//	request.go   who goes in the next request, and its id
//	blame.go     whose fault a failed request is
package sharedsync
