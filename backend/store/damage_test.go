package store

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"drover/backend/run"
	"drover/backend/store/storetest"
)

var spoilings = flag.Int("spoilings", 60, "how many randomly damaged stores to open")

const page = 4096

func init() { slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil))) }

func stored(t *testing.T, content []byte) (home, path string) {
	home = t.TempDir()
	path = filepath.Join(home, "chats.db")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return home, path
}

func opened(t *testing.T, path string) *File {
	file, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, file.Close()) })
	return file
}

func bytesOf(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

// chatsOf reads every chat, as a user who opens them all would.
func chatsOf(t *testing.T, file *File) map[string]map[string][]run.Event {
	heads, err := file.Heads()
	require.NoError(t, err)
	chats := map[string]map[string][]run.Event{}
	for _, head := range heads {
		if logs, err := file.Load(head.ID); err == nil && Whole(head.ID, logs) {
			chats[head.ID] = logs
		} else if err != nil {
			require.ErrorIs(t, err, run.ErrNewerKind)
		}
	}
	return chats
}

func goesOn(t *testing.T, file *File) {
	require.NoError(t, file.Append(run.Head{ID: "new"}, []Record{{"new", run.Event{Seq: 1, Body: run.Opened{}}}}))
	require.Contains(t, chatsOf(t, file), "new")
	require.NoError(t, file.Delete("new"))
}

// keptAside asserts that the one damaged file is there as it was.
func keptAside(t *testing.T, home string, content []byte) Damage {
	damages := Damages(home)
	require.Len(t, damages, 1)
	assert.True(t, bytes.Equal(content, bytesOf(t, filepath.Join(damages[0].Folder, "chats.db"))), "the damaged file was changed")
	names, _ := filepath.Glob(filepath.Join(home, "chats.db*"))
	assert.Len(t, names, 1)
	return damages[0]
}

// holds reports whether all of a JSON value is in another, which may have further keys.
func holds(all, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		other, _ := all.(map[string]any)
		return !slices.ContainsFunc(slices.Collect(maps.Keys(part)), func(key string) bool { return !holds(other[key], part[key]) })
	case []any:
		other, _ := all.([]any)
		return slices.EqualFunc(other, part, holds)
	}
	return all == part
}

func TestEveryKindAndFieldThatFormat1StoredIsStillRead(t *testing.T) {
	_, path := stored(t, storetest.Format1(t))
	file, kinds := opened(t, path), map[any]bool{}
	for chat, logs := range chatsOf(t, file) {
		require.NoError(t, file.view(func(tx *bbolt.Tx) error {
			for id, log := range logs {
				events, _ := new(salvage).pairs(tx, logsBucket, []byte(chat), []byte(id))
				for i, raw := range events {
					var was, is map[string]any
					again, err := json.Marshal(log[i])
					require.NoError(t, err)
					require.NoError(t, json.Unmarshal(raw.value, &was))
					require.NoError(t, json.Unmarshal(again, &is))
					assert.True(t, holds(is, was), "%s\nis read as\n%s", raw.value, again)
					kinds[was["kind"]] = true
				}
			}
			return nil
		}))
	}
	assert.Len(t, kinds, 25, "%v", kinds)
}

func TestOpeningASoundStoreWritesNothing(t *testing.T) {
	home, path := stored(t, storetest.Format1(t))
	require.NoError(t, opened(t, path).Check())
	assert.True(t, bytes.Equal(storetest.Format1(t), bytesOf(t, path)))
	assert.Empty(t, Damages(home))
}

