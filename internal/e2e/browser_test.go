package e2e_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/simulate"
)

var screenshots = flag.String("screenshots", "", "a folder to save each page in, wide and narrow")

// visitor is a user in headless Chromium.
type visitor struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

func newVisitor(t *testing.T) *visitor {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.WSURLReadTimeout(time.Minute))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	v := &visitor{t: t, ctx: ctx, downloads: t.TempDir()}
	_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: v.downloads})
	if errors.Is(err, exec.ErrNotFound) && os.Getenv("CI") != "true" {
		t.Skip("Chromium is not installed")
	}
	require.NoError(t, err)
	console := chromedp.Console(ctx)
	go func() {
		for message, err := range console {
			// The browser itself notes each 4xx, which a refused request is meant to get.
			if err == nil && message.Type != "debug" && !strings.Contains(message.Text, "status of 422") {
				t.Errorf("in the console: %s", message)
			}
		}
	}()
	return v
}

func (v *visitor) do(actions ...chromedp.Action[chromedp.Void]) {
	v.t.Helper()
	require.NoError(v.t, chromedp.Do(v.ctx, actions...))
}

// until waits until the page's script finds something true.
func (v *visitor) until(script string) {
	v.t.Helper()
	if _, err := chromedp.Run(v.ctx, chromedp.Poll[bool](script, chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		text, _ := chromedp.Run(v.ctx, chromedp.Text(chromedp.CSS("body")))
		require.FailNow(v.t, "never true: "+script, "%v\n%s", err, text)
	}
}

func (v *visitor) sees(text string) {
	v.t.Helper()
	v.until(`document.body.innerText.includes(` + strconv.Quote(text) + `)`)
}

// press works a button from the keyboard.
func (v *visitor) press(label string) {
	v.t.Helper()
	button := `[...document.querySelectorAll("button")].find((b) => b.textContent === ` + strconv.Quote(label) + `)`
	v.until(button + ` !== undefined`)
	v.do(chromedp.Evaluate[chromedp.Void](button+`.focus()`), chromedp.KeyEvent(kb.Enter))
}

// choose picks an option of a menu by its number.
func (v *visitor) choose(menu string, option int) {
	v.t.Helper()
	v.until(`document.querySelector(` + strconv.Quote(menu) + `)?.options.length > ` + strconv.Itoa(option))
	v.do(chromedp.Focus(chromedp.CSS(menu)), chromedp.KeyEvent(strings.Repeat(kb.ArrowDown, option)))
}

func (v *visitor) check(paths ...string) {
	v.t.Helper()
	v.sees("Drop tables")
	v.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), paths))
	v.sees(filepath.Base(paths[0]))
	v.press("Check how they are read")
}

func (v *visitor) download(label, name string) string {
	v.t.Helper()
	v.press(label)
	var content []byte
	eventually(v.t, func() bool {
		content, _ = os.ReadFile(filepath.Join(v.downloads, name))
		return len(content) > 0
	}, name)
	require.NoError(v.t, os.Remove(filepath.Join(v.downloads, name)))
	return string(content)
}

// look checks that the page fits a phone, and saves it if asked to.
func (v *visitor) look(name string) {
	v.t.Helper()
	for _, width := range []int64{380, 1200} {
		v.do(chromedp.EmulateViewport(width, 800))
		v.until(`document.documentElement.scrollWidth <= innerWidth && document.scripts.length === 1`)
		if *screenshots != "" {
			image, err := chromedp.Run(v.ctx, chromedp.FullScreenshot(100))
			require.NoError(v.t, err)
			require.NoError(v.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+strconv.FormatInt(width, 10)+".png"), image, 0o600))
		}
	}
}

func saved(t *testing.T, simulation simulate.Simulation) (data, samples string) {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, simulation.Save(folder))
	return filepath.Join(folder, simulate.DataFile), filepath.Join(folder, simulate.SamplesFile)
}

func TestFromUploadToLociInABrowser(t *testing.T) {
	admin := start(t)
	_, h := admin.newProject("lab")
	v := newVisitor(t)
	latestLoci := func() string {
		v.sees("succeeded")
		return h.tsv(&listAll[api.Job](h, "/v1/jobs")[0], "loci")
	}
	v.do(chromedp.Navigate(h.url))
	v.sees("Sign in")
	v.look("sign-in")
	v.do(chromedp.KeyEvent(h.key + kb.Enter))

	broken := filepath.Join(t.TempDir(), "broken.tsv")
	require.NoError(t, os.WriteFile(broken, []byte(tinyTable+"r\t0\t<b>n.d.\t5\n"), 0o600))
	v.check(broken)
	v.sees(`broken.tsv, line 4, column 3 (A.1.digested): "<b>n.d." is not a number`)
	v.look("refused")
	v.press("remove")

	v.check(saved(t, simulate.Simulation{Experiment: withHostileNames(small(t))}))
	v.sees("6 samples and 1500 probes")
	v.look("reading")
	assert.Empty(t, listAll[api.Experiment](h, "/v1/experiments"))
	v.press("Store this experiment")
	v.sees("Quality of the arrays")
	v.press("Start")
	v.sees("baseline is required")
	v.choose("select[name=baseline]", 1)
	v.look("experiment")
	v.press("Start")
	assert.Equal(t, latestLoci(), v.download("Whole table as TSV", "loci.tsv"))
	v.sees(`=<script>&"'`)
	v.until(`document.querySelector("figure img")?.naturalWidth > 0`)
	v.look("job")

	v.press("rank")
	v.until(`document.querySelector("th[aria-sort=ascending]") !== null`)
	v.do(chromedp.SendKeys(chromedp.CSS("input[type=search]"), "no such probe"))
	v.sees("No rows.")
	v.do(chromedp.KeyEvent(strings.Repeat(kb.Backspace, len("no such probe"))), chromedp.Click(chromedp.CSS("a.brand")))

	islands, err := simulate.Islands{Seed: 1, Islands: 300, Samples: 8, Hyper: 0.1}.Simulate()
	require.NoError(t, err)
	table, _ := saved(t, islands)
	v.check(table)
	v.press("Store this experiment")
	v.sees("300 islands")
	for i, class := range []string{"normal", "normal", "tumour", "tumour"} {
		v.do(chromedp.SendKeys(chromedp.CSS(`[aria-label="Class of S0`+strconv.Itoa(i+1)+`"]`), class+kb.Tab))
		v.sees("Saved the class of S0" + strconv.Itoa(i+1))
	}
	v.choose("select[name=baseline]", 1)
	v.press("Start")
	assert.Equal(t, latestLoci(), v.download("Whole table as TSV", "loci.tsv"))
	v.sees("more methylated in tumour than in normal")
	assert.Contains(t, v.download("Report", "report.html"), "What was found")
	v.do(chromedp.Click(chromedp.CSS("button.locus")))
	v.until(`document.querySelector("dialog img")?.naturalWidth > 0`)
	v.look("locus")

	v.do(chromedp.KeyEvent(kb.Escape), chromedp.Click(chromedp.CSS("a.brand")))
	v.press("for quantile regression")
	v.sees("2000 islands")
	v.press("Sign out")
	v.sees("Sign in")
}
