package loopgrpc_test

import (
	"context"
	"errors"
	"io"
	"testing"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"cloud.google.com/go/pubsub/v2/pstest"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	health "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/internal/sandbox/loopgrpc"
)

// service counts its calls and scribbles on its requests.
type service struct {
	health.UnimplementedHealthServer
	calls int
}

func (s *service) Check(_ context.Context, req *health.HealthCheckRequest) (*health.HealthCheckResponse, error) {
	s.calls++
	req.Service = "scribble"
	return &health.HealthCheckResponse{Status: health.HealthCheckResponse_SERVING}, nil
}

func (s *service) Watch(req *health.HealthCheckRequest, stream health.Health_WatchServer) error {
	reply, _ := s.Check(stream.Context(), req)
	err := stream.Send(reply)
	reply.Status = health.HealthCheckResponse_NOT_SERVING
	return errors.Join(err, stream.Send(reply))
}

func connect(t *testing.T, mux *loopgrpc.Mux, hook loopgrpc.Hook) *grpc.ClientConn {
	conn, err := mux.Conn(hook)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if state := conn.GetState(); state != connectivity.Idle {
			t.Errorf("the connection is %v, want it idle", state)
		}
		_ = conn.Close()
	})
	return conn
}

func TestHooks(t *testing.T) {
	down := status.Error(codes.Unavailable, "down")
	for name, c := range map[string]struct {
		hook  func(call func() error, cancel func()) error
		want  codes.Code
		calls int
	}{
		"passed on":   {func(call func() error, _ func()) error { return call() }, codes.OK, 1},
		"refused":     {func(func() error, func()) error { return down }, codes.Unavailable, 0},
		"lost reply":  {func(call func() error, _ func()) error { _ = call(); return down }, codes.Unavailable, 1},
		"cancelled":   {func(call func() error, cancel func()) error { defer cancel(); return call() }, codes.Canceled, 1},
		"plain error": {func(func() error, func()) error { return context.DeadlineExceeded }, codes.DeadlineExceeded, 0},
		"swallowed":   {func(func() error, func()) error { return nil }, codes.Internal, 0},
	} {
		for _, method := range []string{"Check", "Watch"} {
			t.Run(name+"/"+method, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				mux, server := loopgrpc.NewMux(), &service{}
				health.RegisterHealthServer(mux, server)
				client := health.NewHealthClient(connect(t, mux, func(_ context.Context, got string, call func() error) error {
					if got != "/grpc.health.v1.Health/"+method {
						t.Errorf("the hook saw %s", got)
					}
					return c.hook(call, cancel)
				}))
				req := &health.HealthCheckRequest{}
				reply, err := firstReply(ctx, client, method, req)
				if status.Code(err) != c.want || server.calls != c.calls {
					t.Errorf("got %v after %d calls, want %v after %d", err, server.calls, c.want, c.calls)
				}
				if req.Service != "" || err == nil && reply.Status != health.HealthCheckResponse_SERVING {
					t.Errorf("a message was shared: request %v, reply %v", req, reply)
				}
			})
		}
	}
}

func firstReply(ctx context.Context, client health.HealthClient, method string, req *health.HealthCheckRequest) (*health.HealthCheckResponse, error) {
	if method == "Check" {
		return client.Check(ctx, req)
	}
	stream, err := client.Watch(ctx, req)
	if err != nil {
		return nil, err
	}
	first, err := stream.Recv()
	for err == nil {
		_, err = stream.Recv()
	}
	if errors.Is(err, io.EOF) {
		return first, nil
	}
	return nil, err
}

func TestPublisher(t *testing.T) {
	server := pstest.NewServer()
	defer func() { _ = server.Close() }()
	mux := loopgrpc.NewMux()
	client := pubsubpb.NewPublisherClient(connect(t, mux, nil))
	topic := &pubsubpb.Topic{Name: "projects/p/topics/t"}
	if _, err := client.CreateTopic(t.Context(), topic); status.Code(err) != codes.Unimplemented {
		t.Errorf("before the service is registered: %v", err)
	}
	pubsubpb.RegisterPublisherServer(mux, &server.GServer)
	if _, err := client.CreateTopic(t.Context(), topic); err != nil {
		t.Fatal(err)
	}
	_, err := client.Publish(t.Context(), &pubsubpb.PublishRequest{Topic: topic.Name, Messages: []*pubsubpb.PubsubMessage{{Data: []byte("hi")}}})
	if got := server.Messages(); err != nil || len(got) != 1 || string(got[0].Data) != "hi" {
		t.Errorf("published %v, %v", got, err)
	}
}
