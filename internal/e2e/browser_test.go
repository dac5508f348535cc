package e2e_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "a folder to save each page in, wide and narrow")

// browserPatience is how long a page may take to get somewhere. Only a failing test waits for it.
var browserPatience = flag.Duration("browser-patience", time.Minute, "how long to wait for a page")

const (
	phoneWidth   = 380
	desktopWidth = 1280

	// allControls is a script for everything on the page that can be worked.
	allControls = `[...document.querySelectorAll("a, button, input, select, textarea, summary")].filter((c) => c.checkVisibility())`

	// nameOf is a script for a function that gives a control's name, as a screen reader would.
	nameOf = `((c) => (c.ariaLabel ?? c.labels?.[0]?.textContent ?? c.textContent).trim())`
)

// visitor is a user in headless Chromium, who finds controls by their names and works them by keyboard.
type visitor struct {
	t         *testing.T
	ctx       context.Context
	network   *flakyNetwork
	downloads string
}

// newVisitor opens a page of the service, and signs in there with the harness's key.
func newVisitor(t *testing.T, h *harness, page string) *visitor {
	t.Helper()
	v := &visitor{t: t, network: newFlakyNetwork(t, h.url), downloads: t.TempDir()}
	v.launch()
	v.do(chromedp.EmulateViewport(desktopWidth, 900), chromedp.Navigate(v.network.url+"/#"+page))
	v.run(`window.confirm = () => true`)
	v.signIn(h.key)
	v.sees("Sign out")
	return v
}

func (v *visitor) launch() {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WSURLReadTimeout(time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root without it.
	}
	ctx, cancel := context.WithTimeout(v.t.Context(), 10*time.Minute)
	v.t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	v.t.Cleanup(cancel)
	v.ctx, cancel = chromedp.NewContext(ctx)
	v.t.Cleanup(cancel)

	_, err := chromedp.Call(v.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:     browser.SetDownloadBehaviorBehaviorAllow,
		DownloadPath: v.downloads,
	})
	if errors.Is(err, exec.ErrNotFound) && os.Getenv("CI") != "true" {
		v.t.Skip("Chromium is not installed")
	}
	require.NoError(v.t, err)
	v.watchConsole()
}

// watchConsole fails the test on an exception or a breach of the Content-Security-Policy.
func (v *visitor) watchConsole() {
	console := chromedp.Console(v.ctx)
	ended := make(chan struct{})
	v.t.Cleanup(func() { <-ended })
	go func() {
		defer close(ended)
		for message, err := range console {
			// The browser itself notes each request that fails, as many here are meant to.
			if err == nil && message.Type != "debug" && !strings.Contains(message.Text, "Failed to load resource") {
				v.t.Errorf("in the console: %s", message)
			}
		}
	}()
}

func (v *visitor) do(actions ...chromedp.Action[chromedp.Void]) {
	v.t.Helper()
	require.NoError(v.t, chromedp.Do(v.ctx, actions...))
}

func (v *visitor) run(script string) {
	v.t.Helper()
	v.do(chromedp.Evaluate[chromedp.Void](script, chromedp.EvalAwaitPromise))
}

// evaluated returns the value of a script.
func evaluated[T any](v *visitor, script string) T {
	v.t.Helper()
	value, err := chromedp.Run(v.ctx, chromedp.Evaluate[T](script))
	require.NoError(v.t, err)
	return value
}

// until waits until a script finds something true.
func (v *visitor) until(script string) {
	v.t.Helper()
	poll := chromedp.Poll[bool](script, chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(*browserPatience))
	if _, err := chromedp.Run(v.ctx, poll); err != nil {
		require.FailNow(v.t, "never true: "+script, "%v\n%s", err, v.text())
	}
}

func (v *visitor) text() string {
	v.t.Helper()
	return evaluated[string](v, `document.body.innerText`)
}

func (v *visitor) sees(text string) {
	v.t.Helper()
	v.until(`document.body.innerText.includes(` + strconv.Quote(text) + `)`)
}

func (v *visitor) noLongerSees(text string) {
	v.t.Helper()
	v.until(`!document.body.innerText.includes(` + strconv.Quote(text) + `)`)
}

// controlNamed returns a script for the first control of a name. An open dialog hides the others.
func controlNamed(name string) string {
	reachable := `(!document.querySelector("dialog[open]") || c.closest("dialog"))`
	return fmt.Sprintf(`%s.find((c) => %s(c) === %q && %s)`, allControls, nameOf, name, reachable)
}

// focus waits until a control can be worked, and moves to it.
func (v *visitor) focus(name string) {
	v.t.Helper()
	v.until(`((c) => {
		if (!c || c.matches(":disabled, [aria-disabled=true]")) return false;
		c.focus();
		return document.activeElement === c;
	})(` + controlNamed(name) + `)`)
}

func (v *visitor) press(name string) {
	v.t.Helper()
	v.focus(name)
	v.do(chromedp.KeyEvent(kb.Enter))
}

func (v *visitor) tick(name string) {
	v.t.Helper()
	v.focus(name)
	v.do(chromedp.KeyEvent(" "))
}

