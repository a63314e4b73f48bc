package sweep

import (
	"context"
	"slices"

	"github.com/fleet-enroller/enroller/internal/store"
)

// maxSingleProjectReads is how many projects a scan asks for one by one. For more, it lists them all.
const maxSingleProjectReads = 5

// newWalk returns the start of the search for the projects in a reach.
func newWalk(r reach) *store.Walk {
	w := &store.Walk{Roots: r.parents, Named: sortedSet(r.projects), Searched: r.anywhere}
	if r.anywhere {
		w.Pending = append(w.Pending, store.Listing{Kind: store.VisibleProjects})
	}
	for _, parent := range r.parents {
		w.Pending = append(w.Pending, store.Listing{Kind: store.ChildProjects, Parent: parent})
	}
	return w
}

// canStep reports whether the walk has more to do in this round.
func canStep(w *store.Walk) bool {
	return len(w.Pending) > 0 || (len(w.Retry) == 0 && len(w.Named) > 0)
}

// step moves a walk on with at most one request. If a list fails, it returns that list and why.
func (s *Scan) step(ctx context.Context, w *store.Walk) (store.Listing, []Unreadable) {
	switch {
	case len(w.Pending) > 0:
		return s.readNextPage(ctx, w)
	case !w.Searched:
		w.Searched = true
		unlisted := slices.DeleteFunc(slices.Clone(w.Named), func(ref string) bool { return s.cloud.HasListed(ctx, ref) })
		if len(unlisted) > maxSingleProjectReads {
			w.Pending = append(w.Pending, store.Listing{Kind: store.ProjectLookup})
		}
	default:
		w.Found = append(w.Found, s.idOf(ctx, w.Named[0]))
		w.Named = w.Named[1:]
	}
	return store.Listing{}, nil
}

func (s *Scan) readNextPage(ctx context.Context, w *store.Walk) (store.Listing, []Unreadable) {
	listing := w.Pending[0]
	names, nextPageToken, err := s.readPage(ctx, listing)
	if err == nil {
		takePage(w, names, nextPageToken)
		return listing, nil
	}
	w.Pending = w.Pending[1:]
	switch listing.Kind {
	case store.ProjectLookup:
		return listing, nil // it only saves requests
	case store.VisibleProjects:
		return listing, []Unreadable{{Name: "projects", Err: err}}
	default:
		return listing, []Unreadable{{Name: listing.Parent, Err: err}}
	}
}

func (s *Scan) readPage(ctx context.Context, listing store.Listing) (names []string, nextPageToken string, err error) {
	switch listing.Kind {
	case store.ChildProjects:
		return s.cloud.ChildProjects(ctx, listing.Parent, listing.PageToken)
	case store.ChildFolders:
		return s.cloud.ChildFolders(ctx, listing.Parent, listing.PageToken)
	default:
		return s.cloud.SearchProjects(ctx, listing.PageToken)
	}
}

// takePage moves a walk past a page of its first pending list.
func takePage(w *store.Walk, names []string, nextPageToken string) {
	listing := w.Pending[0]
	switch listing.Kind {
	case store.ChildProjects, store.VisibleProjects:
		w.Found = append(w.Found, names...)
	case store.ChildFolders:
		for _, folder := range names {
			// Folders form a tree, so only a root that lies below another can be reached twice.
			if !slices.Contains(w.Roots, folder) {
				w.Pending = append(w.Pending, store.Listing{Kind: store.ChildProjects, Parent: folder})
			}
		}
	case store.ProjectLookup:
	}
	switch {
	case nextPageToken != "":
		w.Pending[0].PageToken = nextPageToken
	case listing.Kind == store.ChildProjects:
		w.Pending[0] = store.Listing{Kind: store.ChildFolders, Parent: listing.Parent}
	default:
		w.Pending = w.Pending[1:]
	}
}

// idOf spells a project by id, so that one that is named both ways is scanned once. A number that
// cannot be resolved stays, and the scan of that project reports it.
func (s *Scan) idOf(ctx context.Context, ref string) string {
	id, err := s.cloud.ProjectID(ctx, ref)
	if err != nil {
		return ref
	}
	return id
}
