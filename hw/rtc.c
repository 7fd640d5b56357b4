// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * An MC146818 clock on the LPC bus. It and OPAL both use binary-coded decimal (BCD): a date is
 * 0xCCYYMMDD, and a time is 0xHHMMSS in the top three of eight bytes.
 */
#include "rtc.h"

#include "deadline.h"
#include "lib/byte-order.h"
#include "lib/compiler.h"
#include "lock.h"
#include "lpc.h"
#include "memory-map.h"
#include "opal.h"

#define STATUS		     0x0a
#define STATUS_UPDATING	     0x80
#define CONTROL		     0x0b
#define CONTROL_BCD_24_HOURS 0x02
#define CONTROL_HOLD	     0x80

/* The clock cannot be read while it updates itself, which takes 2 ms. */
#define DEADLINE MSECS(20)

/* The lock is never taken over: two calls at once would write to each other's registers. */
#define LOCK_TIMEOUT SECS(1)

#define TIME_SHIFT 40
#define TIME_BITS  24

/* A moment is the date and the time side by side: 0xCCYYMMDDhhmmss. */
enum field {
	SECOND,
	MINUTE,
	HOUR,
	DAY,
	MONTH,
	YEAR,
	CENTURY,
	FIELD_COUNT
};

static const struct {
	uint8_t reg;
	uint8_t lowest;
	uint8_t highest;
} fields[FIELD_COUNT] = {
	[SECOND] = { 0x00, 0, 59 },   [MINUTE] = { 0x02, 0, 59 }, [HOUR] = { 0x04, 0, 23 },
	[DAY] = { 0x07, 1, 31 },      [MONTH] = { 0x08, 1, 12 },  [YEAR] = { 0x09, 0, 99 },
	[CENTURY] = { 0x32, 19, 99 },
};

static uint16_t index_port;
static struct lock rtc_lock = { LOCK_FREE };

static uint8_t read_register(uint8_t reg)
{
	lpc_out(index_port, reg);
	return lpc_in(index_port + 1);
}

static void write_register(uint8_t reg, uint8_t value)
{
	lpc_out(index_port, reg);
	lpc_out(index_port + 1, value);
}

void rtc_init(uint16_t port)
{
	index_port = port;
	write_register(CONTROL, CONTROL_BCD_24_HOURS);
}

/* Returns false if the clock ticked during the read, as it may if this virtual CPU was paused. */
static bool read_moment(uint64_t *moment)
{
	if (read_register(STATUS) & STATUS_UPDATING)
		return false;
	*moment = 0;
	for (int i = 0; i < FIELD_COUNT; i++)
		*moment |= (uint64_t)read_register(fields[i].reg) << 8 * i;
	return read_register(fields[SECOND].reg) == (uint8_t)*moment;
}

static int64_t opal_rtc_read(uint64_t date_address, uint64_t time_address)
{
	void *date = os_buffer(date_address, sizeof(be32));
	void *time = os_buffer(time_address, sizeof(be64));
	uint64_t moment = 0;
	bool steady;

	if (!date || !time)
		return OPAL_PARAMETER;

	if (!lock_or_give_up(&rtc_lock, LOCK_TIMEOUT))
		return OPAL_HARDWARE;
	steady = wait_until(read_moment(&moment), DEADLINE);
	unlock(&rtc_lock);
	if (!steady)
		return OPAL_HARDWARE;

	store_be(date, sizeof(be32), moment >> TIME_BITS);
	store_be(time, sizeof(be64), moment << TIME_SHIFT);
	return OPAL_SUCCESS;
}
OPAL_CALL(OPAL_RTC_READ, opal_rtc_read);

/* Returns the value of a field, or -1 if its last digit is not decimal. */
static int value_of(uint64_t moment, enum field field)
{
	uint8_t bcd = moment >> 8 * field;

	return (bcd & 0xf) > 9 ? -1 : (bcd >> 4) * 10 + (bcd & 0xf);
}

static int days_in_month(int month, int year)
{
	static const uint8_t days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
	bool leap = year % 4 == 0 && (year % 100 || year % 400 == 0);

	return days[month - 1] + (month == 2 && leap);
}

static bool is_real_moment(uint64_t moment)
{
	int values[FIELD_COUNT];

	for (int i = 0; i < FIELD_COUNT; i++) {
		values[i] = value_of(moment, i);
		if (values[i] < fields[i].lowest || values[i] > fields[i].highest)
			return false;
	}
	return values[DAY] <= days_in_month(values[MONTH], values[CENTURY] * 100 + values[YEAR]);
}

static int64_t opal_rtc_write(uint64_t date, uint64_t time)
{
	uint64_t moment = (uint64_t)(uint32_t)date << TIME_BITS | time >> TIME_SHIFT;
	bool present;

	if (!is_real_moment(moment))
		return OPAL_PARAMETER;

	if (!lock_or_give_up(&rtc_lock, LOCK_TIMEOUT))
		return OPAL_HARDWARE;
	write_register(CONTROL, CONTROL_BCD_24_HOURS | CONTROL_HOLD);
	for (int i = 0; i < FIELD_COUNT; i++)
		write_register(fields[i].reg, moment >> 8 * i);
	write_register(CONTROL, CONTROL_BCD_24_HOURS);
	present = read_register(CONTROL) == CONTROL_BCD_24_HOURS;
	unlock(&rtc_lock);
	return present ? OPAL_SUCCESS : OPAL_HARDWARE;
}
OPAL_CALL(OPAL_RTC_WRITE, opal_rtc_write);
