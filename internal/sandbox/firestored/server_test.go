package firestored_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/firestore"
	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
)

// These tests cover what the emulator lacks or does differently.

func serve(t testing.TB, config firestored.Config) (*firestored.Server, env) {
	config.Now = stoppedClock
	server := firestored.New(config)
	return server, open(t, loop(t, server), "p", "db")
}

func describeEvent(t *testing.T, data []byte) (text string) {
	for len(data) > 0 {
		field, _, n := protowire.ConsumeTag(data)
		part, size := protowire.ConsumeBytes(data[n:])
		data = data[n+size:]
		if field == 3 {
			var mask pb.DocumentMask
			must(t, proto.Unmarshal(part, &mask))
			text += fmt.Sprint(" ", mask.FieldPaths)
			continue
		}
		var doc pb.Document
		must(t, proto.Unmarshal(part, &doc))
		text += fmt.Sprintf(" %d:%s", field, doc.Fields["v"].GetStringValue())
	}
	return text
}

func TestChanges(t *testing.T) {
	var got []string
	var server *firestored.Server
	server, e := serve(t, firestored.Config{OnChange: func(c firestored.Change) {
		stored := len(server.List("p", "db", "c")) // This would hang if a lock were held.
		got = append(got, fmt.Sprint(c.Project, " ", c.Database, " ", c.Path, " ", stored, describeEvent(t, c.EventData())))
	}})
	must(t, server.Put("p", "db", "c/d", m{"v": "old", "m": m{"same": 1}}))
	e.set("c/d", m{"v": "old", "m": m{"same": 1}})
	e.code("failed write", errOf(e.Doc("c/d").Create(e.ctx, m{})), codes.AlreadyExists)
	e.set("c/d", m{"v": "new", "m": m{"same": 1, "a-b": 1}})
	must(t, server.Put("p", "db", "c/d", nil))
	must(t, server.Put("p", "db", "c/d", nil))
	e.equal("changes", got, []string{"p db c/d 1 1:old", "p db c/d 1 1:new 2:old [m.`a-b` v]", "p db c/d 0 2:new"})
}

func TestPutAndList(t *testing.T) {
	server, e := serve(t, firestored.Config{})
	must(t, server.Put("p", "db", "c/d", everyType()))
	for name, bad := range map[string]m{"type": {"a": struct{}{}}, "text": {"a": "\xff"}, "key": {"\xff": 1}} {
		e.equal("refused a bad "+name, server.Put("p", "db", "c/bad", bad) != nil, true)
	}
	e.code("collection path", server.Put("p", "db", "c", m{}), codes.InvalidArgument)
	e.equal("list", server.List("p", "db", "c"), map[string]m{"d": everyType()})
	e.equal("usage", server.Usage(), firestored.Usage{})
	e.equal("through the client", e.get("c/d").Data(), everyType())
}

func TestUsage(t *testing.T) {
	server, e := serve(t, firestored.Config{})
	for _, path := range []string{"c/a", "c/b", "c/b"} {
		e.set(path, m{})
	}
	e.get("c/absent")
	e.ids(e.Collection("none").Query)
	e.ids(e.Collection("c").Query)
	e.count(e.Collection("c").Query)
	must(t, errOf(e.Doc("c/a").Delete(e.ctx)))
	e.equal("usage", server.Usage(), firestored.Usage{Reads: 5, Writes: 3, Deletes: 1})
}

func TestContention(t *testing.T) {
	for meddled, want := range map[string]codes.Code{
		"c/read": codes.Aborted, "c/absent": codes.Aborted, "queried/new": codes.Aborted, "c/other": codes.OK,
	} {
		_, e := serve(t, firestored.Config{})
		e.set("c/read", m{})
		err := e.RunTransaction(e.ctx, func(_ context.Context, tx *firestore.Transaction) error {
			must(t, errOf(tx.GetAll([]*firestore.DocumentRef{e.Doc("c/read"), e.Doc("c/absent")})))
			must(t, errOf(tx.Documents(e.Collection("queried")).GetAll()))
			e.set(meddled, m{"n": 1})
			return tx.Set(e.Doc("c/result"), m{})
		}, firestore.MaxAttempts(1))
		e.code(meddled, err, want)
		e.equal(meddled+" committed", e.get("c/result").Exists(), want == codes.OK)
	}
}

