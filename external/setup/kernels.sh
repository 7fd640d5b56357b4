# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # variables that are shared with fetch
#
# The recipes for kernels. Each leaves vmlinux, its release, and its modules as a
# root has them, in lib/modules/RELEASE.

index_modules() {
	echo "$1" >"$result/release"
	mkdir -p "$result/lib/modules/$1"
	[[ $1 == none ]] || (exec -a depmod kmod -b "$result" -C /dev/null "$1")
}

# take_vmlinux: from $tree. Fails if there is none.
take_vmlinux() {
	find "$tree" -type f -name 'vmlinu[xz]*' -exec mv {} "$result/vmlinux" \;
	[[ -f $result/vmlinux ]]
}

# take_modules RELEASE: from $tree.
take_modules() {
	local folder
	mkdir -p "$result/lib/modules"
	for folder in "$tree"{,/usr}/lib/modules/"$1"; do
		[[ ! -d $folder ]] || cp -al "$folder" "$result/lib/modules"
	done
	index_modules "$1"
}

# make_kernel SERIES FLAVOUR SUITE...: the newest kernel of the series that the
# mirror serves, from the first suite that has one. A mirror may list more than
# it serves. From Linux 7 on, the packages are linux-binary and linux-modules.
make_kernel() {
	local pattern="^linux-(image|binary)-$1[.+-][0-9a-z.+-]*-powerpc64le$2\$"
	local suite package release newest=
	for suite in "${@:3}"; do
		use_apt ppc64el "$suite"
		while read -r release package; do
			[[ $release != *rc[0-9]* ]] || continue
			newest=$(printf '%s\n' "$newest" "$release" | sort -V | tail -n 1)
			download "$package" || continue
			if private apt-cache pkgnames linux-modules- | grep -xF "linux-modules-$release"; then
				download "linux-modules-$release" || continue
				dpkg-deb -x "$(downloaded "linux-modules-$release")" "$tree"
			fi
			dpkg-deb -x "$(downloaded "$package")" "$tree"
			take_vmlinux || continue
			take_modules "$release"
			tell_if_older Linux "$release" "$newest"
			return
		done < <(private apt-cache pkgnames linux- | grep -E "$pattern" |
			sed -E 's/^linux-[a-z]+-(.*)/\1 &/' | sort -k1,1Vr -k2,2)
	done
	die "the mirror serves no kernel for $component in Debian's ${*:3}"
}

# kernel_debs FILE: print it, and its linux-modules package if that lies beside it.
kernel_debs() {
	local name=${1##*/}
	local modules=${1%/*}/${name/#linux-binary-/linux-modules-}
	printf '%s\0' "$1"
	[[ $modules == "$1" || ! -f $modules ]] || printf '%s\0' "$modules"
}

note_use_of_deb() {
	touch "$cache/$folder/$inventory-deb-used" 2>/dev/null || true
}

# A bisection brings a package for each step. Another run may still be using the last few.
forget_old_debs() {
	find "$cache" -maxdepth 2 -name "$inventory-deb-used" -printf '%T@ %h\0' | sort -zrn |
		tail -zn +4 | cut -zd ' ' -f 2- | xargs -0r rm -rf
}

make_kernel_from_deb() {
	local deb releases
	while read -r -d '' deb; do
		dpkg-deb -x "$deb" "$tree" || refuse "'$deb' is not a whole Debian package"
	done < <(kernel_debs "$1")
	take_vmlinux || refuse "the package '$1' holds no kernel"
	shopt -s nullglob
	releases=("$tree"{,/usr}/lib/modules/* none)
	take_modules "${releases[0]##*/}"
	forget_old_debs
}

# built_modules TREE: their paths in it. Linux has listed them in three ways.
built_modules() {
	[[ ! -f $1/modules.order ]] || sed 's,^kernel/\(.*\.ko\)$,\1\nkernel/\1,; s/\.o$/.ko/' "$1/modules.order" |
		while read -r module; do
			[[ ! -f $1/$module ]] || echo "$module"
		done
}

# release_of_tree TREE: a copy of a build may have little more than the kernel and its modules.
release_of_tree() {
	cat "$1/include/config/kernel.release" 2>/dev/null ||
		LC_ALL=C grep -aom1 'Linux version [0-9][[:alnum:]._+~-]*' "$1/vmlinux" | sed -n '1s/.* //p' ||
		echo none
}

# The name's first part stands for the tree, and its second for one build of it.
kernel_tree_folder() {
	echo "kernel-tree-$(digest <<<"$1")-$({
		cat "$1/include/config/kernel.release" 2>/dev/null || true
		{ echo vmlinux && built_modules "$1"; } | env -C "$1" xargs -d '\n' stat -L -c '%n %s %y'
	} | digest)"
}

