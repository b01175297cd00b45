package engine

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"

	"drover/backend/run"
)

// Limits on the images of one message.
const (
	maxImages         = 8
	maxImageBytes     = 10 << 20
	maxAllImagesBytes = 20 << 20
)

func checkImages(images [][]byte) error {
	if len(images) > maxImages {
		return invalid("A message can carry %d images at most.", maxImages)
	}
	total := 0
	for i, image := range images {
		if total += len(image); len(image) > maxImageBytes || total > maxAllImagesBytes {
			return invalid("An image can have %d MiB, and a message's images %d MiB in all. Scale image %d down.", maxImageBytes>>20, maxAllImagesBytes>>20, i+1)
		}
		if !slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, http.DetectContentType(image)) {
			return invalid("Image %d is not a PNG, JPEG or WebP file.", i+1)
		}
	}
	return nil
}

// checkSight refuses to send images to a model that would only be told that they exist.
func (r *runner) checkSight() error {
	if len(r.turn().Images) > 0 && !r.model.Vision {
		return fmt.Errorf("%s cannot see images. Pick a model that can, or send the message without them.", r.model.Name)
	}
	return nil
}

// Images returns a message's images as data URLs.
func (e *Engine) Images(id, message string) (urls []string, err error) {
	err = e.withChat(id, func(c *chat) error {
		turns := slices.Clone(c.lead().Turns)
		for _, child := range c.children(turns) {
			turns = append(turns, child.Turns...)
		}
		at := slices.IndexFunc(turns, func(turn *run.Turn) bool { return turn.ID == message })
		if at < 0 {
			return notFound("That message is not in this chat any more.")
		}
		urls = make([]string, len(turns[at].Images))
		for i, image := range turns[at].Images {
			urls[i] = "data:" + http.DetectContentType(image) + ";base64," + base64.StdEncoding.EncodeToString(image)
		}
		return nil
	})
	return urls, err
}
