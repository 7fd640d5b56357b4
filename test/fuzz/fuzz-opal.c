// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * Sequences of OPAL calls, through the dispatch table. Input: a machine, then
 * steps. A step is a call with its arguments, or a change in the hardware.
 */
#include "deep-stop.h"
#include "fake-engine.h"
#include "fake-entry.h"
#include "fake-machine.h"
#include "fake-pci.h"
#include "fake-processor.h"
#include "fake-ram.h"
#include "fuzz.h"
#include "host.h"
#include "opal-devices.h"
#include "opal.h"
#include "pci.h"
#include "xive.h"

#define STEP_LIMIT 64
#define ARGUMENTS  7
#define CORES	   4 /* on each of the two chips */
#define HOMER	   (FAKE_RAM_SIZE - FAKE_HOMER_SIZE)
#define PCI_TABLES (HOMER - XIVE_TABLES_END)
#define LINEAR_MAP 0xc000000000000000ul
#define WATCHED	   32 /* bytes at each buffer; the UART moves fewer */
#define RAW	   0x80 /* an argument's first byte, if eight of its own follow */

enum kind {
	NUMBER,
	THREAD,
	PAGE,
	BUFFER,
	REGISTER,
	FUNCTION,
	INTERRUPT,
	SIZE
};

static const struct call {
	uint64_t token;
	enum kind kinds[ARGUMENTS];
} calls[] = {
	{ OPAL_IMC_COUNTERS_INIT, { NUMBER, PAGE, THREAD } },
	{ OPAL_IMC_COUNTERS_START, { NUMBER, THREAD } },
	{ OPAL_IMC_COUNTERS_STOP, { NUMBER, THREAD } },
	{ OPAL_XSCOM_READ, { NUMBER, REGISTER, BUFFER } },
	{ OPAL_XSCOM_WRITE, { NUMBER, REGISTER } },
	{ OPAL_CONSOLE_WRITE, { NUMBER, BUFFER, BUFFER } },
	{ OPAL_CONSOLE_READ, { NUMBER, BUFFER, BUFFER } },
	{ OPAL_CONSOLE_WRITE_BUFFER_SPACE, { NUMBER, BUFFER } },
	{ OPAL_CONSOLE_FLUSH, { NUMBER } },
	{ OPAL_POLL_EVENTS, { BUFFER } },
	{ OPAL_RTC_READ, { BUFFER, BUFFER } },
	{ OPAL_RTC_WRITE, { NUMBER } },
	{ OPAL_INT_GET_XIRR, { BUFFER } },
	{ OPAL_INT_SET_CPPR, { NUMBER } },
	{ OPAL_INT_EOI, { NUMBER } },
	{ OPAL_INT_SET_MFRR, { THREAD } },
	{ OPAL_CEC_POWER_DOWN, { NUMBER } },
	{ OPAL_CEC_REBOOT, { NUMBER } },
	{ OPAL_CEC_REBOOT2, { NUMBER } },
	{ OPAL_SYNC_HOST_REBOOT, { NUMBER } },
	{ OPAL_CHECK_TOKEN, { NUMBER } },
	{ OPAL_SLW_SET_REG, { THREAD } },
	{ OPAL_RESYNC_TIMEBASE, { NUMBER } },
	{ 0, { BUFFER, BUFFER, BUFFER } }, /* no such call */
	{ OPAL_PCI_CONFIG_READ_BYTE, { NUMBER, FUNCTION, NUMBER, BUFFER } },
	{ OPAL_PCI_CONFIG_READ_HALF_WORD, { NUMBER, FUNCTION, NUMBER, BUFFER } },
	{ OPAL_PCI_CONFIG_READ_WORD, { NUMBER, FUNCTION, NUMBER, BUFFER } },
	{ OPAL_PCI_CONFIG_WRITE_BYTE, { NUMBER, FUNCTION } },
	{ OPAL_PCI_CONFIG_WRITE_HALF_WORD, { NUMBER, FUNCTION } },
	{ OPAL_PCI_CONFIG_WRITE_WORD, { NUMBER, FUNCTION } },
	{ OPAL_PCI_EEH_FREEZE_STATUS, { NUMBER, NUMBER, BUFFER, BUFFER } },
	{ OPAL_PCI_EEH_FREEZE_CLEAR, { NUMBER } },
	{ OPAL_PCI_PHB_MMIO_ENABLE, { NUMBER } },
	{ OPAL_PCI_SET_PHB_MEM_WINDOW, { NUMBER } },
	{ OPAL_PCI_MAP_PE_MMIO_WINDOW, { NUMBER } },
	{ OPAL_PCI_SET_PE, { NUMBER, NUMBER, FUNCTION } },
	{ OPAL_PCI_SET_PELTV, { NUMBER } },
	{ OPAL_PCI_SET_XIVE_PE, { NUMBER } },
	{ OPAL_GET_MSI_32, { NUMBER, NUMBER, NUMBER, NUMBER, BUFFER, BUFFER } },
	{ OPAL_GET_MSI_64, { NUMBER, NUMBER, NUMBER, NUMBER, BUFFER, BUFFER } },
	{ OPAL_PCI_MAP_PE_DMA_WINDOW, { NUMBER, NUMBER, NUMBER, NUMBER, PAGE, SIZE, SIZE } },
	{ OPAL_PCI_MAP_PE_DMA_WINDOW_REAL, { NUMBER, NUMBER, NUMBER, SIZE } },
	{ OPAL_PCI_RESET, { NUMBER } },
	{ OPAL_PCI_TCE_KILL, { NUMBER } },
	{ OPAL_XIVE_RESET, { NUMBER } },
	{ OPAL_XIVE_GET_IRQ_INFO, { INTERRUPT, BUFFER, BUFFER, BUFFER, BUFFER, BUFFER } },
	{ OPAL_XIVE_GET_IRQ_CONFIG, { INTERRUPT, BUFFER, BUFFER, BUFFER } },
	{ OPAL_XIVE_SET_IRQ_CONFIG, { INTERRUPT, THREAD } },
	{ OPAL_XIVE_GET_QUEUE_INFO, { THREAD, NUMBER, BUFFER, BUFFER, BUFFER, BUFFER, BUFFER } },
	{ OPAL_XIVE_SET_QUEUE_INFO, { THREAD, NUMBER, PAGE } },
	{ OPAL_XIVE_ALLOCATE_VP_BLOCK, { NUMBER } },
	{ OPAL_XIVE_GET_VP_INFO, { SIZE, BUFFER, BUFFER, BUFFER, BUFFER } },
	{ OPAL_XIVE_SET_VP_INFO, { SIZE } },
	{ OPAL_XIVE_ALLOCATE_IRQ, { NUMBER } },
	{ OPAL_XIVE_FREE_IRQ, { INTERRUPT } },
	{ OPAL_XIVE_SYNC, { NUMBER, INTERRUPT } },
};