make_kernel_from_tree() {
	local module modules release
	rm -rf "$cache/${folder%-*}"-*
	release=$(release_of_tree "$1")
	modules=$result/lib/modules/$release
	mkdir -p "$modules/kernel"
	while read -r module; do
		[[ -d $modules/kernel/${module%/*} ]] || mkdir -p "$(dirname "$modules/kernel/$module")"
		ln -sf "$1/$module" "$modules/kernel/$module"
	done < <(built_modules "$1")
	for module in "$1"/modules.builtin*; do
		[[ ! -f $module ]] || cp "$module" "$modules"
	done
	index_modules "$release"
	ln -s "$1/vmlinux" "$result/vmlinux"
}

# needed_by PACKAGE PREFIX: the names of the packages that a downloaded one depends on.
needed_by() {
	dpkg-deb -f "$(downloaded "$1")" Depends | grep -oE "$2[^ ,]+"
}

# run_with_own_libraries PROGRAM: the C library of a newer Debian than the host's may be needed.
run_with_own_libraries() {
	mv "$1" "$1.elf"
	cat >"$1" <<-EOF
		#!/bin/sh
		libraries=\${0%/*}/$(realpath --relative-to="${1%/*}" "$result/libraries")
		exec "\$libraries"/ld-linux*.so.? --library-path "\$libraries" --argv0 "\$0" "\$0.elf" "\$@"
	EOF
	chmod +x "$1"
}

# make_kernel_headers RELEASE: leaves "build", for "make -C", with the host's own build tools.
make_kernel_headers() {
	local suites tool package=linux-headers-$1 build=usr/src/linux-headers-$1
	for suites in bookworm 'trixie trixie-backports' ''; do
		[[ $suites ]] || refuse "the mirror no longer serves $package; delete the kernel's" \
			"folder in $cache to get a newer kernel"
		# shellcheck disable=SC2086 # a list
		use_apt ppc64el $suites
		! download "$package" || break
	done
	dpkg-deb -x "$(downloaded "$package")" "$result"
	unpack "$result" "$(needed_by "$package" linux-headers-)"
	# shellcheck disable=SC2086 # a list
	use_apt "$(dpkg --print-architecture)" $suites
	unpack "$result" "$(needed_by "$package" linux-kbuild-)"
	unpack "$tree" libc6
	mkdir "$result/libraries"
	gather_libraries "$result/libraries"

	cd "$result" || exit
	ln -s "$build" build
	# shellcheck disable=SC2016 # for make
	sed -i '1i headers := $(realpath $(dir $(lastword $(MAKEFILE_LIST)))..)
		s,/usr/src/,$(headers)/,' build/Makefile
	# Take whichever cross compiler the host has. With a vmlinux, a module would need pahole too.
	sed -i -E 's/gcc-[0-9]+/gcc/' build/.kernelvariables
	echo 'override CROSS_COMPILE = powerpc64le-linux-gnu-' >>build/.kernelvariables
	sed -i /CC_HAS_MIN_FUNCTION_ALIGNMENT/d build/include/config/auto.conf
	rm -f build/vmlinux
	for tool in build/scripts/{basic/fixdep,genksyms/genksyms,mod/modpost*}; do
		[[ ! -x $tool ]] || run_with_own_libraries "$(realpath "$tool")"
	done
}
