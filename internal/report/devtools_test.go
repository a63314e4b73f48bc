package report

import (
	"bufio"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/fleet-enroller/enroller/internal/testenv"
)

type params map[string]any

// browser is one Chromium tab, driven by the DevTools protocol over a pair of pipes.
type browser struct {
	t        testing.TB
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	log      string
	session  string
	lastID   int
	loaded   bool
	// complaints holds console output, exceptions and policy violations.
	complaints []string
}

type message struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startBrowser(t testing.TB) *browser {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs to pass pipes to Chromium as Unix file descriptors")
	}
	program := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	// Chromium's children may still write here just after it exits, which would fail t.TempDir's cleanup.
	dir, err := os.MkdirTemp("", "chromium")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+dir, "--remote-debugging-pipe", "--hide-scrollbars")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	log, err := os.Create(filepath.Join(dir, "stderr"))
	must(t, err)
	defer log.Close()
	in, commands, err := os.Pipe()
	must(t, err)
	defer in.Close()
	replies, out, err := os.Pipe()
	must(t, err)
	cmd.Stderr, cmd.ExtraFiles = log, []*os.File{in, out}
	must(t, cmd.Start())
	_ = out.Close()
	t.Cleanup(func() {
		_ = commands.Close() // Chromium exits when its pipe closes.
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		_ = replies.Close()
	})

	b := &browser{t: t, commands: commands, replies: replies, reader: bufio.NewReader(replies), log: log.Name()}
	var tab struct{ TargetID, SessionID string }
	must(t, json.Unmarshal(b.call("Target.createTarget", params{"url": "about:blank"}), &tab))
	must(t, json.Unmarshal(b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}), &tab))
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log"} {
		b.call(domain+".enable", params{})
	}
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	b.emulate("light", 1280, 800)
	return b
}

func (b *browser) next() message {
	b.t.Helper()
	must(b.t, b.replies.SetReadDeadline(time.Now().Add(2*time.Minute)))
	text, err := b.reader.ReadBytes(0)
	if err != nil {
		output, _ := os.ReadFile(b.log)
		b.t.Fatalf("reading from Chromium: %v\n%s", err, output)
	}
	var m message
	must(b.t, json.Unmarshal(text[:len(text)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown":
		b.complaints = append(b.complaints, string(m.Params))
	}
	return m
}

func (b *browser) call(method string, args params) json.RawMessage {
	b.t.Helper()
	b.lastID++
	command := params{"id": b.lastID, "method": method, "params": args}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	must(b.t, err)
	_, err = b.commands.Write(append(text, 0))
	must(b.t, err)
	for {
		if m := b.next(); m.ID == b.lastID {
			if m.Error != nil {
				b.t.Fatalf("%s: %s", method, m.Error)
			}
			return m.Result
		}
	}
}

func (b *browser) open(path string) {
	b.t.Helper()
	path, err := filepath.Abs(path)
	must(b.t, err)
	_, err = os.Stat(path)
	must(b.t, err)
	b.loaded = false
	b.call("Page.navigate", params{"url": (&url.URL{Scheme: "file", Path: path}).String()})
	for !b.loaded {
		b.next()
	}
}

// eval returns the value of a JavaScript expression as a string. all(selector) lists elements.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	expression = "{ const all = (s) => [...document.querySelectorAll(s)]; String(" + expression + ") }"
	must(b.t, json.Unmarshal(b.call("Runtime.evaluate", params{"expression": expression}), &reply))
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

func (b *browser) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s = %q, want %q", expression, got, want)
	}
}

// press sends real key events. A key is "Tab", "Enter" or one character.
func (b *browser) press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		text, code := key, 0
		switch key {
		case "Tab":
			text, code = "", 9
		case "Enter":
			text, code = "\r", 13
		}
		b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": code})
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
	}
}

func (b *browser) emulate(scheme string, width, height int) {
	b.t.Helper()
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

func (b *browser) screenshot(path string) {
	b.t.Helper()
	var png struct{ Data []byte }
	must(b.t, json.Unmarshal(b.call("Page.captureScreenshot", params{}), &png))
	must(b.t, os.WriteFile(path, png.Data, 0o644))
}

// cpuSeconds is the work of the page's main thread, which a busy machine inflates less than it does elapsed time.
func (b *browser) cpuSeconds() float64 {
	b.t.Helper()
	var reply struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	must(b.t, json.Unmarshal(b.call("Performance.getMetrics", params{}), &reply))
	for _, metric := range reply.Metrics {
		if metric.Name == "ThreadTime" {
			return metric.Value
		}
	}
	b.t.Fatal("Chromium reports no ThreadTime")
	return 0
}
