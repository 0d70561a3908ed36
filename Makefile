export PATH := $(CURDIR)/.tools/bin:$(PATH)
# No target but deploy may reach AWS.
LOCAL := AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_SESSION_TOKEN= AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
REFERENCE := $(LOCAL) LIKES_TEST_REFERENCE=redis,dynamodb
# Tests, linters and releases share one build cache only if they share these.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath
# Cached findings name their files by full path, so a checkout must not be given those of another.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache$(CURDIR)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
BUILD_COMMAND = go build -ldflags='-s -w -X github.com/likes/likes/pkg/cli.release=$(VERSION)'
FUNCTION_ARCH ?= arm64
# The X-Ray SDK imports gRPC, whose trace pages would make the linker keep 12 MB of unused methods.
BUILD_FUNCTION = GOOS=linux GOARCH=$(FUNCTION_ARCH) go build -ldflags='-s -w' -tags lambda.norpc,grpcnotrace
SEEDS ?= 500
WITH_SERVERS := ./pkg/internal/test/... ./pkg/internal/tool/... ./pkg/cli ./pkg/client
NPM := npm --silent --prefix pkg/js
NODE_MODULES := pkg/js/node_modules/.package-lock.json

.PHONY: run build quick-build test check race race-all lint bundle test-js test-engines npm-package servers tools replay soak mutants fuzz bench functions dist deploy sam-local

run: quick-build
	bin/likes dev --demo $(ARGS)

# Without inlining and debug data, and with fewer collections, the compiler is done much sooner.
# docs/testing.md says why.
quick-build: QUICK := -gcflags='all=-l -dwarf=false' -ldflags=-w
build quick-build:
	@test -e bin/likes || echo "Downloading and compiling Likes, with stand-ins for AWS and Redis. The first time takes about a minute on two cores, and later a few seconds."
	GOGC=400 go build $(QUICK) -o bin/likes ./cmd/likes

# Many tests wait for a backoff or a long poll, so more of them run at once than there are cores.
test:
	$(LOCAL) GOGC=400 go test -vet=off -p 4 -parallel 8 -timeout 15m ./...

# The replays take minutes on the reference servers, so there they are left to make replay.
check: lint test-js race
	$(REFERENCE) go test -vet=off -tags tools -timeout 25m -skip TestReplay $(WITH_SERVERS)

race:
	$(LOCAL) GOGC=400 scripts/race.sh

race-all: servers
	$(REFERENCE) CGO_ENABLED=1 go test -vet=off -race -tags tools -timeout 1h ./...

lint: tools
	go mod tidy -diff
	go vet -tags tools ./...
	golangci-lint run
	$(NPM) run lint
	cfn-lint template.yaml

servers:
	scripts/tools.sh redis-server dynamodb-local aws-lambda-rie

tools: servers $(NODE_MODULES)
	scripts/tools.sh golangci-lint cfn-lint chromium

$(NODE_MODULES): pkg/js/package-lock.json
	npm --prefix pkg/js ci --no-audit --no-fund --ignore-scripts

# The scripts that it writes are committed, so that building needs only Go.
bundle: $(NODE_MODULES)
	$(NPM) run bundle

test-js: build $(NODE_MODULES)
	scripts/tools.sh chromium
	$(NPM) test -- $(ARGS)

# The button's main tests in the other two engines. It needs Debian's firefox-esr, webkit2gtk-driver and xvfb.
BUTTON_TESTS := owners users clicks kinds chips fingers
test-engines: build $(NODE_MODULES)
	LIKES_TEST_BROWSER=firefox-esr $(NPM) test -- $(BUTTON_TESTS)
	LIKES_TEST_BROWSER=webkit xvfb-run --auto-servernum $(NPM) test -- --maxWorkers 1 $(BUTTON_TESTS)

npm-package: $(NODE_MODULES)
	mkdir -p dist
	cd pkg/js && npm pack --pack-destination ../../dist

replay: servers
	$(REFERENCE) LIKES_TEST_EVENTS=$(abspath $(FILE)) go test -count 1 -v -timeout 1h -run 'TestReplay|TestRealUsers|TestScriptedBots' ./pkg/internal/test/e2e ./pkg/internal/core/abuse

