# shellcheck shell=bash
# Shared by the scripts: their help, where things are, and how missing system packages are obtained.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/morphmpi
target=${CARGO_TARGET_DIR:-$repository/target}
# shellcheck disable=SC2034 # for the scripts that source this file
readonly repository cache target

# A script's opening comment is its help.
if [[ ${1:-} == --help ]]; then
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit
fi

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    fail "this failed: $*"
  }
}

# Takes pairs PROBE=PACKAGE: a command, header, Python module or path, and the Debian package that provides it.
# Installs the missing packages on Debian and its derivatives; elsewhere, names what is missing and fails.
need() {
  local pair probe probes=() packages=()
  for pair; do
    probe=${pair%%=*}
    case $probe in
      /*) [[ -e $probe ]] && continue ;;
      *.h) echo "#include <$probe>" | cc -E - >/dev/null 2>&1 && continue ;;
      *.py) python3 -c "import ${probe%.py}" 2>/dev/null && continue ;;
      *) command -v "$probe" >/dev/null && continue ;;
    esac
    probes+=("$probe")
    packages+=("${pair#*=}")
  done
  ((${#packages[@]})) || return 0
  command -v apt-get >/dev/null ||
    fail "install these and run me again: ${probes[*]} (on Debian they are in: ${packages[*]})"
  say "installing system packages: ${packages[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2
}

need_rust() {
  command -v cargo >/dev/null || fail "this needs Rust, and there is no cargo on PATH"
  need cc=gcc stdio.h=libc6-dev
}

need_debian_mpis() {
  need mpiexec.mpich=mpich mpiexec.openmpi=openmpi-bin
}

# Builds the tree in $1 as build type $2, and installs it in $3/prefix. $4 is Cargo's target folder.
install_tree() {
  quietly cmake -S "$1" -B "$3/build" -DCMAKE_BUILD_TYPE="$2" -DCMAKE_INSTALL_PREFIX="$3/prefix" \
    -DMORPHMPI_CARGO_TARGET_DIR="$4"
  quietly cmake --build "$3/build"
  quietly cmake --install "$3/build"
}

# Keeps the jobs that follow on this machine, and lets their launchers choose the backend.
stay_local() {
  set -a
  # shellcheck source=scripts/lib/local-mpi.env
  source "$repository/scripts/lib/local-mpi.env"
  set +a
  unset MORPHMPI_BACKEND
}
