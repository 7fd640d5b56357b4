# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# shellcheck shell=bash
# shellcheck disable=SC2154 # variables that are shared with fetch
#
# The recipes for kernels. Each leaves vmlinux, its release, and its modules as a
# root has them, in lib/modules/RELEASE.

index_modules() {
	echo "$1" >"$result/release"
	mkdir -p "$result/lib/modules/$1"
	(exec -a depmod kmod -b "$result" -C /dev/null "$1")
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

make_kernel_from_deb() {
	local deb releases
	while read -r -d '' deb; do
		dpkg-deb -x "$deb" "$tree" || refuse "'$deb' is not a whole Debian package"
	done < <(kernel_debs "$1")
	take_vmlinux || refuse "the package '$1' holds no kernel"
	shopt -s nullglob
	releases=("$tree"{,/usr}/lib/modules/* none)
	take_modules "${releases[0]##*/}"
}

# built_modules TREE: their paths in it. Linux has listed them in three ways.
built_modules() {
	[[ ! -f $1/modules.order ]] || sed 's,^kernel/\(.*\.ko\)$,\1\nkernel/\1,; s/\.o$/.ko/' "$1/modules.order" |
		while read -r module; do
			[[ ! -f $1/$module ]] || echo "$module"
		done
}

# The name's first part stands for the tree, and its second for one build of it.
kernel_tree_folder() {
	echo "kernel-tree-$(digest <<<"$1")-$({ echo vmlinux && built_modules "$1"; } |
		env -C "$1" xargs -d '\n' stat -L -c '%n %s %y' | digest)"
}

make_kernel_from_tree() {
	local module modules release=none
	rm -rf "$cache/${folder%-*}"-*
	[[ ! -f $1/include/config/kernel.release ]] || release=$(<"$1/include/config/kernel.release")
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

	# With its debugging information, a kernel is usually too large for QEMU.
	if (($(stat -L -c %s "$1/vmlinux") <= 128 << 20)); then
		ln -s "$1/vmlinux" "$result/vmlinux"
	else
		"${CROSS-powerpc64le-linux-gnu-}objcopy" --strip-debug "$1/vmlinux" "$result/vmlinux"
	fi
}
