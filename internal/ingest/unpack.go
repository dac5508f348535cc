package ingest

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
)

const (
	bufferBytes = 64 << 10

	// directoryBytes is what a zip's directory may take for each file allowed.
	directoryBytes = 2 << 10
)

// unpack calls read with each text that a file holds. It goes by content, not by name.
func (u *Upload) unpack(c content, read func(content) error) error {
	buffered := bufio.NewReaderSize(c.Reader, bufferBytes)
	c.Reader = buffered
	has := func(offset int, magic string) bool {
		start, _ := buffered.Peek(offset + len(magic)) // An error comes again with the next read.
		return strings.HasSuffix(string(start), magic) && len(start) == offset+len(magic)
	}
	switch {
	case has(0, "\x1f\x8b") && c.packing != "gzip":
		unpacked, err := gzip.NewReader(buffered)
		if c.Reader, c.packing = unpacked, "gzip"; err != nil {
			return refuse(c.explain(0, err))
		}
		return u.unpack(c, read)
	case has(0, "PK\x03\x04"):
		return u.unpackZip(c, read)
	case has(257, "ustar\x00"), has(257, "ustar  \x00"):
		return u.unpackTar(c, read)
	case has(0, "\xd0\xcf\x11\xe0"):
		return refuse(Position{File: c.name}.problem("this is an old or password-protected Office file; save it as xlsx without a password, or as text"))
	}
	return read(c)
}

// unpackMember passes over what archivers add, and warns of files that are not
// tables, such as images and notes.
func (u *Upload) unpackMember(archive content, name string, r io.Reader, read func(content) error) error {
	name = displayName(strings.ReplaceAll(name, `\`, "/"))
	if strings.HasPrefix(path.Base(name), ".") || strings.HasPrefix(name, "__MACOSX/") {
		return nil
	}
	member := content{Reader: r, name: archive.name + "/" + name, source: archive.source, packing: archive.packing, member: true, amongOthers: true}
	if err := u.budget.addFile(member.name); err != nil {
		return err
	}
	err := u.unpack(member, read)
	if isForeign(err) {
		u.warn("%s is ignored, as it holds no data", member.name)
		return nil
	}
	return err
}

func nested(c content) error {
	return refuse(Position{File: c.name}.problem("this is an archive within an archive; unpack the outer one"))
}

func (u *Upload) unpackTar(c content, read func(content) error) error {
	if c.member {
		return nested(c)
	}
	stream := c.counted()
	c.packing = "tar"
	for members := tar.NewReader(stream); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			if _, err = io.Copy(io.Discard, stream); err == nil { // Any checksum is at the very end.
				return nil
			}
		}
		if err != nil {
			return refuse(c.explain(0, err))
		}
		if header.Typeflag == tar.TypeReg {
			if err := u.unpackMember(c, header.Name, members, read); err != nil {
				return err
			}
		}
	}
}

// unpackZip goes through a temporary file, since a zip's directory is at its end.
func (u *Upload) unpackZip(c content, read func(content) error) error {
	c.packing = "zip"
	spool, err := os.CreateTemp("", "dmh-upload-")
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", c.name, err)
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	size, err := io.Copy(spool, c.counted())
	if _, isLocal := errors.AsType[*os.PathError](err); isLocal {
		return fmt.Errorf("unpacking %s: %w", c.name, err)
	} else if err != nil {
		return refuse(c.explain(0, err))
	}

	directory := &directoryReader{ReaderAt: spool, files: u.budget.Files}
	archive, err := zip.NewReader(directory, size)
	if err != nil {
		return refuse(c.explain(0, err))
	}
	directory.listed = true
	if slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		return u.unpackWorkbook(c, archive, spool.Name(), read)
	}
	if c.member {
		return nested(c)
	}
	if len(archive.File) > 2*u.budget.Files { // macOS adds a hidden twin of each file.
		return refuse(c.explain(0, tooManyMembers(u.budget.Files)))
	}
	return eachMember(c, archive, func(name string, r io.Reader) error { return u.unpackMember(c, name, r, read) })
}

func eachMember(c content, archive *zip.Reader, visit func(name string, r io.Reader) error) error {
	for _, file := range archive.File {
		const encrypted = 0x1
		if file.Flags&encrypted != 0 {
			return refuse(Position{File: c.name}.problem("the zip file has a password; make it again without one"))
		}
		if !file.Mode().IsRegular() {
			continue
		}
		r, err := file.Open()
		if err != nil {
			return refuse(c.explain(0, err))
		}
		err = visit(file.Name, r)
		_ = r.Close() // It was only read.
		if err != nil {
			return err
		}
	}
	return nil
}

func tooManyMembers(limit int) error {
	return limitErrorf("the archive passes the limit of %d files", limit)
}

// directoryReader keeps a directory of millions of members from being read into memory.
type directoryReader struct {
	io.ReaderAt

	files, bytes int
	listed       bool
}

func (d *directoryReader) ReadAt(p []byte, offset int64) (int, error) {
	if d.bytes += len(p); !d.listed && d.bytes > 2*bufferBytes+d.files*directoryBytes {
		return 0, tooManyMembers(d.files)
	}
	return d.ReaderAt.ReadAt(p, offset)
}
