package test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

// functionProcess is cmd/function, running on loopback.
type functionProcess struct {
	URL     string
	logPath string
}

// startFunction builds cmd/function and runs it until the test ends. The process inherits no
// variable, so it finds no credentials or proxy: env, as NAME=value, is all that it has.
func startFunction(t testing.TB, env ...string) functionProcess {
	t.Helper()
	dir := t.TempDir()
	program := filepath.Join(dir, "function")
	build := exec.Command(testenv.Program(t, "go"), "build", "-buildvcs=false", "-o", program, "./cmd/function")
	build.Dir = testenv.Root(t)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the function: %v\n%s", err, output)
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	_ = listener.Close()

	process := functionProcess{URL: "http://" + address, logPath: filepath.Join(dir, "function.log")}
	log, err := os.Create(process.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	cmd := exec.CommandContext(t.Context(), program)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	cmd.Env = append([]string{"PORT=" + port, "HOME=" + dir}, env...)
	if err := cmd.Start(); err != nil {
		t.Fatalf("starting the function: %v", err)
	}
	running, exited := context.WithCancel(context.Background())
	go func() {
		_ = cmd.Wait() // It ends by being killed; an early exit is reported below.
		exited()
	}()
	t.Cleanup(func() { <-running.Done() })

	ctx, cancel := context.WithTimeout(running, time.Minute)
	defer cancel()
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return process
		}
		select {
		case <-ctx.Done():
			t.Fatalf("the function exited or never listened on %s:\n%s", address, process.Log(t))
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Log returns all that the process has printed so far.
func (p functionProcess) Log(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile(p.logPath)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
