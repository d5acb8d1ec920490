# shellcheck shell=bash
# What the tests need. Source this from the repository's root.
source packaging/packages.sh
source packaging/python.sh

# Most tests wait on sound in real time. A file's tests share a daemon, so they stay together, and
# in their own order the long files come first.
# shellcheck disable=SC2034
SIDE_BY_SIDE=(-n 3 --dist loadfile --no-loadscope-reorder)

# Every unit test, and one real dictation from the key to the terminal.
# shellcheck disable=SC2034
QUICK=(tests/unit tests/e2e/test_dictation.py::test_the_words_arrive_with_no_enter)

install_for_tests() {
    local packages
    mapfile -t packages < <(cat tests/packages/*.txt)
    command -v npm >/dev/null || packages+=(npm) # Debian's would displace a Node.js from elsewhere.
    if [ "$(package_manager)" = apt-get ]; then
        install_packages "${packages[@]}"
    else
        echo "The tests need your distribution's equivalents of these: ${packages[*]}" >&2
    fi
    install_python -r requirements.lock -e .
}
