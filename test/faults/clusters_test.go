package faults

import (
	"maps"
	"net/http"
	"time"

	"github.com/fleet-enroller/enroller/internal/scenario"
)

// The steps that people and other tools take on clusters, memberships and specs.

const canaryLabel = "canary"

// place is where a cluster is. The same names in two projects make membership ids clash.
type place struct{ project, name string }

func (p place) path() string {
	return "projects/" + p.project + "/locations/" + region + "/clusters/" + p.name
}

func (p place) membership() string {
	return "projects/fleet/locations/" + region + "/memberships/" + p.name
}

// call is someone else's request. It may lose a race with the function.
func (h *history) call(method, address string, body any) {
	h.do(scenario.Step{Call: &scenario.Call{Method: method, URL: address, Body: body}, MayFail: true})
}

// createCluster makes a cluster, which is born in the fleet if one is named.
func (h *history) createCluster(at place, labels map[string]string, fleet string) {
	h.labels[at] = labels
	h.created++
	cluster := map[string]any{
		"resourceLabels":         labels,
		"workloadIdentityConfig": map[string]any{"workloadPool": at.project + ".svc.id.goog"},
	}
	if fleet != "" {
		cluster["fleet"] = map[string]any{"project": fleet}
	}
	h.do(scenario.Step{Cluster: &scenario.Cluster{Project: at.project, Location: region, Name: at.name, Fields: cluster}, MayFail: true})
}

func (h *history) joinEdgeMember() {
	h.created++
	h.do(scenario.Step{Member: &scenario.Member{Project: "fleet", Location: region, Name: h.unique("edge"), Labels: map[string]string{"env": "prod"}}})
}

func (h *history) deleteCluster(at place) {
	delete(h.labels, at)
	h.deleted[at] = true
	h.call(http.MethodDelete, gke+at.path(), nil)
}

func (h *history) setLabel(at place, key, value string) {
	if h.labels[at] == nil {
		return
	}
	labels := maps.Clone(h.labels[at])
	labels[key] = value
	h.labels[at] = labels
	h.call(http.MethodPost, gke+at.path()+":setResourceLabels", map[string]any{"resourceLabels": labels})
}

func (h *history) registerByHand(at place) {
	address := hub + "projects/" + pick(h, "fleet", "fleet", "other-fleet") + "/locations/global/memberships?membershipId=" + h.unique("person")
	link := map[string]any{"resourceLink": "//container.googleapis.com/" + at.path()}
	h.call(http.MethodPost, address, map[string]any{"endpoint": map[string]any{"gkeCluster": link}})
}

func (h *history) deleteMembership(at place) {
	h.call(http.MethodDelete, hub+at.membership(), nil)
}

// loseMembership deletes it, and counts the cluster as hidden for as long as Hub takes over that.
func (h *history) loseMembership(at place) {
	wasUnreadable := h.unreadable[at]
	h.unreadable[at] = true
	h.deleteMembership(at)
	h.unreadable[at] = wasUnreadable
	h.wait(time.Duration(*h.Timing.Membership))
	h.do(scenario.Step{})
}

// editByHand has a person set the directory or the proxy.
func (h *history) editByHand(at place, path string) {
	set := map[string]any{"configSync.enabled": true, "configSync.git.syncRepo": repo, "configSync.git.secretType": "none"}
	set[path] = h.unique("person")
	if path == proxy {
		set[path] = "https://" + h.unique("person") + ".example"
	}
	h.do(scenario.Step{Edit: &scenario.Edit{Membership: at.membership(), Feature: configSync, Set: set}, MayFail: true})
}

func (h *history) removeSpec(at place) {
	h.call(http.MethodDelete, hubV2+at.membership()+"/features/"+configSync, nil)
}

// startRival has another tool read every spec now, and write them back a little later.
func (h *history) startRival(feature string) {
	h.rivals = true
	delay := pick[time.Duration](h, 10, 100, 150, 200) * time.Second
	h.do(scenario.Step{Rival: &scenario.Rival{Project: "fleet", Feature: feature, After: after(delay)}, MayFail: true})
}

func (h *history) retriggerAll() {
	h.do(scenario.Step{Publish: map[string]any{"all": true}})
}
