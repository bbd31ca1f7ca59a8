# Shared by the scripts: installs what is missing, and builds. Source it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
python=$build/venv/bin/python

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu: make sure that you have the equivalents of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep 'ok installed' >/dev/null ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_tools() {
    need_packages build-essential cmake libexif-dev libexpat1-dev libjpeg-dev libpng-dev \
        libtiff-dev libyaml-dev
}

# Open3D's wheel links to these, and needs no display.
need_open3d_libraries() {
    need_packages libegl1 libgl1 libidn2-0 libudev1 libusb-1.0-0 libx11-6
}

# need_python REQUIREMENTS: installs them into a virtual environment of the build's own.
need_python() {
    local stamp=$build/venv/${1//\//_}
    cmp -s "$root/$1" "$stamp" && return
    need_packages python3 python3-venv
    echo "Installing with pip, into build/venv: $1"
    [ -x "$build/venv/bin/pip" ] || python3 -m venv "$build/venv"
    "$python" -m pip install --quiet --disable-pip-version-check --no-compile -r "$root/$1" &&
        cp "$root/$1" "$stamp"
}

# build_in FOLDER [CMAKE OPTION]...
build_in() {
    local folder=$1
    shift
    echo "Building in $folder"
    cmake -S "$root" -B "$folder" -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF \
        --log-level=NOTICE "$@"
    cmake --build "$folder" --parallel "$(nproc)"
}
