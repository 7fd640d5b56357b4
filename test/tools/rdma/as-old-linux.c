// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * as-old-linux COMMAND...: runs a command under a seccomp filter that answers as Linux 4.18 does.
 * Unlike a preloaded library, it also catches the calls that the C library makes by itself.
 */
#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/udp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The newest of each kind in Linux 4.18. */
#define LAST_CALL	   SYS_rseq
#define LAST_SOCKET_OPTION SO_ZEROCOPY
#define LAST_UDP_OPTION	   UDP_SEGMENT

/* Of an argument, this is the low half on a little-endian host. */
#define LOAD(field)			BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define SKIP_UNLESS(test, value, count) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, count)
#define FAIL(error)			BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))

#define REFUSE_OPTIONS_AFTER(level, last)                                                     \
	LOAD(nr), SKIP_UNLESS(BPF_JEQ, SYS_setsockopt, 5), LOAD(args[1]),                     \
		SKIP_UNLESS(BPF_JEQ, level, 3), LOAD(args[2]), SKIP_UNLESS(BPF_JGT, last, 1), \
		FAIL(ENOPROTOOPT)

static struct sock_filter rules[] = {
	LOAD(nr),
	SKIP_UNLESS(BPF_JGT, LAST_CALL, 1),
	FAIL(ENOSYS),

	SKIP_UNLESS(BPF_JEQ, SYS_getrandom, 3),
	LOAD(args[2]),
	SKIP_UNLESS(BPF_JSET, ~(GRND_NONBLOCK | GRND_RANDOM), 1),
	FAIL(EINVAL),

	REFUSE_OPTIONS_AFTER(SOL_SOCKET, LAST_SOCKET_OPTION),
	REFUSE_OPTIONS_AFTER(SOL_UDP, LAST_UDP_OPTION),
	BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
};

int main(int argc, char **argv)
{
	struct sock_fprog program = { sizeof(rules) / sizeof(*rules), rules };

	if (argc < 2)
		errx(2, "usage: as-old-linux COMMAND...");
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		err(99, "cannot install the filter");
	execvp(argv[1], argv + 1);
	err(99, "%s", argv[1]);
}
