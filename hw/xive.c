// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
/*
 * XIVE turns a device's interrupt into an entry in a thread's queue. It follows tables in RAM: a
 * route for each interrupt, which names a queue, and a descriptor for each queue, which names a
 * thread. All tables belong to chip 0's controller. QEMU allows that; a real machine would not.
 */
#include "xive.h"

#include <string.h>

#include "lib/byte-order.h"
#include "memory-map.h"
#include "opal.h"
#include "processor.h"
#include "xscom.h"

#define BAR_VALID_64K IBM_BITS(0, 1)
#define TABLE_VALID   IBM_BIT(0)
#define TABLE_TYPE    IBM_BITS(13, 15)
#define TABLE_CHIP    IBM_BITS(27, 31)

/* The byte that marks a thread as present, in the hypervisor's page of the thread area. */
#define THREAD_STATE (XIVE_THREAD_AREA + 0x10038)
#define THREAD_VALID 0x80

/* A load from this place in an interrupt's control page masks its source. */
#define LOAD_TO_MASK 0xd00

#define ROUTE_VALID  IBM_BIT(0)
#define ROUTE_QUEUE  IBM_BITS(8, 31)
#define ROUTE_MASKED IBM_BIT(32)
#define ROUTE_NUMBER IBM_BITS(33, 63)

#define QUEUE_WORDS	       8
#define QUEUE_FIRST_GENERATION 0x00400000
#define TARGET_VALID	       0x80000000

/* A chip's threads are its targets 0x80 to 0xff. */
#define FIRST_THREAD_TARGET 0x80
#define THREAD_TARGETS	    0x80

/* Linux uses one priority, so each thread has one queue. */
#define PRIORITY	7
#define PRIORITY_MASKED 0xff

/* Linux wants a virtual processor for each CPU at boot, though only KVM would use them. */
#define POOL_BASE	 0x10000
#define POOL_ORDER_LIMIT 13

/* Each table is aligned to its size. */
struct tables {
	char others[XIVE_TABLES_START];
	be32 targets[FIRST_THREAD_TARGET + THREAD_TARGETS][16];
	char unused[16 * KIB];
	be64 routes[(1 + XIVE_GROUP_LIMIT) * XIVE_GROUP_SIZE];
	be32 queues[PIR_LIMIT][QUEUE_WORDS];
};

_Static_assert(sizeof(struct tables) == XIVE_TABLES_END, "the tables fill their block");

bool xive_is_on;

static const struct xive_layout *layout;
static struct tables *tables;
static _Atomic uint64_t pool_size;

/* Group 0 stays empty, since Linux takes interrupt 0 for none. */
static struct group {
	uint64_t pages;
	uint32_t chip_id;
} groups[1 + XIVE_GROUP_LIMIT];
static unsigned int group_count;

static bool set_bar(const struct chip *chip, uint32_t reg, uint64_t address, struct reason *why)
{
	int64_t result = xscom_write(chip, reg, BAR_VALID_64K | address);

	return result == OPAL_SUCCESS ||
	       refuse(why, "chip %u: cannot place the interrupt controller: %s", chip->id,
		      xscom_error_name(result));
}

static bool start_chip(const struct chip *chip, struct reason *why)
{
	uint64_t window = layout->window + ((uint64_t)chip->id << chip->generation->chip_shift);
	uint64_t enabled[2] = { 0 };

	if (!set_bar(chip, layout->window_bar, window, why))
		return false;
	for (uint32_t thread = 0; thread < THREAD_TARGETS; thread++)
		if (cpu_find(chip->id << 8 | thread))
			enabled[thread / 64] |= IBM_BIT(thread % 64);
	mmio_write64(window + layout->thread_enable[0], enabled[0]);
	mmio_write64(window + layout->thread_enable[1], enabled[1]);
	return true;
}

static void place_table(uint8_t type, uint32_t chip_id, uint64_t address, size_t size)
{
	uint64_t select = layout->window + layout->table_select;

	mmio_write64(select, FIELD_PUT(TABLE_TYPE, type) | FIELD_PUT(TABLE_CHIP, chip_id));
	mmio_write64(select + 8, TABLE_VALID | address | (__builtin_ctzl(size) - 12));
}

