package e2e_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
)

func TestPagesRecoverWhenTheServerIsBack(t *testing.T) {
	h := start(t, withWorkers(0))
	e := h.store(small(t))
	cancelled := h.post(e)
	job := h.post(e)
	v := newVisitor(t, h, "/jobs/"+cancelled.ID.String())

	// A job without results still shows what it was given.
	v.press("Cancel")
	v.sees("cancelled")
	v.sees("Baseline\nsensitive")
	v.sees("S06\tresistant")

	v.open("/jobs/" + job.ID.String())
	v.sees("queued")
	v.look("queued")
	v.network.fail(dropRequests, "")
	v.sees("The server is away")
	startOn(t, h.db).await(job)
	v.network.repair()
	v.sees("Findings")
	v.noLongerSees("The server is away")

	v.network.fail(dropRequests, "")
	v.press("Jobs")
	v.sees("The server is away")
	v.network.repair()
	v.sees("Baseline: sensitive\nCase: resistant")
	v.look("jobs")
}

func TestPagesExploreAJob(t *testing.T) {
	h := start(t)
	simulation, err := simulate.Islands{Seed: 1, Islands: 50, Samples: 8, Hyper: 0.2}.Simulate()
	require.NoError(t, err)
	genes := simulation.Experiment.Probes.Gene
	for i := range genes {
		genes[i] = "<u>" + genes[i]
	}
	e := h.store(simulation.Experiment)
	job := h.run(e, "quantile", params{"baseline": "sensitive"})
	scores := h.rows(job, "scores")
	require.Len(t, scores, 50)
	v := newVisitor(t, h, "/jobs/"+job.ID.String()+"?table=scores")

	// However quickly they are pressed on a slow link, Next and Previous stop at the ends.
	v.sees("1–20 of 50")
	for _, end := range []struct{ button, rows string }{{"Next", "41–50 of 50"}, {"Previous", "1–20 of 50"}} {
		v.network.fail(delayRequests, "/scores")
		v.focus(end.button)
		v.do(chromedp.KeyEvent(strings.Repeat(kb.Enter, 6)))
		assert.NotRegexp(t, `page=([4-9]|0|-)`, evaluated[string](v, `location.hash`))
		v.network.repair()
		v.sees(end.rows)
	}
	v.open("/jobs/" + job.ID.String() + "?table=scores&page=99")
	v.sees("41–50 of 50")

	// The address holds the view.
	island, _ := scores[33]["island"].(string)
	gene, _ := scores[33]["gene"].(string)
	v.fill("Search", gene)
	v.sees("1–1 of 1")
	v.do(chromedp.Reload())
	v.holds("Search", gene)
	v.sees(gene)
	_, bed := v.download("BED")
	assert.Equal(t, 1, strings.Count(bed, island))

	v.press(island)
	v.until(`document.querySelector("dialog img")?.naturalWidth > 0`)
	v.look("locus")
	v.do(chromedp.KeyEvent(kb.Escape))
	v.until(`document.activeElement.textContent === ` + strconv.Quote(island))

	v.press(titleOfFigure(h, job, "island"))
	v.fill("Find by island or gene", gene)
	v.choose("Island", island)
	_, svg := v.download("SVG")
	assert.Contains(t, svg, island)
	_, pdf := v.download("PDF")
	assert.True(t, strings.HasPrefix(pdf, "%PDF"))
	v.press("What the columns mean")
	v.look("island-job")
	v.tabsToEverything()

	// A job that fails shows what it was given, and can be corrected.
	v.press("Run again with changes")
	v.choose("Method", "quantile-sweep")
	v.fill("Methylated", genes[0]+"\n"+gene+"\n")
	v.fill("Unmethylated", "NO1, NO2, NO3")
	v.sees("2 names")
	v.press("Start")
	v.sees("failed Started")
	v.sees("Unmethylated\nNO1, NO2, NO3")
	v.sees("S08\tresistant")
	v.look("failed")
	v.press("Run again with changes")
	v.holds("Methylated", genes[0]+"\n"+gene)
}

// titleOfFigure returns the title of a job's first figure that has a subject.
func titleOfFigure(h *harness, job *api.Job, subject string) string {
	h.tb.Helper()
	for _, method := range decode[api.MethodList](h.tb, h.get("/v1/methods")).Items {
		for _, figure := range method.Figures {
			if method.Name == job.Method && figure.Subject != nil && *figure.Subject == subject {
				return figure.Title
			}
		}
	}
	require.FailNow(h.tb, "the job has no figure of one "+subject)
	return ""
}
