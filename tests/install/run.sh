#!/usr/bin/env bash
# Usage: tests/install/run.sh [PART...]
#
# Uses fray as an outsider would, in a temporary folder. It installs nothing on this machine. By default it runs every part:
#
#   package        cmake --install and the .deb files, from the build/ that `./run.sh build` left
#   fetch-alone    fray::aoi and fray::combat by FetchContent, with no other library to be found
#   fetch-server   the two example programs by FetchContent, which compiles most of fray again
#
# FetchContent takes the last commit, without changes since.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
shard=
trap '[[ -z $shard ]] || kill "$shard"; rm -rf "$work"' EXIT
cp -r "$root/tests/install" "$work/projects"
cd "$work"

loopback=127.0.0.1:0
fetched=("-DFRAY_URL=file://$root" "-DFRAY_COMMIT=$(git -C "$root" rev-parse HEAD)")

fail() {
  echo "install: $*" >&2
  exit 1
}

quietly() {
  "$@" >log 2>&1 || fail "$* failed:"$'\n'"$(cat log)"
}

# expect PATTERN COMMAND...
expect() {
  quietly "${@:2}"
  grep -qE "$1" log || fail "${*:2} did not print '$1', but:"$'\n'"$(cat log)"
}

# build PROJECT [CMAKE_FLAG...] leaves its programs in out/.
build() {
  rm -rf out
  quietly cmake -S "projects/$1" -B out -G Ninja "${@:2}"
  quietly cmake --build out --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# start COMMAND... runs a shard until it has printed its address to shard.out.
start() {
  : >shard.out
  "$@" >>shard.out &
  shard=$!
  for _ in {1..300}; do
    if grep -q 127.0.0.1 shard.out; then return; fi
    sleep 0.1
  done
  fail "$1 did not start"
}

stop() {
  local stopping=$shard
  shard=
  kill "$stopping"
  wait "$stopping" || fail "a shard exited with $?"
}

# check_alone VISIBLE [CMAKE_FLAG...] lets CMake find nothing outside the folder VISIBLE.
check_alone() {
  build alone "-DCMAKE_FIND_ROOT_PATH=$1" -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,LIBRARY,INCLUDE}=ONLY "${@:2}"
  expect '^near true, far false$' out/aoi
  expect '^health 70$' out/combat

  # The compiler would still find this machine's Boost by itself.
  expect 'fray/aoi/interest.hpp' ninja -C out -t deps
  if grep -q /usr/include/boost log; then fail "aoi or combat was compiled with Boost"; fi
}

# check_server EXAMPLES PROGRAM [CMAKE_FLAG...]
check_server() {
  build server "-DEXAMPLES=$1" "${@:3}"
  expect 'fireball' out/embedding "$1/arena"

  start out/quest "$1/quest" "$(mktemp -d -p "$work")/saves" $loopback $loopback
  quietly "$2" bots --connect "$(head -n 1 shard.out)" --count 1 --seconds 1
  stop
  expect 'has the gift' cat shard.out
}

check_program() {
  start "$1" demo --bots 3 --listen $loopback --http $loopback --json
  local http
  http=$(head -n 1 shard.out | jq --raw-output .http)
  expect 'index\.js' curl --fail --silent "http://$http/"
  expect 'dashboard\.js' curl --fail --silent "http://$http/dashboard"
  stop

  expect 'share/doc/fray/docs/tutorial\.md' "$1" new mygame
  quietly test -f "$(sed -n 's/ goes on from here.*//p' log)"
  quietly "$1" test mygame
}

part_package() {
  quietly cmake --install "$root/build" --prefix "$work/installed"
  quietly cpack --config "$root/build/CPackConfig.cmake" -B debs
  quietly apt-get install --simulate "$work"/debs/*.deb
  expect 'librocksdb' dpkg-deb --field debs/fray_*.deb Depends

  local deb prefix=$work/unpacked/usr
  for deb in debs/*.deb; do dpkg-deb --extract "$deb" unpacked; done
  quietly diff <(cd installed && find . | sort) <(cd "$prefix" && find . | sort)
  if grep -rF "$root" "$prefix"/lib --include='*.cmake'; then fail "the CMake package names the checkout"; fi

  check_program "$prefix/bin/fray"
  check_alone "$prefix" "-DCMAKE_PREFIX_PATH=$prefix"
  check_server "$prefix/share/fray" "$prefix/bin/fray" "-DCMAKE_PREFIX_PATH=$prefix"
  build headers "-DCMAKE_PREFIX_PATH=$work/installed"
}

part_fetch-alone() {
  mkdir -p nothing
  check_alone "$work/nothing" "${fetched[@]}"
}

part_fetch-server() {
  cp -r "$root/examples" examples
  check_server "$work/examples" "$root/build/bin/fray" "${fetched[@]}"
}

(($# > 0)) || set -- package fetch-alone fetch-server
for part in "$@"; do
  declare -F "part_$part" >/dev/null || fail "there is no part '$part'"
  [[ $part == fetch-alone || -x $root/build/bin/fray ]] || fail "build/bin/fray is missing: run ./run.sh build first"
  "part_$part"
  echo "install: $part passed"
done
