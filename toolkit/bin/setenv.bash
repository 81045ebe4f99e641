# shellcheck shell=bash
# The name under which the vendor's runtime samples source the environment.
source "$(dirname -- "${BASH_SOURCE[0]:-$0}")/../set_env.sh"
