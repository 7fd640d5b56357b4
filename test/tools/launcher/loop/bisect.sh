#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The guide's "git bisect run" finds the commit that makes a module warn.
. test/tools/launcher/loop/build-module.sh

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 LC_ALL=C PATH=${telemark%/*}:$PATH
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
# shellcheck disable=SC2016 # the end of the block
recipe=$(sed -n '/^git bisect run .*--headers/,/^```/ { /^```/!p }' doc/test-a-kernel.md)
mkdir "$work/history" && cd "$work/history" && git init -q || exit

# commit SUBJECT BODY_OF_INIT [DECLARATIONS]
commit() {
	write_module . mine "${@:2}"
	git add Kbuild mine.c
	git -c user.name=Test -c user.email=test@example.invalid commit -qm "$1"
}

# git tries the fifth first. No verdict on the culprit's neighbours may be "skip".
commit 'Start' ''
commit 'Greet' 'pr_info("hello\n")'
commit 'Use alarming words' 'pr_info("no WARNING: and no BUG: here\n")'
commit 'Warn' 'WARN_ON(1)'
commit 'Fail to load' 'return -EIO'
commit 'Warn and crash' 'WARN_ON(1); BUG()'
commit 'Fail to build' 'nonsense'
commit 'Warn again' 'WARN_ON(2)'
commit 'Warn aloud' 'WARN(1, "aloud")'

git bisect start HEAD HEAD~8 >/dev/null
capture bash -c "$recipe"
git bisect log | grep '^#' | tee "$work/log"
check 'git bisect run ends well' same "$status" 0
check 'it blames the commit that makes the module warn' has 'first bad commit: .* Warn$' "$work/log"
check 'a module that does not load is skipped' has 'skip: .* Fail to load$' "$work/log"
check 'taint and alarming words are good' has 'good: .* Use alarming words$' "$work/log"
finish
