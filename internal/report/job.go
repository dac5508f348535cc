package report

import (
	"time"

	"dmh/internal/experiment"
)

// Job is what was recorded of a job that has succeeded.
type Job struct {
	ID, ExternalID string
	Build          string
	FinishedAt     time.Time
	Experiment     Experiment

	Findings  []string
	Methods   string
	Warnings  []string       // the job's, and then the upload's
	TableRows map[string]int // by the table's name

	// Provenance goes into the archive as JSON.
	Provenance any
}

// Experiment is what was recorded of the job's input.
type Experiment struct {
	ID, ExternalID string
	Name           string
	SHA256         string
	Probes         int
	Files          []experiment.File
}
