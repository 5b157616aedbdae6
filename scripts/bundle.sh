#!/bin/sh
# `cargo bundle` for an editor's build task, which may start outside the workspace.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
cargo locate-project >/dev/null 2>&1 || cd "$root"
exec cargo run --quiet --manifest-path "$root/scripts/Cargo.toml" -- bundle "$@"
