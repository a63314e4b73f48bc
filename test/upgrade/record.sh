#!/usr/bin/env bash
# Records fixtures with a release's own code: record.sh COMMIT NAME...
# It unpacks the commit in a temporary folder, adds only the recorder, and runs it there.
set -euo pipefail
if (($# < 2)); then
  echo "usage: $0 COMMIT NAME..." >&2
  exit 2
fi
here="$(cd "$(dirname "$0")" && pwd)"
root="$here/../.."
commit="$(git -C "$root" rev-parse --short "$1^{commit}")"
shift

release="$(mktemp -d)"
trap 'rm -rf "$release"' EXIT
git -C "$root" archive "$commit" | tar -x -C "$release"
mkdir -p "$release/test/upgrade"
cp "$here"/*.go "$release/test/upgrade"
cp "$root/internal/sandbox/firestored/backup.go" "$release/internal/sandbox/firestored"

cd "$release"
go run test/upgrade/record.go "$commit" "${@/#/$here/testdata/}"
