package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	"dmh/api"
	"dmh/internal/analysis"
	"dmh/internal/experiment"
	"dmh/internal/store"
	"dmh/internal/table"
)

const (
	// leftOutHeader counts the rows that a track has no way to write.
	leftOutHeader = "X-Rows-Left-Out"

	// A file that waits on disk for its reader keeps a lease of one byte in so many. It needs
	// no such memory, but slow readers can then fill only so much of the disk.
	spooledBytesPerLeased = 16
)

// exportJobTable answers with all of a query's rows, as a file.
func (s *Server) exportJobTable(ctx context.Context, request GetJobTableRequestObject, stored table.Stored, query table.Query) (download, error) {
	job, err := scope(ctx).Job(ctx, request.ID)
	if err != nil {
		return download{}, err
	}
	params := request.Params
	subject := valueOf(params.Sample) + valueOf(params.Class) // A bedGraph has one of the two.
	name, err := lookUpJobFileName(ctx, job, stored.Name, subject)
	if err != nil {
		return download{}, err
	}

	file := download{name: name, extension: string(*params.Format)}
	switch *params.Format {
	case api.TableFormatBedgraph:
		columns, err := trackedColumns(job, stored, params)
		if err != nil {
			return download{}, err
		}
		file.respond = s.track(ctx, stored.TrackBytes(query), func() (*table.Track, error) {
			return stored.BedGraph(ctx, query, subject, columns)
		})
	case api.TableFormatBED:
		file.respond = s.track(ctx, stored.TrackBytes(query), func() (*table.Track, error) {
			return stored.BED(ctx, query)
		})
	case api.TableFormatCSV:
		file.respond = s.delimited(ctx, stored, query, table.CSV)
	default:
		file.respond = s.delimited(ctx, stored, query, table.TSV)
	}
	return file, nil
}

// delimited returns what sends a query's rows as TSV or CSV, within the memory budget.
func (s *Server) delimited(ctx context.Context, stored table.Stored, query table.Query, separator table.Separator) func(http.ResponseWriter) error {
	return func(w http.ResponseWriter) error {
		export := func(w io.Writer) error { return stored.Export(ctx, w, query, separator) }
		if query.IsSorted() {
			return s.spool(ctx, w, stored.ExportBytes(query), export)
		}
		lease := s.Memory.Lease()
		defer lease.Release()
		if err := s.reserveUnlessSmall(ctx, lease, stored.ExportBytes(query)); err != nil {
			return err
		}
		return export(w)
	}
}

// track returns what sends a track, which takes that many bytes of memory to read.
func (s *Server) track(ctx context.Context, bytes int64, read func() (*table.Track, error)) func(http.ResponseWriter) error {
	return func(w http.ResponseWriter) error {
		return s.spool(ctx, w, bytes, func(file io.Writer) error {
			track, err := read()
			if errors.Is(err, table.ErrNoCoordinates) {
				return withStatus(http.StatusUnprocessableEntity, err)
			}
			if err != nil {
				return err
			}
			w.Header().Set(leftOutHeader, strconv.Itoa(track.LeftOut))
			return track.Write(ctx, file)
		})
	}
}

// spool sends a file whose making takes memory in proportion to a whole table. The file is
// written to disk at full speed, so that a slow reader holds none of that memory.
func (s *Server) spool(ctx context.Context, w http.ResponseWriter, bytes int64, write func(io.Writer) error) error {
	if bytes < smallQueryBytes {
		return write(w)
	}
	lease := s.Memory.Lease()
	defer lease.Release()
	if err := s.reserve(ctx, lease, bytes, s.Limits.MemoryWait); err != nil {
		return err
	}
	file, err := os.CreateTemp("", "dmh-export-")
	if err != nil {
		return fmt.Errorf("preparing the download: %w", err)
	}
	defer file.Close()
	// Without a name, the file is gone once it is closed, even if the server is killed.
	if err := os.Remove(file.Name()); err != nil {
		return fmt.Errorf("preparing the download: %w", err)
	}
	if err := write(file); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return fmt.Errorf("preparing the download: %w", err)
	}
	lease.Shrink(size / spooledBytesPerLeased)
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	_, err = io.Copy(w, io.NewSectionReader(file, 0, size))
	return err
}

// trackedColumns returns the positions of the columns whose mean makes a bedGraph: that of
// one sample, or those of the samples that were in a class when the job was posted.
func trackedColumns(job store.Job, stored table.Stored, params api.GetJobTableParams) ([]int, error) {
	if (params.Sample == nil) == (params.Class == nil) {
		return nil, badRequestf("a bedGraph needs either sample or class, to say whose values it shows")
	}
	positionOf := map[string]int{}
	for position, field := range stored.Fields {
		if field.Group == analysis.SamplesGroup && field.Kind != table.KindText {
			positionOf[field.Name] = position
		}
	}
	samples := slices.DeleteFunc(slices.Clone(job.Samples), func(sample experiment.Sample) bool {
		_, hasColumn := positionOf[sample.Name]
		return !hasColumn
	})

	var positions []int
	for _, sample := range trackedSamples(samples, params) {
		positions = append(positions, positionOf[sample.Name])
	}
	switch {
	case len(positions) > 0:
		return positions, nil
	case len(samples) == 0:
		return nil, statusErrorf(http.StatusUnprocessableEntity, "a bedGraph needs a column for each sample, which table %s lacks", stored.Name)
	case params.Sample != nil:
		return nil, badRequestf("the table has no sample %q; its samples are %s", *params.Sample, strings.Join(experiment.Names(samples), ", "))
	default:
		classes := strings.Join(experiment.Classes(samples), ", ")
		return nil, badRequestf("none of the table's samples is in class %q; their classes are: %s", *params.Class, classes)
	}
}

// trackedSamples returns the samples of the class, or the one sample, that a request names in
// any letter case. Samples whose names differ only in case must be named exactly.
func trackedSamples(samples []experiment.Sample, params api.GetJobTableParams) []experiment.Sample {
	var found []experiment.Sample
	if params.Class != nil {
		for _, sample := range samples {
			if sample.Class != "" && strings.EqualFold(sample.Class, *params.Class) {
				found = append(found, sample)
			}
		}
		return found
	}

	for _, sample := range samples {
		if sample.Name == *params.Sample {
			return []experiment.Sample{sample}
		}
		if strings.EqualFold(sample.Name, *params.Sample) {
			found = append(found, sample)
		}
	}
	if len(found) > 1 {
		return nil
	}
	return found
}
