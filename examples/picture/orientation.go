package picture

import (
	"bytes"

	"github.com/bep/imagemeta"
)

// An orientation is the steps that turn stored pixels upright, in this order. A camera stores
// pixels as its sensor saw them, and notes in the file's EXIF data how it was held.
//
// Image libraries that take these steps themselves reduce the picture to 8 bits a channel.
type orientation struct{ transpose, flipX, flipY bool }

// orientations is keyed by the value of EXIF's Orientation tag.
var orientations = map[uint16]orientation{
	1: {},
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {transpose: true},
	6: {transpose: true, flipX: true},
	7: {transpose: true, flipX: true, flipY: true},
	8: {transpose: true, flipY: true},
}

// In a JPEG, EXIF data follows this name, and is laid out like a TIFF file.
const exifName = "Exif\x00\x00"

// readOrientation finds the orientation in a file's bytes. If the EXIF data is missing or damaged,
// the pixels stay as they are stored, as they do in a viewer.
func readOrientation(file []byte, format string) orientation {
	container := imagemeta.PNG
	if format == "jpeg" {
		// imagemeta's own JPEG reader misses EXIF data that comes after XMP data.
		_, file, _ = bytes.Cut(file, []byte(exifName))
		container = imagemeta.TIFF
	}
	var value uint16
	_ = imagemeta.Decode(imagemeta.Options{
		R:           bytes.NewReader(file),
		ImageFormat: container,
		Sources:     imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return tag.Tag == "Orientation" && tag.Namespace == "IFD0" // IFD1 is the thumbnail
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return orientations[value]
}

// uprightSize is the size of the picture whose stored size is given.
func (o orientation) uprightSize(width, height int) (int, int) {
	if o.transpose {
		return height, width
	}
	return width, height
}

// uprightPlace is where a stored pixel belongs in an upright picture of the given size.
func (o orientation) uprightPlace(x, y, width, height int) (int, int) {
	if o.transpose {
		x, y = y, x
	}
	if o.flipX {
		x = width - 1 - x
	}
	if o.flipY {
		y = height - 1 - y
	}
	return x, y
}
