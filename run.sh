#!/usr/bin/env bash
# Sets up, builds and runs fray. Set-up and build messages go to standard error, so the program's output stays clean.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
BUILD_PACKAGES=(
  g++ cmake ninja-build pkg-config esbuild
  libboost1.81-dev libboost-json1.81-dev libprotobuf-dev protobuf-compiler liblua5.4-dev librocksdb-dev libpq-dev
  libtomlplusplus-dev libpugixml-dev zlib1g-dev libzstd-dev libzip-dev
  librecast-dev libassimp-dev libtinygltf-dev libglm-dev libpng-dev
  libcli11-dev libspdlog-dev libfmt-dev prometheus-cpp-dev libcurl4-openssl-dev libssl-dev
)
TEST_PACKAGES=(libgtest-dev libgmock-dev curl jq yq openssl postgresql)
# A Node or a Chromium that did not come from Debian will do as well.
command -v npm >/dev/null || BUILD_PACKAGES+=(nodejs npm)
command -v chromium >/dev/null || TEST_PACKAGES+=(chromium)

usage() {
  cat <<'END'
Usage: ./run.sh COMMAND

  demo [FLAG...]   build, then start the example game with bots; flags go to `fray demo`
  world [FLAG...]  build, then start two shards and PostgreSQL, with a portal between; flags go to deploy/world.sh
  test [FLAG...]   build everything and run the tests; flags go to ctest, as in `./run.sh test -L aoi`
  bench [PART...]  build, then measure fray beside bare sockets and Colyseus; see docs/performance.md
  build            build the program, build/bin/fray

On Debian 12 each command first installs the packages that it lacks, as root or through sudo.
With FRAY_WERROR=ON in the environment, compiler warnings are errors.
END
}

say() {
  echo "run.sh: $*" >&2
}

have() {
  command -v "$1" >/dev/null
}

on_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

install_missing() {
  if ! on_debian_12; then
    say "this is not Debian 12, so nothing is installed. You need your system's versions of: $*"
    return
  fi

  local package missing=()
  for package in "$@"; do
    if ! dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    if ! have sudo; then
      say "packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
      exit 1
    fi
    apt=(sudo "${apt[@]}")
  fi

  say "installing ${missing[*]}"
  "${apt[@]}" update >&2 || say "some package lists could not be updated; trying those at hand"
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
}

# CMake refuses a build folder that was made for another generator, or before the checkout moved.
build_folder_fits() {
  local cache=$ROOT/build/CMakeCache.txt
  grep -qsxF 'CMAKE_GENERATOR:INTERNAL=Ninja' "$cache" && grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$ROOT" "$cache"
}

# build TARGET [CMAKE_FLAG...]
build() {
  local target=$1
  local flags=("${@:2}" "-DFRAY_WERROR=${FRAY_WERROR:-OFF}")
  build_folder_fits || flags+=(--fresh)
  if have ccache; then flags+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  if have mold; then flags+=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold); fi

  cmake -S "$ROOT" --preset release --log-level=WARNING "${flags[@]}" >&2
  cmake --build "$ROOT/build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}

build_program() {
  install_missing "${BUILD_PACKAGES[@]}"
  build fray -DFRAY_TESTS=OFF
}

main() {
  case ${1:-} in
    demo)
      build_program
      exec "$ROOT/build/bin/fray" demo "${@:2}"
      ;;
    world)
      install_missing "${BUILD_PACKAGES[@]}" postgresql
      build fray -DFRAY_TESTS=OFF
      exec "$ROOT/deploy/world.sh" "${@:2}"
      ;;
    test)
      install_missing "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
      build all -DFRAY_TESTS=ON
      exec ctest --test-dir "$ROOT/build" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
      ;;
    bench)
      install_missing "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
      build benchmarks -DFRAY_TESTS=ON
      exec "$ROOT/tests/bench/run" "${@:2}"
      ;;
    build)
      build_program
      say "built $ROOT/build/bin/fray"
      ;;
    help | -h | --help)
      usage
      ;;
    *)
      usage >&2
      exit 2
      ;;
  esac
}

# .ci/run reads this file for install_missing.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then main "$@"; fi
