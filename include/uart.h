/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The serial port behind the console. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void uart_init(uint16_t port);

/* Returns how many bytes went out. It stops early if the UART stays full for @timeout. */
size_t uart_write(const char *bytes, size_t size, uint64_t timeout);

size_t uart_read(char *bytes, size_t size);
bool uart_has_input(void);