enum {
	INJECT = ARRAY_SIZE(calls),
	HEAL,
	SET_MICROCODE,
	SET_DEVICES,
	STORE,
	STEPS
};

static struct {
	bool fused;
	unsigned int faults;
	uint64_t pages[2][CORES]; /* what a START may post to */
} model;

static bool is_ram(uint64_t address)
{
	return address / FAKE_RAM_STRIDE < 2 && address % FAKE_RAM_STRIDE < FAKE_RAM_SIZE;
}

static bool belongs_to_os(uint64_t address)
{
	return is_ram(address) && address % FAKE_RAM_STRIDE < HOMER &&
	       address - PCI_TABLES >= XIVE_TABLES_END &&
	       address - FIRMWARE_BASE >= FAKE_FIRMWARE_SIZE;
}

static uint64_t take_argument(struct input *input, enum kind kind)
{
	static const uint64_t edges[] = {
		0x10000000,
		0,
		FIRMWARE_BASE,
		FIRMWARE_BASE + FAKE_FIRMWARE_SIZE,
		HOMER,
		FAKE_RAM_SIZE,
		FAKE_RAM_STRIDE,
		PCI_TABLES,
		LINEAR_MAP + 0x10000000,
		LINEAR_MAP + FIRMWARE_BASE,
	};
	uint8_t choice = take(input, 1);
	uint64_t edge = edges[choice % ARRAY_SIZE(edges)];
	struct engine_registers engine = fake_engine_registers(choice % CORES);

	if (choice >= RAW)
		return take(input, 8);
	if (kind == THREAD)
		return (choice >> 5) << 8 | (choice & 0x1f);
	if (kind == PAGE || kind == BUFFER)
		return edge + (int8_t)take(input, 1) * (kind == PAGE ? 0x1000l : 1);
	if (kind == FUNCTION)
		return (choice >> 5) << 8 | (choice & 0x1f);
	if (kind == INTERRUPT)
		return 16ul * choice - choice % 2;
	if (kind == SIZE)
		return 1ul << choice % 64;
	if (kind == REGISTER)
		return (uint32_t[]){ engine.htm_mode, engine.pdbar, engine.event_mask,
				     engine.trace }[choice / CORES % 4];
	return choice;
}

