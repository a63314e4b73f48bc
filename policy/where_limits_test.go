package policy

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// largestSubject has as many labels as GKE allows, each as long as it allows.
func largestSubject() Subject {
	s := Subject{Project: "acme-prod", Name: "web-1", Location: "europe-west4", Folders: []string{"42"}, MasterVersion: "1.31.4-gke.100", Labels: map[string]string{"env": "prod", "team": "web"}}
	for i := range 62 {
		s.Labels[fmt.Sprintf("k%062d", i)] = strings.Repeat("v", 63)
	}
	return s
}

func parseWhere(where string) (*Policy, Report) {
	return Parse("p", map[string]any{"match": map[string]any{"where": where}}, Sources{})
}

func textOf(length int) string { return `"` + strings.Repeat("a", length) + `"` }

func listOf(item string, count int) string { return "[" + strings.Repeat(item+",", count) + "]" }

// hidden gives a value a size that CEL's estimate cannot know, so that only the limits on running are left.
func hidden(value string) string {
	return `{"k": dyn(` + value + `)}[cluster.name.substring(0, 0) + "k"]`
}

// with binds a name to a hidden value.
func with(name, value, body string) string {
	return "[" + hidden(value) + "].all(" + name + ", " + body + ")"
}

func repeatedly(body string) string {
	return "cluster.labels.all(i, cluster.labels.all(j, " + body + "))"
}

