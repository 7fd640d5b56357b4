// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * XSCOM: a chip's registers, mapped into memory. An access is a load or store;
 * its outcome arrives later in the issuing thread's HMER. One lock covers all
 * chips, because the hardware can mix up the replies to concurrent accesses.
 */
#include "xscom.h"

#include "deadline.h"
#include "lib/bits.h"
#include "lib/byte-order.h"
#include "lock.h"
#include "memory-map.h"
#include "opal.h"

#define HMER_XSCOM_FAIL IBM_BIT(8)
#define HMER_XSCOM_DONE IBM_BIT(9)
#define HMER_XSCOM_CODE IBM_BITS(21, 23)

#define XSCOM_INDIRECT IBM_BIT(0)

/* Writing 0 to these resets the XSCOM unit: the first on the issuing chip, the rest on the target. */
#define RECEIVED_STATUS 0x90018
#define ERROR_LOG	0x90012
#define ERROR_STATUS	0x90013

#define LOCK_TIMEOUT	       SECS(1)
#define RETRY_DEADLINE	       MSECS(500) /* well within LOCK_TIMEOUT */
#define TAKEOVER_RETRIES       16
#define REPLY_DEADLINE	       MSECS(10)
#define BUSY_RETRIES	       3000
#define BUSY_RETRIES_PER_RESET 1000
#define BUSY_PAUSE	       MSECS(10)

/* POWER9 can refuse these core registers as a bad address, by mistake. */
#define ERRATUM_FIRST_CHIPLET 0x20
#define ERRATUM_LAST_CHIPLET  0x37
#define ERRATUM_FIRST_OFFSET  0x010a00
#define ERRATUM_LAST_OFFSET   0x010abf
#define ERRATUM_REGISTER      0x20010800
#define ERRATUM_RETRIES	      10
#define ERRATUM_PAUSE	      USECS(10)

/* Indexed by HMER's code. The last is ours: no reply at all. */
static const struct {
	int8_t result;
	const char *name;
} failures[] = {
	{ OPAL_HARDWARE, "failed" },
	{ OPAL_BUSY, "engine busy" },
	{ OPAL_WRONG_STATE, "chiplet offline" },
	{ OPAL_XSCOM_PARTIAL_GOOD, "chiplet not configured" },
	{ OPAL_XSCOM_ADDR_ERROR, "bad address" },
	{ OPAL_XSCOM_CLOCK_ERROR, "clock error" },
	{ OPAL_XSCOM_PARITY_ERROR, "parity error" },
	{ OPAL_XSCOM_TIMEOUT, "bus timeout" },
	{ OPAL_TIMEOUT, "no reply" },
};

/* Beside the lock, the mask takes one instruction to load. As a constant it would take three. */
static struct {
	struct lock lock;
	uint64_t other_hmer_bits;
} xscom = { { LOCK_FREE }, ~(HMER_XSCOM_FAIL | HMER_XSCOM_DONE | HMER_XSCOM_CODE) };

const char *xscom_error_name(int64_t result)
{
	for (size_t i = 0; i < ARRAY_SIZE(failures); i++)
		if (failures[i].result == result)
			return failures[i].name;
	return "no error";
}

/* Begins an access. It writes @value, or reads and returns what it read if @is_read. */
static inline uint64_t issue(const struct chip *chip, uint64_t reg, bool is_read, uint64_t value)
{
	uint64_t address;

	hmer_keep_only(xscom.other_hmer_bits);
	address = chip->xscom_base + (reg << 3);
	if (is_read)
		return mmio_read64(address);
	mmio_write64(address, value);
	return value;
}

/* HMER is read twice, because FAIL and its code can come after DONE. */
static inline bool has_succeeded(void)
{
	return likely(hmer_read() & HMER_XSCOM_DONE) && likely(!(hmer_read() & HMER_XSCOM_FAIL));
}

static int64_t wait_for_reply(void)
{
	uint64_t hmer;

	if (!(hmer_read() & HMER_XSCOM_DONE) &&
	    !wait_until(hmer_read() & HMER_XSCOM_DONE, REPLY_DEADLINE))
		return OPAL_TIMEOUT;
	hmer = hmer_read();
	return hmer & HMER_XSCOM_FAIL ? failures[FIELD_GET(HMER_XSCOM_CODE, hmer)].result
				      : OPAL_SUCCESS;
}

/* One whole access. It reads into @read_into, or writes @value if that is NULL. */
static int64_t attempt(const struct chip *chip, uint32_t reg, uint64_t *read_into, uint64_t value)
{
	value = issue(chip, reg, read_into, value);
	if (read_into)
		*read_into = value;
	return wait_for_reply();
}

/*
 * Without this, the access after a failed one hangs. If the reset fails too
 * there is nothing more to try, and the next access will report it.
 */
static void reset_unit(const struct chip *target)
{
	attempt(cpu_find(processor_id())->chip, RECEIVED_STATUS, NULL, 0);
	attempt(target, ERROR_LOG, NULL, 0);
	attempt(target, ERROR_STATUS, NULL, 0);
}

static void reset_every_unit(void)
{
	for_each_chip(chip)
		reset_unit(chip);
}

static bool erratum_applies(const struct chip *chip, uint32_t reg)
{
	uint32_t chiplet = reg >> 24, offset = reg & 0xffffff;

	return chip->generation->has_core_scom_erratum && chiplet >= ERRATUM_FIRST_CHIPLET &&
	       chiplet <= ERRATUM_LAST_CHIPLET && offset >= ERRATUM_FIRST_OFFSET &&
	       offset <= ERRATUM_LAST_OFFSET;
}

