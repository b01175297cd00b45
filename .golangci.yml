version: "2"

run:
  build-tags: [desktop, production, webkit2_41, window]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all, -ST1005] # errors that users read are whole sentences
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - linters: [revive]
        text: ^error-strings

formatters:
  enable: [gofmt]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
