package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"drover/backend/workspace"
)

// document is what a reply says, as valid UTF-8.
type document struct{ Title, Text string }

const (
	converterFlag   = "--convert-web-document"
	convertTimeout  = 20 * time.Second
	converterMemory = 1 << 30
)

func documentOf(ctx context.Context, got reply) (content document, err error) {
	declared := got.header.Get("Content-Type")
	kind, _, _ := mime.ParseMediaType(declared)
	sniffed, _, _ := mime.ParseMediaType(http.DetectContentType(got.body))
	switch {
	case sniffed == "application/pdf":
		content, err = convertApart(ctx, "pdf", got.address.String(), got.body)
	case kind == "text/html" || kind == "application/xhtml+xml" || kind == "" && sniffed == "text/html":
		content, err = convertApart(ctx, "html", got.address.String(), decode(got.body, declared))
	case strings.HasPrefix(sniffed, "text/"):
		content.Text = workspace.Text(decode(got.body, declared))
	default:
		return content, fmt.Errorf("%s is not text (%s). Only web pages, text and PDFs can be read.", got.address, sniffed)
	}
	content.Title = strings.Join(strings.Fields(content.Title), " ")
	content.Text = strings.TrimSpace(strings.ToValidUTF8(content.Text, "\uFFFD"))
	switch {
	case err != nil:
		return content, fmt.Errorf("%s cannot be read: %w. Use another source.", got.address, err)
	case content.Text == "":
		return content, fmt.Errorf("%s has no text. It may be a scan, or need JavaScript, which Drover does not run. Use another source.", got.address)
	}
	return content, nil
}

// decode takes valid UTF-8 for what it is, unless the header or a BOM says otherwise.
func decode(body []byte, contentType string) []byte {
	encoding, _, isCertain := charset.DetermineEncoding(body, contentType)
	if isCertain || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body) // bad input becomes U+FFFD, never an error
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF"))
}

// conversion is what the converter's process answers.
type conversion struct {
	Document document
	Problem  string
}

// convertApart converts in a process of its own. A document can send a parser into a loop, or overflow its stack or
// its memory, and within the engine nothing could stop that.
func convertApart(ctx context.Context, format, address string, body []byte) (document, error) {
	program, err := os.Executable()
	if err != nil {
		return document{}, err
	}
	cmd := exec.CommandContext(ctx, program, converterFlag, format, address)
	cmd.Stdin = bytes.NewReader(body)
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return document{}, err
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	var converted conversion
	switch {
	case json.NewDecoder(output).Decode(&converted) != nil:
		return document{}, errors.New("it is damaged, or too complex to convert")
	case converted.Problem != "":
		return document{}, errors.New(converted.Problem)
	}
	return converted.Document, nil
}

// init makes any program that holds this package, a test included, its own converter.
func init() {
	if len(os.Args) != 4 || os.Args[1] != converterFlag {
		return
	}
	answer := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // the PDF library prints its complaints
	debug.SetMaxStack(64 << 20)
	go exitWhenOverLimits()
	convert := convertHTML
	if os.Args[2] == "pdf" {
		convert = convertPDF
	}
	var converted conversion
	body, err := io.ReadAll(os.Stdin)
	if err == nil {
		converted.Document, err = convert(body, os.Args[3])
	}
	if err != nil {
		converted.Problem = err.Error()
	}
	_ = answer.Encode(converted) // the reader notices a missing answer
	os.Exit(0)
}

func exitWhenOverLimits() {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for deadline := time.Now().Add(convertTimeout); ; time.Sleep(20 * time.Millisecond) {
		if metrics.Read(memory); memory[0].Value.Uint64() > converterMemory || time.Now().After(deadline) {
			os.Exit(1)
		}
	}
}