func runawayConditions() map[string]string {
	chain := func(start, link string, links int) string { return start + strings.Repeat(link, links) }
	longText := func(body string) string { return with("a", textOf(7000), with("s", "a+a+a+a+a", body)) }
	wideClasses := func(count int) string { return "(?i)[" + strings.Repeat("B-\U0001e942", count) + "]" }
	return map[string]string{
		"text that squares":             "[" + textOf(150) + `].all(s, [s.replace("",s)].all(t, t.replace("",t).size() > 0))`,
		"hidden text that squares":      longText(`s.replace("", s).size() > 0`),
		"replace with a count":          longText(`s.replace("", s, 30000).size() > 0`),
		"a long separator":              longText(`s.substring(0, 3900).split("").join(s).size() > 0`),
		"a long search":                 longText(`s.indexOf(a + a + "b") > 0`),
		"a long search backwards":       longText(`s.lastIndexOf(a + a + "b") > 0`),
		"text that doubles":             chain(`["aaaaaaaa"]`, ".map(x, dyn(x) + dyn(x))", 40) + ".size() > 0",
		"quotes that double":            chain(`['"']`, ".map(x, strings.quote(x))", 40) + ".size() > 0",
		"a format that doubles":         chain(`["aaaaaaaa"]`, `.map(x, "%s%s".format([x, x]))`, 40) + ".size() > 0",
		"a large format in loops":       with("l", listOf("1e308", 100), repeatedly(`"%s".format([l]) != ""`)),
		"a list that doubles":           chain("[[1]]", ".map(x, dyn(x) + dyn(x))", 40) + ".all(x, !(2 in x))",
		"a tree of lists":               chain("[1]", ".map(x, [x, x])", 40) + ".all(x, x == x)",
		"a wide tree of lists":          chain("[1]", ".map(x, dyn("+listOf("x", 500)+"))", 4) + ".all(x, x == x)",
		"a tree of maps":                chain("[1]", `.map(x, {"a": x, "b": x})`, 40) + ".all(x, x == x)",
		"a tree of optional values":     chain("[1]", ".map(x, [optional.of(x), optional.of(x)])", 40) + ".all(x, x == x)",
		"large comparisons in loops":    with("l", "["+listOf("1", 3500)+"]", repeatedly("l == l && l == l")),
		"large searches in loops":       with("l", listOf("1", 3500), repeatedly("!(dyn(2) in l)")),
		"nested loops":                  repeatedly(repeatedly(repeatedly("true"))),
		"types that double":             chain("[1]", ".map(x,{x:x})", 24) + ".size() > 0",
		"types that double by optMap":   chain("optional.of(1)", ".optMap(x,{x:x})", 24) + ".hasValue()",
		"types that double in an empty": chain("[1]", ".map(x, [{}].filter(m, m[x] == x)[0])", 20) + ".size() > 0",
		"types that double, mixed keys": chain("[1]", ".map(x, {[][0]: x, x: x})", 24) + ".size() > 0",
		"deep types":                    chain("[1]", ".map(x,"+strings.Repeat("[", 20)+"x"+strings.Repeat("]", 20)+")", 24) + chain("", ".map(x,{x:x})", 6) + ".all(x, x == x)",
		"deep brackets":                 strings.Repeat("[", 4000) + strings.Repeat("]", 4000) + " == []",
		"many open types":               listOf("[]", 2700) + ".all(x, x[0])",
		"large types used often":        chain("[1]", ".map(x,{x:x})", 4) + ".map(x,[[[x]]]).all(x," + chain("x==x", "&&x==x", 1300) + ")&&" + repeatedly("i != ''"),
		"large types within one loop":   chain("[1]", ".map(x,{x:x})", 4) + ".all(x, [{{{x:x}:{x:x}}:{{x:x}:{x:x}}}" + strings.Repeat(",{x:x}", 1300) + "] == [])",
		"types that grow by comparing":  "[[]].all(a,[[]].all(b,[[]].all(c,[[]].all(d,a==[[[[[[1]]]]]]&&b==[[[[[[a]]]]]]&&c==[[[[[[b]]]]]]&&d==[[[[[[c]]]]]]" + strings.Repeat("&&d==d", 1300) + "))))",
		"many empty lists":              chain("[]==[]", "&&[]==[]", 1000) + "&&" + repeatedly("i != ''"),
		"a long chain":                  chain("1", "+1", 4000) + ">0",
		"many brackets":                 strings.Repeat(strings.Repeat("(", 45)+"true"+strings.Repeat(")", 45)+"&&", 80) + repeatedly("i != ''"),
		"brackets left open":            strings.Repeat("(a?b:[{", 1100),
		"many comparisons":              chain("1==1", "&&1==1", 1300) + "&&" + repeatedly("i != ''"),
		"a large pattern":               `cluster.name.matches("` + strings.Repeat("(a{1,1000})", 700) + `")`,
		"a large pattern as argument":   `matches(cluster.name, "` + strings.Repeat("(a{1,1000})", 700) + `")`,
		"a large pattern behind string": `cluster.name.matches(string("` + strings.Repeat("(a{1,1000})", 700) + `"))`,
		"many patterns":                 chain("false", `||cluster.name.matches("a{1,1000}b{1,1000}")`, 150),
		"a computed pattern":            `cluster.name.matches(cluster.name + "` + strings.Repeat("(a{1,1000})", 700) + `")`,
		"computed patterns in loops":    repeatedly(`!cluster.name.matches(i + "a{1,1000}")`),
		"wide classes":                  `cluster.name.matches("` + wideClasses(2500) + `")`,
		"broken patterns in loops":      repeatedly(`cluster.name.matches(i + "` + wideClasses(2) + `(") || true`),
		"a pattern on long text":        longText(`s.matches("(a?){1000}(a?){1000}b")`),
		"time zones in loops":           repeatedly(`timestamp(0).getHours("Europe/Paris") >= 0`),
	}
}

func TestRunawayConditionsAreRefusedOrStopped(t *testing.T) {
	subject := largestSubject()
	for name, where := range runawayConditions() {
		t.Run(name, func(t *testing.T) {
			if len([]rune(where)) > longestWhere {
				t.Fatal("it would be refused for its length alone")
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			p, report := parseWhere(where)
			match := p.Match(subject)
			runtime.ReadMemStats(&after)
			outcome := fmt.Sprint(report.Errors, match.Err)
			if !strings.Contains(outcome, "limit") && !strings.Contains(outcome, "too costly") && !strings.Contains(outcome, "recursion") {
				t.Errorf("no limit ended it: %s", outcome)
			}
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 100 {
				t.Errorf("it allocated %d MiB", allocated)
			}
		})
	}
}

func TestAConditionThatMayRunAwayGetsAWarning(t *testing.T) {
	for where, want := range map[string]int{
		repeatedly(repeatedly(repeatedly("true"))):               1,
		`cluster.labels.?env.orValue("").lowerAscii() == "prod"`: 0,
		`cluster.labels.exists(k, k.startsWith("team"))`:         0,
	} {
		if _, report := parseWhere(where); !report.Valid() || len(report.Warnings) != want {
			t.Errorf("%s: got %+v", where, report)
		}
	}
}

func BenchmarkRunawayConditions(b *testing.B) {
	subject := largestSubject()
	for name, where := range runawayConditions() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p, _ := parseWhere(where)
				p.Match(subject)
			}
		})
	}
}

