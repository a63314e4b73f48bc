version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - revive
    - unconvert
  exclusions:
    presets:
      # A comment is written where it says something, not on every exported name.
      - comments
      # Close, Flush and the fmt.Print family may go unchecked.
      - std-error-handling
    rules:
      # Exported plumbing is deprecated for other programs, not for this module.
      - linters: [staticcheck]
        text: "SA1019: .* is deprecated: plumbing "

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
