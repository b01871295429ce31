# `check` runs the project's modules, so it uses the project's own Bun and packages.
- id: agentsmap-check
  name: agentsmap check
  description: Fails if AGENTS.md is stale, or the app has a mistake.
  entry: bun x --no-install agentsmap check
  language: system
  pass_filenames: false
  # A deleted file makes the manifest stale too, and no pattern matches one.
  always_run: true
