package api

import (
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/feed"
)

func settingsServices(t *testing.T) Services {
	t.Setenv("HOME", t.TempDir())
	return Services{Home: t.TempDir(), Feed: feed.New()}
}

func callSettings(services Services, method, body string) *httptest.ResponseRecorder {
	recorder := httptest.NewRecorder()
	Handler(services).ServeHTTP(recorder, httptest.NewRequest(method, "/api/settings", strings.NewReader(body)))
	return recorder
}

func TestOnlyAChangeToTheModelRefreshesTheModels(t *testing.T) {
	services := settingsServices(t)
	for body, topics := range map[string][]feed.Topic{
		`{"mode": "auto"}`:           {feed.Settings},
		`{"model_name": "qwen3:8b"}`: {feed.Models, feed.Settings},
	} {
		cursor := services.Feed.After("").Cursor
		require.Equal(t, http.StatusOK, callSettings(services, http.MethodPatch, body).Code)
		assert.ElementsMatch(t, topics, services.Feed.After(cursor).Topics)
	}
	settings := services.readSettings()
	assert.Equal(t, "qwen3:8b", settings.ModelName)
	assert.EqualValues(t, "auto", settings.Mode)
}

// The browser tests check in turn that every field of SettingsChange has a control.
func TestEveryKeyOfTheSettingsFileCanBeChanged(t *testing.T) {
	var change SettingsChange
	for _, part := range []any{&change, &change.Sampling} {
		for _, field := range reflect.ValueOf(part).Elem().Fields() {
			if field.Kind() == reflect.Pointer {
				field.Set(reflect.New(field.Type().Elem()))
			}
		}
	}
	var keys []config.Key
	for _, edit := range change.edits() {
		keys = append(keys, edit.Key)
	}
	assert.ElementsMatch(t, config.Keys(), keys)
}

func TestBrokenSettingsCanBeReadButNotChanged(t *testing.T) {
	services := settingsServices(t)
	require.NoError(t, os.WriteFile(config.SettingsPath(services.Home), []byte("model: [\n"), 0o600))

	shown := callSettings(services, http.MethodGet, "")
	assert.Equal(t, http.StatusOK, shown.Code)
	assert.Contains(t, shown.Body.String(), `"problem":`)

	refused := callSettings(services, http.MethodPatch, `{"mode": "auto"}`)
	assert.Equal(t, http.StatusBadRequest, refused.Code)
	assert.Contains(t, refused.Body.String(), "settings.yaml, line 1")
}
