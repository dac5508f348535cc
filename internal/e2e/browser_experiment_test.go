package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/testing/labfiles"
)

// classesOfJob returns the class of each sample that a job was given.
func classesOfJob(job api.Job) map[string]string {
	classes := map[string]string{}
	for _, sample := range job.Provenance.Samples {
		if sample.Class != nil {
			classes[sample.Name] = *sample.Class
		}
	}
	return classes
}

func TestPagesStartJobsOnTheClassesShown(t *testing.T) {
	h := start(t)
	simulated := small(t)
	e := h.upload(
		data(labfiles.TSV(t, simulated.Wide().Columns)),
		sheet("sample\tclass\nS01\ta\nS02\ta\nS03\ta\nS04\tb\nS05\tb\n"),
	)
	v := newVisitor(t, h, "/experiments/"+e.ID.String())

	v.sees("have no class: S06")
	v.fill("Class of S06", "a")
	v.do(chromedp.KeyEvent(kb.Tab))
	v.noLongerSees("have no class")
	v.sees("Everything is saved.")

	// The first change never arrives. The second is made on a link that is back, but slow.
	v.network.fail(dropRequests, "")
	v.fill("Class of S06", "b")
	v.do(chromedp.KeyEvent(kb.Tab))
	v.sees("The server is away")
	v.network.fail(delayRequests, "PATCH")
	v.fill("Class of S03", "c")
	v.choose("Baseline", "a")
	v.choose("Case", "b")
	v.press("Start")
	v.sees("The job starts once the changes to the samples are saved.")
	assert.Equal(t, 2, evaluated[int](v, `document.querySelectorAll(".unsaved").length`))
	assert.Empty(t, listAll[api.Job](h, "/v1/jobs"))
	v.look("unsaved")

	v.network.repair()
	v.sees("Run again with changes")
	jobs := listAll[api.Job](h, "/v1/jobs")
	require.Len(t, jobs, 1)
	assert.Equal(t, map[string]string{"S01": "a", "S02": "a", "S03": "c", "S04": "b", "S05": "b", "S06": "b"}, classesOfJob(jobs[0]))

	// A change that is refused holds the job back, and so does one from another tab.
	v.press("Run again with changes")
	v.holds("Baseline", "a")
	v.pasteColumn("External id of S01", "same", "same")
	v.press("Start")
	v.sees("the changes to the samples were refused")
	v.press("Discard the changes")
	relabelled := h.send(http.MethodPatch, "/v1/experiments/"+e.ID.String(), `{"samples": [{"name": "S03", "class": "a"}]}`)
	require.Equal(t, http.StatusOK, relabelled.status)
	v.press("Start")
	v.sees("someone else has changed the samples")
	v.holds("Class of S03", "a")
	assert.Len(t, listAll[api.Job](h, "/v1/jobs"), 1)

	// A cell is saved even if the screen is left from inside it.
	v.fill("Class of S03", "typed last")
	v.run(`history.back()`)
	eventually(t, func() bool { return strings.Contains(h.get("/v1/experiments/"+e.ID.String()), "typed last") }, "the save")
}

func TestPagesEditAnExperimentAndPickFromIt(t *testing.T) {
	h := start(t)
	e := h.store(small(t))
	v := newVisitor(t, h, "/experiments/"+e.ID.String())

	v.press("Rename")
	v.fill("Name", "<i>renamed")
	v.press("Save")
	v.sees("<i>renamed")
	v.press("Add a column")
	v.fill("Name of the column", "day")
	v.press("Add")
	v.pasteColumn("day of S01", "x", "y", "z", "x", "y", "z")

	v.choose("Method", "linear")
	v.choose("Baseline", "sensitive")
	v.tick("Blocks: day")
	v.press("no sample")
	v.tick("Exclude S02.1")
	v.look("experiment")
	v.tabsToEverything()
	v.press("Start")
	v.sees("Findings")
	job := listAll[api.Job](h, "/v1/jobs")[0]
	assert.Equal(t, []any{"day"}, job.Params["blocks"])
	assert.Equal(t, []any{"S02.1"}, job.Params["exclude"])
	assert.Equal(t, map[string]string{"day": "z"}, job.Provenance.Samples[5].Metadata)

	// The overview is run once, and then only opened.
	for range 2 {
		v.press("<i>renamed")
		v.sees("Exclude: S02.1")
		v.press("See the overview")
		v.sees("Findings")
	}
	assert.Len(t, listAll[api.Job](h, "/v1/jobs"), 2)

	v.press("Delete")
	v.press("Remove the column day")
	v.until(controlNamed("day of S01") + ` === undefined`)
	assert.Len(t, listAll[api.Job](h, "/v1/jobs"), 1)
	assert.Empty(t, listAll[api.Experiment](h, "/v1/experiments")[0].Samples[0].Metadata)
	v.press("Delete")
	v.sees("This project has no experiments yet.")
}
