# shellcheck shell=bash
# Downloads Debian's source packages, for the scripts that build libraries. They set $prefix and then source this file.

work=${prefix:?}/work
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
release=$(. /etc/os-release && echo "${VERSION_CODENAME:-sid}")

die() { echo "$*" >&2 && exit 1; }

# The lists of source packages are kept apart from the system's, so this needs no root and changes nothing.
apt_options=(-o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
             -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o Acquire::Retries=3)

load_package_lists() {
  local mirror suite
  [[ -e $work/lists/loaded ]] && return
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" | sed -n 1p)
  [[ -n $mirror ]] || die "apt knows no mirror of Debian $release, whose source packages this build needs"
  mkdir -p "$work/lists/partial" "$work/cache"
  for suite in $(printf '%s\n' "$release" trixie testing | sort -u); do
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$work/sources.list"
  # The build can do without testing. Any other missing list fails its first download.
  apt-get "${apt_options[@]}" update -q || return 0
  touch "$work/lists/loaded"
}

# download PACKAGE SUITE leaves the suite's latest sources in the working folder.
download() {
  local version
  version=$(apt-cache "${apt_options[@]}" madison "$1" | awk -v list="$2/main" '$6 == list && $NF == "Sources" { print $3 }' |
    sort -V | tail -n 1)
  apt-get "${apt_options[@]}" source -q --only-source "$1=$version"
}

# unpack PACKAGE SUITE enters its sources.
unpack() {
  load_package_lists
  rm -rf "${work:?}/$1" && mkdir -p "$work/$1" && cd "$work/$1" || exit
  download "$1" "$2"
  cd ./*/ || exit
  install -D -m 644 debian/copyright "$prefix/share/licenses/$1.txt"
}

# The same without Debian's patches, which make Khronos's libraries use those of the system.
unpack_unpatched() {
  apt_options+=(-o "DPkg::Source-Options=-x --no-check --skip-patches")
  unpack "$@"
}
