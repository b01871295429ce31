#!/bin/sh
# Runs the project's own agentsmap, else the one on PATH. It downloads nothing.
set -eu

folder=$(pwd)
while :; do
  if [ -d "$folder/node_modules/agentsmap" ] && command -v bun >/dev/null; then
    exec bun x --no-install agentsmap "$@"
  fi
  for program in node_modules/.bin/agentsmap .venv/bin/agentsmap .venv/Scripts/agentsmap.exe; do
    if [ -x "$folder/$program" ]; then exec "$folder/$program" "$@"; fi
  done
  parent=$(dirname "$folder")
  if [ -e "$folder/.git" ] || [ "$parent" = "$folder" ]; then break; fi
  folder=$parent
done

if command -v agentsmap >/dev/null; then exec agentsmap "$@"; fi
echo "error: agentsmap is in neither node_modules, .venv nor PATH. Install its npm package or its wheel" >&2
exit 2
