// Package methods has the one list of methods.
package methods

import "dmh/internal/analysis"

// Prepare checks a request and resolves its defaults.
var Prepare = analysis.Prepare

// Run carries out a plan.
var Run = analysis.Run
