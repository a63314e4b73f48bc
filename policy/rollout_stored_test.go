package policy_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fleet-enroller/enroller/policy"
)

// A Rollout is stored as JSON in policyStatus/{id}.rollout.settings. It has no JSON tags, and its
// reader ignores errors, so renaming a field or changing its type would silently lift a pause or
// drop the waves. Deployed databases hold these texts: never update them. A new field must be
// left out of the JSON while it is unset.
func TestStoredRolloutIsFrozen(t *testing.T) {
	cases := []struct {
		name    string
		rollout policy.Rollout
		stored  string
	}{
		{
			name:    "nothing set",
			rollout: policy.Rollout{},
			stored:  `{"Waves":null,"Soak":0,"MaxFailures":0,"Paused":false,"Canaries":null}`,
		},
		{
			name: "the defaults",
			rollout: policy.Rollout{
				Waves: []policy.Wave{{Count: 1}, {Percent: 10}, {Percent: 100}},
				Soak:  10 * time.Minute,
			},
			stored: `{"Waves":[{"Count":1,"Percent":0},{"Count":0,"Percent":10},{"Count":0,"Percent":100}],` +
				`"Soak":600000000000,"MaxFailures":0,"Paused":false,"Canaries":null}`,
		},
		{
			name: "everything set",
			rollout: policy.Rollout{
				Waves:       []policy.Wave{{Count: 2}, {Percent: 12.5}, {Percent: 100}},
				Soak:        90 * time.Second,
				MaxFailures: 3,
				Paused:      true,
				Canaries:    map[string]string{"tier": "canary", "env": "dev"},
			},
			stored: `{"Waves":[{"Count":2,"Percent":0},{"Count":0,"Percent":12.5},{"Count":0,"Percent":100}],` +
				`"Soak":90000000000,"MaxFailures":3,"Paused":true,"Canaries":{"env":"dev","tier":"canary"}}`,
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			written, err := json.Marshal(c.rollout)
			if err != nil {
				t.Fatal(err)
			}
			if string(written) != c.stored {
				t.Errorf("it is stored as\n%s\nwant\n%s", written, c.stored)
			}

			var read policy.Rollout
			if err := json.Unmarshal([]byte(c.stored), &read); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.rollout, read); diff != "" {
				t.Errorf("the stored text is read differently (-want +got):\n%s", diff)
			}
		})
	}
}