/* The core whose engine has this register, or -1. */
static int core_of_register(uint64_t reg)
{
	for (unsigned int core = 0; core < fake_engine_count(); core++) {
		struct engine_registers engine = fake_engine_registers(core);

		if (reg == engine.htm_mode || reg == engine.pdbar || reg == engine.event_mask ||
		    reg == engine.trace)
			return core;
	}
	return -1;
}

static void check_engine_call(uint64_t token, const uint64_t *arguments, int64_t result)
{
	uint64_t pir = arguments[token == OPAL_IMC_COUNTERS_INIT ? 2 : 1];
	unsigned int chip = pir >> 8, halves = 1 + model.fused;
	unsigned int first = (pir & 0xff) / 4 / halves * halves;
	const struct scom_journal *journal = fake_xscom_journal();

	REQUIRE(chip < 2 && first < CORES);
	REQUIRE(result == OPAL_SUCCESS || (result == OPAL_HARDWARE && model.faults));
	for (size_t i = 0; i < journal->count; i++) {
		int core = core_of_register(journal->accesses[i].reg);

		REQUIRE(core < 0 || (journal->accesses[i].chip == chip && core - first < halves));
	}

	for (unsigned int core = first; core < first + halves; core++) {
		uint64_t *page = &model.pages[chip][core];

		if (token == OPAL_IMC_COUNTERS_INIT && arguments[0] == OPAL_IMC_COUNTERS_CORE)
			*page = result == OPAL_SUCCESS ? arguments[1] : 0;
		if (result != OPAL_SUCCESS || token == OPAL_IMC_COUNTERS_INIT)
			continue;
		REQUIRE(fake_engine_is_running(chip, core) == (token == OPAL_IMC_COUNTERS_START));
		if (token == OPAL_IMC_COUNTERS_START)
			REQUIRE(belongs_to_os(*page) && belongs_to_os(*page + 0x1fff) &&
				*page == fake_xscom_peek(chip, fake_engine_registers(core).pdbar));
	}
}

static void check_shutdown(void)
{
	memset(model.pages, 0, sizeof(model.pages));
	for (unsigned int i = 0; !model.faults && i < 2 * CORES; i++)
		REQUIRE(!fake_engine_is_running(i / CORES, i % CORES));
}

/* Copies the RAM at each buffer, leaving out the OS's own unless @all. */
static void look(const struct call *call, const uint64_t *arguments,
		 uint8_t seen[ARGUMENTS][WATCHED], bool all)
{
	for (int i = 0; i < ARGUMENTS; i++) {
		for (int at = 0; call->kinds[i] == BUFFER && at < WATCHED; at++) {
			uint64_t address = (arguments[i] & ~LINEAR_MAP) + at;

			if (is_ram(address) && (all || !belongs_to_os(address)))
				seen[i][at] = *(uint8_t *)real_pointer(address);
		}
	}
}

