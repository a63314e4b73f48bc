package firestored_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/firestore"
	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/api/option"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
	"github.com/fleet-enroller/enroller/internal/sandbox/loopgrpc"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

type m = map[string]any

var epoch = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

func stoppedClock() time.Time { return epoch }

// TestConformance holds this server and Google's emulator to the same expectations.
func TestConformance(t *testing.T) {
	targets := map[string]func(*testing.T) *grpc.ClientConn{
		"loop": func(t *testing.T) *grpc.ClientConn {
			return loop(t, firestored.New(firestored.Config{Now: stoppedClock}))
		},
		"tcp": func(t *testing.T) *grpc.ClientConn {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			must(t, err)
			server := grpc.NewServer()
			pb.RegisterFirestoreServer(server, firestored.New(firestored.Config{}))
			go func() { _ = server.Serve(listener) }()
			t.Cleanup(server.Stop)
			return dial(t, listener.Addr().String())
		},
		"emulator": func(t *testing.T) *grpc.ClientConn { return dial(t, testenv.FirestoreEmulator(t)) },
	}
	behaviours := map[string]func(env){
		"values": testValues, "databases": testDatabases, "masks": testMasks, "preconditions": testPreconditions,
		"atomic": testAtomic, "batches": testBatches, "transforms": testTransforms, "times": testTimes, "limits": testLimits,
		"transactions": testTransactions, "gets": testGets, "value order": testValueOrder, "queries": testQueries,
		"bad queries": testBadQueries, "select": testSelect, "listing": testListing,
	}
	for target, connect := range targets {
		t.Run(target, func(t *testing.T) {
			conn := connect(t)
			for name, run := range behaviours {
				t.Run(name, func(t *testing.T) { run(open(t, conn, strings.ReplaceAll(name, " ", "-"), "named")) })
			}
		})
	}
}

func loop(t testing.TB, server *firestored.Server) *grpc.ClientConn {
	mux := loopgrpc.NewMux()
	pb.RegisterFirestoreServer(mux, server)
	conn, err := mux.Conn(nil)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func dial(t *testing.T, hostPort string) *grpc.ClientConn {
	conn, err := grpc.NewClient(hostPort, grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// env is a test with a real client on a database of its own.
type env struct {
	testing.TB
	*firestore.Client
	ctx     context.Context
	conn    *grpc.ClientConn
	project string
}

func open(t testing.TB, conn *grpc.ClientConn, project, database string) env {
	t.Setenv("FIRESTORE_EMULATOR_HOST", "")
	// The emulator lists documents only for this fixed, documented token.
	ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer owner")
	client, err := firestore.NewClientWithDatabase(ctx, project, database, option.WithGRPCConn(conn))
	must(t, err)
	return env{TB: t, Client: client, ctx: ctx, conn: conn, project: project}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func (e env) equal(what string, got, want any) {
	e.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		e.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (e env) code(what string, err error, want codes.Code) {
	e.Helper()
	if status.Code(err) != want {
		e.Errorf("%s: got %.300s, want %v", what, fmt.Sprint(err), want)
	}
}

func (e env) set(path string, data m, opts ...firestore.SetOption) time.Time {
	e.Helper()
	result, err := e.Doc(path).Set(e.ctx, data, opts...)
	must(e, err)
	return result.UpdateTime
}

func (e env) get(path string) *firestore.DocumentSnapshot {
	e.Helper()
	snap, err := e.Doc(path).Get(e.ctx)
	if status.Code(err) != codes.NotFound {
		must(e, err)
	}
	return snap
}

// ids runs a query and joins the ids that it finds.
func (e env) ids(q firestore.Query) string {
	e.Helper()
	docs, err := q.Documents(e.ctx).GetAll()
	must(e, err)
	var ids []string
	for _, doc := range docs {
		ids = append(ids, doc.Ref.ID)
	}
	return strings.Join(ids, " ")
}

func (e env) count(q firestore.Query) int {
	e.Helper()
	result, err := q.NewAggregationQuery().WithCount("n").Get(e.ctx)
	must(e, err)
	return int(result["n"].(*pb.Value).GetIntegerValue())
}
