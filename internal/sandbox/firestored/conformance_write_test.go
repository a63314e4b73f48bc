package firestored_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"cloud.google.com/go/firestore"
	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
	"google.golang.org/grpc/codes"
)

func everyType() m {
	return m{"null": nil, "bool": true, "int": int64(1), "double": 1.0, "string": "é", "bytes": []byte{0, 255},
		"time": epoch, "array": []any{int64(1), m{"a": []any{}}}, "map": m{"a.b": m{}}}
}

func testValues(e env) {
	e.set("c/d", everyType())
	e.equal("round trip", e.get("c/d").Data(), everyType())
	e.set("c/d", m{"t": epoch.Add(1999)})
	e.equal("set replaces, and keeps microseconds", e.get("c/d").Data(), m{"t": epoch.Add(1000)})
}

func testDatabases(e env) {
	e.set("c/d", m{})
	e.equal("here", e.get("c/d").Exists(), true)
	e.equal("other database", open(e.TB, e.conn, e.project, "(default)").get("c/d").Exists(), false)
	e.equal("other project", open(e.TB, e.conn, "elsewhere", "named").get("c/d").Exists(), false)
}

func testMasks(e env) {
	e.set("c/d", m{"keep": "k", "drop": "d", "leaf": "l", "whole": m{"old": true}, "m": m{"a": "a", "b": "b"}})
	must(e, errOf(e.Doc("c/d").Update(e.ctx, []firestore.Update{
		{Path: "drop", Value: firestore.Delete},
		{Path: "m.a", Value: firestore.Delete},
		{Path: "absent.x", Value: firestore.Delete},
		{Path: "leaf.x", Value: "x"},
		{Path: "whole", Value: m{"new": true}},
		{FieldPath: []string{"m", "a.b/`c\\", "9"}, Value: "q"},
	})))
	e.equal("update", e.get("c/d").Data(), m{"keep": "k", "leaf": m{"x": "x"}, "whole": m{"new": true},
		"m": m{"b": "b", "a.b/`c\\": m{"9": "q"}}})
	e.set("c/e", m{"m": m{"a": "a"}}, firestore.MergeAll)
	e.set("c/e", m{"m": m{"b": "b"}}, firestore.MergeAll)
	e.equal("merge", e.get("c/e").Data(), m{"m": m{"a": "a", "b": "b"}})
}

func testPreconditions(e env) {
	stale, fresh := e.set("c/d", m{"n": 1}), e.set("c/d", m{"n": 2})
	doc, absent, change := e.Doc("c/d"), e.Doc("c/absent"), []firestore.Update{{Path: "n", Value: 3}}
	e.code("create twice", errOf(doc.Create(e.ctx, m{})), codes.AlreadyExists)
	e.code("update absent", errOf(absent.Update(e.ctx, change)), codes.NotFound)
	e.code("delete absent", errOf(absent.Delete(e.ctx)), codes.OK)
	e.code("delete what must exist", errOf(absent.Delete(e.ctx, firestore.Exists)), codes.NotFound)
	e.code("update absent at a time", errOf(absent.Update(e.ctx, change, firestore.LastUpdateTime(fresh))), codes.FailedPrecondition)
	e.code("stale update", errOf(doc.Update(e.ctx, change, firestore.LastUpdateTime(stale))), codes.FailedPrecondition)
	e.code("stale delete", errOf(doc.Delete(e.ctx, firestore.LastUpdateTime(stale))), codes.FailedPrecondition)
	e.code("fresh update", errOf(doc.Update(e.ctx, change, firestore.LastUpdateTime(fresh))), codes.OK)
	e.code("fresh delete", errOf(doc.Delete(e.ctx, firestore.LastUpdateTime(e.get("c/d").UpdateTime))), codes.OK)
	e.equal("exists after delete", e.get("c/d").Exists(), false)
}

