#!/bin/sh
# Find, or else install, the programs and fonts that the tests need. `make test` runs this.
# What cannot be installed is named here, and fails the tests that need it.
set -eu
cd "$(dirname "$0")/.."
PATH="$PATH:$PWD/.tools/bin"

first_of() {
    for program in "$@"; do
        command -v "$program" && return
    done
    return 1
}
has() { first_of "$@" >/dev/null; }
has_chromium() {
    [ -n "${TOKPLAY_CHROMIUM:-}" ] || has chromium chromium-browser google-chrome google-chrome-stable
}
has_font() { has fc-list && fc-list | grep -q "$1"; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

if has apt-get; then
    set --
    has_font NotoSansKannada || set -- "$@" fontconfig fonts-noto-core
    has_font NotoColorEmoji || set -- "$@" fonts-noto-color-emoji
    has WebKitWebDriver || set -- "$@" webkit2gtk-driver
    has cc || set -- "$@" gcc libc6-dev
    has Xvfb || set -- "$@" xvfb
    if [ -f /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release; then # Ubuntu's are snaps.
        has_chromium || set -- "$@" chromium
        has firefox-esr firefox || set -- "$@" firefox-esr
    fi
    if [ $# -gt 0 ]; then
        echo "Installing with apt-get: $*"
        as_root apt-get update -qq || echo "Could not update apt's lists." >&2
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends "$@" >/dev/null ||
            echo "Could not install: $*" >&2
    fi
fi
has_chromium || .venv/bin/playwright install chromium

set --
has npm || set -- "$@" nodejs
has actionlint || set -- "$@" actionlint
[ -n "${TOKPLAY_FIREFOX:-}" ] || has firefox-esr firefox || set -- "$@" firefox
# The build that tokplay follows: REFERENCE in static/tokplay_core/formats/gguf/__init__.py.
[ -n "${TOKPLAY_LLAMA_TOKENIZE:-}" ] || ls .tools/conda-meta/llama.cpp-9222-* >/dev/null 2>&1 ||
    set -- "$@" 'llama.cpp=9222=cpu*'
.venv/bin/uv python find --system 3.14 >/dev/null 2>&1 || set -- "$@" python=3.14
if [ $# -gt 0 ]; then
    if conda=$(first_of micromamba mamba conda); then
        echo "Installing from conda-forge into .tools: $*"
        [ -d .tools/conda-meta ] && verb=install || verb=create
        "$conda" $verb --yes --quiet --prefix "$PWD/.tools" --override-channels -c conda-forge "$@"
    else
        echo "Missing: $*. Put them on PATH, or install micromamba and run this again." >&2
    fi
fi
