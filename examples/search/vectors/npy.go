package vectors

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/x448/float16"
)

// An element is one of the ways in which NumPy stores a float.
type element struct {
	size  int // in bytes
	order binary.ByteOrder
}

// elements is keyed by a header's descr. NumPy's long double is missing, because a file does not
// say which of several formats it has.
var elements = map[string]element{
	"<f2": {2, binary.LittleEndian}, ">f2": {2, binary.BigEndian},
	"<f4": {4, binary.LittleEndian}, ">f4": {4, binary.BigEndian},
	"<f8": {8, binary.LittleEndian}, ">f8": {8, binary.BigEndian},
}

// decode reads the element at the start of data.
func (e element) decode(data []byte) float64 {
	switch e.size {
	case 2:
		return float64(float16.Frombits(e.order.Uint16(data)).Float32())
	case 4:
		return float64(math.Float32frombits(e.order.Uint32(data)))
	default:
		return math.Float64frombits(e.order.Uint64(data))
	}
}

// A File is a Source that reads a matrix of floats from NumPy's .npy format. It is for one goroutine
// at a time.
type File struct {
	name      string
	data      *io.SectionReader // the elements
	element   element
	rows, dim int
	byColumn  bool   // Fortran's order
	stored    []byte // the rows being read, as the file has them
}

// NewFile checks the header of an open file, which stays the caller's to close.
func NewFile(file *os.File) (*File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", file.Name())
	}
	f, err := newFile(io.NewSectionReader(file, 0, info.Size()), file.Name())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return f, nil
}

// Load reads a whole .npy file into memory.
func Load(path string) (Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return Set{}, err
	}
	defer file.Close()
	source, err := NewFile(file)
	if err != nil {
		return Set{}, err
	}
	return readAll(source)
}

func newFile(r *io.SectionReader, name string) (*File, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	element, known := elements[fmt.Sprint(h.Descr)]
	if !known {
		return nil, fmt.Errorf("the elements are %v; save them as float32", h.Descr)
	}
	if len(h.Shape) != 2 || slices.Min(h.Shape) < 1 {
		return nil, fmt.Errorf("the shape is %v; save a matrix with a row for each vector", h.Shape)
	}
	start, err := r.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	data := io.NewSectionReader(r, start, r.Size()-start)
	rows, dim := h.Shape[0], h.Shape[1]
	wholeRows := data.Size() / int64(element.size) / int64(dim) // a product could overflow
	if wholeRows < int64(rows) {
		return nil, fmt.Errorf("the file is too short for the shape %v: it has %d bytes of elements", h.Shape, data.Size())
	}
	return &File{name: name, data: data, element: element, rows: rows, dim: dim, byColumn: *h.FortranOrder}, nil
}

// Shape is the shape in the file's header.
func (f *File) Shape() (rows, dim int) { return f.rows, f.dim }

// Read scales each row before it narrows it to float32, so that any finite float64 will do.
func (f *File) Read(first int, dst Set) error {
	if err := f.readStored(first, dst.Rows); err != nil {
		return fmt.Errorf("%s: reading from row %d: %w", f.name, first, err)
	}
	size := f.element.size
	rowStep, columnStep := f.dim*size, size
	if f.byColumn {
		rowStep, columnStep = size, dst.Rows*size
	}
	vector := make([]float64, f.dim)
	for row := range dst.Rows {
		for column := range vector {
			vector[column] = f.element.decode(f.stored[row*rowStep+column*columnStep:])
		}
		if err := NormalizeInto(dst.Row(row), vector); err != nil {
			return fmt.Errorf("%s: row %d: %w", f.name, first+row, err)
		}
	}
	return nil
}

// readStored fills f.stored with some rows. In Fortran's order, they are a part of every column.
func (f *File) readStored(first, rows int) error {
	length := rows * f.dim * f.element.size
	if cap(f.stored) < length {
		f.stored = make([]byte, length)
	}
	f.stored = f.stored[:length]
	if !f.byColumn {
		return f.readElements(f.stored, first*f.dim)
	}
	part := rows * f.element.size
	for column := range f.dim {
		if err := f.readElements(f.stored[column*part:][:part], column*f.rows+first); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) readElements(dst []byte, first int) error {
	_, err := f.data.ReadAt(dst, int64(first)*int64(f.element.size))
	return err
}