/* The workaround is an access that is bound to fail, with a reset and a pause on either side. */
static void clear_erratum(const struct chip *chip)
{
	reset_unit(chip);
	delay(ERRATUM_PAUSE);
	attempt(chip, ERRATUM_REGISTER, NULL, 0);
	reset_unit(chip);
	delay(ERRATUM_PAUSE);
}

/* Retries an access that gave @result, for as long as that can help and the lock is ours. */
static int64_t recover(const struct chip *chip, uint32_t reg, uint64_t *read_into, uint64_t value,
		       int64_t result)
{
	unsigned int busy_retries = 0, erratum_retries = 0, late_retries = 0;
	uint64_t start;

	if (result == OPAL_SUCCESS)
		return result;
	start = timebase();
	while (result != OPAL_SUCCESS && lock_is_mine(&xscom.lock)) {
		/* One retry follows the deadline, in case the virtual CPU was not running. */
		bool has_time = timebase() - start < RETRY_DEADLINE || !late_retries++;

		if (has_time && result == OPAL_BUSY && busy_retries < BUSY_RETRIES) {
			if (busy_retries && busy_retries % BUSY_RETRIES_PER_RESET == 0) {
				reset_unit(chip);
				delay(BUSY_PAUSE);
			}
			busy_retries++;
		} else if (has_time && result == OPAL_XSCOM_ADDR_ERROR &&
			   erratum_applies(chip, reg) && erratum_retries < ERRATUM_RETRIES) {
			clear_erratum(chip);
			erratum_retries++;
		} else {
			reset_unit(chip);
			break;
		}
		result = attempt(chip, reg, read_into, value);
	}
	return result;
}

/*
 * Makes one access under the lock. Returns false if another call took the lock over meanwhile. The
 * two accesses may then have got each other's replies, so @result means nothing.
 */
static bool transfer(const struct chip *chip, uint32_t reg, uint64_t *read_into, uint64_t value,
		     int64_t *result)
{
	/* A stopped holder may have left a failed access behind, on any chip. */
	if (!lock(&xscom.lock, LOCK_TIMEOUT))
		reset_every_unit();
	*result = recover(chip, reg, read_into, value, attempt(chip, reg, read_into, value));
	return unlock(&xscom.lock);
}

static int64_t transfer_until_undisturbed(const struct chip *chip, uint32_t reg,
					  uint64_t *read_into, uint64_t value)
{
	int64_t result;

	for (unsigned int i = 0; i < TAKEOVER_RETRIES; i++)
		if (transfer(chip, reg, read_into, value, &result))
			return result;
	return OPAL_BUSY;
}

int64_t xscom_read(const struct chip *chip, uint32_t reg, uint64_t *value)
{
	uint64_t read = 0;
	int64_t result = transfer_until_undisturbed(chip, reg, &read, 0);

	if (result == OPAL_SUCCESS)
		*value = read;
	return result;
}

/* These two take big-endian values, so that xscom_write() can load a value and swap it at once. */

static SLOW_PATH int64_t write_slowly(const struct chip *chip, uint64_t reg, be64 value)
{
	return transfer_until_undisturbed(chip, reg, NULL, from_be64(value));
}

/* Takes over from xscom_write(), which holds the lock and has issued the write. */
static SLOW_PATH int64_t finish_write(const struct chip *chip, uint64_t reg, be64 value)
{
	int64_t result = recover(chip, reg, NULL, from_be64(value), wait_for_reply());

	return unlock(&xscom.lock) ? result : write_slowly(chip, reg, value);
}

/* Linux comes here at context switches, so the usual case makes no call and saves no register. */
int64_t xscom_write(const struct chip *chip, uint64_t reg, uint64_t value)
{
	be64 bytes = to_be64(value);
	uint32_t me = processor_id();

	if (unlikely(!lock_try(&xscom.lock, me)))
		return write_slowly(chip, reg, bytes);
	issue(chip, reg, false, from_be64(bytes));
	if (has_succeeded() && likely(lock_try_release(&xscom.lock, me)))
		return OPAL_SUCCESS;
	return finish_write(chip, reg, bytes);
}

static int64_t check_target(const struct chip *chip, uint64_t reg)
{
	if (!chip)
		return OPAL_PARAMETER;
	if (reg & XSCOM_INDIRECT)
		return OPAL_UNSUPPORTED;
	return reg < XSCOM_REGISTER_LIMIT ? OPAL_SUCCESS : OPAL_PARAMETER;
}

/* Only the OS knows if its access is safe to repeat, so after a takeover it is told to try again. */
int64_t opal_xscom_read(uint64_t chip_id, uint64_t reg, uint64_t address)
{
	const struct chip *chip = chip_find(chip_id);
	void *out = os_buffer(address, sizeof(be64));
	int64_t result = out ? check_target(chip, reg) : OPAL_PARAMETER;
	uint64_t value = 0;

	if (result == OPAL_SUCCESS && !transfer(chip, reg, &value, 0, &result))
		return OPAL_BUSY;
	if (result == OPAL_SUCCESS)
		store_be(out, sizeof(be64), value);
	return result;
}
OPAL_CALL(OPAL_XSCOM_READ, opal_xscom_read);

int64_t opal_xscom_write(uint64_t chip_id, uint64_t reg, uint64_t value)
{
	const struct chip *chip = chip_find(chip_id);
	int64_t result = check_target(chip, reg);

	if (result == OPAL_SUCCESS && !transfer(chip, reg, NULL, value, &result))
		return OPAL_BUSY;
	return result;
}
OPAL_CALL(OPAL_XSCOM_WRITE, opal_xscom_write);
