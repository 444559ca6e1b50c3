# What scripts/run, scripts/test and .ci/run share. Source it.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Without cached bytecode, every start would compile numba's sources again.
unset PYTHONDONTWRITEBYTECODE
GRAPHICS=(libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libegl-mesa0 libx11-6 libxext6)
WINDOWS=(xvfb xauth xdotool)

# On Debian and its kin, install the missing ones as root; as anyone else, name them.
system_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *" installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID == 0)); then
        echo "Installing ${missing[*]}" >&2
        apt-get update -qq >&2 || true
        DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null && return 0
    fi
    echo "Some system packages are missing. Run: sudo apt-get install ${missing[*]}" >&2
}

# Set UV to the system's uv, or to one of the checkout's own in .tools.
find_uv() {
    UV=uv
    uv --version >/dev/null 2>&1 && return 0
    UV=$ROOT/.tools/bin/uv
    [[ -x $UV ]] && return 0
    # Any Python can install uv, which finds or fetches the one that .python-version names.
    if ! python3 --version >/dev/null 2>&1; then
        echo "vrviz needs python3 or uv to set itself up." >&2
        exit 2
    fi
    python3 -c 'import ensurepip' 2>/dev/null || system_packages python3-venv
    python3 -m venv "$ROOT/.tools" >&2
    "$ROOT/.tools/bin/pip" install --quiet uv >&2
}

# Make .venv match the lock file, keeping whatever else is in it. Arguments go to `uv sync`.
environment() {
    find_uv
    local quiet=--quiet
    [[ -x $ROOT/.venv/bin/vrviz ]] || quiet=
    env -u VIRTUAL_ENV UV_PROJECT_ENVIRONMENT="$ROOT/.venv" \
        "$UV" sync --project "$ROOT" --frozen --inexact $quiet "$@" >&2
}
