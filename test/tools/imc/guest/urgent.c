// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* urgent LEVEL COMMAND...: run it at that real-time priority, so that it seldom leaves its CPU. */
#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc > 2 && !sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ atoi(argv[1]) }))
		execvp(argv[2], argv + 2);
	err(1, "cannot run the command");
}
