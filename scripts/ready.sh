#!/bin/sh
# Makes a clone ready to run: installs what the lockfile names if that has changed, and builds.
set -e
if ! [ node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund --loglevel=error
fi
[ "$1" = --no-build ] || npm run --silent build