/* No device may be pointed at memory that is not the OS's. */
static void check_device_memory(uint64_t token, const uint64_t *arguments)
{
	if (token == OPAL_PCI_MAP_PE_DMA_WINDOW && arguments[5])
		REQUIRE(belongs_to_os(arguments[4]) &&
			belongs_to_os(arguments[4] + arguments[5] - 1));
	if (token == OPAL_XIVE_SET_QUEUE_INFO && arguments[4] & OPAL_XIVE_EQ_ENABLED)
		REQUIRE(belongs_to_os(arguments[2]) &&
			belongs_to_os(arguments[2] + (1ul << arguments[3]) - 1));
}

/* The first calls take at most three arguments, and those for PCI and XIVE up to seven. */
static int argument_count(const struct call *call)
{
	for (const struct call *earlier = calls; earlier < call; earlier++)
		if (!earlier->token)
			return ARGUMENTS;
	return 3;
}

static void make_call(struct input *input, const struct call *call)
{
	uint8_t before[ARGUMENTS][WATCHED] = { 0 }, after[ARGUMENTS][WATCHED];
	uint64_t arguments[OPAL_ARGUMENTS] = { 0 }, token = call->token;
	bool is_imc = token >= OPAL_IMC_COUNTERS_INIT, refused;
	int64_t result;

	for (int i = 0; i < argument_count(call); i++)
		arguments[i] = take_argument(input, call->kinds[i]);
	/* An OS that programs an engine or a bridge by hand is on its own. */
	if (token == OPAL_XSCOM_WRITE &&
	    (core_of_register(arguments[1]) >= 0 || arguments[1] >> 16 == 0x401))
		return;

	look(call, arguments, before, true);
	fake_xscom_clear_journal();
	devices.changes = fake_pci_writes = 0;
	result = fake_opal_entry(token, arguments);

	refused = result == OPAL_PARAMETER || result == OPAL_UNSUPPORTED ||
		  (is_imc && result == OPAL_WRONG_STATE);
	memcpy(after, before, sizeof(after));
	look(call, arguments, after, result != OPAL_SUCCESS && result != OPAL_BUSY);
	REQUIRE(!memcmp(before, after, sizeof(after)));
	REQUIRE(result <= 0 || (token == OPAL_CHECK_TOKEN && result == 1) ||
		token == OPAL_XIVE_ALLOCATE_IRQ || token == OPAL_XIVE_ALLOCATE_VP_BLOCK);
	REQUIRE(!fake_xscom_journal()->hangs);

	if (refused || (is_imc && arguments[0] == OPAL_IMC_COUNTERS_NEST))
		REQUIRE(!fake_xscom_journal()->count && !devices.changes && !fake_pci_writes);
	else if (is_imc)
		check_engine_call(token, arguments, result);
	else if (token == OPAL_CEC_POWER_DOWN || token == OPAL_CEC_REBOOT ||
		 token == OPAL_CEC_REBOOT2)
		check_shutdown();
	else if (token == OPAL_XSCOM_WRITE && result == OPAL_SUCCESS)
		REQUIRE(fake_xscom_peek(arguments[0], arguments[1]) == arguments[2]);
	else if (result == OPAL_SUCCESS)
		check_device_memory(token, arguments);
}

static void inject_fault(struct input *input)
{
	struct scom_fault fault = { .outcome = take(input, 1) % (SCOM_OK + 1) };
	uint8_t manner = take(input, 1);

	fault.after = take(input, 1) % 16;
	fault.times = manner & 1 ? SCOM_FOR_EVER : take(input, 1);
	fault.write_lands = manner & 2;
	fault.chips = manner >> 2 & 3;
	fault.delay = (manner >> 4) * 500000ul; /* about 1 ms each */
	/* Only an engine that has lost power answers so, and these engines would go on running. */
	if (fault.outcome == SCOM_OFFLINE)
		fault.outcome = SCOM_PARITY_ERROR;
	/* Each access would take thousands of retries, and teach nothing new. */
	if (fault.outcome == SCOM_BUSY && manner & 1)
		fault.times = 3001;
	if (model.faults < 4) {
		model.faults++;
		fake_xscom_inject(fault);
	}
}

