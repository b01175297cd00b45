// Package api is the engine's one HTTP API. Its OpenAPI description generates the front end's types.
package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"drover/backend/agentfile"
	"drover/backend/check"
	"drover/backend/config/document"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/generate"
	"drover/backend/mcp"
	"drover/backend/memory"
	"drover/backend/models"
)

// MaxBodyBytes leaves room for the largest message that the engine accepts, escaped as JSON.
const MaxBodyBytes = 32 << 20

// Services are what the API serves.
type Services struct {
	Home      string
	Feed      *feed.Feed
	Engine    *engine.Engine
	Models    *models.Manager
	Servers   *mcp.Manager
	Checks    *check.Checker
	Memory    *memory.Library
	Watcher   *agentfile.Watcher
	Generator *generate.Generator
	Process   Process
}

// Handler serves the API under /api.
func Handler(services Services) http.Handler {
	mux := http.NewServeMux()
	register(mux, services)
	return mux
}

// OpenAPI describes the API as YAML.
func OpenAPI() ([]byte, error) {
	return register(http.NewServeMux(), Services{}).OpenAPI().YAML()
}

func init() {
	huma.DefaultArrayNullable = false
}

func register(mux *http.ServeMux, services Services) huma.API {
	config := huma.DefaultConfig("Drover", "1")
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/openapi", "", "", nil
	config.Transformers = append(config.Transformers, explainRefusal)
	api := humago.New(mux, config)
	defer limitInputs(api)
	services.registerEngine(api)
	services.registerFeed(api)
	services.registerStore(api)
	services.registerChats(api)
	services.registerRuns(api)
	services.registerJobs(api)
	services.registerAccounts(api)
	services.registerWorkflows(api)
	services.registerApprovals(api)
	services.registerChanges(api)
	services.registerCommands(api)
	services.registerTimeline(api)
	services.registerSearch(api)
	registerMemory(api, services.Memory)
	services.registerModels(api)
	services.registerServers(api)
	services.registerSecrets(api)
	services.registerHosts(api)
	services.registerSettings(api)
	services.registerAgents(api)
	services.registerEditor(api)
	services.registerGenerate(api)
	services.registerWorkspaces(api)
	return api
}

type response[T any] struct{ Body T }

// route registers an operation that answers with JSON.
func route[In, Out any](api huma.API, method, path, summary string, handle func(context.Context, *In) (Out, error)) {
	huma.Register(api, operation(method, path, summary), func(ctx context.Context, in *In) (*response[Out], error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, withStatus(err)
		}
		return &response[Out]{out}, nil
	})
}

// action registers an operation that answers with no content.
func action[In any](api huma.API, method, path, summary string, handle func(context.Context, *In) error) {
	huma.Register(api, operation(method, path, summary), func(ctx context.Context, in *In) (*struct{}, error) {
		if err := handle(ctx, in); err != nil {
			return nil, withStatus(err)
		}
		return &struct{}{}, nil
	})
}

func operation(method, path, summary string) huma.Operation {
	return huma.Operation{
		OperationID:  huma.GenerateOperationID(method, path, struct{}{}),
		Method:       method,
		Path:         "/api" + path,
		Summary:      summary,
		MaxBodyBytes: MaxBodyBytes,
	}
}

// withStatus keeps the error's message, which is written for the user, as the response's detail.
func withStatus(err error) error {
	if _, hasStatus := errors.AsType[huma.StatusError](err); hasStatus {
		return err
	}
	switch _, isFlaw := errors.AsType[document.Flaw](err); {
	case errors.Is(err, engine.ErrNotFound), errors.Is(err, memory.ErrNotFound):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, engine.ErrInvalid), errors.Is(err, models.ErrRefused), isFlaw:
		return huma.Error400BadRequest(err.Error())
	default:
		return huma.Error500InternalServerError(err.Error())
	}
}
