package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"testing"

	"github.com/clgo-dev/clgo/internal/check"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	pngHeaderEnd = 33 // the signature and the IHDR chunk
	jpegStart    = "\xff\xd8"
)

func encodePNG(t *testing.T, img image.Image) []byte {
	var file bytes.Buffer
	check.OK(t, png.Encode(&file, img))
	return file.Bytes()
}

func encodeJPEG(t *testing.T, img image.Image) []byte {
	var file bytes.Buffer
	check.OK(t, jpeg.Encode(&file, img, &jpeg.Options{Quality: 100}))
	return file.Bytes()
}

// pack lays values end to end.
func pack(order binary.ByteOrder, values ...any) (data []byte) {
	for _, v := range values {
		data = check.Must(binary.Append(data, order, v))
	}
	return data
}

func pngChunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	return pack(binary.BigEndian, uint32(len(data)), body, crc32.ChecksumIEEE(body))
}

// pngHeader starts an 8-bit grey PNG.
func pngHeader(width, height uint32) []byte {
	header := pack(binary.BigEndian, width, height, []byte{8, 0, 0, 0, 0})
	return append([]byte(pngSignature), pngChunk("IHDR", header)...)
}

// jpegHeader starts a grey JPEG, up to its first scan.
func jpegHeader(width, height uint16) []byte {
	frame := []byte(jpegStart + "\xff\xc0\x00\x0b\x08")
	return pack(binary.BigEndian, frame, height, width, []byte("\x01\x01\x11\x00\xff\xda\x00\x08"))
}

// exif is EXIF data whose only tag is the orientation.
func exif(order binary.ByteOrder, value uint16) []byte {
	const magic, directory, tags, orientationTag, typeShort = 42, 8, 1, 0x0112, 3
	mark := map[binary.ByteOrder]string{binary.LittleEndian: "II", binary.BigEndian: "MM"}[order]
	return pack(order, []byte(mark), uint16(magic), uint32(directory), uint16(tags),
		uint16(orientationTag), uint16(typeShort), uint32(1), value, uint16(0), uint32(0))
}

// withAPP1 puts a segment of the kind that holds EXIF or XMP data first in a JPEG.
func withAPP1(file []byte, name string, data []byte) []byte {
	length := uint16(2 + len(name) + len(data))
	return pack(binary.BigEndian, []byte(jpegStart+"\xff\xe1"), length, []byte(name), data, file[len(jpegStart):])
}

// letters is a picture of flat squares, which JPEG keeps exactly. Their greys spell "abc/def".
func letters() image.Image {
	img := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range img.Pix {
		img.Pix[i] = "abcdef"[i/24/8*3+i%24/8]
	}
	return img
}

// spell decodes a file made from letters, and reads its squares row by row.
func spell(t *testing.T, file []byte) string {
	p, err := decode(bytes.NewReader(file), "letters", maxMetadataBytes)
	check.OK(t, err)
	var rows [][]byte
	for y := 0; y < p.Height; y += 8 {
		var row []byte
		for x := 0; x < p.Width; x += 8 {
			row = append(row, byte(p.Pixels[y*p.Width+x][0]))
		}
		rows = append(rows, row)
	}
	return string(bytes.Join(rows, []byte("/")))
}

func TestEveryOrientationComesOutUpright(t *testing.T) {
	asJPEG, asPNG := encodeJPEG(t, letters()), encodePNG(t, letters())
	for value, want := range map[uint16]string{
		1: "abc/def", 2: "cba/fed", 3: "fed/cba", 4: "def/abc",
		5: "ad/be/cf", 6: "da/eb/fc", 7: "fc/eb/da", 8: "cf/be/ad",
		0: "abc/def", 9: "abc/def", // these mean nothing
	} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			data := exif(order, value)
			check.Equal(t, spell(t, withAPP1(asJPEG, "Exif\x00\x00", data)), want)
			check.Equal(t, spell(t, slices.Insert(slices.Clone(asPNG), pngHeaderEnd, pngChunk("eXIf", data)...)), want)
		}
	}
}

func TestFindsEXIFAfterXMP(t *testing.T) {
	file := withAPP1(encodeJPEG(t, letters()), "Exif\x00\x00", exif(binary.BigEndian, 6))
	file = withAPP1(file, "http://ns.adobe.com/xap/1.0/\x00", []byte("<x:xmpmeta/>"))
	check.Equal(t, spell(t, file), "da/eb/fc")
}

func TestDamagedEXIFLeavesThePictureAsStored(t *testing.T) {
	file, data := encodeJPEG(t, letters()), exif(binary.BigEndian, 6)
	const valueEnd = 20
	for length := range valueEnd {
		check.Equal(t, spell(t, withAPP1(file, "Exif\x00\x00", data[:length])), "abc/def")
	}
}

// zeros is an endless file.
type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestAHugeFileIsRefusedWithoutBeingRead(t *testing.T) {
	const size, little, metadata = 3 << 30, 64 << 10, 2 << 20
	longChunk := pack(binary.BigEndian, uint32(1<<30), []byte("tEXt"))
	for _, c := range []struct {
		start    []byte
		want     string
		mostRead int64
	}{
		{nil, "is not a PNG or JPEG", little},
		{[]byte(pngSignature), "is damaged", metadata},
		{[]byte(jpegStart), "the limit of 1 MiB for a header", metadata},
		{append(pngHeader(2, 2), longChunk...), "the limit of 1 MiB for 4 pixels", metadata},
		{pngHeader(100000, 100000), "10000000000 pixels, and the limit is 268435456", little},
		{pngHeader(1<<31-1, 1<<31-1), "the limit is 268435456", little},
		{jpegHeader(65535, 65535), "the limit is 268435456", little},
		{jpegHeader(0, 5), "has no pixels", little},
	} {
		file := &io.LimitedReader{R: io.MultiReader(bytes.NewReader(c.start), zeros{}), N: size}
		check.Fails(t, check.Err(decode(file, "huge", 1<<20)), nil, c.want)
		if read := size - file.N; read > c.mostRead {
			t.Errorf("%s: %d bytes were read", c.want, read)
		}
	}
}

func TestACutFileIsRefused(t *testing.T) {
	for _, file := range [][]byte{encodeJPEG(t, letters()), encodePNG(t, letters())} {
		for length := len(pngSignature); length < len(file); length++ {
			check.Fails(t, check.Err(decode(bytes.NewReader(file[:length]), "cut", maxMetadataBytes)), nil, "cut is damaged")
		}
	}
}