func testAtomic(e env) {
	e.set("c/taken", m{})
	createBoth := func(second string) error {
		return e.RunTransaction(e.ctx, func(_ context.Context, tx *firestore.Transaction) error {
			return errors.Join(tx.Create(e.Doc("c/a"), m{"x": "x"}), tx.Create(e.Doc(second), m{}),
				tx.Update(e.Doc("c/a"), []firestore.Update{{Path: "y", Value: "y"}}))
		})
	}
	e.code("one write fails", createBoth("c/taken"), codes.AlreadyExists)
	e.equal("after failure", e.ids(e.Collection("c").Query), "taken")
	must(e, createBoth("c/b"))
	e.equal("writes build on each other", e.get("c/a").Data(), m{"x": "x", "y": "y"})
	e.equal("one time", e.get("c/a").UpdateTime, e.get("c/b").UpdateTime)
}

// testBatches commits without a transaction, so only the preconditions guard the writes.
func testBatches(e env) {
	stale, fresh := e.set("c/kept", m{"n": 1}), e.set("c/kept", m{"n": 2})
	staleGone, freshGone := e.set("c/gone", m{"n": 1}), e.set("c/gone", m{"n": 2})
	e.set("c/unguarded", m{})
	commit := func(keptAt, goneAt time.Time) error {
		return errOf(e.Batch(). //nolint:staticcheck // nothing else commits several writes in one call
					Delete(e.Doc("c/unguarded")).
					Update(e.Doc("c/kept"), []firestore.Update{{Path: "n", Value: 3}}, firestore.LastUpdateTime(keptAt)).
					Delete(e.Doc("c/gone"), firestore.LastUpdateTime(goneAt)).
					Commit(e.ctx))
	}
	e.code("a stale update", commit(stale, freshGone), codes.FailedPrecondition)
	e.code("a stale delete", commit(fresh, staleGone), codes.FailedPrecondition)
	e.equal("after failure", e.ids(e.Collection("c").Query), "gone kept unguarded")
	e.equal("not updated", e.get("c/kept").Data(), m{"n": int64(2)})
	must(e, commit(fresh, freshGone))
	e.equal("after success", e.ids(e.Collection("c").Query), "kept")
	e.equal("updated", e.get("c/kept").Data(), m{"n": int64(3)})
}

func testTransforms(e env) {
	e.set("c/d", m{"int": 1, "mixed": 1, "text": "x", "top": math.MaxInt64, "bottom": math.MinInt64})
	two := firestore.Increment(2)
	written := e.set("c/d", m{"int": two, "mixed": firestore.Increment(0.5), "text": two, "top": two,
		"bottom": firestore.Increment(-2), "new": m{"n": two}, "at": firestore.ServerTimestamp}, firestore.MergeAll)
	got := e.get("c/d").Data()
	if at, _ := got["at"].(time.Time); written.Sub(at).Abs() > time.Minute || at.Nanosecond()%1e6 != 0 {
		e.Errorf("server timestamp %v, want whole milliseconds near %v", got["at"], written)
	}
	delete(got, "at")
	e.equal("increments", got, m{"int": int64(3), "mixed": 1.5, "text": int64(2), "top": int64(math.MaxInt64),
		"bottom": int64(math.MinInt64), "new": m{"n": int64(2)}})
	e.set("c/d", m{"int": two})
	e.equal("increment in a whole set", e.get("c/d").Data(), m{"int": int64(2)})
}

func testTimes(e env) {
	first := e.set("c/d", m{"n": 1, "nan": math.NaN()})
	e.equal("a no-op's time", e.set("c/d", m{"n": 1, "nan": math.NaN()}), first)
	second := e.set("c/d", m{"n": 1.0, "nan": math.NaN()})
	if !second.After(first) || second.Nanosecond()%1000 != 0 {
		e.Errorf("update time %v, want whole microseconds after %v", second, first)
	}
	snap := e.get("c/d")
	e.equal("create and update times", []time.Time{snap.CreateTime, snap.UpdateTime}, []time.Time{first, second})
}

