package test

import (
	"archive/zip"
	"bytes"
	"go/parser"
	"go/token"
	"go/version"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

const (
	runtimeGo        = "go1.26"
	frameworkPackage = "github.com/GoogleCloudPlatform/functions-framework-go/functions"

	// generatedMain is what the buildpack adds, except that it listens on loopback only.
	generatedMain = `package main

import (
	"log"
	"os"

	"github.com/GoogleCloudPlatform/functions-framework-go/funcframework"

	_ "` + modulePath + `"
)

func main() { log.Fatal(funcframework.StartHostPort("127.0.0.1", os.Getenv("PORT"))) }
`
)

// applyGcloudignore removes from an unpacked archive what gcloud would leave out.
func applyGcloudignore(t *testing.T, source string) {
	// .gcloudignore has git's syntax. An index of its own keeps staged files out of it.
	t.Setenv("GIT_INDEX_FILE", filepath.Join(t.TempDir(), "index"))
	root := testenv.Root(t)
	outputOf(t, root, "git", "read-tree", "HEAD")
	ignored := outputOf(t, root, "git", "ls-files", "-z", "--cached", "--ignored", "--exclude-from=.gcloudignore")
	for name := range strings.SplitSeq(strings.TrimSuffix(ignored, "\x00"), "\x00") {
		if err := os.Remove(filepath.Join(source, name)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestUploadBuildsAndStartsAsInTheBuildpack(t *testing.T) {
	testenv.Slow(t, "builds the function")
	source := t.TempDir()
	if err := os.CopyFS(source, uploadedSource(t)); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"GOFLAGS": "-mod=mod", "GOPROXY": "off", "GOSUMDB": "off", "GOWORK": "off"} {
		t.Setenv(name, value)
	}
	// The quick start uploads the whole archive, and gcloud and the pipeline a part of it.
	checkBuildpackRules(t, source)
	applyGcloudignore(t, source)
	checkBuildpackRules(t, source)

	world := newSampleWorld(t, scenario.Options{NoFunction: true})
	served, err := world.Sandbox.Serve(0, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer served.Close()
	t.Chdir(generateMainModule(t, source)) // StartFunction builds ./cmd/function of the module that it is in
	function := testenv.StartFunction(t, "FUNCTION_TARGET=Enroll",
		"ENROLLER_PROJECT="+world.Config.Project, `ENROLLER_FLEETS={"acme-fleet": ["folders/42"]}`,
		"ENROLLER_API_ENDPOINT="+served.REST, "GCE_METADATA_HOST="+strings.TrimPrefix(served.REST, "http://"),
		"FIRESTORE_EMULATOR_HOST="+served.GRPC, "PUBSUB_EMULATOR_HOST="+served.GRPC)

	client := &http.Client{Timeout: time.Minute}
	response, err := client.Post(function.URL, "application/json", bytes.NewReader(pushBody("1", []byte(sampleCluster))))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	record := typedRecords(t, world.Result())["example-project_us-central1-a_gke-basic-1"]
	if response.StatusCode != http.StatusOK || record.State != enroll.Enrolled {
		t.Errorf("got %s and state %q, want 200 and Enrolled. The log:\n%s", response.Status, record.State, function.Log(t))
	}
}

func checkBuildpackRules(t *testing.T, source string) {
	module, directive, _ := strings.Cut(strings.TrimSpace(outputOf(t, source, "go", "list", "-m", "-f", "{{.Path}} go{{.GoVersion}}")), " ")
	if host, _, _ := strings.Cut(module, "/"); !strings.Contains(host, ".") {
		t.Errorf("the module path %s needs a dot in its first element", module)
	}
	if version.Compare(version.Lang(directive), runtimeGo) > 0 {
		t.Errorf("go.mod asks for %s, and the runtime has %s", directive, runtimeGo)
	}
	if _, err := os.Stat(filepath.Join(source, "vendor")); err == nil {
		t.Error("the upload has a vendor folder, which the buildpack would use in place of go.mod")
	}

	// The buildpack reads every file in the root, whatever its build tags, tests included.
	names, err := fs.Glob(os.DirFS(source), "*.go")
	if err != nil {
		t.Fatal(err)
	}
	packages, registers := map[string]bool{}, false
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(source, name), nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		packages[file.Name.Name] = true
		for _, imported := range file.Imports {
			registers = registers || imported.Path.Value == `"`+frameworkPackage+`"`
		}
	}
	if len(packages) != 1 || packages["main"] {
		t.Errorf("the root holds the packages %v, want one that can be imported", packages)
	}
	if !registers {
		t.Errorf("the root package must itself import %s", frameworkPackage)
	}

	// The buildpack's go mod tidy needs the network. Like it, this resolves every uploaded package's imports.
	broken := outputOf(t, source, "go", "list", "-e", "-test", "-deps", "-f", "{{with .Error}}{{.}}{{end}}", "./...")
	if broken != "" {
		t.Fatalf("the upload lacks a package; add it to .gcloudignore, or run go mod download if it is another module's:\n%s", broken)
	}
}

// generateMainModule starts from the upload's requirements, so that the module cache has all it needs.
func generateMainModule(t *testing.T, source string) string {
	dir := t.TempDir()
	files := map[string][]byte{"cmd/function/main.go": []byte(generatedMain)}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(source, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = text
	}
	if err := os.MkdirAll(filepath.Join(dir, "cmd", "function"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	outputOf(t, dir, "go", "mod", "edit", "-module=functions.local/app", "-require="+modulePath+"@v0.0.0", "-replace="+modulePath+"="+source)
	return dir
}

// uploadedSource is the archive that the quick start deploys: the last commit, not the working tree.
func uploadedSource(t *testing.T) *zip.Reader {
	root := testenv.Root(t)
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		testenv.Missing(t, "needs a git checkout: %v", err)
	}
	data := outputOf(t, root, "git", "archive", "--format=zip", "HEAD")
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func outputOf(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, program), args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(output)
}
