package unpack

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
)

// Member is a file in the start of a zip archive.
type Member struct {
	io.Reader // fails where the archive was cut

	Name string
}

// ZipMembers finds the files in the start of a zip archive by the headers in front of them,
// since the directory is at its end. It returns nil for anything but a zip archive.
func ZipMembers(head []byte) []Member {
	// The layout is that of section 4.3.7 of PKWARE's APPNOTE.TXT.
	const methodAt, nameLengthAt, extraLengthAt, nameAt, deflated = 8, 26, 28, 30, 8
	const mostMembers = 20

	var members []Member
	for bytes.HasPrefix(head, []byte(zipMagic)) && len(head) >= nameAt && len(members) < mostMembers {
		nameEnd := nameAt + int(binary.LittleEndian.Uint16(head[nameLengthAt:]))
		start := nameEnd + int(binary.LittleEndian.Uint16(head[extraLengthAt:]))
		if start > len(head) {
			break
		}
		length := bytes.Index(head[start:], []byte(zipMagic))
		if length < 0 {
			length = len(head) - start
		}
		member := Member{Reader: bytes.NewReader(head[start : start+length]), Name: string(head[nameAt:nameEnd])}
		if binary.LittleEndian.Uint16(head[methodAt:]) == deflated {
			member.Reader = flate.NewReader(member.Reader)
		}
		members = append(members, member)
		head = head[start+length:]
	}
	return members
}

// IsOfWorkbook reports whether the member is a part of an xlsx file.
func (m Member) IsOfWorkbook() bool {
	return strings.HasPrefix(m.Name, "xl/")
}
