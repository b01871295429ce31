- id: agentsmap-check
  name: agentsmap check
  description: Fails if AGENTS.md is stale, or the app has a mistake. It uses the project's own agentsmap.
  entry: .github/actions/check/agentsmap.sh check
  language: script
  pass_filenames: false
  # A deleted file makes the block stale too, and no pattern matches one.
  always_run: true

- id: agentsmap
  name: agentsmap check
  description: The same, with an agentsmap that pre-commit builds and installs.
  entry: agentsmap check
  language: python
  pass_filenames: false
  always_run: true