func TestIndexes(t *testing.T) {
	index := func(path, order string) firestored.Index {
		return firestored.Index{Collection: "c", Fields: []firestored.IndexField{{Path: path, Order: order}, {Path: "at", Order: "ASCENDING"}}}
	}
	_, e := serve(t, firestored.Config{EnforceIndexes: true,
		Indexes: []firestored.Index{index("a", "ASCENDING"), index("b", "DESCENDING"), index("tags", "CONTAINS")}})
	c := e.Collection("c")
	for want, queries := range map[codes.Code][]firestore.Query{
		codes.OK: {
			c.Query,
			c.Where("x", "==", 1).Where("y", "in", []int{1}).Where("z", "array-contains", 1),
			c.Where("x", "<", 1).OrderBy("x", desc),
			c.Where("a", "==", 1).Where("at", "<=", 1),
			c.Where("a", "==", 1).Where("b", "in", []int{1}).OrderBy("at", asc),
			c.Where("tags", "array-contains", 1).OrderBy("at", asc),
			c.OrderBy("b", desc).OrderBy("at", asc),
		},
		codes.FailedPrecondition: {
			c.OrderBy(byID, desc),
			c.OrderBy("x", desc).OrderBy(byID, asc),
			c.Where("x", "==", 1).Where("at", "<=", 1),
			c.Where("a", "==", 1).OrderBy("at", desc),
			c.Where("a", "==", 1).Where("x", "==", 1).OrderBy("at", asc),
			c.Where("tags", "==", 1).OrderBy("at", asc),
			c.OrderBy("b", asc).OrderBy("at", asc),
			e.Collection("other").Where("a", "==", 1).Where("at", "<=", 1),
		},
	} {
		for i, q := range queries {
			e.code(fmt.Sprint("query ", i), errOf(q.Documents(e.ctx).GetAll()), want)
		}
	}
}

// The sorted views that queries use must follow every kind of write.
func TestQueriesFollowWrites(t *testing.T) {
	server, e := serve(t, firestored.Config{})
	random := rand.New(rand.NewPCG(1, 2))
	model := map[string]m{}
	for step := range 500 {
		id := fmt.Sprint(random.IntN(20))
		model[id] = []m{nil, {"step": step}, {"n": random.IntN(4), "step": step}, {"n": random.IntN(4)}}[random.IntN(4)]
		must(t, server.Put("p", "db", "c/"+id, model[id]))
		var want []string
		for n := range 3 {
			equal := slices.DeleteFunc(slices.Sorted(maps.Keys(model)), func(id string) bool { return model[id]["n"] != n })
			e.equal("equality", e.ids(e.Collection("c").Where("n", "==", n)), strings.Join(equal, " "))
			want = append(want, equal...)
		}
		e.equal("range", e.ids(e.Collection("c").Where("n", "<=", 2).Limit(5)), strings.Join(want[:min(5, len(want))], " "))
	}
}

func BenchmarkWriteAndTwoQueriesOf10000(b *testing.B) {
	server, e := serve(b, firestored.Config{})
	record := func(i int) m { return m{"key": i % 10_000, "at": epoch.Add(time.Duration(i) * time.Second)} }
	for i := range 10_000 {
		must(b, server.Put("p", "db", fmt.Sprint("c/", i), record(i)))
	}
	for i := 10_000; b.Loop(); i++ {
		e.set(fmt.Sprint("c/", i%10_000), record(i))
		e.ids(e.Collection("c").Where("key", "==", i%10_000))
		e.ids(e.Collection("c").Where("at", "<=", record(i)["at"]).Limit(10))
	}
}

func BenchmarkNewServerAndClient(b *testing.B) {
	for b.Loop() {
		_, e := serve(b, firestored.Config{})
		e.set("c/d", m{})
		must(b, e.Close())
	}
}
