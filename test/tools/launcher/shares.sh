#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Each kind of share keeps every byte, and gives the guest no privilege on the host:
# shares.sh SEED [FLAG...]
# shellcheck disable=SC2016 # the guest expands these
. test/support/helpers.sh

seed=$1
programs=$(realpath "$build/test/tools/launcher")
plain=$work/plain fixed=$work/fixed exclusive=$work/outer/exclusive
mkdir -p "$plain"/{traffic,handles,rights/group} "$fixed" "$exclusive"/{traffic,handles,inner} "$exclusive-not"
cp "$programs"/share-{traffic,create,handles} "$fixed"
cp "$programs/share-map" "$plain"
echo 'old text' | tee "$plain/mapped" "$exclusive/mapped" >"$fixed/followed"

((EUID)) || chgrp 4242 "$plain/rights/group" 2>/dev/null # a group that we are not in
chmod 2775 "$plain/rights/group"
for name in appended truncated; do
	install -m 6755 /bin/true "$plain/rights/$name"
done

cat >"$work/job" <<'EOF'
say() { echo "$1: $(sh -c "$2" 2>&1 | xargs)"; }

cd /plain/traffic && say plain "/fixed/share-traffic 1 $1"
cd /exclusive/traffic && say exclusive "/fixed/share-traffic 0 $1 & /fixed/share-traffic 1 $1; wait"
for share in plain exclusive; do
	cd /$share/handles && say "$share handles" '/fixed/share-handles && echo done'
done

exec 3</fixed/followed
cat <&3 >/dev/null
imc-rdma serve /fixed/followed >/tmp/served &
until [ -s /tmp/served ]; do sleep 0.1; done
fetch="imc-rdma get 127.0.0.1 $(cut -d ' ' -f 1 /tmp/served)"
say 'served before' "$fetch"
touch /plain/opened
until [ -e /plain/changed ]; do sleep 0.1; done
say after 'ls -l /fixed >/dev/null; cat - /fixed/followed <&3'
say 'served after' "$fetch"
kill $!

cd /plain && say perf 'perf record -q -e cpu-clock -o perf.data workload split 30000000 >/dev/null &&
	perf buildid-list -i perf.data | grep -o workload; ls .debug/bin'
say preloaded 'perf stat -o /dev/null -e cpu-clock env | grep -c LD_PRELOAD'
say imc 'imc record -o imc.data workload split 3000000 >/dev/null 2>&1 &&
	perf script -i imc.data -F comm | grep -om 1 workload'
say 'map to read' '/plain/share-map /plain/mapped'
say 'map to write' '/plain/share-map /plain/mapped new'
/plain/share-map /exclusive/mapped new

cd /plain/rights || exit
say ordinary 'umask 22; mkdir -p group/a/b tree && chmod 2750 group/a && chmod g+s tree &&
	echo text >tree/file && chmod 751 tree/file && ln -s file tree/link && mkfifo tree/fifo &&
	cp -a tree copied && mkdir unpacked && tar c tree | tar x -C unpacked && echo works'
echo >>appended
true >truncated
touch user group/file
say setuid 'chmod u+s user'
say setgid 'chmod g+s group/file'
say nodes 'mknod null c 1 3; mknod loop b 7 0; mknod whiteout c 0 0'
/fixed/share-create created capable
EOF

(cd "$plain/traffic" && exec "$programs/share-traffic-host" 0 "$seed") >"$work/host" &
host_side=$!
"$telemark" --timeout 900 --share "$plain:/plain" --share-ro "$fixed:/fixed" --file "$work/job" \
	--share-exclusive "$exclusive:/exclusive" "${@:2}" --cmd "sh /bin/job $seed" \
	>"$work/guest" 2>"$work/messages" </dev/null &
launcher=$!

opened_or_ended() {
	[[ -e $plain/opened ]] || is_gone "$launcher"
}

overlaps() {
	refuses 125 "$1" "$telemark" --dry-run "${@:2}"
}

accepts() {
	"$telemark" --dry-run "$@" >/dev/null
}

eventually opened_or_ended
for folder in "$exclusive" "$exclusive/inner" "$work/outer"; do
	check "another launcher cannot share ${folder#"$work"/} while a guest has outer/exclusive" \
		overlaps "'.*${folder##*/}' overlaps an exclusive share of a running" --share-ro "$folder"
