# Sourced by the installers. A download can fail for a moment, so each is tried three times.

retry() {
    local pause
    for pause in 5 30; do
        "$@" && return
        echo "$1 failed; trying again in $pause s" >&2
        sleep $pause
    done
    "$@"
}

# An index that could not be fetched is only a warning, so both steps are tried again.
apt_once() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update && "${apt[@]}" install -y "$@"
}

apt_install() {
    retry apt_once "$@"
}

# The prefix, and then options and packages.
conda_create() {
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is missing; install it, then run this again" >&2
        exit 1
    fi
    retry micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}
