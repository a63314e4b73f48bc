package report

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/feature"
	"github.com/fleet-enroller/enroller/internal/rollout"
	"github.com/fleet-enroller/enroller/internal/store"
	"github.com/fleet-enroller/enroller/policy"
)

var (
	screenshots = flag.String("screenshots", "", "`folder` where TestScreenshots saves light.png, dark.png and phone.png")
	reportFile  = flag.String("report", "", "report `file` for TestScreenshots, in place of a sample")
	expand      = flag.Int("expand", 1, "`row` whose details TestScreenshots opens, or 0 for none")
)

const (
	pageSize = 100

	count   = `all("#count")[0].textContent`
	rows    = `all("#clusters tbody th").length`
	focused = `document.activeElement.id || document.activeElement.textContent`
)

// sample has every state and outcome. Of each ten clusters, the first is blocked and the last four are enrolled.
func sample(clusters int) Fleet {
	at := time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC)
	fleet := Fleet{Project: "fleet-host", At: at, Policies: []store.Doc[store.PolicyStatus]{
		{ID: "prod", Value: store.PolicyStatus{Valid: true, Mode: "enforce", LiveRevision: 3, MatchedClusters: clusters / 2}},
		{ID: "dev", Value: store.PolicyStatus{Errors: []policy.Issue{{Field: "match.labels", Message: "must be a map"}}}},
	}}
	states := []enroll.State{enroll.Blocked, enroll.Retrying, enroll.Waiting, enroll.Planned, enroll.Skipped, enroll.Removed,
		enroll.Enrolled, enroll.Enrolled, enroll.Enrolled, enroll.Enrolled}
	outcomes := []enroll.Outcome{enroll.Conflict, enroll.Applied, enroll.CoveredByDefault, enroll.AlreadySet, enroll.Pending,
		enroll.Unmanaged, enroll.NotApplied, enroll.SyncedToDefault}
	for i := range clusters {
		project := fmt.Sprintf("team-%02d", i%50)
		r := enroll.Record{
			Cluster: fmt.Sprintf("projects/%s/locations/europe-west1/clusters/web-%04d", project, i), Project: project,
			State: states[i%10], Policies: []string{[]string{"prod", "dev"}[i%2]}, Features: map[feature.Name]enroll.FeatureStatus{},
		}
		for j, def := range feature.All[:3] {
			r.Features[def.Name] = enroll.FeatureStatus{Outcome: outcomes[(i+j)%8]}
		}
		switch r.State {
		case enroll.Blocked:
			r.Reason, r.Message = "PermissionDenied", "The function's service account may not read clusters in "+project+"."
			r.Fix = "gcloud projects add-iam-policy-binding " + project + " --member serviceAccount:enroller@fleet-host.iam.gserviceaccount.com --role roles/container.clusterViewer"
		case enroll.Planned:
			r.Warnings = []string{"The pinned version is old."}
		}
		var history []enroll.Entry
		for j := range 10 {
			history = append(history, enroll.Entry{At: at.Add(time.Duration(j-10) * time.Hour), Trigger: "sweep", State: r.State, Reason: r.Reason})
		}
		history[0].Writes = []enroll.Step{{Summary: "Register the cluster"}}
		fleet.Records, fleet.Histories = append(fleet.Records, r), append(fleet.Histories, history)
	}
	return fleet
}

func save(t testing.TB, fleet Fleet) string {
	t.Helper()
	var page bytes.Buffer
	must(t, Write(&page, fleet))
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, page.Bytes(), 0o600))
	return path
}

// set changes a filter and lays the page out again.
func (b *browser) set(id, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`all("#%s").map((e) => { e.value = %q; e.dispatchEvent(new Event("input", { bubbles: true })); return e.offsetTop })`, id, value))
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`all(%q).map((e) => e.click())`, selector))
}

func TestInBrowser(t *testing.T) {
	b := startBrowser(t)
	for name, check := range map[string]func(*browser){
		"hostile text": hostileText, "large fleet": largeFleet, "empty fleet": emptyFleet,
		"keyboard": keyboard, "legible": legible, "content security policy": securityPolicy,
		"rollouts": rollouts, "unhealthy clusters": unhealthyClusters,
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			b.takeComplaints() // those of an earlier check that was cut short
			b.emulate("light", 1280, 800)
			check(b)
			for _, complaint := range b.takeComplaints() {
				t.Errorf("the console says: %s", complaint)
			}
		})
	}
}

func rollouts(b *browser) {
	complete := func(id string, notReached int) store.Doc[store.PolicyStatus] {
		r := store.Rollout{State: rollout.Complete, NotReached: notReached, Message: "About " + id}
		return store.Doc[store.PolicyStatus]{ID: id, Value: store.PolicyStatus{Valid: true, Rollout: r}}
	}
	b.open(save(b.t, Fleet{
		Records:  []enroll.Record{{Cluster: "web", State: enroll.Enrolled, Reason: enroll.RolloutPending}},
		Policies: []store.Doc[store.PolicyStatus]{complete("whole", 0), complete("partial", 2)},
	}))
	b.want(`all("#policies tbody td div").map((e) => e.textContent)`, "About partial")
	b.set("search", "rolloutpending")
	b.want(`all("#clusters tbody td")[1].textContent`, "RolloutPending")
}

