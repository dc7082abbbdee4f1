#!/usr/bin/env bash
# build_spirv_cross.sh PREFIX [CMAKE OPTION...] builds the SPIRV-Cross of Debian 13 from its source package.
# conda-forge has none, and that of Debian 12 is two years older.
set -euo pipefail

prefix=$1
. "$(dirname "$0")/debian_sources.sh"

unpack_unpatched spirv-cross trixie
cmake -S . -B out -G Ninja "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Release \
  "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DSPIRV_CROSS_FORCE_PIC=ON \
  -DSPIRV_CROSS_{CLI,ENABLE_TESTS,ENABLE_C_API,ENABLE_CPP,ENABLE_REFLECT,ENABLE_UTIL}=OFF "${@:2}"
cmake --build out -j "$jobs" --target install

# This stands for the library in cache keys, so that builds for different systems share their translations.
export LC_ALL=C
cat ./*.{cpp,hpp,h} | sha256sum >"$prefix/share/spirv-cross-sources.sha256"
