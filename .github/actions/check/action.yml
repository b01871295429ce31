name: agentsmap check
description: >-
  Fails if AGENTS.md is stale or the app has a mistake, and annotates the pull request. Run it after
  installing agentsmap, from npm or as a wheel. On a pull request it reports only what that has broken.

inputs:
  working-directory:
    description: The project's folder.
    default: .
  deny-warnings:
    description: Set to true to fail on warnings too.
    default: "false"
  since:
    description: Report only what has broken since this commit. Set it to "" to report everything.
    # The event's `base.sha` can be older than the commit that the pull request is merged into.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}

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
          # A partial clone fetches the old files when a diff reads them.
          if base="$(git merge-base --end-of-options "$SINCE" HEAD 2>/dev/null)" &&
            git diff --shortstat "$base" HEAD >/dev/null; then
            flags+=(--since "$SINCE")
          else
            echo "::notice::This checkout lacks $SINCE, so all findings are reported. Set fetch-depth: 0."
          fi
        fi
        sh "$GITHUB_ACTION_PATH/agentsmap.sh" check "${flags[@]}"
