# Each goal first has build/setup.sh install what it needs and the machine lacks.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.NOTPARALLEL:
SETUPS := setup-build setup-run setup-test setup-lint setup-package setup-icons setup-bench
.PHONY: run build install uninstall package icons test test-go test-api test-frontend test-browser test-window lint \
	bench bench-priced bench-app bench-engine bench-tasks $(SETUPS)

# Programs that the set-up had to fetch live here, outside the checkout.
export DROVER_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/drover/tools
USER_PATH := $(PATH)
export PATH := $(DROVER_TOOLS)/go/bin:$(DROVER_TOOLS)/node/bin:$(DROVER_TOOLS)/lint/bin:$(DROVER_TOOLS)/gopls/bin:$(DROVER_TOOLS)/package/bin:$(PATH):$(DROVER_TOOLS)
export CC := $(CC)
export CXX := $(CXX)
export CGO_ENABLED := 1
ifeq ($(shell uname),Darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
PACKAGES := darwin
else
PACKAGES := linux windows
endif

TEST_ENV := DROVER_TEST_OLLAMA="$${DROVER_TEST_OLLAMA:-$(DROVER_TOOLS)/ollama-cpu/bin/ollama}" \
	DROVER_TEST_LLAMA_SERVER="$${DROVER_TEST_LLAMA_SERVER:-$(DROVER_TOOLS)/llama-cpp/bin/llama-server}"
HEADLESS := build/bin/drover-headless
PAGE := frontend/dist/index.html
# Folders are listed too, so that deleting a file rebuilds the page.
PAGE_SOURCES := $(shell find frontend/src frontend/public) frontend/index.html frontend/package-lock.json frontend/vite.config.ts

# make run DIR=~/project opens that folder.
run: setup-run build
	PATH="$(USER_PATH)" build/bin/drover $(if $(DIR),"$(DIR:~/%=$(HOME)/%)")

build: setup-build $(PAGE)
	go build -trimpath -tags desktop,production,webkit2_41 -ldflags '-s -w' -o build/bin/drover .

# Both take PREFIX, which is ~/.local by default.
install: build
	@bash build/package.sh stage
	@PATH="$(USER_PATH)" bash build/bin/stage/install.sh

uninstall:
	@bash build/install.sh --uninstall

package: setup-package build
	@for system in $(PACKAGES); do bash build/package.sh $$system; done

# The pictures are committed, so this is needed only after a change to the icon.
icons: setup-icons
	for size in 16 24 32 48 64 128 256 512; do rsvg-convert --width $$size --output build/icons/$$size.png frontend/public/icon.svg; done
	cp build/icons/128.png app/desktop/icon.png
	cp build/icons/512.png build/appicon.png

$(PAGE): $(PAGE_SOURCES) | setup-build
	cd frontend && npm run build

test: test-go test-api test-frontend test-browser test-window

test-go: setup-test $(PAGE)
	$(TEST_ENV) go test -race -timeout 20m $$(go list ./... | grep -v '^drover/tests')
	$(TEST_ENV) go test -count=1 -timeout 20m ./tests/...

test-api: setup-build
	@committed=$$(<frontend/src/api/schema.gen.ts); (cd frontend && npm run --silent api); \
	[[ $$committed == "$$(<frontend/src/api/schema.gen.ts)" ]] || \
		{ echo "frontend/src/api/schema.gen.ts was out of date. It is now regenerated: commit it." >&2; exit 1; }

test-frontend: setup-build
	cd frontend && npm test

test-browser: setup-test $(PAGE)
	CGO_ENABLED=0 go build -o $(HEADLESS) .
	cd frontend && $(TEST_ENV) DROVER="$(CURDIR)/$(HEADLESS)" npm run e2e

test-window: setup-test $(PAGE)
	go test -count=1 -timeout 20m -tags window -run '^TestWindow' ./tests

lint: setup-lint
	golangci-lint run
	CGO_ENABLED=0 GOOS=windows go vet -trimpath -tags desktop,production ./...
	CGO_ENABLED=0 GOOS=darwin go vet ./...
	shellcheck build/*.sh bench/*/*.sh .ci/run
	cd frontend && npm run lint && npm run typecheck

# ARGS are one benchmark's own, so with them this runs only the tasks on a real model.
bench: $(if $(ARGS),,bench-priced bench-app bench-engine) bench-tasks

bench-priced: setup-bench
	bench/priced/run.sh $(ARGS)

bench-app: setup-test $(PAGE)
	go run ./bench/app $(ARGS)

bench-engine: setup-test
	go test -run '^$$' -short -bench . ./backend/... ./app/...

BESIDE_RIVALS := -suites parcel -contenders drover,pi,deepagents -limit 75s
bench-tasks: setup-bench
	bench/rivals/install.sh "$(DROVER_TOOLS)/rivals" pi deepagents
	$(TEST_ENV) go run ./bench -rivals "$(DROVER_TOOLS)/rivals" $(or $(ARGS),$(BESIDE_RIVALS))

$(SETUPS): setup-%:
	@bash build/setup.sh $*
