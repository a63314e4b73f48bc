package firestored

import (
	"slices"
	"sort"
	"strings"

	pb "cloud.google.com/go/firestore/apiv1/firestorepb"
)

// collection holds documents by id, and keeps them sorted by each field that a query has used.
type collection struct {
	documents map[string]*pb.Document
	views     []*view
}

// view is the documents that have a field, sorted by its value and then by name.
type view struct {
	path fieldPath
	docs []*pb.Document
}

// compareBy orders two documents of one collection by a field that both have.
func compareBy(path fieldPath, a, b *pb.Document) int {
	if path.isName() {
		return strings.Compare(a.Name, b.Name)
	}
	return compare(path.in(a.Fields), path.in(b.Fields))
}

func (v *view) compare(a, b *pb.Document) int {
	if c := compareBy(v.path, a, b); c != 0 {
		return c
	}
	return strings.Compare(a.Name, b.Name)
}

func (v *view) covers(doc *pb.Document) bool {
	return doc != nil && (v.path.isName() || v.path.in(doc.Fields) != nil)
}

// set replaces a document, or deletes it when doc is nil.
func (c *collection) set(id string, doc *pb.Document) {
	old := c.documents[id]
	for _, v := range c.views {
		if v.covers(old) {
			i, _ := slices.BinarySearchFunc(v.docs, old, v.compare)
			if v.covers(doc) && v.compare(old, doc) == 0 {
				v.docs[i] = doc
				continue
			}
			v.docs = slices.Delete(v.docs, i, i+1)
		}
		if v.covers(doc) {
			i, _ := slices.BinarySearchFunc(v.docs, doc, v.compare)
			v.docs = slices.Insert(v.docs, i, doc)
		}
	}
	if doc == nil {
		delete(c.documents, id)
	} else {
		c.documents[id] = doc
	}
}

func (c *collection) sortedBy(path fieldPath) []*pb.Document {
	for _, v := range c.views {
		if slices.Equal(v.path, path) {
			return v.docs
		}
	}
	v := &view{path: path}
	for _, doc := range c.documents {
		if v.covers(doc) {
			v.docs = append(v.docs, doc)
		}
	}
	slices.SortFunc(v.docs, v.compare)
	c.views = append(c.views, v)
	return v.docs
}

// within returns the part of a field's view that the range filters on that field allow.
func (c *collection) within(path fieldPath, filters []filter) []*pb.Document {
	docs := c.sortedBy(path)
	for _, f := range filters {
		if f.isRange() && slices.Equal(f.path, path) {
			docs = docs[sort.Search(len(docs), func(i int) bool { return f.locate(path.of(docs[i])) >= 0 }):]
			docs = docs[:sort.Search(len(docs), func(i int) bool { return f.locate(path.of(docs[i])) > 0 })]
		}
	}
	return docs
}

// candidates returns the shortest run of a view that holds every match. If ordered, the run is in the
// query's order, or its reverse for a descending query.
func (c *collection) candidates(q *query) (docs []*pb.Document, ordered bool) {
	first := q.orders[0]
	docs = c.within(first.path, q.filters)
	ordered = len(q.orders) == 1 || len(q.orders) == 2 && q.orders[1].descending == first.descending
	for _, f := range q.filters {
		if !f.isRange() {
			continue
		}
		if run := c.within(f.path, q.filters); len(run) < len(docs) {
			docs, ordered = run, f.op == opEqual && len(q.orders) == 1
		}
	}
	return docs, ordered
}

// find returns a query's documents in order, with those that its offset skips. c may be nil.
func (c *collection) find(q *query) []*pb.Document {
	if c == nil {
		return nil
	}
	docs, ordered := c.candidates(q)
	walk := slices.All(docs)
	if q.orders[0].descending {
		walk = slices.Backward(docs)
	}
	var found []*pb.Document
	for _, doc := range walk {
		if ordered && len(found) == q.stopAfter {
			break
		}
		if q.matches(doc) {
			found = append(found, doc)
		}
	}
	if !ordered {
		slices.SortFunc(found, q.compare)
	}
	return found[:min(len(found), q.stopAfter)]
}
