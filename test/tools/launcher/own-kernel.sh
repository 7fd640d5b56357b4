#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A kernel of the user's own, as a bare file, a package or a build tree, and programs with libraries.
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh

debians=$("$build/setup/fetch" kernel-6.1)
release=$(<"$debians/release")
module=drivers/net/dummy.ko

# What these make of the cache must not stay in the user's.
mkdir "$work/cache"
for component in guest qemu-10.0; do
	ln -s "$("$build/setup/fetch" $component)" "$work/cache"
done
export TELEMARK_CACHE=$work/cache

tree="$work/build tree"
mkdir -p "$tree"/{include/config,drivers/net}
ln -s "$debians/vmlinux" "$tree"
cp "$debians/lib/modules/$release/kernel/$module" "$tree/$module"
echo "$release" >"$tree/include/config/kernel.release"
echo "${module%.ko}.o" >"$tree/modules.order"

mkdir -p "$work/deb"/{DEBIAN,boot,lib/modules/"$release"/kernel}
printf 'Package: linux-image\nVersion: 1\nArchitecture: ppc64el\nMaintainer: a\nDescription: b\n' \
	>"$work/deb/DEBIAN/control"
cp "$debians/vmlinux" "$work/deb/boot/vmlinux-$release"
xz --check=crc32 <"$tree/$module" >"$work/deb/lib/modules/$release/kernel/dummy.ko.xz"
dpkg-deb -Znone --build "$work/deb" "$work/kernel.deb" >/dev/null

cc=${CROSS:-powerpc64le-linux-gnu-}gcc
mkdir "$work/lib"
echo 'int answer(void) { return 42; }' | "$cc" -shared -fPIC -xc - -o "$work/lib/libanswer.so"
echo 'int answer(void); int main(void) { return answer(); }' >"$work/main.c"
"$cc" "$work/main.c" -L"$work/lib" -lanswer -o "$work/lost"
"$cc" "$work/main.c" -L"$work/lib" -lanswer -Wl,-rpath,'$ORIGIN/lib:$ORIGIN/../lib' -o "$work/answer"
check "a program's missing library is named before the boot" \
	refuses 125 'needs the library libanswer.so' "$telemark" --kernel "$tree" --file "$work/lost"
check 'a module is no kernel' \
	refuses 125 'an object file or a module' "$telemark" --bisect --kernel "$tree/$module"

# release_of_tree: the one that the modules are indexed for.
release_of_tree() {
	cat "$("$build/setup/fetch" kernel-tree "$tree" 2>/dev/null)/release"
}
echo 9.9 >"$tree/include/config/kernel.release"
check "a change of a tree's release is noticed" same "$(release_of_tree)" 9.9
rm "$tree/include/config/kernel.release"
check 'without that file, the kernel tells its release' same "$(release_of_tree)" "$release"

capture "$telemark" --cores 1 --kernel "$tree" --file "$work/answer" --cmd '
	sh -c "modprobe dummy numdummies=2" && ls /sys/class/net && modprobe -r dummy && ls /sys/class/net
	ip link add made type dummy && ls -d /sys/class/net/made
	modprobe absent
	grep -c notests /proc/cmdline
	perf --version >/dev/null && answer'
check "a build tree's modules load with parameters, unload, and load when the kernel asks" \
	same "$(head -n 5 "$work/out" | xargs)" 'dummy0 dummy1 lo lo /sys/class/net/made'
check 'modprobe names a module that the kernel lacks' has "has no module 'absent'" "$work/err"
check "nothing is switched off in the user's kernel" same "$(tail -n 1 "$work/out")" 0
check 'a dynamic program runs with its libraries, and perf still does' same "$status" 42

capture "$telemark" --cores 1 --kernel "$work/kernel.deb" --cmd 'modprobe dummy && lsmod'
check "a kernel package's modules load" has '^dummy' "$work/out"

check 'a kernel without the drivers for a flag gets their names' \
	refuses 125 'share needs a kernel with CONFIG_VIRTIO_PCI CONFIG_NET_9P_VIRTIO CONFIG_9P_FS' \
	"$telemark" --cores 1 --kernel "$debians/vmlinux" --share "$work"
finish
