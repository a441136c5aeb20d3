package picture

import (
	"bytes"
	"image/png"
	"os"
)

// Save writes p as a PNG of the same depth. It touches the file only once all of it is encoded.
func (p *Picture) Save(path string) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, p.Image()); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}
