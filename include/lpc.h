/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */
/* The LPC bus, and the devices on it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void lpc_init(uint64_t base);
uint8_t lpc_in(uint16_t port);
void lpc_out(uint16_t port, uint8_t value);

#define LPC_FIRMWARE_SIZE 0x10000000ul
void lpc_read_firmware(uint64_t address, uint8_t *to, size_t size);

void uart_init(uint16_t port);
/* Returns how many bytes went out before the UART stayed full for @patience. */
size_t uart_write(const char *bytes, size_t size, uint64_t patience);
size_t uart_read(char *bytes, size_t size);
bool uart_has_input(void);

void rtc_init(uint16_t port);
