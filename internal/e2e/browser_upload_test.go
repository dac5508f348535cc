package e2e_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dmh/api"
	"dmh/internal/experiment"
	"dmh/internal/testing/labfiles"
)

// saveOnDisk writes a file, and gives it a later time than it had: that is how a browser sees a change.
func saveOnDisk(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	earlier, statErr := os.Stat(path)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	if statErr == nil {
		require.NoError(t, os.Chtimes(path, time.Time{}, earlier.ModTime().Add(time.Minute)))
	}
	return path
}

// saveLooseScans writes each array as a GenePix file. Cy5 is digested on a sample's first, and undigested on its second.
func saveLooseScans(t *testing.T, folder string, e *experiment.Experiment) (paths []string) {
	t.Helper()
	const background = 50
	backgrounds := slices.Repeat([]float64{background}, len(e.Probes.Names))
	foreground := func(values []float64) (raw []float64) {
		for _, value := range values {
			if e.Scale == experiment.Log2 {
				value = math.Exp2(value)
			}
			raw = append(raw, math.Round(value)+background)
		}
		return raw
	}
	for i, id := range e.ArrayIDs() {
		scan := labfiles.Scan{
			Probes:          e.Probes.Names,
			Red:             foreground(e.Arrays[id].Values[experiment.Digested]),
			Green:           foreground(e.Arrays[id].Values[experiment.Undigested]),
			RedBackground:   backgrounds,
			GreenBackground: backgrounds,
		}
		if id.Array == "2" {
			scan.Red, scan.Green = scan.Green, scan.Red
		}
		paths = append(paths, saveOnDisk(t, folder, fmt.Sprintf("CpGisland_slide%d.gpr", i+1), scan.GenePix()))
	}
	return paths
}

func TestPagesTakeLooseScansToAFilteredDownload(t *testing.T) {
	_, h := start(t).newProject("lab")
	e := small(t)
	folder := filepath.Join(t.TempDir(), "scans")
	require.NoError(t, os.Mkdir(folder, 0o700))
	saveLooseScans(t, folder, e)
	saveOnDisk(t, folder, "notes.txt", "Scanned on Monday.\n")
	var controls []string
	for row, isControl := range e.Probes.Control {
		if isControl {
			controls = append(controls, e.Probes.Names[row])
		}
	}

	v := newVisitor(t, h, "/")
	v.press("Upload an experiment")
	v.drop(folder)
	v.sees("Say what Cy5 carried on every scan.")
	v.sees("1 file is left out")
	v.choose("Cy5 on all scans", "digested")
	v.press("Pair as dye swaps")
	for i, sample := range e.Samples {
		v.fill(fmt.Sprintf("Class of scans/CpGisland_slide%d.gpr", 2*i+1), sample.Class)
	}
	v.fill("Controls", strings.Join(controls, ","))
	v.press("Check")
	v.sees("6 samples on 12 arrays")
	assert.NotContains(t, v.text(), "“Cy5 carried”", "the grid alone says what the dyes carried")
	assert.Empty(t, listAll[api.Experiment](h, "/v1/experiments"))
	v.look("upload")
	v.fill("Name", "cisplatin")
	v.press("Store")

	v.press("Start")
	v.sees("“Baseline” is required")
	v.choose("Baseline", "sensitive")
	v.press("Start")
	v.sees("Findings")
	job := &listAll[api.Job](h, "/v1/jobs")[0]
	assert.Equal(t, "mlda", job.Method)
	v.sees(job.Findings[0])

	v.choose("Direction", "hyper")
	v.choose("Column to filter by", "rank")
	v.fill("Number", "6")
	v.press("Add filter")
	v.press("rank")
	v.press("rank")
	wanted := h.get(job.Tables["loci"].URL + "?format=tsv&filter=direction=hyper&filter=rank<=6&sort=-rank")
	probes := column(parseTSV(t, wanted), "probe")
	require.Greater(t, len(probes), 1)
	require.Less(t, len(probes), job.Tables["loci"].Rows)
	shown := `[...document.querySelectorAll("[aria-label=loci] td:first-child")].map((cell) => cell.innerText).join()`
	v.until(shown + ` === ` + strconv.Quote(strings.Join(probes, ",")))
	v.look("job")

	name, content := v.download("TSV")
	assert.Equal(t, wanted, content)
	assert.Regexp(t, `^cisplatin.*mlda.*loci.*\.tsv$`, name)

	// The dyes were paired rightly only if the loci are those of the table that the scans were made from.
	fromTable := h.mlda(h.store(e), params{"baseline": "sensitive"})
	assert.Subset(t, column(h.rows(fromTable, "loci"), "probe"), probes)
}

