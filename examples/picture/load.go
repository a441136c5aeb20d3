package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	"image/png"
	"io"
	"os"
)

const (
	maxPixels = 1 << 28

	// A decoder skips what it does not know, so only these limits keep it from reading all of a huge
	// file that merely starts like an image.
	maxMetadataBytes = 64 << 20
	maxBytesPerPixel = 16 // twice what the deepest PNG takes without compression
)

// errPNGOverflow is how package png refuses a size whose bytes it cannot count.
const errPNGOverflow = png.UnsupportedError("dimension overflow")

// Load reads a PNG or JPEG of up to 2^28 pixels. An error names the file and the cause.
func Load(path string) (*Picture, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return decode(file, path, maxMetadataBytes)
}

// decode checks the header before it reads the rest. It never seeks, so r may be a pipe.
func decode(r io.Reader, name string, metadataLimit int64) (*Picture, error) {
	var seen bytes.Buffer // all that has been read from r
	limited := &io.LimitedReader{R: io.TeeReader(r, &seen), N: metadataLimit}

	config, format, err := image.DecodeConfig(limited)
	pixels := int64(config.Width) * int64(config.Height)
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, fmt.Errorf("%s is not a PNG or JPEG image", name)
	case errors.Is(err, errPNGOverflow):
		return nil, fmt.Errorf("%s claims too many pixels to count, and the limit is %d", name, maxPixels)
	case err != nil && limited.N == 0:
		return nil, fmt.Errorf("%s has no image within the limit of %d MiB for a header", name, metadataLimit>>20)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged or unsupported: %w", name, err)
	case pixels == 0:
		return nil, fmt.Errorf("%s is %d×%d, so it has no pixels", name, config.Width, config.Height)
	case pixels > maxPixels:
		return nil, fmt.Errorf("%s has %d pixels, and the limit is %d", name, pixels, maxPixels)
	}

	limited.N += maxBytesPerPixel * pixels
	header := bytes.NewReader(seen.Bytes())
	img, _, err := image.Decode(io.MultiReader(header, limited))
	switch {
	case err != nil && limited.N == 0:
		return nil, fmt.Errorf("%s does not end within the limit of %d MiB for %d pixels", name, seen.Len()>>20, pixels)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged or unsupported: %w", name, err)
	}
	return fromImage(img, readOrientation(seen.Bytes(), format)), nil
}
