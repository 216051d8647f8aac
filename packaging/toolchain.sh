# shellcheck shell=bash
# Installs the pinned tools into a cache that all checkouts share. Source this file.

cache=$(realpath -m "${BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sevdesk-mcp-build}")

# The newest Rust for which conda-forge was found to have both Apple standard libraries.
rust_version=1.94.0

# install_once FOLDER INSTALLER PACKAGE…: installs again after an interruption or a changed pin.
install_once() (
  folder=$1 installer=$2
  shift 2
  mkdir -p "$cache"
  exec 9>"$folder.lock"
  flock 9
  if [[ ! -f $folder/.packages || $(<"$folder/.packages") != "$*" ]]; then
    rm -rf "$folder"
    "$installer" "$folder" "$@" >&2
    echo "$*" >"$folder/.packages"
  fi
)

from_conda_forge() {
  if ! command -v micromamba >/dev/null; then
    echo 'micromamba is not on the PATH. It is a single file: take bin/micromamba from the' \
      'conda-forge package "micromamba", or follow https://mamba.readthedocs.io, then run this again.'
    return 1
  fi
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}

from_pypi() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

use_cross_toolchain() {
  install_once "$cache/rust" from_conda_forge \
    {rust,rust-src,rust-std-aarch64-apple-darwin,rust-std-x86_64-apple-darwin}="$rust_version"
  install_once "$cache/zig" from_pypi ziglang==0.17.1 cargo-zigbuild==0.24.1
  # Only these two, because the environment also holds a C compiler that must not shadow the system's.
  mkdir -p "$cache/bin"
  local tool
  for tool in cargo rustc; do
    [[ -e $cache/bin/$tool ]] || ln -sf "../rust/bin/$tool" "$cache/bin/$tool"
  done
  export PATH=$cache/bin:$cache/zig/bin:$PATH
}

use_apple_tools() {
  install_once "$cache/apple" from_conda_forge cctools_impl_osx-64=1030.6.3 sigtool=0.1.3
}
