// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * stall-thread ID STOPPED RUNNING: stops one thread, and lets it run, for so many milliseconds in
 * turn until it ends. A signal would stop all threads of its process. The status is 77 if the host
 * does not let us trace it.
 */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	pid_t thread;
	int status;

	if (argc != 4)
		errx(2, "usage: stall-thread ID STOPPED RUNNING");
	thread = (pid_t)strtol(argv[1], NULL, 10);
	if (ptrace(PTRACE_SEIZE, thread, NULL, NULL))
		err(errno == EPERM ? 77 : 1, "thread %d", thread);
	do {
		ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
		if (waitpid(thread, &status, __WALL) < 0 || !WIFSTOPPED(status))
			break;
		usleep(strtol(argv[2], NULL, 10) * 1000);
		/* If a signal stopped the thread before we did, it must still get that. */
		ptrace(PTRACE_DETACH, thread, NULL, status >> 16 ? 0L : WSTOPSIG(status));
		usleep(strtol(argv[3], NULL, 10) * 1000);
	} while (!ptrace(PTRACE_SEIZE, thread, NULL, NULL));
	return 0;
}
