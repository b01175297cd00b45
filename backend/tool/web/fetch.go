package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"drover/backend/policy"
	"drover/backend/tool"
)

type fetchArguments struct {
	URL    string `json:"url" alias:"address,link,uri,href"`
	Find   string `json:"find,omitempty" alias:"query,search,question" jsonschema:"show only passages about this"`
	Offset int    `json:"offset,omitempty" alias:"start,start_index"`
}

// Fetch returns the tool that reads a web page as Markdown, a part at a time.
func Fetch() tool.Tool {
	var last atomic.Pointer[page]
	return tool.New(tool.Definition[fetchArguments]{
		Name:        "fetch_url",
		Description: "Read a web page or PDF.",
		Example:     fetchArguments{URL: "https://example.com/page"},
		Subject:     func(args fetchArguments) string { return args.URL },
		Plan: func(_ context.Context, env tool.Env, args fetchArguments) (tool.Plan, error) {
			call := fetch{env: env, use: func(read *page) (tool.Result, error) {
				last.Store(read)
				return read.show(args, env.OutputLimit)
			}}
			if args.Offset > 0 {
				call.known = last.Load()
			}
			return call.plan(args.URL)
		},
	})
}

// PlanPage plans a fetch with the rights that fetch_url needs, and hands all of the page's text to use.
func PlanPage(env tool.Env, address string, use func(title, address, text string) (tool.Result, error)) (tool.Plan, error) {
	return fetch{env: env, use: func(read *page) (tool.Result, error) { return use(read.Title, read.address, read.Text) }}.plan(address)
}

// fetch is one call.
type fetch struct {
	env     tool.Env
	use     func(*page) (tool.Result, error)
	address *url.URL
	// approved lists the private endpoints that the call may connect to.
	approved []string
	// known is the page that was read last. Reading on in it needs no second download, so its offsets hold.
	known *page
}

func (f fetch) plan(typed string) (plan tool.Plan, err error) {
	if f.address, err = parseAddress(typed); err != nil {
		return plan, err
	}
	var reasons []string
	isVouched := f.isVouched(typed)
	if namesPrivateHost(f.address.Hostname()) {
		private := privateHost{endpointOf(f.address)}
		f.approved = []string{private.endpoint}
		plan.Effects, reasons = []policy.Effect{{Kind: policy.PrivateFetch, Target: private.endpoint}}, []string{private.Error()}
	} else if isVouched {
		plan.Effects = []policy.Effect{{Kind: policy.Web, Target: f.address.String()}}
	}
	if !isVouched {
		plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.ComposedFetch, Target: f.address.String()})
		reasons = append(reasons, "The model composed this address, so it could carry something that the model has read.")
	}
	plan.Reason, plan.Run = strings.Join(reasons, " "), f.run
	return plan, nil
}

// isVouched lets the scheme be left out and a final slash differ, which carries nothing.
func (f fetch) isVouched(typed string) bool {
	typed, _, _ = strings.Cut(strings.TrimSpace(typed), "#")
	bare := strings.TrimSuffix(f.address.String(), "/")
	return f.env.Vouched != nil && slices.ContainsFunc([]string{typed, bare, bare + "/"}, f.env.Vouched)
}

func (f fetch) run(ctx context.Context, _ func(string)) (tool.Result, error) {
	if f.known != nil && slices.Contains([]string{f.known.asked, f.known.address}, f.address.String()) {
		return f.use(f.known)
	}
	read, err := f.download(ctx)
	if private, ok := errors.AsType[*privateHost](err); ok && len(f.approved) < maxRedirects {
		return f.askFor(private), nil
	} else if err != nil {
		return tool.Result{}, err
	}
	return f.use(read)
}

// askFor offers the same call with the right to one more private endpoint.
func (f fetch) askFor(private *privateHost) tool.Result {
	f.approved = append(slices.Clone(f.approved), private.endpoint)
	reason := fmt.Sprintf("The address leads to %s, which is on this machine or its local network.", private.endpoint)
	rerun := &tool.Plan{Effects: []policy.Effect{{Kind: policy.PrivateFetch, Target: private.endpoint}}, Reason: reason, Run: f.run}
	return tool.Result{Text: reason, Summary: "private address", Failed: true, Rerun: rerun}
}

func (f fetch) download(ctx context.Context) (*page, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
	got, err := send(&http.Client{Transport: guardedTransport(f.env.Environ, f.approved), CheckRedirect: follow}, request)
	switch {
	case err != nil:
		return nil, err
	case got.status == http.StatusNotFound || got.status == http.StatusGone:
		return nil, fmt.Errorf("There is no page at %s (%s). Check the address, or search for the page.", f.address, statusOf(got))
	case got.status >= http.StatusMultipleChoices:
		return nil, fmt.Errorf("%s answered %s. Try again later, or use another source.", f.address, statusOf(got))
	}
	got.address.Fragment, got.address.RawFragment = "", ""
	content, err := documentOf(ctx, got)
	return &page{document: content, asked: f.address.String(), address: got.address.String()}, err
}

// follow keeps the address that was asked for from the next host.
func follow(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	}
	next.Header.Del("Referer")
	return nil
}
