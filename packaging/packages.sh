# shellcheck shell=bash
# The distribution's packages. Source this from the repository's root.

# The packages that we installed, one a line, so that uninstall.sh can offer to remove them.
PACKAGE_RECORD=.setup/packages

is_mac() {
    [ "$(uname -s)" = Darwin ]
}

# Prints the package manager. Its presence is not enough: Debian has packages of the other three.
package_manager() {
    local manager native=
    # shellcheck disable=SC1091
    case $(. /etc/os-release 2>/dev/null && echo "${ID:-} ${ID_LIKE:-}") in
    *suse*) native=zypper ;;
    *fedora* | *rhel*) native=dnf ;;
    *arch*) native=pacman ;;
    esac
    for manager in $native apt-get dnf pacman zypper; do
        command -v "$manager" >/dev/null && echo "$manager" && return
    done
    return 0
}

# Prints this distribution's packages for each need that is named.
packages_for() {
    local need manager
    manager=$(package_manager)
    for need in "$@"; do
        case $need:$manager in
        libpulse:apt-get | libpulse:zypper) echo libpulse0 ;;
        libpulse:dnf) echo pulseaudio-libs ;;
        libxkbcommon:apt-get | libxkbcommon:zypper) echo libxkbcommon0 ;;
        portaudio:apt-get | portaudio:zypper) echo libportaudio2 ;;
        overlay:apt-get) echo python3-gi python3-gi-cairo gir1.2-gtk-3.0 gir1.2-gtklayershell-0.1 ;;
        overlay:dnf) echo python3-gobject gtk3 gtk-layer-shell ;;
        overlay:pacman) echo python-gobject python-cairo gtk3 gtk-layer-shell ;;
        overlay:zypper) echo python3-gobject-Gdk python3-gobject-cairo typelib-1_0-Gtk-3_0 typelib-1_0-GtkLayerShell-0_1 ;;
        python3:apt-get) echo python3-venv ;;
        python3:pacman) echo python ;;
        gcc:apt-get) echo gcc libc6-dev python3-dev ;;
        gcc:dnf | gcc:zypper) echo gcc python3-devel ;;
        *) echo "$need" ;;
        esac
    done
}

is_installed() {
    case $(package_manager) in
    apt-get) dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    pacman) pacman -T "$1" >/dev/null ;;
    *) rpm -q --whatprovides "$1" >/dev/null 2>&1 ;;
    esac
}

# Asks a question, and succeeds on a yes. Enter alone gives the second argument; no input is a no.
agrees() {
    local answer choices=y/N
    [ "$2" = n ] || choices=Y/n
    printf '%s [%s] ' "$1" "$choices" >&2
    read -r answer || { echo >&2 && return 1; }
    [[ ${answer:-$2} = [Yy]* ]]
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs the packages that are missing, after asking unless ASSUME_YES is set. It fails if some
# are still missing, and has then said how to install them.
install_packages() {
    local package manager install missing=()
    if is_mac; then return 0; fi # The wheels bring all that macOS lacks.
    manager=$(package_manager)
    case $manager in
    apt-get) install=(apt-get install -y -qq --no-install-recommends) ;;
    dnf) install=(dnf install -y) ;;
    pacman) install=(pacman -S --needed --noconfirm) ;;
    zypper) install=(zypper --non-interactive install --no-recommends) ;;
    *)
        echo "Neither apt, dnf, pacman nor zypper is here. Make sure that you have: $*" >&2
        return 1
        ;;
    esac
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ -n "${ASSUME_YES:-}" ] || agrees "Install these system packages: ${missing[*]}?" y; then
        # One unreachable repository fails the update, though the others may have what we need.
        [ "$manager" != apt-get ] || as_root apt-get update -qq || true
        if as_root env DEBIAN_FRONTEND=noninteractive "${install[@]}" "${missing[@]}" >/dev/null; then
            mkdir -p .setup
            printf '%s\n' "${missing[@]}" >>"$PACKAGE_RECORD"
            return 0
        fi
    fi
    echo "They are not installed. To do it later: sudo ${install[*]} ${missing[*]}" >&2
    return 1
}

# Removes one package. These low-level commands refuse if another package has come to need it.
remove_package() {
    case $(package_manager) in
    # A refusal by dpkg itself would leave the package marked for removal.
    apt-get) as_root dpkg --simulate --remove "$1" && as_root dpkg --remove "$1" ;;
    pacman) as_root pacman -R --noconfirm "$1" ;;
    *) as_root rpm -e "$1" ;;
    esac >/dev/null 2>&1
}
