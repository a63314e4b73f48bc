package store

// Walk is how far a task has got in finding its projects.
type Walk struct {
	// Roots are the folders and organizations that the walk began with.
	Roots []string `json:"roots,omitempty"`
	// Pending holds the lists that this round has yet to read, and Retry those that failed for a passing reason.
	Pending []Listing `json:"pending,omitempty"`
	Retry   []Listing `json:"retry,omitempty"`
	// Searched says that the walk will not add a list of all visible projects to Pending, having done so or having no need to.
	Searched bool `json:"searched,omitempty"`
	// Named holds projects that were given by id or by number. Each moves to Found, by id, once the lists are read.
	Named []string `json:"named,omitempty"`
	Found []string `json:"found,omitempty"`
}

// Listing is one of Resource Manager's lists, from some page on.
type Listing struct {
	Kind      ListingKind `json:"kind"`
	Parent    string      `json:"parent,omitempty"`
	PageToken string      `json:"pageToken,omitempty"`
}

// ListingKind says what is listed, and why.
type ListingKind string

// The kinds of listing.
const (
	ChildProjects   ListingKind = "projects"
	ChildFolders    ListingKind = "folders"
	VisibleProjects ListingKind = "visible" // every project that we may see is to be scanned
	ProjectLookup   ListingKind = "lookup"  // the same list, only to save a request for each named project
)
