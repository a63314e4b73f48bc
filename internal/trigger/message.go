package trigger

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fleet-enroller/enroller/enroll"
)

const (
	// byMessageID stands in for a message's id until Read knows it.
	byMessageID = "?"
	usage       = `send JSON with one of "cluster", "project", "policy" or "all": true, and optionally "dryRun"`
)

func fromPush(body []byte) Work {
	var push struct {
		Message struct {
			Data           []byte
			Attributes     map[string]string
			MessageID      string `json:"messageId"`
			MessageIDSnake string `json:"message_id"`
		}
	}
	if err := json.Unmarshal(body, &push); err != nil {
		return reject("not a Pub/Sub message: %.200s", err)
	}
	work := fromMessage(push.Message.Data, push.Message.Attributes)
	work.ID = cmp.Or(push.Message.MessageID, push.Message.MessageIDSnake)
	return work
}

func fromMessage(data []byte, attributes map[string]string) Work {
	if attributes[SenderAttribute] == Sender {
		return fromOwn(data)
	}
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if !utf8.Valid(data) {
		return reject("the message is not text: %s", usage)
	}
	asked := asked{}
	switch {
	case bytes.HasPrefix(data, []byte("{")):
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(data, &fields); err != nil {
			return reject("the message is not valid JSON (%.200s): %s", err, usage)
		}
		if fields["protoPayload"] != nil {
			return fromAudit(data)
		}
		if fields["logName"] != nil {
			return ignore("the log entry is not an audit entry")
		}
		if err := asked.addJSON(fields); err != nil {
			return reject("%s", err)
		}
	case len(data) > 0:
		asked["cluster"] = cmp.Or(unquoted(data), string(data))
	}
	if err := asked.addAttributes(attributes); err != nil {
		return reject("%s", err)
	}
	return asked.work()
}

// asked is what a person's message says, by key.
type asked map[string]string

var (
	// messageKeys are the keys that a message may have.
	messageKeys = []string{"cluster", "project", "policy", "all", "tick", "dryrun"}
	// settingKeys are the fields of a policy that a sender might expect to work as attributes.
	settingKeys    = []string{"mode", "match", "fleet", "features", "onconflict", "followdefaults", "rollout"}
	dropSeparators = strings.NewReplacer("_", "", "-", "", " ", "")
)

// foldKey reduces a key to what all its spellings share: dry_run and DryRun both become dryrun.
func foldKey(typed string) string { return dropSeparators.Replace(strings.ToLower(typed)) }

func (a asked) add(typed, value string) error {
	key := foldKey(typed)
	if !slices.Contains(messageKeys, key) {
		return fmt.Errorf("unknown key %.100q, and a message cannot carry settings: %s", typed, usage)
	}
	value = strings.TrimSpace(value)
	if old, twice := a[key]; twice && old != value {
		return fmt.Errorf("%s is given twice, with different values", key)
	}
	a[key] = value
	return nil
}

func (a asked) addJSON(fields map[string]json.RawMessage) error {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if string(fields[key]) == "null" {
			continue
		}
		if err := a.add(key, unquoted(fields[key])); err != nil {
			return err
		}
	}
	return nil
}

// unquoted returns the text of a JSON string. It returns anything else as it was typed.
func unquoted(data []byte) string {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return string(data)
	}
	return text
}

// addAttributes passes over attributes that are not ours, since clients add their own for tracing.
// One that looks like a setting, or like a misspelt dryRun, is an error rather than ignored.
func (a asked) addAttributes(attributes map[string]string) error {
	for _, typed := range slices.Sorted(maps.Keys(attributes)) {
		key := foldKey(typed)
		if slices.Contains(messageKeys, key) || slices.Contains(settingKeys, key) || strings.HasPrefix(key, "dry") {
			if err := a.add(typed, attributes[typed]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a asked) work() Work {
	flags := map[string]bool{}
	for _, key := range []string{"all", "tick", "dryrun"} {
		if text, given := a[key]; given {
			on, err := strconv.ParseBool(strings.ToLower(text))
			if err != nil {
				return reject("%s must be true or false, not %.100q", key, text)
			}
			flags[key] = on
			// What stays in a is what to look at. A flag that is off is not that, and nor is dryRun.
			if !on || key == "dryrun" {
				delete(a, key)
			}
		}
	}
	if len(a) != 1 {
		return reject("the message names %d things to look at: %s", len(a), usage)
	}
	work := Work{Kind: Bulk, Request: enroll.Request{Trigger: "re-trigger", Retrigger: byMessageID, DryRun: flags["dryrun"]}}
	switch key := slices.Collect(maps.Keys(a))[0]; key {
	case "tick":
		return Work{Kind: Tick}
	case "cluster":
		target, err := enroll.ParseTarget(a[key])
		if err != nil {
			return reject("%s", err)
		}
		work.Kind, work.Request.Target = Cluster, target
	case "project":
		work.Project = strings.TrimPrefix(a[key], "projects/")
		if !enroll.IsProject(work.Project) {
			return reject("%.100q is not a project's id or number", a[key])
		}
	case "policy":
		work.Policy = strings.TrimPrefix(a[key], "policies/")
		if work.Policy == "" || strings.Contains(work.Policy, "/") {
			return reject("%.100q is not a policy's id", a[key])
		}
	}
	return work
}
