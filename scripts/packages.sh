# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, from Debian's or Ubuntu's packages.

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

apt_get() {
  local as_root=()
  if ((EUID != 0)); then as_root=(sudo); fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so these are taken to be installed: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  if ((${#missing[@]} == 0)); then return; fi
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "As root, run: apt-get install --no-install-recommends ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}" >&2
  apt_get update || echo "Some package lists are out of date; going on." >&2
  apt_get install --yes --no-install-recommends "${missing[@]}"
}

# What building the program takes, and any further packages that are given.
install_build_packages() {
  # Debian 12's default Boost is too old. Any TLS flavour of libcurl will do, and they exclude each other.
  local boost=libboost-dev curl=libcurl4-openssl-dev
  if grep -qsE '^(VERSION|DEBIAN)_CODENAME=bookworm' /etc/os-release; then boost=libboost1.81-dev; fi
  if is_installed libcurl4-gnutls-dev; then curl=libcurl4-gnutls-dev; fi
  install_missing ca-certificates cmake g++ ninja-build pkgconf "$boost" "$curl" libcli11-dev libcsv-dev libfmt-dev \
    libsimdjson-dev libsodium-dev libspdlog-dev libsqlite3-dev libsqlitecpp-dev libsystemd-dev libtomlplusplus-dev \
    nlohmann-json3-dev zlib1g-dev "$@"
}
