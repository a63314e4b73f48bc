package trigger

import (
	"encoding/json"

	"github.com/fleet-enroller/enroller/enroll"
)

// SenderAttribute, set to Sender, marks the messages that the function sends to itself.
const (
	SenderAttribute = "sender"
	Sender          = "fleet-enroller"
)

// Message is one that the function sends to itself. Like any other it only says what to look at,
// so a forged one can do no more than a re-trigger.
type Message struct {
	Cluster   string `json:"cluster,omitempty"`
	Trigger   string `json:"trigger,omitempty"`
	Retrigger string `json:"retrigger,omitempty"`
	DryRun    bool   `json:"dryRun,omitempty"`
	IfDue     bool   `json:"ifDue,omitempty"`

	CheckPolicy string `json:"checkPolicy,omitempty"`
	Task        string `json:"task,omitempty"`
	Rollouts    bool   `json:"rollouts,omitempty"`
}

// MessageFor returns the message that makes a request.
func MessageFor(req enroll.Request) Message {
	return Message{Cluster: req.Target.String(), Trigger: req.Trigger, Retrigger: req.Retrigger, DryRun: req.DryRun, IfDue: req.IfDue}
}

func fromOwn(data []byte) Work {
	const longest = 2000
	var m Message
	if err := json.Unmarshal(data, &m); err != nil || len(m.Trigger)+len(m.Retrigger) > longest {
		return reject("the message has the attribute %s=%s but is not one of ours: leave the attribute out", SenderAttribute, Sender)
	}
	switch {
	case m.Rollouts:
		return Work{Kind: Reports}
	case m.Task != "":
		return Work{Kind: Task, TaskID: m.Task}
	case m.CheckPolicy != "":
		return Work{Kind: PolicyChanged, Policy: m.CheckPolicy}
	}
	target, err := enroll.ParseTarget(m.Cluster)
	if err != nil {
		return reject("%s", err)
	}
	return Work{Kind: Cluster, Request: enroll.Request{Target: target, Trigger: m.Trigger, Retrigger: m.Retrigger, DryRun: m.DryRun, IfDue: m.IfDue}}
}
