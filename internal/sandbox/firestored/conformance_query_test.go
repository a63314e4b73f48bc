package firestored_test

import (
	"fmt"
	"math"
	"strings"

	"cloud.google.com/go/firestore"
	"google.golang.org/api/iterator"
	"google.golang.org/grpc/codes"
)

const (
	asc  = firestore.Asc
	desc = firestore.Desc
	byID = firestore.DocumentID
)

func testValueOrder(e env) {
	values := []any{nil, false, true, math.NaN(), math.Inf(-1), -1, 0.5, 1, float64(1 << 53), 1<<53 + 1, math.Inf(1),
		epoch, epoch.Add(1000), "", "Z", "a", "é", []byte{0}, []byte{1}, e.Doc("c/a"), e.Doc("c/a/s/x"), e.Doc("c/a-"),
		[]any{}, []any{1}, []any{1, 0}, []any{2}, m{}, m{"a": 1}, m{"a": 1, "b": 0}, m{"a": 2}, m{"b": 0}}
	var want []string
	for i, v := range values {
		id := fmt.Sprint(99 - i) // Ids run the other way, so a false tie shows.
		e.set("c/"+id, m{"v": v})
		want = append(want, id)
	}
	e.equal("order", e.ids(e.Collection("c").OrderBy("v", asc)), strings.Join(want, " "))
}

func testQueries(e env) {
	for path, data := range map[string]m{
		"c/a":       {"n": 3, "s": "x", "tags": []any{"p", "q"}, "at": epoch},
		"c/b":       {"n": 1, "s": "y", "tags": []any{"q"}, "at": epoch.Add(1000)},
		"c/c":       {"n": 1.0, "s": "x", "tags": "q", "at": nil},
		"c/d":       {"n": 2, "s": "x", "m": m{"k.k": true}},
		"c/e":       {"n": nil},
		"c/f":       {"n": "1"},
		"c/g":       {},
		"c/h":       {"n": math.NaN()},
		"c/a/sub/i": {"n": 1},
		"c/b/sub/j": {"n": 1},
	} {
		e.set(path, data)
	}
	c := e.Collection("c")
	for name, tc := range map[string]struct {
		query firestore.Query
		want  string
	}{
		"all":             {c.Query, "a b c d e f g h"},
		"subcollection":   {e.Collection("c/a/sub").Query, "i"},
		"no collection":   {e.Collection("none").Query, ""},
		"==":              {c.Where("n", "==", 1), "b c"},
		"== null":         {c.Where("n", "==", nil), "e"},
		"== NaN":          {c.Where("n", "==", math.NaN()), "h"},
		"!=":              {c.Where("n", "!=", 1), "h d a f"},
		"!= null":         {c.Where("n", "!=", nil), "h b c d a f"},
		"<":               {c.Where("n", "<", 2), "b c"},
		"<=":              {c.Where("n", "<=", 2), "b c d"},
		">":               {c.Where("n", ">", 2), "a"},
		">=":              {c.Where("n", ">=", 2), "d a"},
		"between":         {c.Where("n", ">", 1).Where("n", "<", 3), "d"},
		"due":             {c.Where("at", "<=", epoch.Add(999)), "a"},
		"in":              {c.Where("n", "in", []any{3, "1", 7}), "a f"},
		"array-contains":  {c.Where("tags", "array-contains", "q"), "a b"},
		"nested":          {c.WherePath([]string{"m", "k.k"}, "==", true), "d"},
		"and":             {c.Where("s", "==", "x").Where("n", ">=", 1), "c d a"},
		"two ranges":      {c.Where("s", ">=", "x").Where("n", "<", 3), "c b d"},
		"descending":      {c.OrderBy("n", desc), "f a d c b h e"},
		"ties ascending":  {c.OrderBy("s", desc).OrderBy(byID, asc), "b a c d"},
		"two orders":      {c.OrderBy("s", asc).OrderBy("n", desc), "a d c b"},
		"by id":           {c.Where("s", "==", "x").OrderBy(byID, desc).Limit(2), "d c"},
		"id range":        {c.Where(byID, ">", c.Doc("f")), "g h"},
		"offset":          {c.Offset(1).Limit(2), "b c"},
		"last":            {c.OrderBy("s", asc).LimitToLast(2), "d b"},
		"inclusive":       {c.OrderBy("n", asc).StartAt(1).EndAt(2), "b c d"},
		"exclusive":       {c.OrderBy("n", asc).StartAfter(1).EndBefore(3), "d"},
		"after id":        {c.OrderBy(byID, asc).StartAfter("c").Limit(2), "d e"},
		"after a tie":     {c.OrderBy("n", desc).StartAfter(e.get("c/c")), "b h e"},
		"after, filtered": {c.Where("n", "<=", 2).StartAfter(e.get("c/b")), "c d"},
	} {
		e.equal(name, e.ids(tc.query), tc.want)
		e.equal(name+" count", e.count(tc.query), len(strings.Fields(tc.want)))
	}
}

func testBadQueries(e env) {
	c := e.Collection("c")
	for name, q := range map[string]firestore.Query{
		"empty in":       c.Where("n", "in", []int{}),
		"long in":        c.Where("n", "in", make([]int, 31)),
		"two !=":         c.Where("a", "!=", 1).Where("b", "!=", 1),
		"id as text":     c.Where(byID, "==", "a"),
		"order twice":    c.OrderBy("n", asc).OrderBy("n", desc),
		"order after id": c.OrderBy(byID, asc).OrderBy("n", asc),
	} {
		e.code(name, errOf(q.Documents(e.ctx).GetAll()), codes.InvalidArgument)
	}
}

func testSelect(e env) {
	e.set("c/d", m{"a": "a", "b": "b", "m": m{"x": "x", "y": "y"}})
	selected := func(paths ...string) m {
		docs, err := e.Collection("c").Select(paths...).Documents(e.ctx).GetAll()
		must(e, err)
		return docs[0].Data()
	}
	e.equal("some", selected("a", "m.x", "absent.z"), m{"a": "a", "m": m{"x": "x"}})
	e.equal("none", selected(), m{})
}

func testListing(e env) {
	for _, path := range []string{"c/d", "c/a", "c/b/sub/x", "c/a/sub/x", "cc/z"} {
		e.set(path, m{})
	}
	var ids []string
	pager := iterator.NewPager(e.Collection("c").DocumentRefs(e.ctx), 2, "")
	for more := true; more; {
		var page []*firestore.DocumentRef
		token, err := pager.NextPage(&page)
		must(e, err)
		for _, ref := range page {
			ids = append(ids, ref.ID)
		}
		more = token != ""
	}
	e.equal("ids, with the parent of a subcollection", ids, []string{"a", "b", "d"})
}
