# shellcheck shell=bash
# Unpacks packages of any Debian suite into a private folder, from the machine's own mirror. It
# needs no root, runs no package's scripts, and leaves the system's apt as it is.

# private_apt SUITE ARGUMENT...: apt-get, on a system of that suite where nothing is installed. A
# SUITE such as bookworm:arm64 is for that processor, and bookworm:source is for source packages.
private_apt() {
    local state=${builds:?}/apt/${1/:/-} mirror kind=deb
    local apt=(apt-get -q -o "Dir::State=$state" -o "Dir::State::status=$state/status"
        -o "Dir::Cache=$state" -o "Dir::Etc::SourceList=$state/sources.list"
        -o Dir::Etc::SourceParts=/dev/null -o Dir::Etc::Preferences=/dev/null
        -o Dir::Etc::PreferencesParts=/dev/null -o Acquire::Languages=none
        -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)")
    case $1 in
    *:source) kind=deb-src ;;
    *:*) apt+=(-o "APT::Architecture=${1#*:}" -o "APT::Architectures=${1#*:}") ;;
    esac
    # A mirror drops old packages, so a list serves for a day.
    if [[ -z $(find "$state/updated" -mtime 0 2>/dev/null) ]]; then
        # shellcheck disable=SC2016
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
        [[ -n $mirror ]] || die "apt knows no mirror of Debian; on Debian, run: apt-get update"
        mkdir -p "$state/lists/partial"
        touch "$state/status"
        echo "$kind $mirror ${1%:*} main non-free" >"$state/sources.list"
        "${apt[@]}" update --error-on=any >&2 || die "can't read the packages of Debian's $1"
        touch "$state/updated"
    fi
    "${apt[@]}" "${@:2}"
}

# with_dependencies SUITE PACKAGE...: prints those packages and all that they need, the C library too.
with_dependencies() {
    private_apt "$1" install --simulate --no-install-recommends "${@:2}" | awk '$1 == "Inst" { print $2 }'
}

# unpack SUITE FOLDER PACKAGE...: unpacks just those, and lists their versions in FOLDER/versions.
unpack() (
    say "Unpacking $(($# - 2)) packages of Debian's $1 into $2"
    rm -rf "$2"
    mkdir -p "$2/downloads"
    cd "$2/downloads" || exit
    private_apt "$1" download "${@:3}" >/dev/null || die "can't download from Debian's $1"
    for package in *.deb; do
        dpkg-deb --extract "$package" .. || exit
        dpkg-deb --show "$package"
    done >versions
    mv versions .. && rm -r ../downloads
)

# over_usr FOLDER[:FOLDER...] COMMAND...: runs it with those folders laid over /usr, the first on
# top. Compilers need their own C library, and find their headers by absolute paths. The mount is in
# a namespace that only the command sees, which needs Linux 5.11 but not root.
over_usr() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount \
        sh -c 'mount -t overlay overlay -o "lowerdir=$0:/usr" /usr && exec "$@"' "$@"
}
