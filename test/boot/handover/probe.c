// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * A payload that prints all that it can see at entry, under any OPAL firmware.
 * Each line is "fact SUBJECT NAME VALUE". The subject is "header", the path of
 * a device tree node, or the way in which a thread came to run.
 */
#include "client.h"
#include "registers.h"
#include "snapshot.h"

#define SPR_UAMOR  157
#define SPR_FSCR   153
#define SPR_HFSCR  190
#define SPR_SPRG0  272
#define SPR_HSPRG1 305
#define SPR_PIDR   48

#define LPCR_WAKE_REASONS	 0x1f000ul
#define LPCR_EXTERNAL_ENABLED	 0x2
#define LPCR_LITTLE_ENDIAN_GUEST 0x2000000
#define PCR_NO_ISA_2_05		 0x2

#define HDEC_HOURS (1ul << 44)

#define VECTOR_DEC	0x900
#define VECTOR_HDEC	0x980
#define VECTOR_DOORBELL 0xe80

#define TREE_BEGIN_NODE 1
#define TREE_END_NODE	2
#define TREE_PROPERTY	3
#define TREE_END	9

struct tree_header {
	uint32_t magic, size, tags, names, reserve_map, version, oldest_version, boot_cpu;
};

static const char *subject;
static uint64_t visits;

/* Every thread but the boot thread, by its processor id (PIR). */
static uint32_t others[PIRS], other_count;

static uint64_t saved(uint64_t address, uint64_t index)
{
	/* The compiler takes a constant address this low for a mistake. */
	asm("" : "+r"(address));
	return ((volatile uint64_t *)address)[index];
}

static void print_hex(uint64_t value, int digits)
{
	char text[17], *first = text + sizeof(text);

	*--first = '\0';
	for (; value || digits > 0; value >>= 4, digits--)
		*--first = "0123456789abcdef"[value & 0xf];
	print(first);
}

static void begin_fact(const char *name)
{
	print("fact ");
	print(*subject ? subject : "/");
	print(" ");
	print(name);
}

static void end_with_text(const char *value)
{
	print(" ");
	print(value);
	print("\n");
}

static void end_with_number(uint64_t value)
{
	print(" 0x");
	print_hex(value, 1);
	print("\n");
}

static void fact(const char *name, uint64_t value)
{
	begin_fact(name);
	end_with_number(value);
}

static bool is_text(const uint8_t *value, uint32_t size)
{
	for (uint32_t i = 0; i < size; i++)
		if (value[i] ? value[i] < ' ' || value[i] > '~' : !i || !value[i - 1])
			return false;
	return size && !value[size - 1];
}

/* Strings are separated by "|", and their spaces become "_". */
static void print_property(const char *name, const uint8_t *value, uint32_t size)
{
	bool text = is_text(value, size);

	begin_fact(name);
	print(size ? " " : " empty");
	for (uint32_t i = 0; i < size - text; i++) {
		char letter[2] = { (char)value[i] };

		if (!text)
			print_hex(value[i], 2);
		else
			print(!value[i] ? "|" : value[i] == ' ' ? "_" : letter);
	}
	print("\n");
}

static void note_threads(const char *name, const uint32_t *pirs, uint32_t size)
{
	for (const char *wanted = "ibm,ppc-interrupt-server#s"; *wanted;)
		if (*name++ != *wanted++)
			return;
	for (uint32_t i = 0; i < size / sizeof(*pirs); i++)
		if (pirs[i] != own_pir())
			others[other_count++] = pirs[i];
}

static void print_nodes(const uint32_t *tag, const char *names)
{
	static char path[4096];
	char *end = path;

	subject = path;
	while (*tag != TREE_END) {
		const char *name = (const char *)(tag + 1);

		switch (*tag++) {
		case TREE_BEGIN_NODE:
			if (*name)
				*end++ = '/';
			while ((*end = *name++))
				end++;
			tag += (name - (const char *)tag + 3) / 4;
			begin_fact("(node)");
			end_with_text("present");
			break;
		case TREE_END_NODE:
			while (end > path && *--end != '/')
				;
			*end = '\0';
			break;
		case TREE_PROPERTY:
			print_property(names + tag[1], (const uint8_t *)(tag + 2), tag[0]);
			note_threads(names + tag[1], tag + 2, tag[0]);
			tag += 2 + (tag[0] + 3) / 4;
			break;
		}
	}
}

static void print_tree(void)
{
	const char *tree = (const char *)handover.tree;
	const struct tree_header *header = (const void *)tree;
	const uint64_t *range = (const void *)(tree + header->reserve_map);
	bool is_reserved = false;

	subject = "header";
	fact("magic", header->magic);
	fact("version", header->version);
	fact("oldest-version", header->oldest_version);
	fact("is-aligned", handover.tree % 8 == 0);
	fact("names-the-boot-thread", header->boot_cpu == own_pir());
	for (; range[1]; range += 2) {
		is_reserved |= handover.tree - range[0] < range[1];
		begin_fact("reserve-map 0x");
		print_hex(range[0], 1);
		print("+0x");
		print_hex(range[1], 1);
		print("\n");
	}
	fact("is-reserved", is_reserved);
	print_nodes((const void *)(tree + header->tags), tree + header->names);
}

/* A decrementer's value depends on the time, so only its state is printed. */
static void print_spr(uint64_t spr, uint64_t value)
{
	bool narrow = spr == SPR_DEC && !(saved(SAVED_SPRS, SPR_LPCR) & LPCR_LARGE_DECREMENTER);

	begin_fact("spr");
	print_number((int64_t)spr);
	if (spr == SPR_DEC || spr == SPR_HDEC)
		end_with_text((narrow ? (int32_t)value : (int64_t)value) < 0 ? "expired"
									     : "running");
	else if (spr == SPR_PIR && value == own_pir())
		end_with_text("own-pir");
	else if (spr == SPR_LPCR)
		end_with_number(value & ~LPCR_WAKE_REASONS);
	else
		end_with_number(value);
}

