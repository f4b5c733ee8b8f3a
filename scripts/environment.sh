# Shared by the scripts: the virtual environment, and Debian packages where they can be installed.

find_bin() {
  bin=.venv/bin
  if [ -d .venv/Scripts ]; then bin=.venv/Scripts; fi # Git Bash on Windows
}

make_venv() {
  local python
  for python in python3 python3.14 python3.13 python3.12 python3.11 python py; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$python" -m venv --clear .venv && return
      echo "The virtual environment could not be made. On Debian: sudo apt install python3-venv" >&2
      exit 1
    fi
  done
  echo "Python 3.11 or later is needed: https://www.python.org/downloads/" >&2
  exit 1
}

# Installs the project unless that was done for the same dependencies and folder, so that it starts offline.
# Sets `installed` when there was work to do.
install_project() {
  local stamp=.venv/installed wanted
  wanted=$({ pwd; cat pyproject.toml constraints.txt; } | cksum)
  installed=
  find_bin
  if "$bin/python" -c '' 2>/dev/null && grep -qxF -e "$wanted $1" -e "$wanted .[dev]" $stamp 2>/dev/null; then return; fi
  echo "Installing into .venv (this needs the internet, once)..." >&2
  "$bin/python" -m pip --version >/dev/null 2>&1 || make_venv
  find_bin
  "$bin/python" -m pip install --quiet --constraint constraints.txt --editable "$1" >&2
  echo "$wanted $1" > $stamp
  installed=yes
}

# Fails unless this is Debian-like and no password is needed.
apt_install() {
  local sudo=
  command -v apt-get >/dev/null || return 1
  if [ "$(id -u)" != 0 ]; then sudo="sudo -n"; $sudo true 2>/dev/null || return 1; fi
  { $sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"; } >&2
}

install_pango() {
  local packages=(libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0)
  local load='from core.pdf_worker import load_weasyprint; load_weasyprint()'
  "$bin/python" -W error -c "$load" >/dev/null 2>&1 || apt_install "${packages[@]}" || true
  "$bin/python" -c "$load" >/dev/null 2>&1 && return
  cat >&2 <<END
Without the Pango library, documents open as pages that the browser prints. To get PDF files instead:
  Debian, Ubuntu: sudo apt install ${packages[*]}
  macOS:          brew install pango
  Windows:        install MSYS2, then: pacman -S mingw-w64-ucrt-x86_64-pango
END
  return 1
}

install_chromium() {
  if [ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null; then return; fi
  apt_install chromium || "$bin/playwright" install chromium >&2
}
