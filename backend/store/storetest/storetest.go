// Package storetest holds a store that the engine wrote in format 1. Every later version must open it, so it never changes.
package storetest

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

// Workspace is the folder of all its chats.
const Workspace = "/home/example/code/shop"

//go:embed format1.db.gz
var packed []byte

// Format1 returns the file's bytes.
func Format1(t testing.TB) []byte {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	return content
}
