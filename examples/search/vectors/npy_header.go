package vectors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// A .npy file is the magic string, two bytes of version, the header's length, the header, and then
// the elements. The header is a Python dictionary:
//
//	{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }
const (
	npyMagic       = "\x93NUMPY"
	zipMagic       = "PK\x03\x04"
	maxHeaderBytes = 1 << 20 // a matrix needs about a hundred
)

type header struct {
	Descr        any   `json:"descr"` // a string, or a list for records
	FortranOrder *bool `json:"fortran_order"`
	Shape        []int `json:"shape"`
}

// readHeader reads up to the first element.
func readHeader(r io.Reader) (header, error) {
	length, err := readHeaderLength(r)
	if err != nil {
		return header{}, err
	}
	if length > maxHeaderBytes {
		return header{}, fmt.Errorf("the header claims %d bytes, and the limit is %d", length, maxHeaderBytes)
	}
	text := make([]byte, length)
	if err := readHeaderPart(r, text); err != nil {
		return header{}, err
	}
	return parseHeader(string(text))
}

func readHeaderLength(r io.Reader) (uint32, error) {
	start := make([]byte, len(npyMagic)+2)
	if err := readHeaderPart(r, start); err != nil {
		return 0, err
	}
	if strings.HasPrefix(string(start), zipMagic) {
		return 0, errors.New("it is a zip archive, such as numpy.savez writes; save one matrix with numpy.save")
	}
	if !strings.HasPrefix(string(start), npyMagic) {
		return 0, errors.New("it is not a valid NumPy file; save a matrix with numpy.save")
	}
	var length [4]byte
	var err error
	switch version := start[len(npyMagic)]; version {
	case 1:
		err = readHeaderPart(r, length[:2])
	case 2, 3:
		err = readHeaderPart(r, length[:])
	default:
		err = fmt.Errorf("the format's version is %d, and must be 1, 2 or 3", version)
	}
	return binary.LittleEndian.Uint32(length[:]), err
}

func readHeaderPart(r io.Reader, part []byte) error {
	_, err := io.ReadFull(r, part)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file ends inside its header")
	}
	return err
}

// These are the ways in which a header differs from JSON.
var (
	pythonSpelling = strings.NewReplacer("'", `"`, "(", "[", ")", "]", "True", "true", "False", "false")
	trailingComma  = regexp.MustCompile(`,\s*([]}])`)
	longInteger    = regexp.MustCompile(`(\d)L`) // from Python 2
)

func parseHeader(text string) (header, error) {
	asJSON := pythonSpelling.Replace(text)
	asJSON = trailingComma.ReplaceAllString(asJSON, "$1")
	asJSON = longInteger.ReplaceAllString(asJSON, "$1")
	var h header
	err := json.NewDecoder(strings.NewReader(asJSON)).Decode(&h)
	if err == nil && (h.Descr == nil || h.FortranOrder == nil || h.Shape == nil) {
		err = errors.New("it needs descr, fortran_order and shape")
	}
	if err != nil {
		return header{}, fmt.Errorf("the header %.200q is damaged: %w", strings.TrimSpace(text), err)
	}
	return h, nil
}
