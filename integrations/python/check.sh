#!/usr/bin/env bash
# check.sh lint                  ruff on all the Python in the repository, and mypy on this package
# check.sh test [PYTEST ARGS]    the package and the examples under real schedulers, with the binary in $DQGATE_BIN
# check.sh lock                  pins requirements/*.in into requirements/*.txt
# The tools live in virtual environments in the user's cache, made on first use. uv finds or fetches
# the Python of .python-version, since Airflow and Dagster have no release for 3.15.
set -euo pipefail

package=$(cd "$(dirname "$0")" && pwd)
repository=$(cd "$package/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/dqgate
version=$(<"$repository/.python-version")
export UV_SYSTEM_CERTS=1 PYTHONDONTWRITEBYTECODE=1

uv() {
	local home=$cache/uv-0.14.1
	if [ ! -x "$home/bin/uv" ]; then
		python3 -m venv --clear "$home"
		"$home/bin/pip" install --quiet uv==0.14.1
	fi
	"$home/bin/uv" --quiet "$@"
}

# environment NAME sets $venv to a virtual environment that holds requirements/NAME.txt.
environment() {
	local pins=$package/requirements/$1.txt
	venv=$cache/python$version-$1-$(cksum <"$pins" | cut -d' ' -f1)
	if [ ! -e "$venv/installed" ]; then
		echo "Installing requirements/$1.txt into $venv" >&2
		uv venv --clear --no-project --python "$version" "$venv"
		uv pip install --compile-bytecode --python "$venv" --requirements "$pins"
		touch "$venv/installed"
	fi
}

case ${1:-} in
lint)
	environment dev
	"$venv/bin/ruff" check --no-cache --config "$package/ruff.toml" "$repository"
	cd "$package"
	"$venv/bin/mypy" --cache-dir "$venv/mypy-cache" src
	;;
test)
	shift
	: "${DQGATE_BIN:?must name the dqgate binary to test}"
	DQGATE_BIN=$(cd "$(dirname "$DQGATE_BIN")" && pwd)/$(basename "$DQGATE_BIN")
	environment dbt
	export DQGATE_BIN DBT_BIN=$venv/bin/dbt
	environment dev
	# The tests import the package as pip would install it, and each run has its own copy.
	site=$(mktemp -d)
	trap 'rm -rf "$site"' EXIT
	uv pip install --python "$venv" --target "$site" --no-deps --reinstall "$package"
	cd "$package"
	PATH=$venv/bin:$PATH PYTHONPATH=$site pytest -p no:cacheprovider --numprocesses 2 --dist loadfile "$@"
	;;
lock)
	cd "$package/requirements"
	for input in *.in; do
		uv pip compile --universal --upgrade --python-version "$version" --no-header --no-annotate "$input" --output-file "${input%.in}.txt"
	done
	;;
*)
	sed -n '2,6s/^# //p' "$0" >&2
	exit 2
	;;
esac
