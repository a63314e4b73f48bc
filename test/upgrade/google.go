package upgrade

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/fleet-enroller/enroller/internal/sandbox/googleapis"
)

// Writes describes the function's writes as "METHOD URL BODY", skipping its first earlierCalls calls.
// It leaves out what does not change a write's effect, so that equal writes of two releases have equal text.
func Writes(google *googleapis.Server, earlierCalls int) ([]string, error) {
	clusterIDs, err := clusterIDReplacer(google)
	if err != nil {
		return nil, err
	}
	var writes []string
	for _, call := range google.Calls()[earlierCalls:] {
		if call.Method == http.MethodGet {
			continue
		}
		address, err := url.Parse(call.URL)
		if err != nil {
			return nil, err
		}
		query := address.Query()
		for _, name := range []string{"requestId", "fields", "alt", "$alt", "prettyPrint"} {
			query.Del(name)
		}
		address.RawQuery = query.Encode()
		body, err := SortedJSON(call.Body)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", call.Method, call.URL, err)
		}
		writes = append(writes, strings.TrimSpace(call.Method+" "+address.String()+" "+clusterIDs.Replace(body)))
	}
	return writes, nil
}

// clusterIDReplacer puts a cluster's name in place of its id as a label holds it, because a cluster
// that is created after the upgrade gets whichever id the sandbox has next.
func clusterIDReplacer(google *googleapis.Server) (*strings.Replacer, error) {
	const longestLabel = 63
	var pairs []string
	for _, text := range google.Snapshot().Clusters {
		var cluster struct{ Name, ID string }
		if err := json.Unmarshal(text, &cluster); err != nil {
			return nil, err
		}
		pairs = append(pairs, cluster.ID[:longestLabel], "{id of "+cluster.Name+"}")
	}
	return strings.NewReplacer(pairs...), nil
}

// MemberSpecs returns every member's specs as Hub's v1 API has them, as JSON by "MEMBERSHIP FEATURE".
func MemberSpecs(google *googleapis.Server) (map[string]string, error) {
	specs := map[string]string{}
	for _, text := range google.Snapshot().Features {
		var feature struct {
			Name            string
			MembershipSpecs map[string]json.RawMessage
		}
		if err := json.Unmarshal(text, &feature); err != nil {
			return nil, err
		}
		_, featureID, _ := strings.Cut(feature.Name, "/features/")
		for membership, spec := range feature.MembershipSpecs {
			specs[membership+" "+featureID] = string(spec)
		}
	}
	return specs, nil
}

// SortedJSON rewrites a request's body with sorted keys and no spaces. An empty body stays empty.
func SortedJSON(body []byte) (string, error) {
	if len(body) == 0 {
		return "", nil
	}
	var tree any
	if err := json.Unmarshal(body, &tree); err != nil {
		return "", err
	}
	sorted, err := json.Marshal(tree)
	return string(sorted), err
}
