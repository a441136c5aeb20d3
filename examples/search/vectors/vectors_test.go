package vectors

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

// save writes a file of version 1.0 of NumPy's format.
func save(t *testing.T, kind, fortran, shape string, order binary.ByteOrder, values any) string {
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", kind, fortran, shape))
	path := filepath.Join(t.TempDir(), "vectors.npy")
	check.OK(t, os.WriteFile(path, check.Must(binary.Append([]byte("\x93NUMPY\x01\x00\x76\x00"+header), order, values)), 0o666))
	return path
}

func TestLoadTakesEveryLayoutOfFloats(t *testing.T) {
	for _, path := range []string{
		save(t, "<f4", "False", "(3, 2)", binary.LittleEndian, []float32{3, 4, 0, 2, -5, 0}),
		save(t, ">f8", "False", "(3, 2)", binary.BigEndian, []float64{3, 4, 0, 2, -5, 0}),
		save(t, "<f4", "True", "(3, 2)", binary.LittleEndian, []float32{3, 0, -5, 4, 2, 0}),
	} {
		check.Equal(t, check.Must(Load(path)), Set{[]float32{0.6, 0.8, 0, 1, -1, 0}, 3, 2})
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	for want, path := range map[string]string{
		"save them as float32":      save(t, "<i4", "False", "(1, 1)", binary.LittleEndian, []int32{1}),
		"the shape is [1]":          save(t, "<f4", "False", "(1,)", binary.LittleEndian, []float32{1}),
		"too short":                 save(t, "<f4", "False", "(1000000000, 1000000)", binary.LittleEndian, []float32{1}),
		"row 1: the vector is zero": save(t, "<f4", "False", "(2, 1)", binary.LittleEndian, []float32{1, 0}),
		"not a valid NumPy":         "vectors_test.go",
	} {
		check.Fails(t, check.Err(Load(path)), nil, want)
	}
}
