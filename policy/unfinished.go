package policy

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/fleet-enroller/enroller/internal/feature"
)

type (
	matcher struct{}
	setting struct{}
)

var placeholderForm = regexp.MustCompile(`\{[^{}]+\}`)

func quote(text string) string { return strconv.Quote(feature.Redact(text)) }
func splitCommas(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// Parse is not written yet: it refuses every policy.
func Parse(id string, doc map[string]any, sources Sources) (*Policy, Report) {
	return &Policy{ID: id, Mode: DryRun}, Report{Errors: []Issue{{Message: "the policy reader is not written yet"}}}
}

func (p *Policy) Matchable() bool                                  { return p.matcher != nil }
func (p *Policy) Document() map[string]any                         { return p.document }
func (p *Policy) Match(Subject) Match                              { return Match{} }
func (p *Policy) UsesFolders() bool                                { return false }
func (p *Policy) Reach() (projects, folders, fleets []string)      { return nil, nil, nil }
func Layer(matching []*Policy, s Subject, sources Sources) Desired { return Desired{} }
func (d Desired) FlawsUnder(path feature.Path) []Flaw              { return nil }
func JSONSchema() []byte                                           { return nil }