static void print_registers(void)
{
	uint64_t vectors = 0;

	for (uint64_t i = 0; i < GPR_COUNT; i++) {
		begin_fact("r");
		print_number((int64_t)i);
		if (i == 3 && saved(SAVED_GPRS, i) == own_pir())
			end_with_text("own-pir");
		else
			end_with_number(saved(SAVED_GPRS, i));
	}
	for (uint64_t i = 0; i < VECTOR_WORDS; i++)
		vectors |= saved(SAVED_VECTORS, i);
	fact("vector-registers", vectors);
	fact("msr", saved(SAVED_MSR, 0));
	fact("lpcr-wake-reasons", saved(SAVED_SPRS, SPR_LPCR) & LPCR_WAKE_REASONS);
	fact("cr", saved(SAVED_CR, 0));
	fact("fpscr", saved(SAVED_FPSCR, 0));
	fact("vscr", saved(SAVED_VSCR, 1));
	for (uint64_t spr = 0; spr < SPR_COUNT; spr++)
		if (saved(SAVED_SPRS, spr) != UNREADABLE)
			print_spr(spr, saved(SAVED_SPRS, spr));
}

/* Takes each pending interrupt in turn, until one comes that it cannot end. */
static void take_pending_interrupts(bool report)
{
	uint64_t lpcr = read_spr(SPR_LPCR), vector;

	write_spr(SPR_LPCR, lpcr | LPCR_HDEC_ENABLED | LPCR_EXTERNAL_ENABLED);
	while ((vector = take_interrupt())) {
		if (report) {
			begin_fact("pending-0x");
			print_hex(vector, 1);
			end_with_text("yes");
		}
		if (vector == VECTOR_DEC)
			write_spr(SPR_DEC, INT32_MAX);
		else if (vector == VECTOR_HDEC)
			write_spr(SPR_HDEC, HDEC_HOURS);
		else if (vector != VECTOR_DOORBELL)
			break;
	}
	write_spr(SPR_LPCR, lpcr);
}

/* A decrementer is one bit wider than the largest value that stays positive. */
#define width_of(spr)                                         \
	({                                                    \
		uint64_t bits_ = 64;                          \
		do                                            \
			write_spr(spr, (1ul << --bits_) - 1); \
		while (read_spr(spr) >> (bits_ - 1) != 1);    \
		bits_ + 1;                                    \
	})

static void print_decrementer_widths(void)
{
	uint64_t lpcr = read_spr(SPR_LPCR);

	write_spr(SPR_LPCR, lpcr | LPCR_LARGE_DECREMENTER);
	fact("large-dec-bits", width_of(SPR_DEC));
	fact("hdec-bits", width_of(SPR_HDEC));
	write_spr(SPR_LPCR, lpcr);
	write_spr(SPR_DEC, INT32_MAX);
	/* The search made the decrementers negative on its way. */
	take_pending_interrupts(false);
}

static void print_thread(void)
{
	take_pending_interrupts(true);
	print_registers();
	print_decrementer_widths();
}

/* Leaves what an OS might leave, to show what a second start cleans up. */
static void make_a_mess(void)
{
	write_spr(SPR_LPCR, read_spr(SPR_LPCR) | LPCR_LARGE_DECREMENTER | LPCR_LITTLE_ENDIAN_GUEST);
	write_spr(SPR_AMOR, 0x30);
	write_spr(SPR_UAMOR, 0x30);
	write_spr(SPR_AMR, 0x30);
	write_spr(SPR_IAMR, 0x10);
	write_spr(SPR_PCR, PCR_NO_ISA_2_05);
	write_spr(SPR_DSCR, 0x7);
	write_spr(SPR_FSCR, 0x104);
	write_spr(SPR_HFSCR, 0x107);
	write_spr(SPR_PSSCR, 0x300330);
	write_spr(SPR_PIDR, 1);
	write_spr(SPR_SPRG0, 1);
	write_spr(SPR_HSPRG1, 1);
	write_spr(SPR_DEC, -1);
	write_spr(SPR_HDEC, -1);
	asm volatile("msgsnd %0" : : "r"(DOORBELL_SERVER | own_pir()));
}

static bool leave_a_mess;

void client_thread(uint64_t pir __attribute__((unused)))
{
	print_thread();
	if (leave_a_mess)
		make_a_mess();
	__atomic_add_fetch(&visits, 1, __ATOMIC_RELEASE);
}

/* Runs each in turn. With @mess, it returns to the firmware in a bad state. */
static void start_the_others(const char *how, bool mess)
{
	subject = how;
	leave_a_mess = mess;
	for (uint32_t i = 0; i < other_count; i++) {
		uint64_t wanted = visits + 1;

		if (opal(OPAL_START_CPU, others[i], snapshot_thread_entry))
			continue;
		wait_for_count(&visits, wanted);
		wait_until_parked(others[i]);
	}
}

void client_main(void)
{
	subject = "boot";
	print_thread();
	print_tree();

	start_the_others("started", false);
	start_the_others("restarted", true);
	start_the_others("after-mess", true);
	opal(OPAL_REINIT_CPUS, OPAL_REINIT_CPUS_HILE_BE);
	start_the_others("after-reinit", false);
	expect("every other thread ran four times", (int64_t)visits, 4l * other_count);
	while (opal(OPAL_CONSOLE_FLUSH, 0) != OPAL_SUCCESS)
		opal(OPAL_POLL_EVENTS, 0);
}
