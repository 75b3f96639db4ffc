#!/bin/sh
# Makes a clone ready to run. Installing also builds.
set -e
if [ node_modules/.package-lock.json -nt package-lock.json ]; then
  npm run --silent build
else
  npm ci --include=dev --no-audit --no-fund --loglevel=error
fi
