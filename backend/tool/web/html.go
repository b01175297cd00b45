package web

import (
	"bytes"
	"net/url"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

var (
	unreadable = cascadia.MustCompile("img, picture, svg, video, audio, iframe, script, style, noscript, template, [hidden]")
	anchors    = cascadia.MustCompile("a[href]")
	baseTag    = cascadia.MustCompile("base[href]")
	angles     = strings.NewReplacer("&lt;", "<", "&gt;", ">")
)

// convertHTML keeps the article of a page that has one, and all of any other, such as an index.
func convertHTML(body []byte, address string) (document, error) {
	root, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return document{}, err
	}
	location, err := url.Parse(address)
	if err != nil {
		return document{}, err
	}
	for _, node := range unreadable.MatchAll(root) {
		node.Parent.RemoveChild(node)
	}
	resolveLinks(root, location)
	article, err := readability.FromDocument(root, location)
	if err == nil && article.Node != nil && readability.CheckDocument(root) {
		root = article.Node
	}
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
		),
	))
	// The text is for a model and is never rendered, so it needs no entities.
	convert.Register.TextTransformer(func(_ converter.Context, text string) string { return angles.Replace(text) }, converter.PriorityLate)
	markdown, err := convert.ConvertNode(root)
	return document{Title: article.Title(), Text: string(markdown)}, err
}

// resolveLinks makes links absolute, and leaves only the text of those that lead to no other web page.
func resolveLinks(root *html.Node, location *url.URL) {
	from := location
	if tag := baseTag.MatchFirst(root); tag != nil {
		if given, err := location.Parse(attribute(tag, "href")); err == nil {
			from = given
		}
	}
	for _, anchor := range anchors.MatchAll(root) {
		target, err := from.Parse(strings.TrimSpace(attribute(anchor, "href")))
		anchor.Attr = nil
		if err != nil || target.Scheme != "http" && target.Scheme != "https" {
			continue
		}
		if target.Fragment, target.RawFragment = "", ""; target.String() != location.String() {
			anchor.Attr = []html.Attribute{{Key: "href", Val: target.String()}}
		}
	}
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
