// Package secret finds keys and tokens by the name of a variable: in the environment, or else in the system's keychain.
// It never writes one to a file, and none of its errors holds a value.
package secret

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"drover/backend/shellenv"
)

const (
	service = "drover"
	// patience leaves time to unlock a keychain, and keeps one that never answers from stalling a run.
	patience = 30 * time.Second
)

// Source is where a variable has its value.
type Source string

// The sources. The environment wins.
const (
	Nowhere     Source = "unset"
	Environment Source = "environment"
	Keychain    Source = "keychain"
)

// UnsetError names a variable that has no value.
type UnsetError struct{ Name string }

func (e UnsetError) Error() string {
	return fmt.Sprintf("The variable %s is not set. Export it in your shell's profile, or save it to the keychain in Drover's window.", e.Name)
}

var validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)

// Lookup returns a variable's value or an UnsetError. environ is the client's, or nil for the login shell's.
func Lookup(environ []string, name string) (string, error) {
	value, source := find(environ, name)
	if source == Nowhere {
		return "", UnsetError{name}
	}
	return value, nil
}

// Where says where Lookup would find a variable.
func Where(environ []string, name string) Source {
	_, source := find(environ, name)
	return source
}

func find(environ []string, name string) (string, Source) {
	if environ == nil {
		environ = shellenv.Login()
	}
	if value := shellenv.Get(environ, name); value != "" {
		return value, Environment
	}
	if value, err := ask(func() (string, error) { return keyring.Get(service, name) }); err == nil {
		return value, Keychain
	}
	if slices.Contains(environ, name+"=") {
		return "", Environment
	}
	return "", Nowhere
}

// Save puts a value in the keychain. Where there is none it fails, and says what to do instead.
func Save(name, value string) error {
	value = strings.TrimSpace(value)
	switch {
	case !validName.MatchString(name):
		return errors.New("That cannot be the name of a variable. Use letters, digits and underscores, as in MY_API_KEY.")
	case value == "":
		return fmt.Errorf("The value for %s is empty. Paste the key.", name)
	}
	_, err := ask(func() (string, error) { return "", keyring.Set(service, name, value) })
	switch {
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return fmt.Errorf("The value is too long for the keychain. Export %s in your shell's profile instead.", name)
	case err != nil:
		return fmt.Errorf("No keychain is available, and Drover never writes a secret to a file. Unlock or install one, such as "+
			"GNOME Keyring, or export %s in your shell's profile and restart Drover.", name)
	}
	return nil
}

// Forget takes a value out of the keychain, if it is there.
func Forget(name string) error {
	_, err := ask(func() (string, error) { return "", keyring.Delete(service, name) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("%s could not be removed from the keychain (%w). Unlock the keychain and try again.", name, err)
	}
	return nil
}

// asking admits one question at a time, so that a locked keychain shows one prompt.
var asking = make(chan struct{}, 1)

func ask(question func() (string, error)) (string, error) {
	type answer struct {
		value string
		err   error
	}
	answered, late := make(chan answer, 1), time.After(patience)
	select {
	case asking <- struct{}{}:
		go func() {
			value, err := question()
			<-asking
			answered <- answer{value, err}
		}()
	case <-late:
		return "", errNoAnswer
	}
	select {
	case a := <-answered:
		return a.value, a.err
	case <-late:
		return "", errNoAnswer
	}
}

var errNoAnswer = errors.New("it did not answer")
