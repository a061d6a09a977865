# shellcheck shell=bash
# The applications in the quick slice of benches/detection. A full run fetches the others itself.
command -v mvn >/dev/null || debian_packages maven
python3 "${project:?}/benches/detection" --fetch --quick
