# shellcheck shell=bash
# Set-up that the scripts share. Tools come from conda-forge where micromamba is installed, and from the
# system's packages where it is not.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/ash-shapes
CONDA=$CACHE/conda

have() { command -v "$1" > /dev/null; }
say() { printf '\n== %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }

# Installs those of these Debian packages that are missing.
apt_install() {
    have apt-get || fail "install what Debian calls: $*"
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2> /dev/null) == *' installed' ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" > /dev/null
}

# conda_install PREFIX ARGUMENT...: makes the environment, unless it was made with the same arguments.
conda_install() {
    local prefix=$1
    shift
    [[ -f $prefix/.made-with && $(< "$prefix/.made-with") == "$*" ]] && return
    say "installing $* in $prefix"
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return
    echo "$*" > "$prefix/.made-with"
}

conda_tools() { conda_install "$CONDA" mesa-lavapipe vulkan-validation-layers libvulkan-loader shaderc; }
conda_libraries() { export LD_LIBRARY_PATH=$CONDA/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}; }
select_driver() { export VK_ICD_FILENAMES=$1 VK_DRIVER_FILES=$1; }

has_gpu() { compgen -G '/dev/dri/renderD*' > /dev/null || [[ -e /dev/nvidiactl ]]; }

# use_driver gpu | lavapipe | system-lavapipe | swiftshader
use_driver() {
    case $1 in
        gpu) [[ $(PATH=$PATH:/sbin ldconfig -p) == *libvulkan.so.1* ]] || apt_install libvulkan1 mesa-vulkan-drivers ;;
        lavapipe)
            have micromamba || { use_driver system-lavapipe; return; }
            conda_tools
            conda_libraries
            select_driver "$(echo "$CONDA"/share/vulkan/icd.d/lvp_icd*.json)"
            ;;
        system-lavapipe)
            compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json' > /dev/null || apt_install libvulkan1 mesa-vulkan-drivers
            select_driver "$(printf '%s:' /usr/share/vulkan/icd.d/lvp_icd*.json | sed 's/:$//')"
            ;;
        swiftshader)
            apt_install libvulkan1 chromium-common
            select_driver /usr/lib/chromium/vk_swiftshader_icd.json
            ;;
        *) fail "no driver called '$1': choose gpu, lavapipe, system-lavapipe or swiftshader" ;;
    esac
}

# Any message from the layer, synchronisation included, stops the program.
use_validation() {
    if have micromamba; then
        conda_tools
        conda_libraries
        export VK_LAYER_PATH=$CONDA/share/vulkan/explicit_layer.d
    else
        apt_install vulkan-validationlayers
    fi
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_SETTINGS_PATH=$ROOT/ci/vk_layer_settings.txt
}

use_shaderc() {
    if have micromamba; then
        conda_tools
        conda_libraries
        export SHADERC_LIB_DIR=$CONDA/lib
    else
        # The crate then builds shaderc from source.
        apt_install cmake g++ git ninja-build python3
    fi
}

rust_version() { rustc --version | cut -d' ' -f2; }
has_rust_target() { [[ -d $(rustc --print target-libdir --target "$1") ]] || rustup target add "$1" > /dev/null 2>&1; }

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
