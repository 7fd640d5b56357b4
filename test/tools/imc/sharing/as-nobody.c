// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * as-nobody perfmon COMMAND...: runs a command as nobody, with CAP_PERFMON alone.
 * as-nobody service COMMAND...: the same with a network of its own and a read-only /run.
 * as-nobody impostor: as nobody, imitates each of imc's claims, says so, and waits.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOBODY	   65534
#define THREAD_IDS (1L << 22)

static void become_nobody(void)
{
	if (setresuid(NOBODY, NOBODY, NOBODY))
		err(99, "setresuid");
}

static void keep_only_perfmon(void)
{
	unsigned int bit = CAP_TO_MASK(CAP_PERFMON);
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct sets[2] = { [CAP_TO_INDEX(CAP_PERFMON)] = { bit, bit, bit } };

	prctl(PR_SET_KEEPCAPS, 1);
	become_nobody();
	if (syscall(SYS_capset, &header, sets) ||
	    prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_PERFMON, 0, 0))
		err(99, "capset");
}

static void enter_sandbox(void)
{
	if (unshare(CLONE_NEWNET | CLONE_NEWNS) || mount("/run", "/run", NULL, MS_BIND, NULL) ||
	    mount(NULL, "/run", NULL, MS_REMOUNT | MS_BIND | MS_RDONLY, NULL))
		err(99, "sandbox");
}

/* One process has a plain claim to borrow. The other has all capabilities, in a namespace. */
static void imitate(void)
{
	int folder = open("/run", O_RDONLY);
	struct flock lock = { .l_type = F_RDLCK };
	pid_t child;

	become_nobody();
	child = fork();
	if (child) {
		lock = (struct flock){ F_RDLCK, .l_start = THREAD_IDS + getpid(), .l_len = 1 };
	} else if (unshare(CLONE_NEWUSER) || prctl(PR_SET_PDEATHSIG, 9)) {
		err(99, "unshare");
	}
	prctl(PR_SET_NAME, child ? "imc/borrowing" : "imc/opening");
	if (fcntl(folder, F_SETLK, &lock))
		err(99, "lock");
	dprintf(STDOUT_FILENO, "ready\n");
	pause();
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "impostor"))
		imitate();
	if (argc < 3)
		errx(99, "no command");
	if (!strcmp(argv[1], "service"))
		enter_sandbox();
	keep_only_perfmon();
	execvp(argv[2], argv + 2);
	err(99, "%s", argv[2]);
}
