package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/scenario"
	"github.com/fleet-enroller/enroller/test/peers"
)

// peerSandbox is the world that another tool is run in. Its clock runs speed times as fast as the wall clock, which latency is on.
type peerSandbox struct {
	scenario *scenario.Scenario
	speed    float64
	latency  time.Duration
}

func (w work) inRealTime() peerSandbox {
	return peerSandbox{scenario: w.scenario(), speed: 1, latency: w.latency}
}

// runPeer times do in a fresh sandbox. What prepare does is not counted.
func runPeer(tools peers.Tools, w work, box peerSandbox, prepare, do func(peers.Shell) error) (m measure, err error) {
	world, err := scenario.New(box.scenario, scenario.Options{Clock: clock.NewReal(box.speed), NoFunction: true})
	if err != nil {
		return m, err
	}
	defer world.Close()
	rest := &meter{next: world.Sandbox.Google, latency: box.latency}
	server := httptest.NewServer(rest)
	defer server.Close()
	shell := peers.Shell{Tools: tools, URL: server.URL}
	if shell.Dir, err = os.MkdirTemp("", "enroller-bench"); err != nil {
		return m, err
	}
	defer func() { _ = os.RemoveAll(shell.Dir) }()
	if err := prepare(shell); err != nil {
		return m, err
	}
	stop, start := watchMemory(), time.Now()
	err = do(shell)
	m = measure{took: time.Since(start), peakMiB: stop(), calls: rest.calls.Load(), bytes: rest.bytes.Load()}
	if err != nil {
		return m, err
	}
	return m, w.check(world)
}

func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%.2000s", cmd, err, out)
	}
	return nil
}

const resources = `
locals {
  cluster = "container.googleapis.com/%%sprojects/%[3]s/locations/%[4]s/clusters/web-%%03d"
}
resource "google_gke_hub_membership" "m" {
  count         = %[1]d
  project       = %[2]q
  location      = %[4]q
  membership_id = format("%[3]s-web-%%03d", count.index + 1)
  endpoint {
    gke_cluster { resource_link = "//${format(local.cluster, "", count.index + 1)}" }
  }
  authority { issuer = "https://${format(local.cluster, "v1/", count.index + 1)}" }
}
resource "google_gke_hub_feature_membership" "mesh" {
  count               = %[1]d
  project             = %[2]q
  location            = "global"
  feature             = "servicemesh"
  membership          = google_gke_hub_membership.m[count.index].membership_id
  membership_location = %[4]q
  mesh { management = "MANAGEMENT_AUTOMATIC" }
}
resource "google_gke_hub_feature_membership" "sync" {
  count               = %[1]d
  project             = %[2]q
  location            = "global"
  feature             = "configmanagement"
  membership          = google_gke_hub_membership.m[count.index].membership_id
  membership_location = %[4]q
  configmanagement {
    config_sync {
      enabled = true
      git {
        sync_repo   = %[5]q
        policy_dir  = "prod"
        secret_type = "none"
      }
    }
  }
}
`

func (w work) tofuResources() string {
	return fmt.Sprintf(resources, w.clusters, fleetName(0), projectName(0), region, repo)
}

func applyWith(parallelism int) func(peers.Shell) error {
	return func(s peers.Shell) error {
		return run(s.TofuCommand("apply", "-auto-approve", fmt.Sprintf("-parallelism=%d", parallelism)))
	}
}

func runTofu(tools peers.Tools, w work, parallelism int) (measure, error) {
	prepare := func(s peers.Shell) error { return s.InitTofu(w.tofuResources()) }
	return runPeer(tools, w, w.inRealTime(), prepare, applyWith(parallelism))
}

func runGcloud(tools peers.Tools, w work, parallelism int) (measure, error) {
	const spec = "applySpecVersion: 1\nspec:\n  configSync:\n    enabled: true\n    syncRepo: " + repo + "\n    policyDir: prod\n    secretType: none\n"
	prepare := func(s peers.Shell) error { return os.WriteFile(filepath.Join(s.Dir, "spec.yaml"), []byte(spec), 0o600) }
	return runPeer(tools, w, w.inRealTime(), prepare, func(s peers.Shell) error {
		var group errgroup.Group
		group.SetLimit(parallelism)
		for i := range w.clusters {
			id := projectName(0) + "-" + clusterName(i)
			uri := "https://container.googleapis.com/v1/projects/" + projectName(0) + "/locations/" + region + "/clusters/" + clusterName(i)
			group.Go(func() error {
				for _, args := range [][]string{
					{"container", "fleet", "memberships", "register", id, "--gke-uri", uri, "--enable-workload-identity"},
					{"container", "fleet", "mesh", "update", "--memberships", id, "--management", "automatic"},
					{"beta", "container", "fleet", "config-management", "apply", "--membership", id, "--config", "spec.yaml"},
				} {
					if err := run(s.GcloudCommand(append(args, "--project", fleetName(0), "--location", region)...)); err != nil {
						return err
					}
				}
				return nil
			})
		}
		return group.Wait()
	})
}
