// Package gcp reads and writes GKE, GKE Hub, Resource Manager and Secret Manager through Google's
// client libraries, and classifies their errors. It decides nothing about what to write.
// It may import enroll, policy and internal/feature.
//
// Client looks at one cluster at a time, and Bulk at many. One request goes through call, and a
// paged list through eachPage: both keep to the rate limit and classify errors.
// To send a new kind of step, add a row to senders in write.go.
package gcp