#define PLACE_TABLE(type, chip_id, block, name) \
	place_table(type, chip_id, (block) + offsetof(struct tables, name), sizeof(tables->name))

/* Only the entries that can be in use are cleared: the rest would cost more than the whole start. */
static void forget_the_os(void)
{
	memset(tables->routes, 0, sizeof(be64) * group_count * XIVE_GROUP_SIZE);
	for_each_cpu(cpu)
		memset(tables->queues[cpu->pir], 0, sizeof(tables->queues[0]));
	pool_size = 0;
}

void xive_turn_off(void)
{
	xive_is_on = false;
}

bool xive_start(uint64_t block, struct reason *why)
{
	const struct chip *first = chip_find(0);

	xive_turn_off();
	if (!first)
		return refuse(why, "there is no chip 0");
	layout = first->generation->xive;
	tables = real_pointer(block);
	group_count = 1;
	forget_the_os();
	for_each_chip(chip)
		if (!start_chip(chip, why))
			return false;
	if (!set_bar(first, layout->thread_area_bar, XIVE_THREAD_AREA, why))
		return false;

	PLACE_TABLE(layout->route_table, 0, block, routes);
	PLACE_TABLE(layout->queue_table, 0, block, queues);
	if (layout->target_table) {
		memset(tables->targets, 0, sizeof(tables->targets));
		for (int i = 0; i < THREAD_TARGETS; i++)
			tables->targets[FIRST_THREAD_TARGET + i][0] = to_be32(TARGET_VALID);
		for_each_chip(chip)
			PLACE_TABLE(layout->target_table, chip->id, block, targets);
	}
	xive_is_on = true;
	return true;
}

uint32_t xive_add_group(uint64_t pages, uint32_t chip_id)
{
	uint32_t first = group_count * XIVE_GROUP_SIZE;

	groups[group_count++] = (struct group){ pages, chip_id };
	memset(&tables->routes[first], 0, sizeof(be64) * XIVE_GROUP_SIZE);
	return first;
}

uint64_t xive_notify_port(void)
{
	return layout->window + layout->notify_port;
}

void xive_admit_thread(void)
{
	if (xive_is_on)
		mmio_write8(THREAD_STATE, THREAD_VALID);
}

static bool is_interrupt(uint64_t irq)
{
	return irq >= XIVE_GROUP_SIZE && irq / XIVE_GROUP_SIZE < group_count;
}

/* One of a call's results. The OS passes the address 0 for those that it does not want. */
struct output {
	uint64_t address;
	size_t width;
	uint64_t value;
};

/* Stores all of the outputs, or none. */
static int64_t give(const struct output *outputs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (outputs[i].address && !os_buffer(outputs[i].address, outputs[i].width))
			return OPAL_PARAMETER;
	for (size_t i = 0; i < count; i++)
		if (outputs[i].address)
			store_be(os_buffer(outputs[i].address, outputs[i].width), outputs[i].width,
				 outputs[i].value);
	return OPAL_SUCCESS;
}

#define GIVE(...)                                                 \
	({                                                        \
		const struct output outputs_[] = { __VA_ARGS__ }; \
		give(outputs_, ARRAY_SIZE(outputs_));             \
	})

static uint64_t control_page_of(uint64_t irq)
{
	return groups[irq / XIVE_GROUP_SIZE].pages + (irq % XIVE_GROUP_SIZE << XIVE_PAGE_SHIFT);
}

/* A kernel that has crashed leaves its sources on. Only those that it routed can be. */
static void mask_sources(void)
{
	for (uint64_t irq = XIVE_GROUP_SIZE; is_interrupt(irq); irq++)
		if (tables->routes[irq])
			mmio_read64(control_page_of(irq) + LOAD_TO_MASK);
}

/* Linux passes 1 at boot, and 0 before kexec. Either way, it starts afresh. */
static int64_t opal_xive_reset(uint64_t mode)
{
	if (mode > 1)
		return OPAL_PARAMETER;
	mask_sources();
	forget_the_os();
	return OPAL_SUCCESS;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_RESET, opal_xive_reset);

