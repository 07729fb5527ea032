# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets the variables
# Obtains what the tests need. Source common.sh first.

# Sets MORPHMPI_TEST_IFX to Intel's compiler, installing it from conda-forge if need be. Fails if it cannot be had.
find_ifx() {
  local own=$cache/ifx
  [[ ${MORPHMPI_TEST_IFX:-} ]] || MORPHMPI_TEST_IFX=$(command -v ifx || command -v "$own/bin/ifx") || {
    [[ $(uname -m) == x86_64 ]] && command -v micromamba >/dev/null || return 1
    say "installing Intel Fortran from conda-forge in $own"
    micromamba create -q -y -p "$own" --override-channels -c conda-forge ifx_impl_linux-64 >&2 ||
      fail "installing Intel Fortran failed"
    MORPHMPI_TEST_IFX=$own/bin/ifx
  }
  export MORPHMPI_TEST_IFX
}

# Sets MORPHMPI_TEST_MORE_GFORTRANS to the given versions of gfortran, installing them from conda-forge if need be.
# Fails if they cannot be had.
find_gfortrans() {
  [[ ${MORPHMPI_TEST_MORE_GFORTRANS:-} ]] && return
  local version prefix libraries commands=()
  libraries=/usr/lib/$(cc -print-multiarch)
  for version; do
    prefix=$cache/gfortran-$version
    if [[ ! -x $prefix/gfortran ]]; then
      [[ $(uname -m) == x86_64 ]] && command -v micromamba >/dev/null || return 1
      say "installing gfortran $version from conda-forge in $prefix"
      micromamba create -q -y -p "$prefix" --override-channels -c conda-forge \
        "gfortran_impl_linux-64=$version" "gcc_impl_linux-64=$version" >&2 || fail "installing gfortran $version failed"
      # The programs must link against the system's C library, which MorphMPI was built with.
      printf '#!/usr/bin/env bash\nexec %q --sysroot=/ -B%q -L%q -Wl,-rpath,%q "$@"\n' \
        "$prefix/bin/x86_64-conda-linux-gnu-gfortran" "$libraries" "$libraries" "$prefix/lib" |
        install /dev/stdin "$prefix/gfortran"
    fi
    commands+=("$prefix/gfortran")
  done
  MORPHMPI_TEST_MORE_GFORTRANS=$(IFS=, && echo "${commands[*]}")
  export MORPHMPI_TEST_MORE_GFORTRANS
}

# Sets MORPHMPI_TEST_REFERENCES to a folder with the MPI Forum's list of procedures and MPICH's mpi_abi.h, from PyPI.
need_references() {
  local packages=(pympistandard==0.2.0 mpich==5.0.2) folder=$cache/references-0.2.0-5.0.2
  if [[ -z ${MORPHMPI_TEST_REFERENCES:-} && ! -e $folder/include/mpi_abi.h ]]; then
    need python3=python3 ensurepip.py=python3-venv
    say "installing ${packages[*]} from PyPI in $folder"
    python3 -m venv "$folder/venv"
    "$folder/venv/bin/pip" install -q --no-deps --upgrade --target "$folder" "${packages[@]}" >&2
  fi
  export MORPHMPI_TEST_REFERENCES=${MORPHMPI_TEST_REFERENCES:-$folder}
}

# Debian has no ifx. A run that names it must have it; one that names no compilers goes on without, and says so.
need_test_tools() {
  local asked=${MORPHMPI_TEST_COMPILERS:-}
  local remedy="put ifx or micromamba on PATH, or set MORPHMPI_TEST_IFX"
  need_rust
  need c++=g++ clang=clang make=make cmake=cmake ninja=ninja-build readelf=binutils "${MORPHMPI_TEST_GFORTRAN:-gfortran}=gfortran"
  need pkg-config=pkgconf dpkg-shlibdeps=dpkg-dev file=file git=git setpriv=util-linux valgrind=valgrind
  need_debian_mpis
  need "/usr/lib/$(cc -print-multiarch)/libjemalloc.so.2=libjemalloc2"
  need /usr/lib/python3/dist-packages/mpi4py=python3-mpi4py
  need_references
  need "/usr/lib/$(cc -print-multiarch)/libmpich.so=libmpich-dev" \
    "/usr/lib/$(cc -print-multiarch)/openmpi/include/mpi.h=libopenmpi-dev"
  if [[ -z $asked || ${asked,,} == *flang* ]]; then
    need "${MORPHMPI_TEST_FLANG:-flang-new-19}=flang-19"
  fi
  if [[ ${asked,,} == *gfortran* ]]; then
    find_gfortrans 8 16 || fail "gfortran 8 and 16 are not here: put micromamba on PATH, or set MORPHMPI_TEST_MORE_GFORTRANS"
  elif [[ -z $asked ]]; then
    find_gfortrans 8 16 || say "gfortran 8 and 16 will NOT be tested: put micromamba on PATH"
  fi
  if [[ ${asked,,} == *ifx* ]]; then
    find_ifx || fail "MORPHMPI_TEST_COMPILERS names ifx, which is not here: $remedy"
  elif [[ -z $asked ]] && ! find_ifx; then
    export MORPHMPI_TEST_COMPILERS=gfortran,flang
    # shellcheck disable=SC2064 # the text is fixed now
    trap "say 'Intel Fortran was NOT tested: $remedy'" EXIT
  fi
}