func unhealthyClusters(b *browser) {
	with := func(name string, state enroll.State, health feature.Health) enroll.Record {
		status := enroll.FeatureStatus{Outcome: enroll.Applied, Health: health, Version: "1.22.2"}
		return enroll.Record{
			Cluster: name, State: state, Labels: map[string]string{"team": name},
			Features: map[feature.Name]enroll.FeatureStatus{feature.ConfigManagement: status},
		}
	}
	b.open(save(b.t, Fleet{Records: []enroll.Record{
		with("broken", enroll.Enrolled, feature.Error), with("starting", enroll.Enrolled, feature.Pending), with("gone", enroll.Removed, feature.Error),
	}}))
	const names = `all("#clusters tbody th").map((e) => e.textContent)`
	b.want(`all("#totals button").map((e) => e.value + " " + e.firstChild.textContent)`, " 3,Unhealthy 1,Enrolled 2,Removed 1")
	b.click("#totals [value=Unhealthy]")
	b.want(names, "broken")
	b.click("[type=reset]")
	b.set("search", "team=starting 1.22.2")
	b.want(names, "starting")
}

func hostileText(b *browser) {
	for text, shown := range map[string]string{
		`</script><script>window.ran=1</script>`: "", `<!--<script>`: "", `"'><img src=x onerror="window.ran=1">&amp;`: "",
		"constructor": "", "__proto__": "", "a\u202eb\u2066c\u200fd": "a\ufffdb\ufffdc\ufffdd",
	} {
		if shown == "" {
			shown = text
		}
		state, reason, outcome := enroll.State(text), enroll.Reason(text), enroll.Outcome(text)
		b.open(save(b.t, Fleet{
			Project: text,
			Records: []enroll.Record{{
				Cluster: text, Project: text, Creator: text, State: state, Reason: reason, Message: text, Fix: text,
				Labels: map[string]string{text: text}, Policies: []string{text}, Warnings: []string{text}, Plan: []enroll.Step{{Summary: text}},
				Features: map[feature.Name]enroll.FeatureStatus{feature.All[0].Name: {Outcome: outcome}, feature.Name(text): {Outcome: outcome}},
			}},
			Histories: [][]enroll.Entry{{{Trigger: text, Writes: []enroll.Step{{Summary: "write", Error: text}}}}},
			Policies:  []store.Doc[store.PolicyStatus]{{ID: text, Value: store.PolicyStatus{Errors: []policy.Issue{{Message: text}}}}},
		}))
		b.click("#clusters th button")
		for _, place := range []string{"#clusters th button", "#clusters .mark", ".detail dd", ".detail code", ".detail li", ".detail li li",
			"#policies tbody th", "#policies .bad", "#project option + option", "#policy option + option"} {
			b.want(fmt.Sprintf(`all(%q).length > 0 && all(%[1]q).every((e) => e.textContent.includes(%q))`, place, shown), "true")
		}
		b.want(`document.title`, "Fleet report: "+text)
		b.want(`[window.ran, document.scripts.length, document.images.length]`, ",2,0")
		b.set("policy", text)
		b.want(rows, "1")
	}
}

// securityPolicy also shows that the other checks would hear of a violation.
func securityPolicy(b *browser) {
	b.open(save(b.t, sample(1)))
	b.eval(`document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }))`)
	b.want(`window.ran`, "undefined")
	complaints := b.takeComplaints()
	if len(complaints) != 1 || !strings.Contains(complaints[0], "Content Security Policy") {
		b.t.Errorf("the console says %q, want one violation", complaints)
	}
}

func emptyFleet(b *browser) {
	b.open(save(b.t, Fleet{}))
	b.want(count, "No cluster matches.")
	b.want(`all("#more")[0].hidden`, "true")
}

func largeFleet(b *browser) {
	b.open(save(b.t, sample(5000)))
	b.want(`all("#totals button").map((e) => e.value + " " + e.firstChild.textContent)`,
		" 5000,Blocked 500,Retrying 500,Waiting 500,Planned 500,Enrolled 2000,Skipped 500,Removed 500")
	showing := func(shown, of int) {
		b.t.Helper()
		b.want(count, fmt.Sprintf("Showing %d of %d clusters.", shown, of))
		b.want(rows, fmt.Sprint(shown))
		b.want(`all("#more")[0].hidden`, fmt.Sprint(shown == of))
	}
	showing(pageSize, 5000)
	b.click("#totals [value=Blocked]")
	showing(pageSize, 500)
	b.click("#more")
	showing(2*pageSize, 500)
	for range 3 {
		b.click("#more")
	}
	showing(500, 500)
	for _, c := range []struct {
		id, value string
		matches   int
	}{
		{"search", "WEB-4999", 1}, {"search", "denied team-10", 100},
		{"project", "team-07", 100}, {"policy", "dev", 2500}, {"outcome", "Conflict", 1875},
	} {
		b.click("[type=reset]")
		b.set(c.id, c.value)
		showing(min(pageSize, c.matches), c.matches)
	}
	b.set("project", "team-00")
	showing(50, 50)
	b.set("search", "absent")
	b.want(count, "No cluster matches.")
}