static int64_t opal_xive_get_irq_info(uint64_t irq, uint64_t flags, uint64_t end_page,
				      uint64_t trigger_page, uint64_t page_shift, uint64_t chip_id)
{
	bool is_message = irq % XIVE_GROUP_SIZE < XIVE_GROUP_MESSAGES;
	const struct group *group;
	uint64_t page;

	if (!is_interrupt(irq))
		return OPAL_PARAMETER;
	group = &groups[irq / XIVE_GROUP_SIZE];
	page = control_page_of(irq);
	return GIVE({ flags, 8, is_message ? OPAL_XIVE_IRQ_TRIGGER_PAGE : OPAL_XIVE_IRQ_LSI },
		    { end_page, 8, page }, { trigger_page, 8, is_message ? page : 0 },
		    { page_shift, 4, XIVE_PAGE_SHIFT }, { chip_id, 4, group->chip_id });
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_GET_IRQ_INFO, opal_xive_get_irq_info);

/* The controller may read a route at any moment, so it is read and written whole. */
static _Atomic uint64_t *route_of(uint64_t irq)
{
	return (FORCE _Atomic uint64_t *)&tables->routes[irq];
}

static int64_t opal_xive_get_irq_config(uint64_t irq, uint64_t pir, uint64_t priority,
					uint64_t number)
{
	uint64_t route;

	if (!is_interrupt(irq))
		return OPAL_PARAMETER;
	route = from_be64((FORCE be64)*route_of(irq));
	return GIVE({ pir, 8, FIELD_GET(ROUTE_QUEUE, route) },
		    { priority, 1, route && !(route & ROUTE_MASKED) ? PRIORITY : PRIORITY_MASKED },
		    { number, 4, FIELD_GET(ROUTE_NUMBER, route) });
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_GET_IRQ_CONFIG, opal_xive_get_irq_config);

/* @number is what the OS will find in its queue. A masked interrupt needs no thread. */
static int64_t opal_xive_set_irq_config(uint64_t irq, uint64_t pir, uint64_t priority,
					uint64_t number)
{
	uint64_t route = ROUTE_VALID | FIELD_PUT(ROUTE_NUMBER, number);

	if (!is_interrupt(irq))
		return OPAL_PARAMETER;
	if (priority == PRIORITY_MASKED)
		route |= ROUTE_MASKED;
	else if (priority == PRIORITY && cpu_find(pir) && number <= ROUTE_NUMBER)
		route |= FIELD_PUT(ROUTE_QUEUE, pir);
	else
		return OPAL_PARAMETER;
	*route_of(irq) = (FORCE uint64_t)to_be64(route);
	return OPAL_SUCCESS;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_SET_IRQ_CONFIG, opal_xive_set_irq_config);

/* Our queues have no control page and no escalation interrupt, so those two outputs are 0. */
static int64_t opal_xive_get_queue_info(uint64_t pir, uint64_t priority, uint64_t page,
					uint64_t order, uint64_t end_page, uint64_t escalation,
					uint64_t flags)
{
	const be32 *queue;
	uint32_t size;

	if (!cpu_find(pir) || priority != PRIORITY)
		return OPAL_PARAMETER;
	queue = tables->queues[pir];
	size = from_be32(queue[layout->queue_size_word]) >> layout->queue_size_shift & 0xf;
	return GIVE({ page, 8, ALIGN_DOWN(load_be(&queue[2], 8), 1 << XIVE_SMALL_QUEUE) },
		    { order, 8, queue[0] ? size + XIVE_SMALL_QUEUE : 0 }, { end_page, 8, 0 },
		    { escalation, 4, 0 },
		    { flags, 8, queue[0] ? OPAL_XIVE_EQ_ENABLED | OPAL_XIVE_EQ_ALWAYS_NOTIFY : 0 });
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_GET_QUEUE_INFO, opal_xive_get_queue_info);

/* The first word makes the descriptor valid, so it is cleared first and set last. */
static void write_queue(uint64_t pir, const uint32_t words[QUEUE_WORDS])
{
	be32 *queue = tables->queues[pir];
	_Atomic uint32_t *first = (FORCE _Atomic uint32_t *)queue;

	*first = 0;
	for (int i = 1; i < QUEUE_WORDS; i++)
		queue[i] = to_be32(words[i]);
	*first = (FORCE uint32_t)to_be32(words[0]);
}

