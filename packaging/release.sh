#!/usr/bin/env bash
# Build a release of the commit that is checked out. See packaging/README.md.
set -euo pipefail
if [ $# -gt 1 ] || [[ "${1:-}" = -* ]]; then
    echo "usage: $0 [FOLDER]    (default: dist/VERSION)" >&2
    exit 2
fi
out=${1:+$(realpath -m "$1")}
cd "$(dirname "$0")/.."
PATH=$PWD/.venv/bin:$PATH
version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' yazses/__init__.py)
out=${out:-$PWD/dist/$version}

refuse() {
    echo "$1" >&2
    exit 1
}
command -v uv >/dev/null || refuse "uv is missing. Install it, or run tests/run first."
[ -z "$(git status --porcelain)" ] || refuse "There are uncommitted changes. Commit them first."
[ ! -e "$out" ] || refuse "$out exists. A release is never changed: remove it, or raise the version."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022
mkdir "$work/release"
archive=$work/release/yazses-$version.tar.gz
git archive --prefix="yazses-$version/" --output="$archive" HEAD
tar -xzf "$archive" -C "$work" --no-same-permissions
# With the commit's time on every file, the same commit gives the same bytes.
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) \
    uv build --quiet --wheel --no-create-gitignore --out-dir "$work/release" "$work/yazses-$version"
cp requirements.lock "$work/release"
(cd "$work/release" && sums=$(sha256sum -- *) && echo "$sums" | tee SHA256SUMS)
mkdir -p "$(dirname "$out")"
mv "$work/release" "$out"
echo "The release is in $out" >&2
