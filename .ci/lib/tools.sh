# shellcheck shell=bash
# What the checks share: a scratch folder, and installing programs. Sourced from the root folder.

root=$PWD
tools=${CP_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cp-workspace-ci}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

problems=(star-battle wheel-of-fortune)
windows=x86_64-pc-windows-msvc
arm=aarch64-unknown-linux-gnu

step() {
    printf '\n== %s\n' "$*"
}

fail() {
    echo "error: $*" >&2
    exit 1
}

# from_conda FOLDER ARGUMENT...
from_conda() {
    local folder=$tools/$1
    shift
    if [[ ! -e $folder/installed ]]; then
        rm -rf "$folder"
        micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@"
        touch "$folder/installed"
    fi
}

# from_debian PACKAGE...
from_debian() {
    if ! dpkg --status "$@" >/dev/null 2>&1; then
        apt-get update --quiet=2
        apt-get install --quiet=2 --yes --no-install-recommends "$@" >/dev/null
    fi
}

# Cargo takes the first rustc on PATH, whichever cargo it is.
with_oldest() {
    from_conda rust-1.75 rust=1.75
    PATH=$tools/rust-1.75/bin:$PATH CARGO_TARGET_DIR=$root/target/oldest "$@"
}

# A target's library must have its compiler's version, and 1.94 is the newest that has all three.
with_cross() {
    from_conda rust-cross --no-deps {rust,rust-std-{x86_64-unknown-linux-gnu,"$arm","$windows"}}=1.94.0
    PATH=$tools/rust-cross/bin:$PATH CARGO_TARGET_DIR=$root/target/cross "$@"
}

# passes_data PROBLEM COMMAND...: from a file, and from a pipe with Windows' line endings.
passes_data() {
    local problem=$1 input count=0
    shift
    for input in "judge-data/$problem"/*.in; do
        "$@" <"$input" | cmp - "${input%.in}.out"
        sed 's/\r*$/\r/' "$input" | "$@" | cmp - "${input%.in}.out"
        count=$((count + 1))
    done
    echo "$problem: $count tests"
}

# for_each_problem FUNCTION ARGUMENT...: the problem comes first.
for_each_problem() {
    local problem
    for problem in "${problems[@]}"; do
        "$1" "$problem" "${@:2}"
    done
}

# copy_workspace FOLDER
copy_workspace() {
    mkdir -p "$1"
    git ls-files -z | xargs -0 cp --parents --target-directory "$1"
}