static int64_t opal_xive_set_queue_info(uint64_t pir, uint64_t priority, uint64_t page,
					uint64_t order, uint64_t flags)
{
	uint32_t words[QUEUE_WORDS] = { 0 };

	if (!cpu_find(pir) || priority != PRIORITY)
		return OPAL_PARAMETER;
	if (flags & ~(uint64_t)(OPAL_XIVE_EQ_ENABLED | OPAL_XIVE_EQ_ALWAYS_NOTIFY))
		return OPAL_UNSUPPORTED;
	if (flags & OPAL_XIVE_EQ_ENABLED) {
		if ((order != XIVE_SMALL_QUEUE && order != XIVE_LARGE_QUEUE) || !page ||
		    page % (1ul << order) || !memory_is_os_ram(page, 1ul << order))
			return OPAL_PARAMETER;
		words[0] = layout->queue_flags;
		words[1] = QUEUE_FIRST_GENERATION;
		words[2] = page >> 32;
		words[3] = page;
		words[6] = PIR_CHIP(pir) << layout->target_chip_shift | FIRST_THREAD_TARGET |
			   pir % THREAD_TARGETS;
		words[7] = PRIORITY << 16;
		words[layout->queue_size_word] |= (order - XIVE_SMALL_QUEUE)
						  << layout->queue_size_shift;
	}
	write_queue(pir, words);
	return OPAL_SUCCESS;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_SET_QUEUE_INFO, opal_xive_set_queue_info);

/*
 * Linux asks for an interrupt for each CPU, but never raises them, because it has doorbells. So all
 * get the first group's last wire, to which no device is connected.
 */
#define SPARE_INTERRUPT (2 * XIVE_GROUP_SIZE - 1)

static int64_t opal_xive_allocate_irq(uint64_t chip_id)
{
	const uint64_t any_chip = UINT32_MAX;

	return chip_find(chip_id) || chip_id == any_chip ? SPARE_INTERRUPT : OPAL_PARAMETER;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_ALLOCATE_IRQ, opal_xive_allocate_irq);

static int64_t opal_xive_free_irq(uint64_t irq)
{
	return irq == SPARE_INTERRUPT ? OPAL_SUCCESS : OPAL_PARAMETER;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_FREE_IRQ, opal_xive_free_irq);

/* QEMU delivers an interrupt before the store that raised it ends, so none is ever on its way. */
static int64_t opal_xive_sync(uint64_t kind, uint64_t irq)
{
	return kind <= 3 && is_interrupt(irq) ? OPAL_SUCCESS : OPAL_PARAMETER;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_SYNC, opal_xive_sync);

/*
 * The pool's virtual processors are only numbers. A second block would be for a KVM guest, whose
 * interrupts we cannot deliver, so it is refused.
 */
static int64_t opal_xive_allocate_vp_block(uint64_t order)
{
	uint64_t none = 0;

	if (order > POOL_ORDER_LIMIT)
		return OPAL_PARAMETER;
	return atomic_compare_exchange_strong(&pool_size, &none, 1ul << order) ? POOL_BASE
									       : OPAL_RESOURCE;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_ALLOCATE_VP_BLOCK, opal_xive_allocate_vp_block);

static int64_t opal_xive_get_vp_info(uint64_t vp, uint64_t flags, uint64_t cam_value,
				     uint64_t report_page, uint64_t chip_id)
{
	if (vp - POOL_BASE >= pool_size)
		return OPAL_PARAMETER;
	return GIVE({ flags, 8, 0 }, { cam_value, 8, vp }, { report_page, 8, 0 },
		    { chip_id, 4, 0 });
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_GET_VP_INFO, opal_xive_get_vp_info);

/* No interrupt is routed to the pool, so there is nothing to enable. */
static int64_t opal_xive_set_vp_info(uint64_t vp)
{
	return vp - POOL_BASE < pool_size ? OPAL_SUCCESS : OPAL_PARAMETER;
}
OPAL_CALL_IF(xive_is_on, OPAL_XIVE_SET_VP_INFO, opal_xive_set_vp_info);