// fill replaces the text of a control, and stays in it.
func (v *visitor) fill(name, text string) {
	v.t.Helper()
	v.focus(name)
	v.run(`document.activeElement.select()`)
	_, err := chromedp.Call(v.ctx, input.InsertText, input.InsertTextParams{Text: text})
	require.NoError(v.t, err)
}

// pasteColumn pastes cells as a spreadsheet gives them. A headless browser has no clipboard to do it with.
func (v *visitor) pasteColumn(name string, cells ...string) {
	v.t.Helper()
	v.focus(name)
	v.run(`{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", ` + strconv.Quote(strings.Join(cells, "\r\n")+"\r\n") + `);
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
	}`)
}

// choose picks the option of a menu that has a value.
func (v *visitor) choose(name, value string) {
	v.t.Helper()
	v.until(fmt.Sprintf(`[...(%s?.options ?? [])].some((o) => o.value === %q && !o.disabled)`, controlNamed(name), value))
	v.focus(name)
	v.run(fmt.Sprintf(`document.activeElement.value = %q; document.activeElement.dispatchEvent(new Event("change"))`, value))
}

// holds waits until a control has a value.
func (v *visitor) holds(name, value string) {
	v.t.Helper()
	v.until(fmt.Sprintf(`%s?.value === %q`, controlNamed(name), value))
}

func (v *visitor) signIn(key string) {
	v.t.Helper()
	v.fill("Key", key)
	v.do(chromedp.KeyEvent(kb.Enter))
}

// open goes to a page as a link would.
func (v *visitor) open(page string) {
	v.t.Helper()
	v.run(`location.hash = ` + strconv.Quote(page))
}

// addFiles chooses files as every browser can. The page cannot read them again once they have changed.
func (v *visitor) addFiles(paths ...string) {
	v.t.Helper()
	v.sees("Drop files")
	v.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file][multiple]"), paths))
	v.sees(filepath.Base(paths[0]))
	v.noLongerSees("Looking at the files")
}

// drop drags files or folders onto the page.
func (v *visitor) drop(paths ...string) {
	v.t.Helper()
	v.focus("Choose files")
	place := evaluated[[]float64](v, `((box) => [box.x, box.y])(document.activeElement.getBoundingClientRect())`)
	const copyOperation = 1
	dragged := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copyOperation}
	steps := []input.DispatchDragEventType{
		input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop,
	}
	for _, step := range steps {
		event := input.DispatchDragEventParams{Type: step, X: place[0], Y: place[1], Data: dragged}
		_, err := chromedp.Call(v.ctx, input.DispatchDragEvent, event)
		require.NoError(v.t, err)
	}
	v.sees(filepath.Base(paths[0]))
	v.noLongerSees("Looking at the files")
}

// download presses a button, and returns the name and the content of the file that it saves.
func (v *visitor) download(button string) (name, content string) {
	v.t.Helper()
	v.press(button)
	eventually(v.t, func() bool {
		saved, _ := os.ReadDir(v.downloads)
		if len(saved) != 1 {
			return false
		}
		name = saved[0].Name()
		return !strings.HasSuffix(name, ".crdownload") && !strings.HasPrefix(name, ".")
	}, "the download of "+button)
	path := filepath.Join(v.downloads, name)
	bytes, err := os.ReadFile(path)
	require.NoError(v.t, err)
	require.NoError(v.t, os.Remove(path))
	return name, string(bytes)
}

// look checks that the page fits a phone and that its controls have names, and saves it if asked to.
func (v *visitor) look(name string) {
	v.t.Helper()
	v.until(`document.querySelector("[aria-busy=true]") === null`)
	unnamed := evaluated[[]string](v, allControls+`.filter((c) => `+nameOf+`(c) === "").map((c) => c.outerHTML)`)
	assert.Empty(v.t, unnamed, "controls without a name on %s", name)
	for _, width := range []int64{phoneWidth, desktopWidth} {
		v.do(chromedp.EmulateViewport(width, 900))
		v.until(fmt.Sprintf(`innerWidth === %d && document.documentElement.scrollWidth <= innerWidth`, width))
		if *screenshots != "" {
			image, err := chromedp.Run(v.ctx, chromedp.FullScreenshot(100))
			require.NoError(v.t, err)
			path := filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, width))
			require.NoError(v.t, os.WriteFile(path, image, 0o600))
		}
	}
}

// tabsToEverything presses Tab from the top of the page until it has been on every control.
func (v *visitor) tabsToEverything() {
	v.t.Helper()
	v.run(`window.unvisited = new Set(` + allControls + `);
		addEventListener("focusin", (event) => unvisited.delete(event.target));
		document.querySelector("a").focus();`)
	// Areas that scroll and the parts of a date are stops too.
	stops := evaluated[int](v, `unvisited.size + document.querySelectorAll(".scroll, ul, dd").length + 4`)
	v.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, stops)))
	assert.Empty(v.t, evaluated[[]string](v, `[...unvisited].map((c) => c.outerHTML)`), "controls that Tab never reached")
}
