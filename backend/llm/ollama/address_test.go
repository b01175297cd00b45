package ollama

import (
	"testing"

	"github.com/ollama/ollama/envconfig"
	"github.com/stretchr/testify/assert"
)

func TestAnAddressMeansWhatItMeansToOllama(t *testing.T) {
	for _, text := range []string{
		"", "box", "box:1234", "http://box", "https://box", "https://box:8443/ollama", "0.0.0.0", "0.0.0.0:9", "[::]:9",
		"::1", "[::1]", "[::1]:7", "10.0.0.2", "box:99999", "box:port", "ollama.com", ` "box:1" `,
	} {
		t.Setenv("OLLAMA_HOST", text)
		assert.Equal(t, envconfig.ConnectableHost().String(), Address("", nil), text)
	}
}

func TestSettingsComeBeforeTheClientWhichComesBeforeTheProcess(t *testing.T) {
	t.Setenv("OLLAMA_HOST", "process")
	client := []string{"OLLAMA_HOST=client"}
	assert.Equal(t, "http://settings:1", Address("http://settings:1/", client))
	assert.Equal(t, "http://client:11434", Address("", client))
	assert.Equal(t, "http://process:11434", Address("", []string{"OLLAMA_HOST="}))
}

func TestAnAddressMeantForAnotherClientWorks(t *testing.T) {
	assert.Equal(t, "http://box:11434", Address("HTTP://box:11434/v1/", nil))
	assert.Equal(t, "http://127.0.0.1:9", Address(":9", nil))
}

func TestAPasswordIsSentButNeverShown(t *testing.T) {
	address := Address("https://me:secret@box/ollama", nil)
	assert.Equal(t, "https://me:secret@box:443/ollama", address)
	assert.NotContains(t, New(address).URL(), "secret")
	assert.NotContains(t, New(address).unreachable().Error(), "secret")
}

func TestOnlyLoopbackIsLocal(t *testing.T) {
	for address, local := range map[string]bool{"LocalHost": true, "127.0.0.2": true, "[::1]": true, "0.0.0.0": true, "10.0.0.2": false, "localhost.example": false} {
		assert.Equal(t, local, New(address).Local(), address)
	}
}
