package policy

import (
	"fmt"
	"strings"
	"testing"
)

var web = Subject{
	Project: "acme-prod", ProjectNumber: "200", Folders: []string{"7", "42"}, Location: "europe-west4-a", Name: "web",
	Labels: map[string]string{"env": "prod", "empty": "", "odd": "{name}"},
	Kind:   "gke", MasterVersion: "1.31.2-gke.7", ReleaseChannel: "REGULAR", Network: "vpc",
}

func TestMatch(t *testing.T) {
	// Each match gives the key that fails, or "".
	for match, fails := range map[string]string{
		`all: true`:                       "",
		`projects: [x, acme-*]`:           "",
		`projects: 200`:                   "",
		`projects: "2*"`:                  "projects",
		`projects: acme`:                  "projects",
		`folders: [1, 42]`:                "",
		`folders: 4`:                      "folders",
		`locations: europe-west4`:         "",
		`locations: "*-west?"`:            "",
		`locations: europe-west4-a`:       "",
		`locations: europe-west4-b`:       "locations",
		`locations: europe-west`:          "locations",
		`names: w*, labels: env=prod`:     "",
		`names: w*, labels: env=dev`:      "labels",
		`names: api, labels: env=prod`:    "names",
		`labels: {empty: ""}`:             "",
		`labels: {absent: ""}`:            "labels",
		`where: "cluster.autopilot"`:      "where",
		`where: "has(cluster.labels.no)"`: "where",
		`where: "cluster.labels.?no.orValue('a') == 'a' && has(cluster.network) && !has(cluster.autopilot)"`:                  "",
		`where: "cluster.project == 'acme-prod' && cluster.projectNumber == '200' && '42' in cluster.folders"`:                "",
		`where: "cluster.location == 'europe-west4-a' && cluster.region == 'europe-west4' && cluster.name == 'web'"`:          "",
		`where: "cluster.kind == 'gke' && cluster.releaseChannel.lowerAscii() == 'regular' && cluster.network == 'vpc'"`:      "",
		`where: "cluster.masterVersion.startsWith('1.31.') && cluster.currentMasterVersion == cluster.masterVersion"`:         "",
		`where: "cluster.labels.env == 'prod' && cluster.resourceLabels.exists(k, k == 'odd') && [cluster][0].name == 'web'"`: "",
	} {
		got := valid(t, "p", "{mode: off, match: {"+match+"}}").Match(web)
		if got.Err != nil || got.Matched != (fails == "") || !strings.HasPrefix(got.Why, "match."+fails) {
			t.Errorf("%s: %+v", match, got)
		}
	}
}

func TestWhereFailsAtRunTime(t *testing.T) {
	ten := "[0,1,2,3,4,5,6,7,8,9]"
	for where, want := range map[string]string{
		`cluster.labels.team == 'a'`: "no such key: team",
		strings.Repeat(ten+".all(i, ", 6) + "cluster.name == 'web'" + strings.Repeat(")", 6): "cost limit",
	} {
		if got := valid(t, "p", `match: {where: "`+where+`"}`).Match(Subject{Name: "web"}); got.Matched || got.Err == nil || !strings.Contains(got.Err.Error(), want) {
			t.Errorf("%s: %+v", where, got)
		}
	}
}

func TestUsesFoldersAndReach(t *testing.T) {
	for text, want := range map[string]string{
		`{match: {projects: [b, a-*, 7], folders: 42}, fleet: {project: f}}`: "true [7 b] [42] [f]",
		`{match: {where: "'1' in cluster.folders"}, fleet: {project: own}}`:  "true [] [] []",
		`{match: {where: "cluster.?folders.hasValue()"}}`:                    "true [] [] []",
		`{match: {where: "cluster.autopilot"}, fleet: {project: "{name}"}}`:  "false [] [] []",
	} {
		p := valid(t, "p", text)
		projects, folders, fleets := p.Reach()
		if got := fmt.Sprint(p.UsesFolders(), projects, folders, fleets); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestMatchWithoutWhereAllocatesNothing(t *testing.T) {
	p := valid(t, "p", `match: {projects: acme-*, folders: 42, locations: europe-west4, labels: env=dev, where: "true"}`)
	if allocations := testing.AllocsPerRun(10, func() { p.Match(web) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkNonMatch(b *testing.B) {
	for name, match := range map[string]string{"glob": `projects: other-*`, "label": `labels: env=dev`, "where": `where: "cluster.labels.env == 'dev'"`} {
		p := valid(b, "p", "match: {"+match+"}")
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				p.Match(web)
			}
		})
	}
}
