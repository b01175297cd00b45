package web

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

func TestAPDFOnThisMachineIsRead(t *testing.T) {
	b := tooltest.New(t, tooltest.Files{"a.pdf": onePage(`BT /F 10 Tf 50 700 Td (Ferry) Tj ET`), "b.pdf": "not one"})
	text, err := ReadPDF(t.Context(), workspace.Path{Abs: b.Path("a.pdf")})
	require.NoError(t, err)
	assert.Contains(t, text, "Ferry")
	_, err = ReadPDF(t.Context(), workspace.Path{Abs: b.Path("b.pdf"), Name: "b.pdf"})
	assert.ErrorContains(t, err, "b.pdf cannot be read")
}
