// Package revision decides which text of each policy is live, and which policies apply to a cluster.
// It may import enroll, policy, internal/feature, internal/store and internal/rollout.
//
// Checker follows the edits to a policy. A valid text that has been left alone for a minute becomes
// a numbered revision, and goes live: verdict.go has that rule. Loader compiles the live revisions
// into a Catalog, whose Select gives each cluster the revisions that it may have.
//
// Rollouts reads what rollout.Next needs and stores what it returns. format1.go has it take over
// the rollouts that format 1 left open.
package revision
