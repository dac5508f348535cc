package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var rBlock = regexp.MustCompile("(?s)```r\n(.*?)```")

// limmaCheck follows the page's R lines, and holds them to the job that they are said to repeat.
const limmaCheck = `
scores <- read.delim("by-probe/scores.tsv")
stopifnot(cor(scores$t, fit$t[scores$probe, "classresistant"]) > 0.9999)
stopifnot(setequal(read.delim("by-probe/loci.tsv")$probe[1:5], rownames(topTable(fit, coef = "classresistant", number = 5, sort.by = "p"))))
`

func TestTheWorkedStudyRuns(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(inRepository(t, "docs/study.md"))
	require.NoError(t, err)

	// The script runs outside the source folder, so the scans are written beforehand.
	scans := filepath.Join(t.TempDir(), "study")
	written, err := exec.CommandContext(t.Context(), "go", "run", inRepository(t, "examples/study"), scans).CombinedOutput()
	require.NoError(t, err, "%s", written)
	page := filepath.Join(t.TempDir(), "study.md")
	script := strings.Replace(string(text), "go run ./examples/study study", "ln -s '"+scans+"' study", 1)
	require.NoError(t, os.WriteFile(page, []byte(script), 0o600))

	folder, _ := follow(t, page, newQuickCluster(t).server().url, "DMH_KEY="+clusterKey)
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		return string(content)
	}
	firstLook := read("first-look/report.html")
	assert.Contains(t, firstLook, "S17.1 looks failed: it seems to be pure noise")
	assert.Contains(t, firstLook, "batch goes with component 1")
	assert.Contains(t, firstLook, "class goes with component 2")
	assert.Contains(t, read("by-age/report.html"), "None of the")
	for _, name := range []string{"shortlist.tsv", "best-probes.tsv", "loci.bed", "resistant.bedgraph"} {
		assert.Greater(t, strings.Count(read(name), "\n"), 10, name)
	}

	t.Run("limma", func(t *testing.T) {
		if exec.CommandContext(t.Context(), "Rscript", "-e", "library(limma)").Run() != nil {
			t.Skip("R with limma is not installed")
		}
		r := exec.CommandContext(t.Context(), "Rscript", "-")
		r.Dir = folder
		r.Stdin = strings.NewReader(rBlock.FindStringSubmatch(string(text))[1] + limmaCheck)
		output, err := r.CombinedOutput()
		require.NoError(t, err, "%s", output)
	})
}