static void take_step(struct input *input)
{
	unsigned int step = take(input, 1) % STEPS;

	if (step < INJECT) {
		make_call(input, &calls[step]);
	} else if (step == INJECT) {
		inject_fault(input);
	} else if (step == HEAL) {
		fake_xscom_heal();
		model.faults = 0;
	} else if (step == SET_MICROCODE) {
		uint8_t choice = take(input, 1);

		fake_nest_set(choice & 1, FAKE_NEST_STATUS, choice >> 1);
	} else if (step == SET_DEVICES) {
		uint8_t reg = take(input, 1);

		devices.clock[reg] = take(input, 1);
		devices.uart_ready = take(input, 1) % WATCHED;
	} else {
		uint64_t address = take_argument(input, BUFFER);
		uint64_t value = take_argument(input, NUMBER);

		if (belongs_to_os(address) && belongs_to_os(address + 7))
			fake_ram_store(address, value);
	}
}

void fuzz_one(struct input *input)
{
	uint32_t pvr = take_pvr(input);

	memset(&model, 0, sizeof(model));
	memset(&devices, 0, sizeof(devices));
	model.fused = !(pvr & 0x1000);
	fake_machine_build(
		&(struct fake_machine){ .pvr = pvr, .chips = 0x3, .cores = (1 << CORES) - 1 });
	fake_timebase_set_step(500000);
	fake_xscom_watch(fake_engine_guard);
	REQUIRE(host_start_imc());
	deep_stop_offer();
	fake_pci_reset();
	fake_pci_add(fake_pci_add(fake_pci_add_bridge(0, 0), 0, true, 0), 0, false, 1);
	pci_start(fake_pci_tree());
	REQUIRE(pci_is_present);
	opal_init();

	for (int i = 0; i < STEP_LIMIT && input->size; i++)
		take_step(input);
}

void make_seeds(void)
{
	/* clang-format off */
	static const uint8_t counting[] = {
		0, 2, 0, 0, 0x24,	/* INIT core, on PIR 0x104 */
		0, 3, 0, 0, 0x24,	/* INIT trace */
		1, 2, 0x24, 0,		/* START core */
		0, 2, 0, 2, 0x24,	/* INIT with another page */
		1, 3, 0x24, 0,		/* START trace */
		INJECT, SCOM_PARITY_ERROR, 0, 0, 1,
		2, 2, 0x24, 0,		/* STOP, which fails */
		HEAL,
		17, 0, 0, 0,		/* reboot */
	};
	static const uint8_t devices_in_use[] = {
		SET_DEVICES, 0, 0, 8,
		STORE, 0, 0, 8,
		6, 0, 0, 0, 2, -8,	/* read up to the firmware's edge */
		3, 1, 0, 0, 16,		/* read a register */
		11, RAW, 0, 0, 0, 0, 0x20, 0x24, 0x02, 0x29, 0, 0, /* set the date */
	};
	static const uint8_t pci_in_use[] = {
		26, 0, 0x20, 0, 0, 0, 0, 0, 0,		/* read a device's ids */
		35, 0, 1, 0x20, 7, 0, 0, 1,		/* put its bus into PE 1 */
		40, 0, 1, 2, 1, 0, 0, 12, 12,		/* give the PE a DMA table */
		49, 0, 7, 0, 0, 12, 1, 0, 0,		/* give thread 0 a queue */
		47, 32, 0, 7, 1, 0, 0, 0,		/* route an interrupt to it */
	};
	/* clang-format on */

	for (uint8_t processor = 0; processor < 6; processor++)
		save_seed(&processor, 1, counting, sizeof(counting));
	save_seed("", 1, devices_in_use, sizeof(devices_in_use));
	save_seed("", 1, pci_in_use, sizeof(pci_in_use));
}