func keyboard(b *browser) {
	b.open(save(b.t, sample(pageSize+1)))
	b.press(kb.Tab, kb.Tab, kb.Enter)
	b.want(count, "Showing 11 of 11 clusters.")
	b.want(`document.activeElement.ariaPressed`, "true")
	b.press("/", "1", "0", "/", kb.Enter)
	b.want(`[document.activeElement.id, document.activeElement.value]`, "search,10/")
	b.want(rows, "2")
	b.press(kb.Tab, kb.Tab, kb.Tab, kb.Tab, kb.Tab, kb.Enter)
	b.want(focused, "team-10/europe-west1/web-0010")
	b.want(`[getComputedStyle(document.activeElement).outlineStyle, document.activeElement.ariaExpanded, all(".detail code").length]`, "solid,true,1")
	b.press(kb.Enter)
	b.want(`all(".detail").length`, "0")
	b.press("/", kb.Tab, kb.Tab, kb.Tab, kb.Tab, kb.Enter)
	b.want(count, "Showing 100 of 101 clusters.")
	b.eval(`all("#clusters th button").at(-1).focus()`)
	b.press(kb.Tab, kb.Enter)
	b.want(focused, "team-00/europe-west1/web-0100")
}

// faintText lists the text whose WCAG contrast with what is behind it is under 4.5.
const faintText = `(() => {
  const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (e) => ((c) => (c === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : c))(getComputedStyle(e).backgroundColor);
  const texts = all("body *").filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.data?.trim())).map((e) => [e]);
  return [...texts, ...all("select").map((e) => [e]), [all("#search")[0], "::placeholder"]].flatMap(([e, part]) => {
    const ratio = luminance(getComputedStyle(e, part).color) / luminance(behind(e));
    return Math.max(ratio, 1 / ratio) >= 4.5 ? [] : [(e.id || e.textContent) + ": " + ratio];
  });
})()`

func legible(b *browser) {
	b.open(save(b.t, sample(10)))
	b.click("#clusters th button")
	for scheme, background := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(20, 23, 27)"} {
		b.emulate(scheme, 1280, 800)
		b.want(`getComputedStyle(document.body).backgroundColor`, background)
		b.want(faintText, "")
	}
	b.want(`[...new Set(all("#clusters .mark").map((e) => e.innerText))].sort()`,
		"– Skipped,– Unmanaged,… Pending,… Waiting,↻ Retrying,∅ Removed,■ Blocked,◇ Planned,○ Default,● Policy,◐ Already set,✓ Enrolled,✕ Blocked,✕ Conflict")
	b.emulate("light", 390, 844)
	b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
	b.want(`all(".detail dd, .detail li").every((e) => e.getBoundingClientRect().right <= innerWidth)`, "true")
}

func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("saves pictures only when given -screenshots")
	}
	path := *reportFile
	if path == "" {
		path = save(t, sample(400))
	}
	must(t, os.MkdirAll(*screenshots, 0o755))
	b := startBrowser(t)
	b.open(path)
	b.click(fmt.Sprintf("#clusters tr:nth-child(%d) button", *expand))
	for _, view := range []struct {
		name, scheme  string
		width, height int64
	}{{"light", "light", 1280, 1000}, {"dark", "dark", 1280, 1000}, {"phone", "light", 390, 1500}} {
		b.emulate(view.scheme, view.width, view.height)
		b.screenshot(filepath.Join(*screenshots, view.name+".png"))
	}
}

func BenchmarkLargeFleet(bench *testing.B) {
	b, path := startBrowser(bench), save(bench, sample(5000))
	bench.Run("load", func(bench *testing.B) {
		b.t = bench
		for bench.Loop() {
			b.open(path)
			b.want(`document.body.offsetHeight > 0 && `+rows, "100")
		}
	})
	bench.Run("search", func(bench *testing.B) {
		b.t = bench
		b.open(path)
		b.countCPU()
		before := b.cpuSeconds()
		for bench.Loop() {
			b.set("search", "permission denied")
		}
		bench.ReportMetric((b.cpuSeconds()-before)*1000/float64(bench.N), "cpu-ms/op")
		b.want(count, "Showing 100 of 500 clusters.")
	})
}
