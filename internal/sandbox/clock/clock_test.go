package clock

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestTasksInterleaveAndSleepsOverlap(t *testing.T) {
	c := NewSimulated()
	var got []string
	note := func(what string) { got = append(got, fmt.Sprint(what, "@", c.Now().Sub(Start))) }
	for _, name := range []string{"a", "b"} {
		c.Go(func() {
			for _, d := range []time.Duration{0, 5 * time.Second} {
				note(name)
				if err := c.Sleep(t.Context(), d); err != nil {
					t.Error(err)
				}
			}
			note(name)
		})
	}
	c.AfterFunc(3*time.Second, func() { note("timer") })
	c.AfterFunc(6*time.Second, func() { note("too late") })
	c.Run(5 * time.Second)

	want := []string{"a@0s", "b@0s", "a@0s", "b@0s", "timer@3s", "a@5s", "b@5s"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSleepOutsideATaskRunsTheClock(t *testing.T) {
	c := NewSimulated()
	fired := false
	c.AfterFunc(time.Second, func() { fired = true })
	if err := c.Sleep(t.Context(), time.Minute); err != nil {
		t.Fatal(err)
	}
	if passed := c.Now().Sub(Start); !fired || passed != time.Minute {
		t.Errorf("fired = %v after %v, want true after 1m", fired, passed)
	}
}

func TestSleepReportsACancelledContext(t *testing.T) {
	c := NewSimulated()
	ctx, cancel := context.WithCancel(t.Context())
	var err error
	c.Go(func() { err = c.Sleep(ctx, time.Minute) })
	c.AfterFunc(time.Second, cancel)
	c.Run(time.Minute)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func TestStopEndsSleepersAndDropsTimers(t *testing.T) {
	c := NewSimulated()
	var err error
	c.Go(func() { err = c.Sleep(t.Context(), time.Hour) })
	c.AfterFunc(time.Minute, func() { t.Error("a timer fired after Stop") })
	c.Run(0)
	c.Stop()
	if !errors.Is(err, ErrStopped) {
		t.Errorf("got %v, want ErrStopped", err)
	}
}

func TestRealRunsFaster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewReal(60)
		wall, start := time.Now(), c.Now()
		fired := make(chan time.Duration, 1)
		c.AfterFunc(time.Minute, func() { fired <- c.Now().Sub(start) })
		stopped := make(chan error, 1)
		c.Go(func() { stopped <- c.Sleep(t.Context(), time.Hour) })
		c.Run(2 * time.Minute)
		c.Stop()

		if got := time.Since(wall); got != 2*time.Second {
			t.Errorf("2m took %v on the wall clock, want 2s", got)
		}
		if got := <-fired; got != time.Minute {
			t.Errorf("the timer fired after %v, want 1m", got)
		}
		if err := <-stopped; !errors.Is(err, ErrStopped) {
			t.Errorf("got %v, want ErrStopped", err)
		}
	})
}
