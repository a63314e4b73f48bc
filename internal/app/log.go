package app

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"regexp"

	"github.com/fleet-enroller/enroller/enroll"
)

// newLogger writes one JSON object a line, with the keys that Cloud Logging reads.
func newLogger(out io.Writer, clock enroll.Clock) *slog.Logger {
	if out == io.Discard {
		return slog.New(slog.DiscardHandler)
	}
	rename := func(_ []string, a slog.Attr) slog.Attr {
		switch a.Key {
		case slog.MessageKey:
			a.Key = "message"
		case slog.LevelKey:
			if a.Key = "severity"; a.Value.String() == slog.LevelWarn.String() {
				a.Value = slog.StringValue("WARNING")
			}
		}
		return a
	}
	return slog.New(traced{slog.NewJSONHandler(out, &slog.HandlerOptions{ReplaceAttr: rename}), clock})
}

// traced ties each line to its request.
type traced struct {
	slog.Handler
	clock enroll.Clock
}

type traceKey struct{}

func (t traced) Handle(ctx context.Context, record slog.Record) error {
	record.Time = t.clock.Now()
	if trace, ok := ctx.Value(traceKey{}).(string); ok {
		record.AddAttrs(slog.String("logging.googleapis.com/trace", trace))
	}
	return t.Handler.Handle(ctx, record)
}

func (t traced) WithAttrs(attrs []slog.Attr) slog.Handler {
	return traced{t.Handler.WithAttrs(attrs), t.clock}
}

var traceID = regexp.MustCompile(`^(?:[0-9a-f]{2}-)?([0-9a-f]{32})\b`)

func withTrace(r *http.Request, project string) context.Context {
	for _, header := range []string{"Traceparent", "X-Cloud-Trace-Context"} {
		if m := traceID.FindStringSubmatch(r.Header.Get(header)); m != nil {
			return context.WithValue(r.Context(), traceKey{}, "projects/"+project+"/traces/"+m[1])
		}
	}
	return r.Context()
}
