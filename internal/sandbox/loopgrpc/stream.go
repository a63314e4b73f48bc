package loopgrpc

import (
	"context"
	"io"

	"google.golang.org/grpc/metadata"
)

// clientStream runs the whole call at the first RecvMsg, which is where a real stream reports errors.
type clientStream struct {
	ctx     context.Context
	link    link
	method  string
	request []byte
	replies [][]byte
	end     error // nil until the call has run
}

func (s *clientStream) SendMsg(m any) (err error) {
	s.request, err = encode(m)
	return err
}

func (s *clientStream) RecvMsg(m any) error {
	if s.end == nil {
		if s.replies, s.end = s.link.call(s.ctx, s.method, s.request); s.end == nil {
			s.end = io.EOF
		}
	}
	if len(s.replies) == 0 {
		return s.end
	}
	next := s.replies[0]
	s.replies = s.replies[1:]
	return decode(next, m)
}

func (s *clientStream) Context() context.Context   { return s.ctx }
func (*clientStream) Header() (metadata.MD, error) { return metadata.MD{}, nil }
func (*clientStream) Trailer() metadata.MD         { return nil }
func (*clientStream) CloseSend() error             { return nil }

// serverStream collects a handler's replies. Headers and trailers are dropped.
type serverStream struct {
	ctx     context.Context
	request []byte
	replies [][]byte
}

func (s *serverStream) SendMsg(m any) error {
	data, err := encode(m)
	if err == nil {
		s.replies = append(s.replies, data)
	}
	return err
}

func (s *serverStream) RecvMsg(m any) error        { return decode(s.request, m) }
func (s *serverStream) Context() context.Context   { return s.ctx }
func (*serverStream) SetHeader(metadata.MD) error  { return nil }
func (*serverStream) SendHeader(metadata.MD) error { return nil }
func (*serverStream) SetTrailer(metadata.MD)       {}
