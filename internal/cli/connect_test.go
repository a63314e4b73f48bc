package cli

import (
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

func closedPort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func (d *testDeployment) failsInOneLine(want string, args ...string) {
	d.t.Helper()
	start := time.Now()
	out := d.exits(exitFailed, args...)
	took := time.Since(start)
	d.t.Logf("%v, after %v: %s", args, took, out)
	if strings.Count(out, "\n") != 1 || !strings.Contains(out, want) || took > 2*connectTimeout {
		d.t.Errorf("%v: want one line with %q, within seconds", args, want)
	}
}

func TestAMissingProjectOrCredentialsIsOneLine(t *testing.T) {
	metadata := httptest.NewServer(http.NotFoundHandler())
	defer metadata.Close()
	t.Setenv("GCE_METADATA_HOST", metadata.Listener.Addr().String())
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", filepath.Join(t.TempDir(), "absent.json"))
	t.Setenv("FIRESTORE_EMULATOR_HOST", closedPort(t)) // so that nothing leaves loopback if the check breaks
	d := &testDeployment{t: t, env: map[string]string{}}
	d.failsInOneLine("--enroller-project", "status")
	d.failsInOneLine("gcloud auth application-default login", "status", "--enroller-project", "acme-ops")
}

func TestUnreachableFirestoreIsOneLine(t *testing.T) {
	testenv.Slow(t, "waits for a real timeout")
	t.Parallel()
	address := closedPort(t)
	d := &testDeployment{t: t, env: map[string]string{"ENROLLER_PROJECT": "acme-ops", "ENROLLER_API_ENDPOINT": "http://" + address, "FIRESTORE_EMULATOR_HOST": address}}
	d.failsInOneLine("nothing answers at FIRESTORE_EMULATOR_HOST="+address, "status")
}

func TestAnUnreachableAPIIsOneLine(t *testing.T) {
	d := newDeployment(t, acmeEstate)
	d.env["ENROLLER_API_ENDPOINT"] = "http://" + closedPort(t)
	const web = "acme-prod/us-east1/web"
	for _, args := range [][]string{{"plan"}, {"plan", "--project", "acme-prod"}, {"explain", web}, {"policy", "import", web}} {
		d.failsInOneLine("nothing answers at ENROLLER_API_ENDPOINT=", args...)
	}
}
