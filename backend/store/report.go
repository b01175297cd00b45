package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	damagedFolder = "damaged"
	reportName    = "report.txt"
	unreadName    = "unread"
	namedAsLost   = 5
)

// Damage tells of a damaged file that was kept aside. It is listed until the user deletes its folder.
type Damage struct {
	Folder  string `json:"folder"`
	Message string `json:"message"`
	Unread  bool   `json:"unread" doc:"Nobody has dismissed it yet."`
}

// Damages lists the damaged files that are kept in a home, oldest first. It does not need the store to be open.
func Damages(home string) []Damage {
	damages := []Damage{}
	folders, _ := os.ReadDir(filepath.Join(home, damagedFolder)) // there is usually none
	for _, entry := range folders {
		folder := filepath.Join(home, damagedFolder, entry.Name())
		if report, err := os.ReadFile(filepath.Join(folder, reportName)); err == nil {
			_, err := os.Stat(filepath.Join(folder, unreadName))
			damages = append(damages, Damage{folder, strings.TrimSpace(string(report)), err == nil})
		}
	}
	return damages
}

// Dismiss marks every report as read. It deletes no damaged file.
func Dismiss(home string) error {
	for _, damage := range Damages(home) {
		if err := os.Remove(filepath.Join(damage.Folder, unreadName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// writeReport makes a new folder for the damaged file at path.
func writeReport(path string, saved *salvage) (folder string, err error) {
	top := filepath.Join(filepath.Dir(path), damagedFolder)
	if err := os.MkdirAll(top, 0o700); err != nil {
		return "", err
	}
	if folder, err = os.MkdirTemp(top, time.Now().Format("2006-01-02-150405-")); err != nil {
		return "", err
	}
	report := fmt.Sprintf("Drover found the file with its chats damaged, and went on in a new one. %s "+
		"The damaged file is kept in %s. It still holds the text of chats that you delete later, so delete it when you no longer need it.\n",
		saved.outcome(), folder)
	return folder, cmp.Or(
		os.WriteFile(filepath.Join(folder, reportName), []byte(report), 0o600),
		os.WriteFile(filepath.Join(folder, unreadName), nil, 0o600))
}

func (s *salvage) outcome() string {
	if len(s.chats) == 0 && len(s.lost) == 0 {
		return "No chat could be read."
	}
	rescued := fmt.Sprintf("It rescued %d of the %d chats that it found", len(s.chats), len(s.chats)+len(s.lost))
	var titles []string
	for _, title := range slices.Sorted(slices.Values(s.lost)) {
		if title != "" && len(titles) < namedAsLost {
			titles = append(titles, strconv.Quote(title))
		}
	}
	switch {
	case len(titles) == 0:
	case len(titles) < len(s.lost):
		rescued += ", but not " + strings.Join(titles, ", ") + " and others"
	default:
		rescued += ", but not " + strings.Join(titles, ", ")
	}
	return rescued + ". The latest change, and some memories or approvals, may be missing."
}
