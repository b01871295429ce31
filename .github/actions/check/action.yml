name: agentsmap check
description: >-
  Fails if AGENTS.md is stale or the app has a mistake, and annotates the pull request. Run it after
  installing Bun and the project's packages. On a pull request it reports only what that has broken.

inputs:
  working-directory:
    description: The project's folder.
    default: .
  deny-warnings:
    description: Set to true to fail on warnings too.
    default: "false"
  since:
    description: Report only what has broken since this commit. Set it to "" to report everything.
    default: ${{ github.event.pull_request.base.sha }}

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
        SINCE: ${{ inputs.since }}
      run: |
        flags=(--format github)
        if [[ "$DENY_WARNINGS" == true ]]; then flags+=(--deny-warnings); fi
        if [[ -n "$SINCE" ]]; then
          if [[ "$(git rev-parse --is-shallow-repository)" == true ]]; then
            git fetch --quiet --unshallow || true
          fi
          if git merge-base --end-of-options "$SINCE" HEAD >/dev/null 2>&1; then
            flags+=(--since "$SINCE")
          else
            echo "::notice::This checkout lacks $SINCE, so all findings are reported. Set fetch-depth: 0."
          fi
        fi
        bun x --no-install agentsmap check "${flags[@]}"