func TestPagesStoreOnlyWhatWasLastChecked(t *testing.T) {
	h := start(t)
	scans := saveLooseScans(t, t.TempDir(), small(t))[:3]
	v := newVisitor(t, h, "/upload")
	v.addFiles(scans...)
	v.choose("Cy5 on all scans", "digested")

	// A reading that is overtaken by a change is dropped.
	v.network.fail(delayRequests, "dry_run")
	v.press("Check")
	eventually(t, v.network.wasHit, "the check")
	v.choose("Cy5 on all scans", "test")
	v.press("Remove CpGisland_slide3.gpr")
	v.network.repair()
	v.focus("Check")
	assert.NotContains(t, v.text(), "The files were read")
	v.press("Check")
	v.sees("2 samples on 2 arrays")

	// An answer that is lost makes no second experiment.
	v.network.fail(dropAnswers, "POST /v1/experiments")
	v.press("Store")
	v.sees("Press Store again")
	require.Len(t, listAll[api.Experiment](h, "/v1/experiments"), 1)
	v.network.repair()
	v.press("Store")
	v.sees("Add a batch")

	stored := listAll[api.Experiment](h, "/v1/experiments")
	require.Len(t, stored, 1)
	assert.EqualValues(t, experiment.Reference, stored[0].Kind)
	assert.Len(t, stored[0].Samples, 2)

	v.press("Add a batch")
	v.addFiles(scans[2])
	v.choose("Cy5 on all scans", "test")
	v.press("Check")
	v.press("Store")
	v.sees("It extends " + stored[0].Name)
	v.sees("3 samples on 3 arrays")
}

func TestPagesReadAFileAgainOnceItIsFixed(t *testing.T) {
	const (
		header = "probe\tA.digested\tA.undigested\n"
		broken = header + "p\t700\t900\nq\t<b>n.d.\t1100\n"
		fixed  = header + "p\t700\t900\nq\t300\t1100\n"
		fault  = `line 3, column 2 (A.digested): "<b>n.d." is not a number`
	)
	h := start(t)
	folder := t.TempDir()
	v := newVisitor(t, h, "/upload")

	// A dropped file is read afresh by each check.
	v.drop(saveOnDisk(t, folder, "dropped.tsv", broken))
	v.press("Check")
	v.sees(fault)
	v.look("refused")
	saveOnDisk(t, folder, "dropped.tsv", fixed)
	v.press("Check")
	v.sees("2 probes")

	// What is stored is what was checked.
	saveOnDisk(t, folder, "dropped.tsv", fixed+"r\t400\t1000\n")
	v.press("Store")
	v.sees("dropped.tsv has changed since it was checked")
	assert.Empty(t, listAll[api.Experiment](h, "/v1/experiments"))
	v.press("Remove all")

	// A file from an input must be added again, and then replaces the old one.
	v.addFiles(saveOnDisk(t, folder, "chosen.tsv", broken))
	v.press("Check")
	v.sees(fault)
	path := saveOnDisk(t, folder, "chosen.tsv", fixed)
	v.press("Check")
	v.sees("chosen.tsv has changed or moved since it was added")
	v.addFiles(path, saveOnDisk(t, folder, "A2780_samples.tsv", "sample\tclass\nA\tsensitive\n"))
	v.holds("What A2780_samples.tsv holds", "samples")
	v.press("Check")
	v.sees("2 probes")
	assert.Equal(t, 2, evaluated[int](v, `document.querySelectorAll("[aria-label=Files] tbody tr").length`))
	v.press("Remove all")

	// A message about a field names its control, and unfolds it.
	v.addFiles(saveOnDisk(t, folder, "commas.tsv", header+"p\t1,700\t1,900\nq\t1,300\t1,100\n"))
	v.press("Check")
	v.sees("set “Decimal mark” as point or comma")
	v.choose("Decimal mark", "point")
	v.press("Check")
	v.sees("2 probes")
}
