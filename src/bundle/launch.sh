#!/bin/sh
# Starts the executable for this machine. The host chooses by system but not by processor, and
# some of its versions drop the execute bit when they unpack.
# Standard output carries the protocol, so nothing here may write to it.
set -eu

# `command -p` finds the system's own tools, whatever PATH the host hands over.
machine=$(command -p uname -sm)
case $machine in
  "Darwin "*) folder=darwin ;;
  "Linux arm64") folder=linux-aarch64 ;;
  *) folder=linux-${machine#Linux } ;;
esac
program=$(command -p dirname -- "$0")/$folder/sevdesk-mcp

if [ ! -f "$program" ]; then
  echo "sevdesk-mcp: this bundle holds no program for $machine. Ask for a bundle that does." >&2
  exit 1
fi
[ -x "$program" ] || command -p chmod u+x "$program"
exec "$program" "$@"
