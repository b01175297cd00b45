package account

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"drover/backend/config"
	"drover/backend/run"
	"drover/backend/secret"
)

const exportPatience = 10 * time.Second

// Export sends stints that have ended to an OTLP/HTTP endpoint. Ids follow from the logs, so a job that ends after a
// restart still nests under the turn that began it.
func Export(ctx context.Context, tracing config.Tracing, stints []*Stint) error {
	scope := &trace.ScopeSpans{Scope: &common.InstrumentationScope{Name: "drover"}}
	for _, stint := range stints {
		scope.Spans = append(scope.Spans, stint.spans(tracing.Content)...)
	}
	// TracesData has the wire form of an export request, and spares the program gRPC.
	body, err := proto.Marshal(&trace.TracesData{ResourceSpans: []*trace.ResourceSpans{{
		Resource: &resource.Resource{Attributes: texts("service.name", "drover")}, ScopeSpans: []*trace.ScopeSpans{scope},
	}}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, exportPatience)
	defer cancel()
	address := strings.TrimSuffix(strings.TrimRight(tracing.Endpoint, "/"), "/v1/traces") + "/v1/traces"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-protobuf")
	if strings.Contains(address, "/api/public/otel/") {
		if err := signForLangfuse(request); err != nil {
			return err
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	return nil
}

func signForLangfuse(request *http.Request) error {
	public, err := secret.Lookup(os.Environ(), "LANGFUSE_PUBLIC_KEY")
	if err != nil {
		return err
	}
	private, err := secret.Lookup(os.Environ(), "LANGFUSE_SECRET_KEY")
	request.SetBasicAuth(public, private)
	request.Header.Set("X-Langfuse-Ingestion-Version", "4")
	return err
}

func (s *Stint) id(parts ...any) []byte {
	sum := sha256.Sum256(fmt.Appendln(nil, append(parts, s.Run, s.Start.UnixNano())...))
	return sum[:]
}

// spans is one for the stint, and under it one for each request and each call.
func (s *Stint) spans(withContent bool) []*trace.Span {
	root, name := s, s.Agent
	for root.Parent != nil {
		root, name = root.Parent, "subagent:"+s.Agent
	}
	var spans []*trace.Span
	add := func(kind, name string, start, end time.Time, failed bool, input, output string) *trace.Span {
		span := &trace.Span{
			TraceId: root.id("trace")[:16], SpanId: s.id(len(spans))[:8], ParentSpanId: s.id(0)[:8], Name: name, Kind: trace.Span_SPAN_KIND_INTERNAL,
			StartTimeUnixNano: uint64(start.UnixNano()), EndTimeUnixNano: uint64(end.UnixNano()),
			Attributes: texts("langfuse.observation.type", kind, "session.id", s.Chat, "gen_ai.agent.name", s.Agent),
		}
		if withContent {
			span.Attributes = append(span.Attributes, texts("langfuse.observation.input", input, "langfuse.observation.output", output)...)
		}
		if failed {
			span.Status = &trace.Status{Code: trace.Status_STATUS_CODE_ERROR}
		}
		spans = append(spans, span)
		return span
	}
	own := add("agent", name, s.Start, s.End, s.Status == run.Failed, s.Task, s.Answer)
	if own.ParentSpanId = nil; s.Parent != nil {
		own.ParentSpanId = s.Parent.id(0)[:8]
	}
	for _, request := range s.Requests {
		span := add("generation", "chat "+request.Model, request.At, request.At.Add(request.Took), false, "", "")
		span.Attributes = append(span.Attributes, texts("gen_ai.operation.name", "chat", "gen_ai.request.model", request.Model)...)
		span.Attributes = append(span.Attributes, count("gen_ai.usage.input_tokens", request.PromptTokens), count("gen_ai.usage.output_tokens", request.OutputTokens))
	}
	for _, call := range s.Calls {
		if call.Outcome != "" && call.child == "" {
			end := call.started.Add(time.Duration(call.Seconds * float64(time.Second)))
			add("tool", call.Tool, call.started, end, call.Outcome != run.CallOK, string(call.Arguments), call.result)
		}
	}
	return spans
}

// texts makes attributes of keys and values in turn, and leaves out those that are empty.
func texts(pairs ...string) (attributes []*common.KeyValue) {
	for i := 0; i < len(pairs); i += 2 {
		if value := strings.ToValidUTF8(pairs[i+1], "\uFFFD"); value != "" {
			attributes = append(attributes, &common.KeyValue{Key: pairs[i], Value: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: value}}})
		}
	}
	return attributes
}

func count(key string, value int) *common.KeyValue {
	return &common.KeyValue{Key: key, Value: &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: int64(value)}}}
}