done
for folder in "$plain" "$plain/rights"; do
	check "another launcher cannot have ${folder#"$work"/} to itself while a guest has plain" \
		overlaps 'overlaps a share of a running' --share-exclusive "$folder"
done
check 'another launcher can use the same plain share, and a folder beside an exclusive one' \
	accepts --share "$plain" --share-exclusive "$exclusive-not"
printf 'new text\nmore\n' 1<>"$fixed/followed"
touch "$plain/changed"

wait $launcher
check 'the run ends well' same $? 0
note <"$work/messages"
[[ -e $plain/traffic/written-1 ]] || touch "$plain/traffic/failed"
wait $host_side

said() {
	has "^$1\$" "$work/guest"
}

check "the guest reads every byte right among writers on both sides, with seed $seed" \
	said 'plain: side 1: every byte is right'
check 'so does the host' same "$(<"$work/host")" 'side 0: every byte is right'
check 'so does the guest in an exclusive share' said 'exclusive:( side .: every byte is right){2}'
check 'the host has those bytes of the exclusive share afterwards' \
	same "$(cd "$exclusive/traffic" && "$programs/share-traffic-host" read "$seed")" \
	'side 0: every byte is right'
for share in "$plain" "$exclusive"; do
	kind=${share##*/}
	check "$kind: a rotated log and its successor can both be changed" said "$kind handles: .*done"
	check "$kind: a file opened to read and append gets each byte once" \
		same "$(<"$share/handles/appended")" one,two,three
	check "$kind: a change to an open file spares the file that has taken its name" \
		same "$(cd "$share/handles" && grep . replaced removed log log.1 | xargs &&
			stat -c %a replaced)" $'replaced:new removed:new log:new log.1:old\n644'
done
check 'an open file of a read-only share shows what the host appends and rewrites' \
	said 'after: more new text more'
check 'imc-rdma serves the fresh bytes of such a file' \
	same "$(sed -n 's/^served .*: //p' "$work/guest" | xargs)" 'old text new text'
check 'perf records to a share, and saves the program there' said 'perf: workload workload'
check "perf's own library stays out of the program" said 'preloaded: 0'
check 'imc records to a share' said 'imc: workload'
check 'a program runs from a share, and maps a file to read it' said 'map to read: old text'
check 'a plain share refuses a writable shared mapping' said 'map to write: Invalid argument'
check 'an exclusive share saves one' same "$(<"$exclusive/mapped")" 'new text'

check 'an exclusive share is free again after the run' accepts --share "$exclusive"
ln -s "$exclusive/inner" "$work/link"
check 'an exclusive share cannot hold another share of the run' \
	overlaps "/exclusive' overlaps the share '.*/inner'" --share-exclusive "$exclusive" \
	--share "$work/link"
check 'an exclusive share cannot lie in another share of the run' \
	overlaps "/exclusive' overlaps the share '.*/outer'" --share-exclusive "$exclusive" \
	--share-ro "$work/outer"

# What QEMU does for "chown 0:0" in the guest, with the launcher run by an ordinary user.
chown_as_user() {
	local user=()
	((EUID)) || user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	"${user[@]}" sh -c 'file=$(mktemp) && LD_PRELOAD=/dev/fd/3 chown 0:0 "$file"
		status=$?; rm "$file"; exit $status' 3<"$build/share-guard.so"
}
check "the guest's root can own an ordinary user's files" chown_as_user

cd "$plain/rights" || exit
check 'mkdir, chmod, cp -a and tar work, in a setgid folder too' said 'ordinary: works'
check 'they leave the right modes' \
	same "$(stat -c %a group/a group/a/b {copied,unpacked/tree}{,/file} | xargs)" \
	'2750 2755 2755 751 2755 751'
if ((EUID)); then
	skip 'the guest leaves no privileged file' 'not root'
else
	check 'the guest leaves no setuid or setgid file and no device node' \
		same "$(find . ! -type d -perm /6000 -o -type b -o -type c)" ''
	check 'the guest is told so' \
		same "$(grep -v ^capability "$work/guest" | grep -o 'not permitted' | wc -l)" 6
	check 'the guest cannot give a file a capability' said 'capability: Operation not .*'
fi
finish
