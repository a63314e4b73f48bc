package push

import (
	"encoding/json"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/internal/sandbox/clock"
	"github.com/fleet-enroller/enroller/internal/testenv"
)

type pushBody struct {
	Message struct {
		Data        []byte
		Attributes  map[string]string
		MessageID   string
		PublishTime time.Time
	}
	Subscription    string
	DeliveryAttempt int
}

type rig struct {
	*testing.T
	clock *clock.Simulated
	sub   *Subscription
	topic *Topic
}

func newRig(t *testing.T, hook Hook, answer func(rig, pushBody) int) rig {
	r := rig{T: t, clock: clock.NewSimulated()}
	r.sub = NewSubscription(Config{Clock: r.clock, Hook: hook})
	var err error
	if r.topic, err = NewTopic("ops", "work", r.sub); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.sub.Close()
		r.clock.Stop()
		r.topic.Close()
	})
	r.sub.Attach(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var body pushBody
		if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
			t.Error(err)
		}
		w.WriteHeader(answer(r, body))
	}))
	return r
}

func (r rig) publish(data string) {
	if err := r.topic.Publish([]byte(data), map[string]string{"k": "v"}); err != nil {
		r.Fatal(err)
	}
}

func (r rig) elapsed() time.Duration { return r.clock.Now().Sub(clock.Start) }

func TestRedeliveryBacksOffThenDeadLetters(t *testing.T) {
	var at []time.Duration
	r := newRig(t, nil, func(r rig, b pushBody) int {
		at = append(at, r.elapsed())
		m := b.Message
		if b.DeliveryAttempt != len(at) || b.Subscription != "projects/ops/subscriptions/work" || m.MessageID != "m0" ||
			string(m.Data) != "hello" || m.Attributes["k"] != "v" || !m.PublishTime.Equal(clock.Start) {
			t.Errorf("attempt %d: got %+v", len(at), b)
		}
		return http.StatusServiceUnavailable
	})
	r.publish("hello")
	r.clock.Run(24 * time.Hour)

	var gaps []int
	for i := 1; i < len(at); i++ {
		gaps = append(gaps, int((at[i] - at[i-1]).Seconds()))
	}
	want := append([]int{10, 20, 40, 80, 160, 320}, slices.Repeat([]int{600}, 13)...)
	if !slices.Equal(gaps, want) {
		t.Errorf("gaps in seconds = %v, want %v", gaps, want)
	}
	dead := []DeadLetter{{"m0", 20, 503, "hello", map[string]string{"k": "v"}}}
	if diff := cmp.Diff(dead, r.sub.DeadLetters()); diff != "" {
		t.Error(diff)
	}
}

func TestSixteenAtATime(t *testing.T) {
	started := map[time.Duration]int{}
	r := newRig(t, nil, func(r rig, _ pushBody) int {
		started[r.elapsed()]++
		_ = r.clock.Sleep(t.Context(), time.Second)
		return http.StatusNoContent
	})
	for range 40 {
		r.publish("x")
	}
	r.sub.Mark()
	r.publish("unmarked")
	r.clock.Run(time.Second)
	if all, marked := r.sub.Outstanding(); all != 25 || marked != 24 {
		t.Errorf("outstanding = %d, marked %d; want 25 and 24", all, marked)
	}
	r.clock.Run(time.Minute)
	if diff := cmp.Diff(map[time.Duration]int{0: 16, time.Second: 16, 2 * time.Second: 9}, started); diff != "" {
		t.Error(diff)
	}
}

func TestHookDropsDoublesAndDelays(t *testing.T) {
	fates := map[string]Fate{"drop": {Drop: true}, "double": {Double: true}, "delay": {Delay: time.Minute}}
	var got []string
	r := newRig(t, func(d Delivery) Fate { return fates[string(d.Data)] }, func(r rig, b pushBody) int {
		got = append(got, string(b.Message.Data)+"@"+r.elapsed().String())
		return http.StatusOK
	})
	for _, data := range []string{"delay", "drop", "double"} {
		r.publish(data)
	}
	r.clock.Run(time.Hour)
	if want := []string{"double@0s", "double@0s", "delay@1m0s"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPanicIsRedeliveredAndReported(t *testing.T) {
	attempts := 0
	r := newRig(t, nil, func(_ rig, b pushBody) int {
		switch attempts = b.DeliveryAttempt; attempts {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			panic("boom")
		}
		return http.StatusOK
	})
	r.publish("x")
	r.clock.Run(time.Hour)
	if err := r.sub.Panicked(); attempts != 3 || err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("%d attempts and %v, want 3 and the panic", attempts, err)
	}
}

func TestDeliveredMessagesAreNotKept(t *testing.T) {
	testenv.Slow(t, "delivers 100,000 messages")
	delivered := 0
	r := newRig(t, nil, func(rig, pushBody) int { delivered++; return http.StatusOK })
	heapAfter := func(messages int) int64 {
		for range messages {
			r.publish("x")
		}
		r.clock.Run(0)
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heapAfter(1000)
	if grown := heapAfter(99_000) - before; grown > 1<<20 || delivered != 100_000 {
		t.Errorf("the heap grew by %d bytes over %d deliveries", grown, delivered)
	}
}
