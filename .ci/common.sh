# shellcheck shell=bash
# What .ci/run and .ci/release share. Source this file.

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

# Each argument is COMMAND=PACKAGE.
install_missing() {
  local wanted packages=()
  for wanted in "$@"; do
    command -v "${wanted%=*}" >/dev/null || packages+=("${wanted#*=}")
  done
  ((${#packages[@]} == 0)) || install_packages "${packages[@]}"
}

# Debian's python3 cannot make a virtual environment by itself.
install_missing_python() {
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
}

install_packages() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@"
}
