package app

import (
	"context"
	crand "crypto/rand"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"

	"github.com/fleet-enroller/enroller/enroll"
)

// Options replace the world around the function, for the sandbox. The zero value is production.
type Options struct {
	Clock enroll.Clock
	// WithTimeout is context.WithTimeout, as Clock measures time.
	WithTimeout       func(context.Context, time.Duration) (context.Context, context.CancelFunc)
	Transport         http.RoundTripper
	Firestore, PubSub *grpc.ClientConn
	Log               io.Writer
	// Seed, if not zero, makes jitter and request ids repeatable.
	Seed uint64
}

func (o Options) withDefaults() Options {
	if o.Clock == nil {
		o.Clock = systemClock{}
	}
	if o.WithTimeout == nil {
		o.WithTimeout = context.WithTimeout
	}
	if o.Log == nil {
		o.Log = os.Stdout
	}
	return o
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now().UTC() }

func (systemClock) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type random struct {
	mu     sync.Mutex
	source *rand.ChaCha8
}

func newRandom(seed uint64) *random {
	var key [32]byte
	if binary.LittleEndian.PutUint64(key[:], seed); seed == 0 {
		_, _ = crand.Read(key[:]) // documented never to fail
	}
	return &random{source: rand.NewChaCha8(key)}
}

func (r *random) Float64() float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return rand.New(r.source).Float64()
}

func (r *random) UUID() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return uuid.Must(uuid.NewRandomFromReader(r.source)).String()
}
