package enroll

import (
	"testing"
	"time"
)

func TestHandling(t *testing.T) {
	event, tick := Request{Trigger: "audit"}, Request{IfDue: true}
	lease := &Lease{Holder: "another", Until: fromNow(time.Minute)}
	retrying := Record{State: Retrying, NextAttemptAt: fromNow(time.Minute)}
	tests := []struct {
		name    string
		request Request
		record  Record
		ledger  ledger
		want    handling
	}{
		{name: "an event for a new cluster", request: event, want: runNow},
		{name: "an event before the next attempt", request: event, record: retrying, want: runNow},
		{name: "an event before Retry-After ends", request: event, record: retrying, ledger: ledger{NotBefore: fromNow(time.Minute)}, want: queueIt},
		{name: "an event after Retry-After has ended", request: event, record: retrying, ledger: ledger{NotBefore: noon}, want: runNow},
		{name: "an event during another run", request: event, record: Record{Lease: lease}, want: queueIt},
		{name: "an event after a lease has run out", request: event, record: Record{Lease: &Lease{Until: noon}}, want: runNow},
		{name: "the tick, when it is due", request: tick, record: Record{NextAttemptAt: noon}, want: runNow},
		{name: "the tick, too early", request: tick, record: retrying, want: notDue},
		{name: "the tick, for a cluster at rest", request: tick, want: notDue},
		{name: "the tick, during another run", request: tick, record: Record{Lease: lease, NextAttemptAt: lease.Until}, want: notDue},
		{name: "a newer record is not even queued on", request: event, record: Record{SchemaVersion: SchemaVersion + 1, Lease: lease}, want: newerRecord},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			checkEqual(t, "handling", tt.request.handling(tt.record, tt.ledger, noon), tt.want)
		})
	}
}

func TestQueuedOn(t *testing.T) {
	tests := []struct {
		name    string
		request Request
		record  Record
		want    Queued
	}{
		{name: "an event", request: Request{Trigger: "audit", Creator: "ana"}, want: Queued{Trigger: "audit", Creator: "ana"}},
		{name: "the tick", request: Request{IfDue: true}, want: Queued{Trigger: "tick"}},
		{
			name:    "a dry run asks for no write, ends no wait, and notes the schedule",
			request: Request{Trigger: "re-trigger", Retrigger: "message-1", DryRun: true},
			record:  Record{NextAttemptAt: noon},
			want:    Queued{DryRun: true, DueAt: noon},
		},
		{
			name:    "the first trigger and creator stay, and the latest message",
			request: Request{Trigger: "re-trigger", Retrigger: "message-2", Creator: "ben"},
			record:  Record{Queued: &Queued{Trigger: "audit", Retrigger: "message-1", Creator: "ana"}},
			want:    Queued{Trigger: "audit", Retrigger: "message-2", Creator: "ana"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "queued", tt.request.queuedOn(tt.record), tt.want) })
	}
}

func TestWithQueued(t *testing.T) {
	dryRun := Request{Trigger: "re-trigger", DryRun: true}
	tests := []struct {
		name    string
		request Request
		record  Record
		want    Request
	}{
		{name: "nothing is queued", request: dryRun, want: dryRun},
		{
			name:   "the tick takes over what is queued",
			record: Record{Queued: &Queued{Trigger: "audit", Retrigger: "message-1", Creator: "ana"}},
			want:   Request{Trigger: "audit", Retrigger: "message-1", Creator: "ana"},
		},
		{name: "the tick runs a queued dry run as one", record: Record{Queued: &Queued{DryRun: true}}, want: dryRun},
		{name: "a queued dry run does not hold back an event", request: Request{Trigger: "audit"}, record: Record{Queued: &Queued{DryRun: true}}, want: Request{Trigger: "audit"}},
		{name: "a dry run does not hold back a queued event", request: dryRun, record: Record{Queued: &Queued{Trigger: "audit"}}, want: Request{Trigger: "re-trigger"}},
		{name: "nor the work of a worker that died", record: Record{Queued: &Queued{DryRun: true}, Lease: &Lease{Until: noon}}, want: Request{Trigger: "re-trigger"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { checkEqual(t, "request", tt.request.withQueued(tt.record), tt.want) })
	}
}
