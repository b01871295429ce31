name: agentsmap check
description: >-
  Fails if AGENTS.md is stale or the app has a mistake, and annotates the pull request. Run it after
  installing Bun and the project's packages.

inputs:
  working-directory:
    description: The project's folder.
    default: .
  deny-warnings:
    description: Set to true to fail on warnings too.
    default: "false"

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
      run: |
        flags=(--format github)
        if [[ "$DENY_WARNINGS" == true ]]; then flags+=(--deny-warnings); fi
        bun x --no-install agentsmap check "${flags[@]}"
