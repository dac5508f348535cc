// Package unpack gets the text files out of an uploaded file, which may be compressed with
// gzip or bzip2, or be a zip or tar archive, or a workbook. It goes by content, not by name.
package unpack

import (
	"archive/tar"
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"

	"dmh/internal/experiment"
	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
)

const bufferBytes = 64 << 10

// How each kind of file starts.
const (
	gzipMagic      = "\x1f\x8b"
	zipMagic       = "PK\x03\x04"
	oldOfficeMagic = "\xd0\xcf\x11\xe0"
	tarMagicOffset = 257
)

var bzip2Magic = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

// Job says what to do with the text files in an uploaded file.
type Job struct {
	Budget *budget.Budget
	Report *problem.Report

	// Read takes one of them. A member of an archive that it finds
	// [problem.Position.Unrecognised] is passed over with a warning.
	Read func(File) error

	// Expected says what Read looks for, as in "found no …".
	Expected string
}

// Run does the job on an uploaded file, and returns the record of that file.
func (j Job) Run(name string, r io.Reader) (experiment.File, error) {
	name = DisplayName(name)
	if err := j.Budget.AddFile(name); err != nil {
		return experiment.File{}, err
	}
	source := newSource(name, r, j.Budget)
	file := File{Reader: source, Name: name, Budget: j.Budget, source: source}
	u := unpacker{Job: j}
	if err := u.unpack(file); err != nil {
		return experiment.File{}, err
	}
	if u.filesRead == 0 {
		return experiment.File{}, problem.In(name).Unrecognised("the archive holds no file that can be read here; found no %s", j.Expected).Err()
	}
	// The digest must cover whatever the reader left.
	if _, err := io.Copy(io.Discard, file.counted()); err != nil {
		return experiment.File{}, file.Explain(0, err).Err()
	}
	return source.record(), nil
}

type unpacker struct {
	Job

	filesRead int
}

func (u *unpacker) unpack(f File) error {
	buffered := bufio.NewReaderSize(f.Reader, bufferBytes)
	f.Reader = buffered
	peeked, err := buffered.Peek(tarMagicOffset + len("ustar  \x00"))
	if err != nil && !errors.Is(err, io.EOF) {
		// The buffer has now reported the error, and would not do so again.
		f.Reader = io.MultiReader(strings.NewReader(string(peeked)), failingReader{err})
	}
	start := string(peeked)
	isDecompressed := f.packing == "gzip" || f.packing == "bzip2"

	switch {
	case strings.HasPrefix(start, gzipMagic) && !isDecompressed:
		f.packing = "gzip"
		f.Reader, err = gzip.NewReader(f.Reader)
		if err != nil {
			return f.Explain(0, err).Err()
		}
		return u.unpack(f)
	case bzip2Magic.MatchString(start) && !isDecompressed:
		f.packing = "bzip2"
		f.Reader = bzip2.NewReader(f.Reader)
		return u.unpack(f)
	case strings.HasPrefix(start, zipMagic):
		return u.unpackZip(f)
	case isTar(start):
		return u.unpackTar(f)
	case strings.HasPrefix(start, oldOfficeMagic):
		return problem.In(f.Name).Problem("this is an old or password-protected Office file; " +
			"save it as xlsx without a password, or as text").Err()
	}
	f.Reader = f.counted()
	return u.readText(f)
}

func (u *unpacker) readText(f File) error {
	err := u.Read(f)
	if err == nil {
		u.filesRead++
	}
	return err
}

type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) {
	return 0, f.err
}

// unpackMember passes over what archivers add, and warns of files that are not
// tables, such as images and notes.
func (u *unpacker) unpackMember(archive File, name string, r io.Reader) error {
	name = DisplayName(strings.ReplaceAll(name, `\`, "/"))
	if strings.HasPrefix(path.Base(name), ".") || strings.HasPrefix(name, "__MACOSX/") {
		return nil
	}
	member := archive
	member.Reader = r
	member.Name = archive.Name + "/" + name
	member.IsMember = true
	member.IsAmongOthers = true
	if err := member.Budget.AddFile(member.Name); err != nil {
		return err
	}
	err := u.unpack(member)
	if problem.IsUnrecognised(err) {
		u.Report.Warn("%s is ignored, as it is in no format that is read here", member.Name)
		return nil
	}
	return err
}

func refuseNested(f File) error {
	return problem.In(f.Name).Problem("this is an archive within an archive; unpack the outer one").Err()
}

func isTar(start string) bool {
	magic := start[min(len(start), tarMagicOffset):]
	return strings.HasPrefix(magic, "ustar\x00") || strings.HasPrefix(magic, "ustar  \x00")
}

func (u *unpacker) unpackTar(f File) error {
	if f.IsMember {
		return refuseNested(f)
	}
	f.packing = "tar"
	stream := f.counted()
	members := tar.NewReader(stream)
	for {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return f.Explain(0, err).Err()
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		if err := u.unpackMember(f, header.Name, members); err != nil {
			return err
		}
	}
	// A compressed archive's checksum is at the very end.
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return f.Explain(0, err).Err()
	}
	return nil
}
