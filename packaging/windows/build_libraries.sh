#!/usr/bin/env bash
# build_libraries.sh PREFIX GLSLANG_VERSION cross-compiles the libraries of baker.exe from Debian's source packages.
# Most are those of this machine's release, as on Linux. Khronos's come from testing if the mirror has that glslang
# there, and otherwise from Debian 13. It skips each library that the prefix already has.
set -euo pipefail

prefix=$1 glslang_version=$2
packaging=$(realpath "$(dirname "$0")/..")
toolchain_file=$packaging/../cmake/mingw-w64.cmake
. "$packaging/debian_sources.sh"

# configure SOURCES OPTION...
configure() {
  cmake -S "$1" -B out -G Ninja --toolchain "$toolchain_file" "-DBAKER_WINDOWS_PREFIX=$prefix" \
    "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
    "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG" "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" "${@:2}"
}

build_with_cmake() {
  configure "$@"
  cmake --build out -j "$jobs" --target install
}

choose_khronos_suite() {
  local suite=trixie
  load_package_lists
  cd "$work"
  download glslang testing && [[ -d glslang-$glslang_version ]] && suite=testing
  echo $suite >"$prefix/khronos-suite"
}

unpack_khronos() { unpack_unpatched "$1" "$(<"$prefix/khronos-suite")"; }

# These have no code of their own to compile, so the system's headers serve.
build_headers() {
  local name package
  mkdir -p "$prefix"/{include,boost/lib/cmake,share/cmake,share/licenses}
  for name in boost catch2 CLI nlohmann xxhash.h; do ln -sfn "/usr/include/$name" "$prefix/include/$name"; done
  cp -r /usr/share/cmake/{CLI11,nlohmann_json} /usr/lib/cmake/Catch2 "$prefix/share/cmake"
  cp -r /usr/lib/*/cmake/{Boost*,boost_headers*} "$prefix/boost/lib/cmake"  # These look three folders up.
  x86_64-w64-mingw32-ar rcs "$prefix/lib/libCatch2WithMain.a"  # Its package wants this file, which nothing links.
  for name in boost/version.hpp CLI/CLI.hpp nlohmann/json.hpp xxhash.h; do
    package=$(dpkg-query -S "/usr/include/$name" | cut -d: -f1)
    cp "/usr/share/doc/$package/copyright" "$prefix/share/licenses/$package.txt"
  done
  cp /usr/share/doc/mingw-w64-common/copyright "$prefix/share/licenses/mingw-w64.txt"
}

build_fmt() {
  unpack fmtlib "$release"
  build_with_cmake . -DFMT_DOC=OFF -DFMT_TEST=OFF
}

build_yaml_cpp() {
  unpack yaml-cpp "$release"
  build_with_cmake . -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF -DYAML_CPP_BUILD_CONTRIB=OFF
}

build_zstd() {
  unpack libzstd "$release"
  build_with_cmake build/cmake -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_BUILD_SHARED=OFF -DZSTD_LEGACY_SUPPORT=OFF
}

build_sqlite() {
  unpack sqlite3 "$release"
  ./configure --disable-tcl --disable-readline
  make sqlite3.c
  x86_64-w64-mingw32-gcc-posix -O1 -DSQLITE_OMIT_LOAD_EXTENSION -c sqlite3.c
  x86_64-w64-mingw32-ar rcs "$prefix/lib/libsqlite3.a" sqlite3.o
  cp sqlite3.h "$prefix/include"
}

# It signs entries, and is the daemon's TLS. What neither uses is left out.
build_openssl() {
  unpack openssl "$release"
  ./Configure mingw64 -O1 --cross-compile-prefix=x86_64-w64-mingw32- CC=gcc-posix "--prefix=$prefix" --libdir=lib \
    no-{shared,module,tests,autoload-config,engine,dso,legacy,ui-console,dtls,srtp,sctp,srp,psk,comp,ct,cms,cmp,ocsp,ts} \
    no-{aria,bf,blake2,camellia,cast,des,dsa,ec2m,idea,md4,mdc2,ocb,rc2,rc4,rmd160,seed,siv,sm2,sm3,sm4,whirlpool}
  make -j "$jobs" install_dev
}

# Schannel is Windows's own TLS, which trusts the system's certificate store.
build_curl() {
  unpack curl "$release"
  build_with_cmake . -DCURL_USE_SCHANNEL=ON -DHTTP_ONLY=ON -DENABLE_UNICODE=ON -DBUILD_CURL_EXE=OFF -DCURL_ZLIB=OFF \
    -DCURL_USE_LIBPSL=OFF -DCURL_USE_LIBSSH2=OFF -DUSE_LIBIDN2=OFF -DENABLE_MANUAL=OFF -DPICKY_COMPILER=OFF \
    -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none -DCMAKE_C_FLAGS_RELEASE=-O1
}

build_spirv_headers() {
  unpack_khronos spirv-headers
  build_with_cmake . -DSPIRV_HEADERS_ENABLE_TESTS=OFF
}

# Only the validator and the assembler: its own install would build the optimizer too, which takes far longer.
build_spirv_tools() {
  unpack_khronos spirv-tools
  configure . -DSPIRV_SKIP_EXECUTABLES=ON -DSPIRV_WERROR=OFF "-DSPIRV-Headers_SOURCE_DIR=$prefix"
  cmake --build out -j "$jobs" --target SPIRV-Tools-static
  cp out/source/libSPIRV-Tools.a "$prefix/lib"
  cp -r include/spirv-tools "$prefix/include"
  install -D -m 644 /dev/stdin "$prefix/share/cmake/SPIRV-Tools/SPIRV-ToolsConfig.cmake" <<'END'
add_library(SPIRV-Tools-static STATIC IMPORTED)
set_target_properties(SPIRV-Tools-static PROPERTIES
  IMPORTED_LOCATION ${CMAKE_CURRENT_LIST_DIR}/../../../lib/libSPIRV-Tools.a
  INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_LIST_DIR}/../../../include)
END
}

build_glslang() {
  unpack_khronos glslang
  build_with_cmake . -DENABLE_OPT=OFF -DENABLE_GLSLANG_BINARIES=OFF -DGLSLANG_TESTS=OFF -DBUILD_EXTERNAL=OFF \
    -DENABLE_SPVREMAPPER=OFF
}

build_spirv_cross() {
  "$packaging/build_spirv_cross.sh" "$prefix" --toolchain "$toolchain_file" "-DBAKER_WINDOWS_PREFIX=$prefix"
}

mkdir -p "$prefix/built" "$prefix/lib"
exec 9>"$prefix/built/lock" && flock 9  # Another checkout may be building the same prefix.
[[ -e $prefix/khronos-suite ]] || (choose_khronos_suite)
for library in headers glslang spirv_headers spirv_tools spirv_cross fmt yaml_cpp zstd sqlite openssl curl; do
  [[ -e $prefix/built/$library ]] && continue
  echo "== $library, at ${SECONDS} s"
  ("build_$library")
  touch "$prefix/built/$library"
done
rm -rf "$work"
touch "$prefix/built/all"
