#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# --kernel takes a kernel as a build leaves it: with debugging information, compressed, or as a zImage.
. test/support/helpers.sh

debians=$("$build/setup/fetch" kernel-6.1)/vmlinux
objcopy=${CROSS:-powerpc64le-linux-gnu-}objcopy
telemark=$(realpath "$telemark")

mkdir "$work/cache"
for component in guest qemu-10.0; do
	ln -s "$("$build/setup/fetch" $component)" "$work/cache"
done
export TELEMARK_CACHE=$work/cache
cd "$work" || exit

# boots FILE RELEASE [COMMAND]
boots() {
	capture "$telemark" --cores 1 --kernel "$1" --kexec --cmd "${3:-uname -r}"
	note <err
	same "$status" 0 && has "^$2" out
}

is_taken() {
	capture "$telemark" --dry-run --kernel "$1"
	same "$status$(<err)" 0
}

truncate -s 130M padding
"$objcopy" --add-section .debug_info=padding "$debians" vmlinux 2>/dev/null
check 'a vmlinux boots although its debugging information is above the limit' boots vmlinux 6.1.
zstd -q vmlinux
check 'it boots compressed too, and kexec takes it' \
	boots vmlinux.zst 6.1. 'kexec-then "uname -r"'

# The same size and the same time: only the contents tell.
LC_ALL=C sed 's/6\.1\.0-/6.1.9-/g' vmlinux >rebuilt
touch -r vmlinux rebuilt
cp -p rebuilt vmlinux
check 'a rebuilt kernel is the one that boots' boots vmlinux 6.1.9-

# As arch/powerpc/boot/wrapper lays it out. Its own code never runs.
gzip -1 <"$debians" >vmlinux.gz
echo 'void _start(void) {}' | "${objcopy%objcopy}gcc" -nostdlib -static -xc - -o wrapper
"$objcopy" --add-section .kernel:vmlinux.strip=vmlinux.gz wrapper zImage
check "a zImage's kernel boots" boots zImage 6.1.
check 'none of them left anything in the cache' same "$(find cache -mindepth 1 ! -type l)" ''

for packer in gzip xz 'xz -Flzma' zstd bzip2 lz4 'lz4 -l' lzop; do
	$packer -c <wrapper >packed
	check "the output of $packer is taken" is_taken packed
done

# refuses_kernel REGEX FILE
refuses_kernel() {
	refuses_in_one_line 125 "$1" "$telemark" --dry-run --kernel "$2"
}

head -c 1M vmlinux.gz >half.gz
head -c 1M vmlinux >half
"$objcopy" --add-section .ballast=padding vmlinux heavy 2>/dev/null
head -c 2049M /dev/zero | zstd -q >vast.zst
check 'half a compressed kernel is refused' refuses_kernel 'gzip cannot unpack it' half.gz
check 'half a kernel is refused' refuses_kernel 'cut short' half
check "one that is too large even when stripped gets advice" \
	refuses_kernel 'limit of 128 MiB; build in less' heavy
check 'unpacking has a limit' refuses_kernel 'limit of 2048 MiB' vast.zst
"$objcopy" -I binary -O elf64-powerpc half.gz big-endian
check "another machine's kernel is refused" refuses_kernel 'not for ppc64le' big-endian

mkdir -p deb/{DEBIAN,boot}
cp packed deb/boot/vmlinuz-1
for version in {1..6}; do
	printf 'Package: linux-image\nVersion: %s\nArchitecture: all\nMaintainer: a\nDescription: b\n' \
		"$version" >deb/DEBIAN/control
	dpkg-deb --build deb kernel.deb >/dev/null
	((version > 1)) || cp kernel.deb baseline.deb
	"$telemark" --dry-run --kernel kernel.deb &>/dev/null
	"$telemark" --dry-run --kernel baseline.deb 2>&1 | grep 'indexing the modules' >>unpacked-again
done
check 'a package that is still in use stays in the cache' same "$(<unpacked-again)" ''
check 'the cache keeps four packages of a bisection' \
	same "$(find cache -maxdepth 1 -name 'kernel-deb-*' | wc -l)" 4
finish
