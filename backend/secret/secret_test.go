package secret_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"drover/backend/secret"
)

func TestTheEnvironmentWinsOverTheKeychain(t *testing.T) {
	keyring.MockInit()
	require.NoError(t, secret.Save("KEY", " saved\n"))
	for source, environ := range map[secret.Source][]string{secret.Environment: {"KEY=exported"}, secret.Keychain: {"KEY="}} {
		value, err := secret.Lookup(environ, "KEY")
		require.NoError(t, err)
		assert.Equal(t, map[secret.Source]string{secret.Environment: "exported", secret.Keychain: "saved"}[source], value)
		assert.Equal(t, source, secret.Where(environ, "KEY"))
	}
	require.NoError(t, secret.Forget("KEY"))
	require.NoError(t, secret.Forget("KEY"))
	_, err := secret.Lookup([]string{}, "KEY")
	assert.Equal(t, secret.UnsetError{Name: "KEY"}, err)
}

func TestWithNoKeychainSavingFailsAndSaysWhatToDo(t *testing.T) {
	keyring.MockInitWithError(errors.New("no bus"))
	err := secret.Save("KEY", "hunter22")
	require.ErrorContains(t, err, "export KEY")
	assert.NotContains(t, err.Error(), "hunter22")
}

func TestReferencesExpandOnce(t *testing.T) {
	keyring.MockInit()
	environ := []string{"A=${B}", "B=b", "EMPTY=", "APPDATA=data"}
	lookup := func(name string) (string, error) { return secret.Lookup(environ, name) }
	for text, want := range map[string]string{
		"${A}/${env:B}": "${B}/b", "%APPDATA%": "data", "${EMPTY}": "", "${NONE:-x}${EMPTY:-y}${B:-z}": "xyb",
		"caf%C3%A9%EF%BB%BF $B 5%": "caf%C3%A9%EF%BB%BF $B 5%",
	} {
		got, err := secret.Expand(text, lookup)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := secret.Expand("${B}${NONE}", lookup)
	assert.ErrorContains(t, err, "The variable NONE is not set.")
}

func TestASecretIsHiddenHoweverItIsEscaped(t *testing.T) {
	r := secret.Redactor{`p"w/d`: "${A}", `p"w/d2`: "${B}"}
	assert.Equal(t, `${A} "${A}" ?k=${A} ${B}`, r.Redact(`p"w/d "p\"w/d" ?k=p%22w%2Fd p"w/d2`))
}
