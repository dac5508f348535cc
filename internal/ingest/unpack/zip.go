package unpack

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zip"

	"dmh/internal/ingest/budget"
	"dmh/internal/ingest/problem"
	"dmh/internal/ingest/workbook"
)

// directoryBytes is what a zip's directory may take for each file allowed.
const directoryBytes = 2 << 10

// unpackZip goes through a temporary file, since a zip's directory is at its end.
func (u *unpacker) unpackZip(f File) error {
	f.packing = "zip"
	spool, discard, err := newSpool()
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", f.Name, err)
	}
	defer discard()
	archive, err := spoolZip(f, spool)
	if err != nil {
		return err
	}

	switch {
	case slices.ContainsFunc(archive.File, isEncrypted):
		return problem.In(f.Name).Problem("the zip file has a password; make it again without one").Err()
	case workbook.Is(archive):
		return u.unpackWorkbook(f, archive)
	case f.IsMember:
		return refuseNested(f)
	case len(archive.File) > 2*f.Budget.Files: // macOS adds a hidden twin of each file.
		return f.Explain(0, tooManyMembers(f.Budget.Files)).Err()
	}
	for _, member := range archive.File {
		if err := u.unpackZipMember(f, member); err != nil {
			return err
		}
	}
	return nil
}

// newSpool returns a temporary file that has no name, so that the system frees it even if
// the process is killed.
func newSpool() (spool *os.File, discard func(), err error) {
	spool, err = os.CreateTemp("", "dmh-upload-")
	if err != nil {
		return nil, nil, err
	}
	isNameless := os.Remove(spool.Name()) == nil // Windows removes no file that is open.
	return spool, func() {
		_ = spool.Close()
		if !isNameless {
			_ = os.Remove(spool.Name())
		}
	}, nil
}

func spoolZip(f File, spool *os.File) (*zip.Reader, error) {
	size, err := io.Copy(spool, f.counted())
	if _, isLocal := errors.AsType[*os.PathError](err); isLocal {
		return nil, fmt.Errorf("unpacking %s: %w", f.Name, err)
	}
	if err != nil {
		return nil, f.Explain(0, err).Err()
	}
	directory := &directoryReader{ReaderAt: spool, files: f.Budget.Files}
	archive, err := zip.NewReader(directory, size)
	if err != nil {
		return nil, f.Explain(0, err).Err()
	}
	directory.isListed = true
	return archive, nil
}

func isEncrypted(member *zip.File) bool {
	const encrypted = 0x1
	return member.Flags&encrypted != 0
}

func (u *unpacker) unpackZipMember(archive File, member *zip.File) error {
	if !member.Mode().IsRegular() {
		return nil
	}
	r, err := member.Open()
	if err != nil {
		return archive.Explain(0, err).Err()
	}
	defer r.Close()
	return u.unpackMember(archive, member.Name, r)
}

func tooManyMembers(limit int) error {
	return budget.Exceededf("the archive passes the limit of %d files", limit)
}

// directoryReader keeps a directory of millions of members from being read into memory.
type directoryReader struct {
	io.ReaderAt

	files, bytes int
	isListed     bool
}

func (d *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	if !d.isListed {
		d.bytes += len(p)
		if d.bytes > 2*bufferBytes+d.files*directoryBytes {
			return 0, tooManyMembers(d.files)
		}
	}
	return d.ReaderAt.ReadAt(p, offset)
}
