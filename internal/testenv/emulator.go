package testenv

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const emulatorVariable = "ENROLLER_TEST_FIRESTORE_EMULATOR"

// FirestoreEmulator runs Google's Firestore emulator on loopback until the test ends, and returns its address.
func FirestoreEmulator(t testing.TB) (hostPort string) {
	t.Helper()
	Slow(t, "starts the Firestore emulator")
	path := emulatorPath(t)
	Program(t, "java")
	hostPort = freeAddress(t)
	host, port, _ := net.SplitHostPort(hostPort)

	dir := t.TempDir()
	log, err := os.Create(filepath.Join(dir, "emulator.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	cmd := exec.Command(path, "--host", host, "--port", port)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	// The program is a script that starts Java, so ending only the script could leave Java running.
	kill, err := startGroup(cmd)
	if err != nil {
		t.Fatalf("starting the Firestore emulator: %v", err)
	}
	running, exited := context.WithCancel(context.Background())
	go func() {
		_ = cmd.Wait() // It ends by being killed; an early exit is reported below.
		exited()
	}()
	t.Cleanup(func() {
		kill()
		<-running.Done()
	})

	ctx, cancel := context.WithTimeout(running, 2*time.Minute)
	defer cancel()
	for !answers(ctx, hostPort) {
		select {
		case <-ctx.Done():
			output, _ := os.ReadFile(log.Name())
			t.Fatalf("the Firestore emulator exited or never answered on %s:\n%s", hostPort, output)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return hostPort
}

// emulatorPath looks beside gcloud without running it, since gcloud may reach for the network.
func emulatorPath(t testing.TB) string {
	t.Helper()
	path := os.Getenv(emulatorVariable)
	if path == "" {
		gcloud, err := exec.LookPath("gcloud")
		if err == nil {
			gcloud, err = filepath.EvalSymlinks(gcloud)
		}
		if err != nil {
			Missing(t, "needs Google's Firestore emulator: install the Cloud SDK or set %s: %v", emulatorVariable, err)
		}
		path = filepath.Join(filepath.Dir(gcloud), "..", "platform", "cloud-firestore-emulator", "cloud_firestore_emulator")
	}
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs Google's Firestore emulator: install gcloud's cloud-firestore-emulator component or set %s: %v", emulatorVariable, err)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

func answers(ctx context.Context, hostPort string) bool {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+hostPort+"/", nil)
	if err != nil {
		return false
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	_ = resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}
