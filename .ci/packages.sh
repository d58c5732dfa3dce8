# shellcheck shell=sh
# Installs Debian and Ubuntu packages for ./quickstart and .ci/run, which source this file.

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

is_offered() {
    LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

apt_get() {
    if [ "$(id -u)" -eq 0 ]; then
        DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
    elif command -v sudo >/dev/null; then
        sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
    else
        echo "Packages are missing, and installing them needs root or sudo." >&2
        exit 1
    fi
}

# Each argument is PACKAGE, or PACKAGE:COMMAND where having the command is enough. A name that starts with ?
# is passed over, with a notice, if the distribution does not offer it.
install_missing() {
    missing=
    for wanted; do
        package=${wanted%:*}
        case $wanted in
        *:*) command -v "${wanted#*:}" >/dev/null && continue ;;
        esac
        is_installed "${package#\?}" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    names=$(echo "$missing" | tr -d '?')
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. If the build fails, install this system's versions of:$names" >&2
        return 0
    fi

    echo "Installing$names"
    # One broken source among many must not stop an installation that does not need it.
    apt_get update || true
    set -f --
    for package in $missing; do
        case $package in
        \?*) if ! is_offered "${package#\?}"; then
            echo "This distribution has no ${package#\?}; the tests that need it will be skipped." >&2
            continue
        fi ;;
        esac
        set -- "$@" "${package#\?}"
    done
    set +f
    [ $# -eq 0 ] || apt_get install --yes --no-install-recommends "$@" >/dev/null
}
