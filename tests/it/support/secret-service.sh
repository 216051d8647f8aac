#!/bin/sh
# Runs under dbus-run-session: starts an unlocked gnome-keyring, prints its process id and the bus
# address once it is ready, and ends it when stdin closes.
printf test | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
daemon=$!
trap 'kill -KILL "$daemon"' EXIT

await() {
  expected=$1
  shift
  tries=0
  until dbus-send --print-reply "$@" | grep -q "$expected"; do
    tries=$((tries + 1))
    [ "$tries" -lt 600 ] || exit 1
    sleep 0.05
  done
}

# Asking the service itself before it is there would start a second, locked one.
await true --dest=org.freedesktop.DBus / org.freedesktop.DBus.NameHasOwner string:org.freedesktop.secrets
await login --dest=org.freedesktop.secrets /org/freedesktop/secrets org.freedesktop.Secret.Service.ReadAlias string:default
echo "$daemon $DBUS_SESSION_BUS_ADDRESS"
read -r _
