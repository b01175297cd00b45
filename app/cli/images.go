package cli

import (
	"io"
	"os"
)

// maxImageBytes is the most that a message's images can have together. The engine applies the finer limits.
const maxImageBytes = 20 << 20

// readImages returns nil for no files, so that a retry keeps the images of the message that it replaces.
func readImages(paths []string) (images [][]byte, err error) {
	room := int64(maxImageBytes)
	for _, path := range paths {
		image, err := readAtMost(path, room+1)
		if err != nil {
			return nil, usagef("The image could not be read (%v). Give --image the path of a PNG, JPEG or WebP file.", err)
		}
		if room -= int64(len(image)); room < 0 {
			return nil, usagef("With %s the images are over %d MiB. Scale them down, or send fewer.", path, maxImageBytes>>20)
		}
		images = append(images, image)
	}
	return images, nil
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
