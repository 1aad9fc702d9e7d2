#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
source=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(dirname "$source")
runtime=$root/runtime

# Everything in $root is about to be closed to other users, so it must not be just any folder.
if [ "$(id -u)" != 0 ] || [ "$source" != "$root/source" ] ||
  { [ "$(basename "$root")" != autograder ] && [ ! -d "$root/submission" ]; }; then
  echo "Unpack the zip in a folder autograder/source, and run setup.sh there as root." >&2
  exit 1
fi

if ! python3 -m pip --version >/dev/null 2>&1 || ! dpkg -s libseccomp2 >/dev/null 2>&1; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip libseccomp2
fi

# The image's Python may be too old. uv fetches the course's version if the system lacks it.
# Student code has to be able to read that Python, so one in root's home folder will not do.
rm -rf "$runtime"
python3 -m pip install --quiet --target "$runtime/tools" uv==0.13.15
uv=$runtime/tools/bin/uv
export UV_PYTHON_INSTALL_DIR=$runtime/python
# Compiling a library when it is imported would come out of a student's time.
export UV_COMPILE_BYTECODE=${UV_COMPILE_BYTECODE:-1}
PATH=/usr/local/bin:/usr/bin "$uv" venv --no-project --python {{ python }} "$runtime/venv"
"$uv" pip install --quiet --python "$runtime/venv/bin/python" \
  --requirements "$source/requirements.txt" --constraints "$source/constraints.txt"

cp -R "$source/course" "$runtime/course"
chmod -R a+rX,go-w "$runtime/course"
cd "$runtime/course"
MPLCONFIGDIR=$runtime/matplotlib "$runtime/venv/bin/python" -E -s -X utf8 \
  -m autograder.gradescope.container rehearse {{ assignment }}
