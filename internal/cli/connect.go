package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fleet-enroller/enroller/enroll"
	"github.com/fleet-enroller/enroller/internal/app"
	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
)

// connectTimeout is how long the first call may take, so that a wrong address fails within seconds.
const connectTimeout = 6 * time.Second

// connectionFlags are the flags that stand in for environment variables.
var connectionFlags = map[string]string{"ENROLLER_PROJECT": "enroller-project", "ENROLLER_DATABASE": "database"}

func addConnectionFlags(root *cobra.Command) {
	root.PersistentFlags().String("enroller-project", "", "the project that Fleet Enroller is deployed in (default $ENROLLER_PROJECT)")
	root.PersistentFlags().String("database", "", "the Firestore database that holds the records (default $ENROLLER_DATABASE, or (default))")
}

type environmentKey struct{}

// withEnvironment replaces the process's environment for the commands run with ctx.
func withEnvironment(ctx context.Context, env map[string]string) context.Context {
	return context.WithValue(ctx, environmentKey{}, env)
}

type clockKey struct{}

// withClock replaces the system's clock for the commands run with ctx.
func withClock(ctx context.Context, clock enroll.Clock) context.Context {
	return context.WithValue(ctx, clockKey{}, clock)
}

// clockOf returns the clock that a command runs on.
func clockOf(cmd *cobra.Command) enroll.Clock {
	if given, ok := cmd.Context().Value(clockKey{}).(enroll.Clock); ok {
		return given
	}
	return clock.NewReal(1)
}

// setting returns a variable's value: from its flag, or else from the environment.
func setting(cmd *cobra.Command, name string) string {
	if flag := cmd.Flag(connectionFlags[name]); flag != nil && flag.Changed {
		return flag.Value.String()
	}
	if env, ok := cmd.Context().Value(environmentKey{}).(map[string]string); ok {
		return env[name]
	}
	return os.Getenv(name)
}

// connect opens the deployment. Settings that the environment leaves out are taken from those that
// the function has published, so that a plan made here is the function's own. The caller closes it.
func connect(cmd *cobra.Command) (*app.Services, error) {
	if setting(cmd, "ENROLLER_PROJECT") == "" && setting(cmd, "GOOGLE_CLOUD_PROJECT") == "" {
		return nil, errors.New("no project: pass --enroller-project, or set ENROLLER_PROJECT, to say where Fleet Enroller is deployed")
	}
	open := func(published map[string]string) (*app.Services, error) {
		cfg, err := app.LoadConfig(func(name string) string { return cmp.Or(setting(cmd, name), published[name]) })
		if err != nil {
			return nil, err
		}
		return app.Open(cmd.Context(), cfg, app.Options{Log: io.Discard, Clock: clockOf(cmd)})
	}
	first, err := open(nil)
	if err != nil {
		return nil, err
	}
	defer first.Close()
	ctx, cancel := context.WithTimeout(cmd.Context(), connectTimeout)
	defer cancel()
	published, err := first.Store.Settings(ctx)
	if err != nil {
		return nil, unreachable(first.Config, err)
	}
	if endpoint := first.Config.APIEndpoint; !listens(ctx, endpoint) {
		return nil, fmt.Errorf("nothing answers at ENROLLER_API_ENDPOINT=%s: start enroller sandbox and export what it prints, or unset the variable", endpoint)
	}
	return open(published)
}

// listens is false for an endpoint that takes no connection, which would otherwise show as an error for each cluster.
func listens(ctx context.Context, endpoint string) bool {
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" {
		return true // nothing to try
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme)))
	if err == nil {
		_ = conn.Close() // nothing was sent
	}
	return err == nil
}

// unreachable says in one line why Firestore could not be read, and what to do.
func unreachable(cfg app.Config, err error) error {
	where := fmt.Sprintf("database %s of project %s", cfg.Database, cfg.Project)
	switch code := status.Code(err); {
	case cfg.FirestoreEmulator != "":
		return fmt.Errorf("nothing answers at FIRESTORE_EMULATOR_HOST=%s: start enroller sandbox and export what it prints, or unset the variable", cfg.FirestoreEmulator)
	case code == codes.Unauthenticated:
		return errors.New("your Google credentials were refused: run gcloud auth application-default login")
	case code == codes.PermissionDenied:
		return fmt.Errorf("may not read %s: check --enroller-project, and ask for roles/datastore.viewer there", where)
	case code == codes.NotFound:
		return fmt.Errorf("there is no %s: check --enroller-project and --database", where)
	}
	return fmt.Errorf("cannot reach %s: check the network (%.200s)", where, printable(err.Error()))
}
