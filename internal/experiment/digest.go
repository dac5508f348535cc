package experiment

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"dmh/internal/parallel"
)

// SHA256 identifies the measurements and their annotation, however the files that
// held them were formatted. Classes, metadata and print-tip blocks are not part of it.
//
// Users keep digests and compare them across releases, so this file is a frozen
// definition. It shares no code with the wide table or with storage, which may change.
// Each column is hashed as its quoted name, a newline and its values in little-endian
// bytes. The digest is the hash of the scale, the number of probes and those hashes.
func (e *Experiment) SHA256() string {
	columns := e.digestedColumns()
	digests := make([][sha256.Size]byte, len(columns))
	_ = parallel.EachWith(context.Background(), len(columns), func(scratch *[]byte, i int) { // It fails only if cancelled.
		hash := sha256.New()
		out := digestWriter{Writer: bufio.NewWriter(hash), scratch: scratch}
		fmt.Fprintf(out, "%q\n", columns[i].name)
		columns[i].writeValues(out)
		_ = out.Flush()
		digests[i] = [sha256.Size]byte(hash.Sum(nil))
	})
	summary := fmt.Appendf(nil, "%s %d %x", e.Scale, len(e.Probes.Names), digests)
	return fmt.Sprintf("%x", sha256.Sum256(summary))
}

// digestWriter passes a column to its hash, so that long texts are never copied whole.
// Writing to a hash cannot fail.
type digestWriter struct {
	*bufio.Writer

	scratch *[]byte // for trying the forms of a column of numbers
}

type digestedColumn struct {
	name        string
	writeValues func(digestWriter)
}

// digestedColumns lists the columns that the digest covers, in its order.
func (e *Experiment) digestedColumns() []digestedColumn {
	var columns []digestedColumn
	columns = withColumn(columns, "probe", e.Probes.Names, digestTexts)
	columns = withColumn(columns, "island", e.Probes.Island, digestTexts)
	columns = withColumn(columns, "gene", e.Probes.Gene, digestTexts)
	columns = withColumn(columns, "chrom", e.Probes.Chrom, digestTexts)
	columns = withColumn(columns, "start", e.Probes.Start, digestNumbers)
	columns = withColumn(columns, "end", e.Probes.End, digestNumbers)
	columns = withColumn(columns, "control", e.Probes.Control, digestBools)
	columns = withColumn(columns, "excluded", e.Probes.Excluded, digestBools)
	for _, id := range e.ArrayIDs() {
		array := e.Arrays[id]
		prefix := id.Sample + "." + id.Array + "."
		for _, field := range e.Kind.Fields() {
			columns = withColumn(columns, prefix+string(field), array.Values[field], digestNumbers)
		}
		columns = withColumn(columns, prefix+"flag", array.Flags, digestCodes)
		columns = withColumn(columns, prefix+"saturated", array.Saturated, digestCodes)
	}
	return columns
}

// withColumn adds a column, unless the experiment lacks it.
func withColumn[E any](columns []digestedColumn, name string, values []E, write func(digestWriter, []E)) []digestedColumn {
	if values == nil {
		return columns
	}
	writeValues := func(out digestWriter) { write(out, values) }
	return append(columns, digestedColumn{name: name, writeValues: writeValues})
}

// digestTexts writes each text's offset and length, and then the texts.
func digestTexts(out digestWriter, texts []string) {
	offset := 8 * len(texts)
	span := make([]byte, 8)
	for _, text := range texts {
		binary.LittleEndian.PutUint32(span, uint32(offset))
		binary.LittleEndian.PutUint32(span[4:], uint32(len(text)))
		_, _ = out.Write(span)
		offset += len(text)
	}
	for _, text := range texts {
		_, _ = out.WriteString(text)
	}
}

func digestBools(out digestWriter, truths []bool) {
	for _, isTrue := range truths {
		if isTrue {
			_ = out.WriteByte(1)
		} else {
			_ = out.WriteByte(0)
		}
	}
}

func digestCodes(out digestWriter, codes []int8) {
	for _, code := range codes {
		_ = out.WriteByte(byte(code))
	}
}

func digestNumbers(out digestWriter, numbers []float64) {
	*out.scratch = slices.Grow(*out.scratch, 8*len(numbers))
	_, _ = out.Write(appendInFirstExactForm(*out.scratch, numbers))
}

// appendInFirstExactForm appends numbers in the first of four forms that holds them all exactly.
func appendInFirstExactForm(dst []byte, numbers []float64) []byte {
	for _, form := range []func([]byte, []float64) ([]byte, bool){digestCounts, digestSingles, digestMillionths} {
		if extended, fits := form(dst, numbers); fits {
			return extended
		}
	}
	for _, v := range numbers {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(v))
	}
	return dst
}

// digestCounts writes unsigned 16-bit integers.
func digestCounts(dst []byte, numbers []float64) (extended []byte, fits bool) {
	for _, v := range numbers {
		count := uint16(v)
		if math.Float64bits(float64(count)) != math.Float64bits(v) {
			return nil, false
		}
		dst = binary.LittleEndian.AppendUint16(dst, count)
	}
	return dst, true
}

// digestSingles writes 32-bit floats that are normal, zero or NaN.
func digestSingles(dst []byte, numbers []float64) (extended []byte, fits bool) {
	const bitsPastSingle = 1<<(52-23) - 1
	for _, v := range numbers {
		size := math.Abs(v)
		isInRange := size == 0 || 0x1p-126 <= size && size <= math.MaxFloat32
		isSingle := isInRange && math.Float64bits(v)&bitsPastSingle == 0
		if !isSingle && !math.IsNaN(v) {
			return nil, false
		}
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v)))
	}
	return dst, true
}

// digestMillionths writes signed 32-bit counts of millionths, with the lowest for NaN.
func digestMillionths(dst []byte, numbers []float64) (extended []byte, fits bool) {
	for _, v := range numbers {
		millionths := int32(math.MinInt32)
		if !math.IsNaN(v) {
			millionths = int32(math.RoundToEven(v * 1e6))
			if millionths == math.MinInt32 || math.Float64bits(float64(millionths)/1e6) != math.Float64bits(v) {
				return nil, false
			}
		}
		dst = binary.LittleEndian.AppendUint32(dst, uint32(millionths))
	}
	return dst, true
}