func TestAFileWithNothingToRescueIsKeptAsideAndReportedUntilDismissed(t *testing.T) {
	whole := storetest.Format1(t)
	for name, content := range map[string][]byte{
		"empty": {}, "a note": []byte("not a store"), "text": bytes.Repeat([]byte("garbage "), 9000), "zeros": make([]byte, len(whole)),
		"one page": whole[:page], "headers alone": whole[:2*page], "no headers": append(make([]byte, 2*page), whole[2*page:]...),
	} {
		t.Run(name, func(t *testing.T) {
			home, path := stored(t, content)
			goesOn(t, opened(t, path))
			damage := keptAside(t, home, content)
			assert.True(t, damage.Unread)
			assert.Contains(t, damage.Message, "No chat could be read. The damaged file is kept in "+damage.Folder)

			require.NoError(t, Dismiss(home))
			assert.False(t, keptAside(t, home, content).Unread)
		})
	}
}

// usedFormat1 is the fixture after two more commits, so that it has free pages and an earlier state.
func usedFormat1(t *testing.T) (content []byte, chats map[string]map[string][]run.Event) {
	_, path := stored(t, storetest.Format1(t))
	file := opened(t, path)
	chats = chatsOf(t, file)
	for seq := range 2 {
		require.NoError(t, file.Append(run.Head{ID: "busy"}, []Record{{"busy", run.Event{Seq: seq + 1, Body: run.Configured{}}}}))
	}
	return bytesOf(t, path), chats
}

func TestOneZeroedPageCostsAtMostTheChatOnItAndIsNeverSilent(t *testing.T) {
	whole, before := usedFormat1(t)
	for at := 0; at < len(bytes.TrimRight(whole, "\x00")); at += page {
		content := bytes.Clone(whole)
		clear(content[at : at+page])
		t.Run(fmt.Sprint(at/page), func(t *testing.T) {
			home, path := stored(t, content)
			file := opened(t, path)

			after := chatsOf(t, file)
			delete(after, "busy")

			assert.GreaterOrEqual(t, len(after), len(before)-1)
			assert.Subset(t, before, after)
			if len(after) < len(before) || len(Damages(home)) > 0 {
				keptAside(t, home, content)
			}
			goesOn(t, file)
		})
	}
}

func TestARandomlyDamagedStoreOpensAndGoesOn(t *testing.T) {
	whole, _ := usedFormat1(t)
	used := len(bytes.TrimRight(whole, "\x00"))
	for seed := range uint64(*spoilings) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, content := rand.New(rand.NewPCG(seed, 1)), bytes.Clone(whole)
			switch sector := content[random.IntN(used/512)*512:][:512]; seed % 4 {
			case 0:
				content = content[:random.IntN(used)]
			case 1:
				clear(sector)
			case 2:
				for i := range sector {
					sector[i] = byte(random.Uint32())
				}
			case 3:
				for range 8 { // Pages begin with their structure.
					content[random.IntN(used/page)*page+random.IntN(96)] ^= 1 << random.IntN(8)
				}
			}
			home, path := stored(t, content)
			file := opened(t, path)
			chatsOf(t, file)
			require.NoError(t, file.Check())
			if len(Damages(home)) > 0 {
				keptAside(t, home, content)
			}
			goesOn(t, file)
		})
	}
}

func TestAFileThatIsOverwrittenWhileOpenIsKeptAsideAndItsChatsTakeNoMore(t *testing.T) {
	home, path := stored(t, storetest.Format1(t))
	file := opened(t, path)
	heads, err := file.Heads()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte("oops"), 0o600))

	err = file.Append(heads[0], []Record{{heads[0].ID, run.Event{Seq: 90, Body: run.Told{}}}})

	require.ErrorContains(t, err, "damaged")
	keptAside(t, home, []byte("oops"))
	goesOn(t, file)
}

func TestANewerDroversEventsAreNoDamageAndOutliveARescue(t *testing.T) {
	content := bytes.ReplaceAll(storetest.Format1(t), []byte(`"kind":"rewound"`), []byte(`"kind":"rewoven"`))
	home, path := stored(t, content)
	file := opened(t, path)
	assert.Len(t, chatsOf(t, file), 4)
	require.NoError(t, file.Check())
	assert.Empty(t, Damages(home))

	clear(content[:page])
	_, path = stored(t, content)
	opened(t, path)
	assert.Contains(t, string(bytesOf(t, path)), "rewoven")
}

