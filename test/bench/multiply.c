// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/* A loop of one multiply-add and one branch: the worst case for counting flops by the block. */
int main(void)
{
	double x = 0.3;

	for (long turn = 0; turn < 1 << 22; turn++)
		x = x * 0.999 + 0.1;
	return x < 0;
}
