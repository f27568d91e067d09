#!/usr/bin/env bash
# Install or upgrade agent-memory for this user. `bash install.sh --help` lists the options.
set -eu
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
for python in ${PYTHON:+"$PYTHON"} python3 python3.15 python3.14 python3.13 python3.12 python3.11 python; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    exec "$python" "$here/scripts/install.py" "$@"
  fi
done
echo "agent-memory needs Python 3.11 or newer. Install it, or set PYTHON to its path." >&2
exit 1
