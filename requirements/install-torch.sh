#!/bin/sh
# Usage: install-torch.sh PYTHON torch==VERSION
# Installs the tested PyTorch where a build of it exists. One that is already installed is kept.
python=$1 torch=$2
install() { "$python" -m pip install --quiet "$@"; }

"$python" -m pip show torch >/dev/null 2>&1 && exit 0
echo "Installing $torch."
if [ "$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then
    # The CPU build: from pip, if its settings name a place that has it, or else through uv, which knows PyTorch's.
    install "$torch+cpu" 2>/dev/null && exit 0
    install uv && "$python" -m uv pip install --quiet --python "$python" --torch-backend cpu "$torch" && exit 0
    [ -n "$CI" ] && echo "PyTorch's CPU build could not be had, and CI takes no other." >&2 && exit 1
    echo "PyTorch's CPU build could not be had. Its usual build brings several GB of GPU libraries."
fi
install "$torch" 2>/dev/null || echo "pip could not install $torch here, and will choose another version."