func TestOrdinaryConditionsHold(t *testing.T) {
	var names, comparisons []string
	for i := range 250 {
		names = append(names, fmt.Sprint("web-", i))
		comparisons = append(comparisons, fmt.Sprintf(`cluster.name == "web-%d"`, 249-i))
	}
	for _, where := range []string{
		`cluster.labels.?env.orValue("").lowerAscii() in ["prod", "staging"] && !cluster.autopilot`,
		`cluster.name.matches("^[a-z0-9-]{1,63}$") && matches(cluster.project, "(?i)^ACME-\\pL+$")`,
		`cluster.name.matches("^" + cluster.labels.team + "-[0-9]+$")`,
		`cluster.name.matches("^(` + strings.Join(names, "|") + `)$")`,
		`cluster.name in ["` + strings.Join(names, `", "`) + `"]`,
		strings.Join(comparisons, " || "),
		`cluster.labels.all(k, k.matches("^[a-z][a-z0-9_-]{0,62}$") && cluster.labels[k].matches("^[a-z0-9_-]{0,63}$"))`,
		`cluster.labels.exists(k, cluster.name.matches("^" + cluster.labels[k]))`,
		`cluster.labels.exists(k, ["env", "stage"].exists(e, k.startsWith(e) && cluster.folders.exists(f, f == "42")))`,
		`cluster.labels.filter(k, k.startsWith("k")).map(k, cluster.labels[k]).join(",").size() > 0`,
		`cluster.labels.map(k, k + "=" + cluster.labels[k]).exists(pair, pair == "env=prod")`,
		`cluster.labels.map(k, {k: cluster.labels[k]}).exists(m, m == {"env": "prod"})`,
		`cluster.name.replace("-", "_").replace("web", "frontend", 1).upperAscii().split("_")[0] == "FRONTEND"`,
		`int(cluster.masterVersion.split(".")[1]) >= 30 && cluster.name.indexOf("-") == cluster.name.lastIndexOf("-", 4)`,
		`"%s/%s".format([cluster.project, cluster.name]).matches("^acme-.*/web") && ["a", "b"].join() == "ab"`,
		`{"prod": {"regions": ["europe-west4"]}}[cluster.labels.env].regions.exists(r, r == cluster.region)`,
		`cluster.name` + strings.Repeat(`.replace("eu-", "europe-west4-")`, 12) + ` == "web-1"`,
		`cluster.labels.?env.optMap(e, e.upperAscii()).optMap(e, e + "!").optFlatMap(e, optional.of(e)).orValue("") == "PROD!"`,
		`(cluster.autopilot ? [] : cluster.folders).filter(f, f != "1").filter(f, f != "2").map(f, int(f)).filter(f, f > 0).map(f, [f]).exists(f, f != [])`,
		`cluster.labels.missing.replace("a", "b").matches("c") || cluster.labels != {}`,
	} {
		p, report := parseWhere(where)
		if match := p.Match(largestSubject()); !match.Matched {
			t.Errorf("%.200s: %v, %s", where, report.Errors, match.Why)
		}
	}
}

func TestPatternSize(t *testing.T) {
	for pattern, want := range map[string]int{
		"web":               3,
		"[a-z]{1,63}":       126,
		"(?:a{10}){10}":     210,
		`\pL`:               wideClassSize + 1,
		`\pL\pN[a-\x{100}]`: mostComputedPatternSize + 1,
	} {
		if got, err := patternSize(pattern, mostComputedPatternSize); got != want || err != nil {
			t.Errorf("%s: got %d and %v, want %d", pattern, got, err, want)
		}
	}
}
