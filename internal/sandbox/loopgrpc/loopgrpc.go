// Package loopgrpc lets real gRPC clients reach servers in the same process with no socket and no
// goroutine hand-off, which keeps runs under a simulated clock fast and repeatable.
// It carries unary and server-streaming calls, and imports nothing of ours.
package loopgrpc

import (
	"context"
	"errors"
	"net"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// Hook wraps each RPC, and the whole of a server stream. method is "/package.Service/Method".
// The client gets the error that the hook returns: one returned without running call is a refused
// request, and one returned after it is a lost reply.
type Hook func(ctx context.Context, method string, call func() error) error

// handler serves one call, from the encoded request to the encoded replies.
// Encoding both ways shares nothing, and refuses what the wire would, such as invalid UTF-8.
type handler func(ctx context.Context, request []byte) ([][]byte, error)

// Mux holds services. Pass it to a generated Register function in place of a grpc.Server.
type Mux struct {
	mu       sync.RWMutex
	handlers map[string]handler
}

// NewMux returns a Mux with no services.
func NewMux() *Mux { return &Mux{handlers: map[string]handler{}} }

// RegisterService implements grpc.ServiceRegistrar.
func (m *Mux) RegisterService(desc *grpc.ServiceDesc, impl any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	prefix := "/" + desc.ServiceName + "/"
	for _, method := range desc.Methods {
		m.handlers[prefix+method.MethodName] = func(ctx context.Context, request []byte) ([][]byte, error) {
			reply, err := method.Handler(impl, ctx, func(into any) error { return decode(request, into) }, nil)
			if err != nil {
				return nil, err
			}
			data, err := encode(reply)
			return [][]byte{data}, err
		}
	}
	for _, stream := range desc.Streams {
		if stream.ClientStreams {
			continue
		}
		m.handlers[prefix+stream.StreamName] = func(ctx context.Context, request []byte) ([][]byte, error) {
			server := &serverStream{ctx: ctx, request: request}
			err := stream.Handler(impl, server)
			return server.replies, err
		}
	}
}

// Conn returns a connection, fit for option.WithGRPCConn, whose calls run the registered handlers on
// the caller's goroutine. It never dials. hook may be nil. Close it, or the client that holds it.
func (m *Mux) Conn(hook Hook) (*grpc.ClientConn, error) {
	if hook == nil {
		hook = func(_ context.Context, _ string, call func() error) error { return call() }
	}
	l := link{mux: m, hook: hook}
	return grpc.NewClient("passthrough:///loopgrpc",
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) {
			return nil, errors.New("a loopgrpc connection never dials")
		}),
		grpc.WithIdleTimeout(0),
		grpc.WithUnaryInterceptor(l.unary),
		grpc.WithStreamInterceptor(l.stream),
	)
}

// link is one connection's way to the Mux.
type link struct {
	mux  *Mux
	hook Hook
}

func (l link) unary(ctx context.Context, method string, req, reply any, _ *grpc.ClientConn, _ grpc.UnaryInvoker, _ ...grpc.CallOption) error {
	request, err := encode(req)
	if err != nil {
		return err
	}
	replies, err := l.call(ctx, method, request)
	if err != nil {
		return err
	}
	if len(replies) != 1 {
		return status.Errorf(codes.Internal, "%s gave %d replies, not one", method, len(replies))
	}
	return decode(replies[0], reply)
}

func (l link) stream(ctx context.Context, desc *grpc.StreamDesc, _ *grpc.ClientConn, method string, _ grpc.Streamer, _ ...grpc.CallOption) (grpc.ClientStream, error) {
	if desc.ClientStreams {
		return nil, status.Errorf(codes.Unimplemented, "%s streams from the client, which needs a real connection", method)
	}
	return &clientStream{ctx: ctx, link: l, method: method}, nil
}

// call runs one RPC through the hook. A call that fails delivers no replies.
func (l link) call(ctx context.Context, method string, request []byte) ([][]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, asStatus(err)
	}
	l.mux.mu.RLock()
	serve := l.mux.handlers[method]
	l.mux.mu.RUnlock()
	if serve == nil {
		return nil, status.Errorf(codes.Unimplemented, "no service is registered for %s", method)
	}
	var replies [][]byte
	ran := false
	err := l.hook(ctx, method, func() (err error) {
		ran = true
		md, _ := metadata.FromOutgoingContext(ctx)
		replies, err = serve(metadata.NewIncomingContext(ctx, md), request)
		return err
	})
	if err == nil {
		err = ctx.Err() // A caller that has given up never sees the reply.
	}
	if err != nil {
		return nil, asStatus(err)
	}
	if !ran {
		return nil, status.Errorf(codes.Internal, "the hook neither ran %s nor returned an error", method)
	}
	return replies, nil
}

func asStatus(err error) error {
	if s, ok := status.FromError(err); ok {
		return s.Err()
	}
	return status.FromContextError(err).Err()
}

func encode(message any) ([]byte, error) {
	m, ok := message.(proto.Message)
	if !ok {
		return nil, status.Errorf(codes.Internal, "%T is not a protobuf message", message)
	}
	data, err := proto.Marshal(m)
	if err != nil {
		return nil, status.Errorf(codes.Internal, "grpc: error while marshaling: %v", err)
	}
	return data, nil
}

func decode(data []byte, into any) error {
	m, ok := into.(proto.Message)
	if !ok {
		return status.Errorf(codes.Internal, "%T is not a protobuf message", into)
	}
	if err := proto.Unmarshal(data, m); err != nil {
		return status.Errorf(codes.Internal, "grpc: error while unmarshaling: %v", err)
	}
	return nil
}