soak: servers
	GOGC=400 go test -count 1 -v -timeout 1h ./pkg/internal/core/ledger -operations 10000000
	$(LOCAL) LIKES_TEST_REFERENCE=redis GOGC=400 go test -count 1 -v -parallel 4 -timeout 6h ./pkg/internal/test/faults -seeds $(SEEDS) -operations 1000

mutants:
	$(LOCAL) scripts/mutants.sh

# A request never covers quite the same code twice, so shrinking one would use up all the time.
# Each request has a stack of its own, whose idle connections limit how many one run can make.
fuzz:
	$(LOCAL) go test -run - -fuzz FuzzCursor -fuzztime 30s ./pkg/internal/api
	$(LOCAL) go test -run - -fuzz FuzzMessage -fuzztime 30s ./pkg/internal/backend/queue
	$(LOCAL) go test -run - -fuzz FuzzRequest -fuzztime 3000x -fuzzminimizetime 0 ./pkg/internal/test/e2e

bench: servers
	$(LOCAL) GOGC=400 go run ./pkg/internal/tool/bench -file '$(FILE)' -only '$(ONLY)'
	$(if $(ONLY),,$(REFERENCE) go test -tags tools -run - -bench . -benchtime 15x ./pkg/internal/test/deploy)

# likes deploy finds the functions beside itself.
FUNCTIONS_DIR ?= bin/functions
functions:
	rm -rf $(FUNCTIONS_DIR)
	for function in functions/*/; do $(BUILD_FUNCTION) -o $(FUNCTIONS_DIR)/$$(basename $$function)/bootstrap ./$$function || exit; done
	echo $(VERSION) >$(FUNCTIONS_DIR)/VERSION

DIST ?= dist
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
dist: FUNCTIONS_DIR = $(DIST)/functions
dist: $(PLATFORMS:%=archive-%)
	cd $(DIST) && sha256sum $(PLATFORMS:%=likes-$(VERSION)-%.tar.gz) >SHA256SUMS

archive-%: NAME = likes-$(VERSION)-$*
archive-%: functions
	rm -rf $(DIST)/$(NAME)
	GOOS=$(firstword $(subst -, ,$*)) GOARCH=$(lastword $(subst -, ,$*)) $(BUILD_COMMAND) -o $(DIST)/$(NAME)/ ./cmd/likes
	cp -R $(FUNCTIONS_DIR) template.yaml README.md CHANGELOG.md LICENSE docs $(DIST)/$(NAME)/
	cp pkg/internal/tool/sample/LICENSE $(DIST)/$(NAME)/LICENSE-sample-data
	tar -czf $(DIST)/$(NAME).tar.gz -C $(DIST) $(NAME)
	rm -r $(DIST)/$(NAME)

# make deploy ENV=staging deploys a second stack. Other programs use ENV too, so one that
# is inherited counts only once samconfig.toml has a second stack, and never if it is a path.
INHERITED_ENV := $(if $(findstring /,$(ENV)),,$(if $(shell grep '^\[' samconfig.toml | grep -v '^\[default[].]'),$(ENV)))
ENV := $(or $(LIKES_ENV),$(INHERITED_ENV),default)
# CHECK=--offline leaves the login providers alone, and CHECK=no skips the check. CONFIG names a file in place of likes.yaml.
deploy: functions
	$(BUILD_COMMAND) -o bin/likes ./cmd/likes
	bin/likes deploy --env $(ENV) $(if $(CONFIG),--config $(CONFIG)) $(patsubst no,--no-check,$(CHECK)) -- $(ARGS)

sam-local: build
	$(LOCAL) local/run.sh

# sam build calls these, by each function's name in the template.
build-LikeFunction: function-like
build-QueryFunction: function-query
build-ConsumerFunction: function-consumer
build-ReconcileFunction: function-reconcile
build-RelayFunction: function-relay
build-GuardFunction: function-guard

function-%:
	GOOS= GOARCH= go run ./pkg/internal/tool/bundle "$(ARTIFACTS_DIR)"
	$(BUILD_FUNCTION) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/$*
