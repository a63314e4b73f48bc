package revision_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/firestore/apiv1/firestorepb"
	"google.golang.org/api/option"

	"github.com/fleet-enroller/enroller/internal/revision"
	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
	"github.com/fleet-enroller/enroller/internal/sandbox/loopgrpc"
	"github.com/fleet-enroller/enroller/internal/store"
)

// slowCatalog is a loader whose list of the policies arrives a second after it is made.
type slowCatalog struct {
	*revision.Loader
	clock *clock.Simulated
	loads int
}

func newSlowCatalog(t *testing.T) *slowCatalog {
	c := &slowCatalog{clock: clock.NewSimulated()}
	t.Cleanup(c.clock.Stop)
	slowList := func(ctx context.Context, method string, call func() error) error {
		err := call()
		if err != nil || !strings.HasSuffix(method, "/RunQuery") {
			return err
		}
		c.loads++
		return c.clock.Sleep(ctx, time.Second)
	}
	mux := loopgrpc.NewMux()
	firestorepb.RegisterFirestoreServer(mux, firestored.New(firestored.Config{}))
	conn, err := mux.Conn(slowList)
	if err != nil {
		t.Fatal(err)
	}
	records, err := store.Open(t.Context(), store.Config{Project: "p", Database: "(default)", PolicyDatabase: "(default)", Options: []option.ClientOption{option.WithGRPCConn(conn)}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(records.Close)
	c.Loader = &revision.Loader{Store: records, Clock: c.clock}
	return c
}

func (c *slowCatalog) makeLive(t *testing.T, id, text string) {
	change := store.StatusChange{Status: store.PolicyStatus{LiveRevision: 1}, Revision: &store.Revision{Number: 1, Document: text}, Selects: true}
	if _, err := c.Store.SavePolicyStatus(t.Context(), store.Doc[store.PolicyStatus]{ID: id}, change); err != nil {
		t.Error(err)
	}
}

const anyPolicy = `{"match": {"all": true}}`

func TestRequestsShareOneLoad(t *testing.T) {
	c := newSlowCatalog(t)
	c.makeLive(t, "p", anyPolicy)
	served := 0
	for range 16 {
		c.clock.Go(func() {
			if catalog, err := c.Catalog(t.Context()); err == nil && catalog.Entry("p").Live() != nil {
				served++
			}
		})
	}
	c.clock.Run(time.Minute)
	if served != 16 || c.loads != 1 {
		t.Errorf("%d requests were served by %d loads", served, c.loads)
	}
}

func TestAWaiterNeverGetsAnOlderCatalog(t *testing.T) {
	c := newSlowCatalog(t)
	served := 0
	for i := range 16 {
		c.clock.AfterFunc(time.Duration(i)*10*time.Millisecond, func() {
			id := fmt.Sprint("p", i)
			c.makeLive(t, id, anyPolicy)
			if catalog, err := c.Catalog(t.Context()); err == nil && catalog.Entry(id) != nil {
				served++
			}
		})
	}
	c.clock.Run(time.Minute)
	if served != 16 || c.loads != 2 {
		t.Errorf("%d requests saw their own policy, after %d loads", served, c.loads)
	}
}
