package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox"
	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/sandbox/push"
	"github.com/fleet-enroller/enroller/internal/scenario"
)

// concurrency is how many requests the module lets one instance take at once.
const concurrency = 16

// goMemoryLimit is the module's GOMEMLIMIT.
const goMemoryLimit = "384MiB"

// job is what the function is given as its own process.
type job struct {
	scenario *scenario.Scenario
	// latency is added to each REST call.
	latency time.Duration
	// messages are published at once, and should bring so many clusters to Enrolled.
	messages []string
	clusters int
	// check looks at Google's side afterwards.
	check func(*scenario.World) error
}

func runFunction(binary string, w work) (measure, error) {
	message := `{"all": true}`
	if w.clusters == 1 {
		message = projectName(0) + "/" + region + "/" + clusterName(0)
	}
	return job{scenario: w.scenario(), latency: w.latency, messages: []string{message}, clusters: w.clusters, check: w.check}.run(binary)
}

// run times the function as its own process, from its start until the last record says Enrolled.
// Audit events of its own writes are delivered to it. The tick is not, so there are no later rechecks.
func (j job) run(binary string) (m measure, err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return m, err
	}
	address := free.Addr().String()
	_ = free.Close()
	remote, err := sandbox.Remote("http://"+address, log.New(io.Discard, "", 0))
	if err != nil {
		return m, err
	}
	s := j.scenario
	noTick := func(d push.Delivery) push.Fate { return push.Fate{Drop: bytes.Contains(d.Data, []byte(`"tick":true`))} }
	world, err := scenario.New(s, scenario.Options{Clock: clock.NewReal(1), Remote: remote, Concurrency: concurrency, Deliveries: noTick})
	if err != nil {
		return m, err
	}
	defer world.Close()
	served, err := world.Sandbox.Serve(0, nil)
	if err != nil {
		return m, err
	}
	defer served.Close()
	rest := &meter{next: world.Sandbox.Google, latency: j.latency}
	server := httptest.NewServer(rest)
	defer server.Close()

	cmd := exec.Command(binary)
	_, port, _ := net.SplitHostPort(address)
	cmd.Env = []string{
		"PORT=" + port, "GOMEMLIMIT=" + goMemoryLimit, "ENROLLER_PROJECT=" + world.Config.Project, "ENROLLER_API_ENDPOINT=" + server.URL,
		"FIRESTORE_EMULATOR_HOST=" + served.GRPC, "PUBSUB_EMULATOR_HOST=" + served.GRPC, "GCE_METADATA_HOST=" + strings.TrimPrefix(server.URL, "http://"),
	}
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Stderr = os.Stderr
	logs, err := cmd.StdoutPipe()
	if err != nil {
		return m, err
	}

	before, start := world.Sandbox.Firestore.Usage(), time.Now()
	if err := cmd.Start(); err != nil {
		return m, err
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	defer time.AfterFunc(10*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	if err := awaitPort(address); err != nil {
		return m, err
	}
	for _, message := range j.messages {
		if err := world.Sandbox.Topic.Publish([]byte(message), nil); err != nil {
			return m, err
		}
	}
	if err := awaitEnrolled(logs, j.clusters); err != nil {
		return m, err
	}
	m = measure{took: time.Since(start), peakMiB: highWater(fmt.Sprint(cmd.Process.Pid))}
	// What its writes' events still cost is counted, though no cluster waits for it.
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	world.Sandbox.Drain()
	after := world.Sandbox.Firestore.Usage()
	m.calls, m.bytes = rest.calls.Load(), rest.bytes.Load()
	m.firestore.Reads, m.firestore.Writes = after.Reads-before.Reads, after.Writes-before.Writes
	return m, j.check(world)
}

func awaitPort(address string) (err error) {
	for range 10_000 {
		var conn net.Conn
		if conn, err = net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
		time.Sleep(time.Millisecond)
	}
	return err
}

// awaitEnrolled reads the function's log, where a line follows each write of a record.
func awaitEnrolled(logs io.Reader, clusters int) error {
	enrolled := map[string]bool{}
	for lines := bufio.NewScanner(logs); lines.Scan(); {
		if line := lines.Text(); strings.Contains(line, `"event":"record"`) {
			if !strings.Contains(line, `"state":"Enrolled"`) {
				return fmt.Errorf("a cluster would need the tick: %s", line)
			}
			_, rest, _ := strings.Cut(line, `"cluster":"`)
			if enrolled[rest[:strings.IndexByte(rest, '"')]] = true; len(enrolled) == clusters {
				return nil
			}
		}
	}
	return fmt.Errorf("the function ended with %d of %d clusters enrolled", len(enrolled), clusters)
}