func nested(levels int, wrap func(int, any) any) m {
	var v any = "leaf"
	for i := range levels {
		v = wrap(i, v)
	}
	return m{"a": v}
}

func testLimits(e env) {
	inMap := func(_ int, v any) any { return m{"a": v} }
	inBoth := func(i int, v any) any {
		if i%2 == 0 {
			return []any{v}
		}
		return m{"a": v}
	}
	text := func(n int) string { return strings.Repeat("x", n) }
	for name, c := range map[string]struct {
		id   string
		data m
		want codes.Code
	}{
		"large":           {"d", m{"a": text(1_048_000)}, codes.OK},
		"too large":       {"d", m{"a": text(600_000), "b": text(600_000)}, codes.InvalidArgument},
		"value too large": {"d", m{"a": text(1_048_488)}, codes.InvalidArgument},
		"deep":            {"d", nested(20, inMap), codes.OK},
		"too deep":        {"d", nested(21, inMap), codes.InvalidArgument},
		"deep arrays":     {"d", nested(20, inBoth), codes.OK},
		"too deep arrays": {"d", nested(21, inBoth), codes.InvalidArgument},
		"array in array":  {"d", m{"a": []any{[]any{}}}, codes.InvalidArgument},
		"reserved field":  {"d", m{"__x__": 1}, codes.InvalidArgument},
		"reserved inside": {"d", m{"a": m{"__x__": 1}}, codes.InvalidArgument},
		"empty field":     {"d", m{"a": m{"": 1}}, codes.InvalidArgument},
		"long field":      {"d", m{text(1501): 1}, codes.InvalidArgument},
		"long id":         {text(1500), m{}, codes.OK},
		"too long id":     {text(1501), m{}, codes.InvalidArgument},
		"reserved id":     {"__x__", m{}, codes.InvalidArgument},
		"dot":             {".", m{}, codes.InvalidArgument},
		"dots":            {"..", m{}, codes.InvalidArgument},
		"slash":           {"a/b", m{}, codes.InvalidArgument},
	} {
		e.code(name, errOf(e.Collection("c").Doc(c.id).Set(e.ctx, c.data)), c.want)
	}
}

func testTransactions(e env) {
	e.set("c/d", m{"n": 1})
	double := func(result error) error {
		return e.RunTransaction(e.ctx, func(_ context.Context, tx *firestore.Transaction) error {
			snap, err := tx.Get(e.Doc("c/d"))
			if err != nil {
				return err
			}
			return errors.Join(tx.Set(snap.Ref, m{"n": snap.Data()["n"].(int64) * 2}), result)
		})
	}
	must(e, double(nil))
	stop := errors.New("stop")
	e.equal("the function's error", errors.Is(double(stop), stop), true)
	e.equal("one commit and one rollback", e.get("c/d").Data(), m{"n": int64(2)})
}

func testGets(e env) {
	e.set("c/a", m{"x": "x", "y": "y"})
	snaps, err := e.GetAll(e.ctx, []*firestore.DocumentRef{e.Doc("c/b"), e.Doc("c/a"), e.Doc("c/a")})
	must(e, err)
	e.equal("batch", fmt.Sprint(snaps[0].Exists(), snaps[1].Exists(), snaps[2].Exists()), "false true true")
	raw := pb.NewFirestoreClient(e.conn)
	doc, err := raw.GetDocument(e.ctx, &pb.GetDocumentRequest{Name: e.Doc("c/a").Path, Mask: &pb.DocumentMask{FieldPaths: []string{"x"}}})
	must(e, err)
	e.equal("masked", []any{len(doc.Fields), doc.Fields["x"].GetStringValue()}, []any{1, "x"})
	e.code("absent", errOf(raw.GetDocument(e.ctx, &pb.GetDocumentRequest{Name: e.Doc("c/b").Path})), codes.NotFound)
	e.code("reserved id", errOf(e.Doc("c/__x__").Get(e.ctx)), codes.InvalidArgument)
}
