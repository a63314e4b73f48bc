package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fleet-enroller/enroller/internal/sandbox/firestored"
)

// measure is one tool's run.
type measure struct {
	took         time.Duration
	peakMiB      float64
	calls, bytes int64
	firestore    firestored.Usage
}

// meter stands before the REST APIs, the same for every tool. It counts calls and the bytes of their bodies.
type meter struct {
	next         http.Handler
	latency      time.Duration
	calls, bytes atomic.Int64
}

func (m *meter) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if req.Method != http.MethodConnect && !req.URL.IsAbs() && strings.HasPrefix(req.URL.Path, "/v") {
		m.calls.Add(1)
		m.bytes.Add(max(req.ContentLength, 0))
		w = counting{w, &m.bytes}
		time.Sleep(m.latency)
	}
	m.next.ServeHTTP(w, req)
}

type counting struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (c counting) Write(p []byte) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.ResponseWriter.Write(p)
}

// highWater returns a process's peak resident memory in MiB, or 0 if it has ended.
func highWater(pid string) float64 {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kib, _ := strconv.ParseFloat(strings.TrimSpace(strings.SplitN(rest, "kB", 2)[0]), 64)
	return kib / 1024
}

func descendants(pid string) (all []string) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			all = append(append(all, child), descendants(child)...)
		}
	}
	return all
}

// watchMemory samples the processes that this one has started. stop returns the highest sum of their peaks.
func watchMemory() (stop func() float64) {
	var peak float64
	var group sync.WaitGroup
	done := make(chan struct{})
	group.Go(func() {
		for {
			sum := 0.0
			for _, pid := range descendants(fmt.Sprint(os.Getpid())) {
				sum += highWater(pid)
			}
			peak = max(peak, sum)
			select {
			case <-done:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})
	return func() float64 {
		close(done)
		group.Wait()
		return peak
	}
}