func TestWhatIsNotDamageIsRefusedAndLeftAlone(t *testing.T) {
	defer func(usual time.Duration) { lockPatience = usual }(lockPatience)
	lockPatience = time.Millisecond
	for advice, prepare := range map[string]func(path string){
		"in format 2, and this Drover reads format 1. Update Drover.": func(path string) {
			file := opened(t, path)
			require.NoError(t, file.update(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Put(formatKey, []byte("2")) }))
			require.NoError(t, file.Close())
		},
		"Another program is using": func(path string) { opened(t, path) },
		"could not be copied to a new file": func(path string) {
			require.NoError(t, os.WriteFile(path, []byte("damaged"), 0o600))
			require.NoError(t, os.MkdirAll(filepath.Join(path+rescuedSuffix, "in the way"), 0o700))
		},
		"permission denied": func(path string) { require.NoError(t, os.Chmod(path, 0o400)) },
	} {
		if advice == "permission denied" && os.Geteuid() == 0 {
			continue
		}
		home, path := stored(t, storetest.Format1(t))
		prepare(path)
		before := bytesOf(t, path)

		_, err := Open(path)

		require.ErrorContains(t, err, advice)
		assert.True(t, bytes.Equal(before, bytesOf(t, path)), advice)
		assert.Empty(t, Damages(home))
	}
}

func TestARescueThatWasCutShortAtItsLastStepIsFinished(t *testing.T) {
	_, path := stored(t, storetest.Format1(t))
	require.NoError(t, os.Rename(path, path+rescuedSuffix))
	assert.Len(t, chatsOf(t, opened(t, path)), 5)
}

func BenchmarkOpen(b *testing.B) {
	path := filepath.Join(b.TempDir(), "chats.db")
	require.NoError(b, os.WriteFile(path, storetest.Format1(b), 0o600))
	for b.Loop() {
		file, err := Open(path)
		require.NoError(b, err)
		require.NoError(b, file.Close())
	}
}

func TestALogIsNeverContinuedAcrossAGap(t *testing.T) {
	file := opened(t, filepath.Join(t.TempDir(), "chats.db"))
	require.NoError(t, file.Append(run.Head{ID: "c"}, []Record{{"c", run.Event{Seq: 1, Body: run.Opened{}}}}))
	child := Record{"child", run.Event{Seq: 1, Body: run.Opened{}}}
	assert.ErrorIs(t, file.Append(run.Head{ID: "c"}, []Record{child, {"c", run.Event{Seq: 3, Body: run.Told{}}}}), ErrLost)
	assert.ErrorIs(t, file.Append(run.Head{ID: "lost"}, []Record{child, {"lost", run.Event{Seq: 2, Body: run.Told{}}}}), ErrLost)
	assert.Equal(t, map[string]map[string][]run.Event{"c": {"c": {{Seq: 1, Body: run.Opened{}}}}}, chatsOf(t, file))
}

func TestARescueBringsBackNoChatThatWasDeleted(t *testing.T) {
	home := t.TempDir()
	file := opened(t, filepath.Join(home, "chats.db"))
	require.NoError(t, file.Append(run.Head{ID: "c"}, []Record{{"c", run.Event{Seq: 1, Body: run.Opened{}}}}))
	require.NoError(t, file.update(func(tx *bbolt.Tx) error {
		require.NoError(t, tx.Bucket(grantsBucket).Put([]byte("flawed"), []byte("{")))
		require.NoError(t, tx.Bucket(headsBucket).Delete([]byte("c")))
		return tx.Bucket(logsBucket).DeleteBucket([]byte("c"))
	}))
	require.NoError(t, file.Check())
	assert.Len(t, Damages(home), 1)
	assert.Empty(t, chatsOf(t, file))
}
