#!/bin/sh
# Installs the pinned agent CLIs that the tests drive.
set -e
cd "$(dirname "$0")/../test/hosts/clis"
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
# Their install steps start them, which must not happen with your home or your keys.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
env -i PATH="$PATH" HOME="$scratch" npm_config_offline=true npm rebuild --loglevel=error
