name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: Linux, and Windows under Wine
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      options: --privileged  # Tests make network and mount namespaces.
    env:
      BAKER_DEV_CACHE: /var/cache/shader-baker-dev
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git zstd
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - name: Keep the toolchain, SPIRV-Cross, the libraries for Windows and clang-tidy's results
        uses: actions/cache@v4
        with:
          path: ${{ env.BAKER_DEV_CACHE }}
          key: dev-${{ hashFiles('environment.yml', 'tests/lavapipe.yml', 'packaging/*.sh', 'packaging/windows/*', 'cmake/mingw-w64.cmake') }}
      - run: .ci/run

  vcpkg:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: Windows, runner: windows-2025, preset: msvc}
          - {name: macOS, runner: macos-26, preset: macos}
    env:
      VCPKG_BINARY_SOURCES: clear;files,${{ github.workspace }}/build-packages,readwrite
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build-vcpkg
      - uses: ilammy/msvc-dev-cmd@v1
        if: runner.os == 'Windows'
      - uses: actions/cache@v4
        with:
          path: build-packages
          key: vcpkg-${{ matrix.preset }}-${{ github.run_id }}
          restore-keys: vcpkg-${{ matrix.preset }}-
      - run: cmake --preset ${{ matrix.preset }}
        env:
          VCPKG_ROOT: ${{ github.workspace }}/build-vcpkg
      - run: cmake --build --preset ${{ matrix.preset }}
      - run: ctest --preset ${{ matrix.preset }} -j 4
