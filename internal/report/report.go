// Package report renders the fleet's state as one self-contained HTML page.
// It may import enroll and internal/store.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/store"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Fleet is what a report shows.
type Fleet struct {
	Project string
	At      time.Time
	// Records are shown in this order. Histories, if given, has an item for each.
	Records   []enroll.Record
	Histories [][]enroll.Entry
	Policies  []store.Doc[store.PolicyStatus]
}

type cluster struct {
	enroll.Record
	IsUnhealthy bool    `json:"unhealthy,omitempty"`
	History     []entry `json:"history"`
}

// entry is a history entry cut down to what the page shows, since there can be 50,000.
type entry struct {
	At      time.Time     `json:"at"`
	Trigger string        `json:"trigger"`
	State   enroll.State  `json:"state"`
	Reason  enroll.Reason `json:"reason,omitempty"`
	Writes  []string      `json:"writes,omitempty"`
}

type policyRow struct {
	ID string `json:"id"`
	store.PolicyStatus
}

// Write renders the page. Users' text reaches it only as JSON data, which the script adds as text nodes.
func Write(w io.Writer, fleet Fleet) error {
	page, err := template.New("report").Parse(pageText)
	if err != nil {
		return err
	}
	data := struct {
		Features []feature.Name          `json:"features"`
		Titles   map[feature.Name]string `json:"titles"`
		Clusters []cluster               `json:"clusters"`
		Policies []policyRow             `json:"policies"`
	}{Titles: map[feature.Name]string{}, Clusters: make([]cluster, len(fleet.Records)), Policies: []policyRow{}}
	for _, def := range feature.All {
		data.Features = append(data.Features, def.Name)
		data.Titles[def.Name] = def.Title
	}
	for i, record := range fleet.Records {
		record.Memory = ""
		record.RolloutReport = ""
		data.Clusters[i] = cluster{Record: record, IsUnhealthy: record.Unhealthy(), History: []entry{}}
		if i < len(fleet.Histories) {
			data.Clusters[i].History = entries(fleet.Histories[i])
		}
	}
	for _, doc := range fleet.Policies {
		if !doc.Value.Deleted || doc.Value.LiveDigest != "" || doc.Value.Rollout.Underway() {
			data.Policies = append(data.Policies, policyRow{doc.ID, doc.Value})
		}
	}
	// A browser hashes the script and style with their line ends made into \n.
	unix := strings.NewReplacer("\r\n", "\n")
	css, js := unix.Replace(style), unix.Replace(script)
	return page.Execute(w, map[string]any{
		"Project": fleet.Project, "At": fleet.At.UTC().Format("2 January 2006, 15:04 MST"), "Data": data,
		"Style": template.CSS(css), "Script": template.JS(js),
		"Policy": "default-src 'none'; style-src " + hash(css) + "; script-src " + hash(js),
	})
}

func entries(history []enroll.Entry) []entry {
	out := make([]entry, len(history))
	for i, e := range history {
		out[i] = entry{At: e.At.Truncate(time.Second), Trigger: e.Trigger, State: e.State, Reason: e.Reason}
		for _, step := range e.Writes {
			if step.Error != "" {
				step.Summary += " (failed: " + step.Error + ")"
			}
			out[i].Writes = append(out[i].Writes, step.Summary)
		}
	}
	return out
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
