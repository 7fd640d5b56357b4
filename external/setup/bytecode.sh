# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # variables that are shared with fetch
#
# Compile the Python modules of a guest's root. Otherwise the guest compiles them in
# every boot, and its counters count that. Bytecode depends on Python's version but
# not on the processor, so Debian 12's Python for the host can do the work.

python=python3.11

unpack_host_python() {
	local packages
	use_apt "$(dpkg --print-architecture)" bookworm
	mapfile -t packages < <(libraries_of $python-minimal)
	# The guest's packages have the same names.
	mkdir -p host
	cd host || exit
	unpack "$tree" $python-minimal lib$python-stdlib "${packages[@]}"
	mkdir "$tree/libraries"
	gather_libraries "$tree/libraries"
}

# On the host, an absolute link would lead out of the root.
make_module_links_relative() {
	local link
	while IFS= read -r -d '' link; do
		ln -sfn "$(realpath -ms --relative-to="${link%/*}" "$result$(readlink "$link")")" "$link"
	done < <(find "$result/usr" -name '*.py' -lname '/*' -print0)
}

compile_python_modules() (
	[[ -f $result/usr/lib/$python/os.py ]] || return 0
	unpack_host_python
	make_module_links_relative
	# Paths are relative, because Python and the loader split theirs at a colon.
	cd "$tree" || exit
	ln -s "$result" root
	# A hash, unlike a time, survives a copy of the cache. Python checks it, so it notices
	# a module that the guest edits. Some packages have files that are not valid Python.
	find root/usr -name '*.py' -xtype f -print0 |
		xargs -0 -n 300 -P "$(nproc)" env -i PYTHONHOME=usr PYTHONUTF8=1 \
			libraries/ld*.so.? --inhibit-cache --library-path libraries usr/bin/$python -S \
			-m compileall -q -f --invalidation-mode checked-hash -s root -p / ||
		(($? == 123)) || die "Debian 12's Python was stopped while it compiled the guest's modules"
	compgen -G "root/usr/lib/$python/__pycache__/os.*.pyc" ||
		die "Debian 12's Python does not run on this machine"
)
