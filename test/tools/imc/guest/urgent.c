// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* urgent COMMAND...: run it at the lowest real-time priority, so that it seldom leaves its CPU. */
#include <err.h>
#include <sched.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc > 1 && !sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		execvp(argv[1], argv + 1);
	err(1, "cannot run the command");
}
