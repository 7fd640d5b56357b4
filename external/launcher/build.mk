# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The launcher, which finds all else beside itself, and the targets that call it.

LAUNCHER := $(BUILD)/telemark
LAUNCHER_SCRIPTS := $(addprefix $(BUILD)/setup/,fetch components.sh kernels.sh guest-packages.sh \
	private-apt.sh start-qemu bytecode.sh inventory.sh perf-metrics.sh signed-only.conf)

LAUNCHER_SOURCES := $(sort $(shell find external/launcher -name '*.c')) external/engine/layout.c
LAUNCHER_CFLAGS = -iquote external/launcher -Iinclude $(GLIB_CFLAGS)
LAUNCHER_LIBS = $(GLIB_LIBS) -lelf -lfdt -ljson-c -lseccomp -lxxhash

$(BUILD)/host/external/launcher/%.o tidy/external/launcher/%: PART_CFLAGS += $(LAUNCHER_CFLAGS)

$(LAUNCHER): $(patsubst %.c,$(BUILD)/host/%.o,$(LAUNCHER_SOURCES) $(COMMON_SOURCES)) FORCE
	$(call link,$(CC) $(LDFLAGS) $(inputs) $(LAUNCHER_LIBS) -o $@)

$(LAUNCHER_SCRIPTS): $(BUILD)/setup/%: external/setup/% FORCE
	$(copy)

# What "telemark selftest" runs. The tests use its scenarios too.
SELFTEST_HOST := $(addprefix external/selftest/,run choice.sh tap.sh relay.sh faults.sh)
SELFTEST_GUEST := $(wildcard external/selftest/guest/*)
SELFTEST_FILES :=

define selftest_file
SELFTEST_FILES += $(BUILD)/$(2)/$(notdir $(1))
$(BUILD)/$(2)/$(notdir $(1)): $(1) FORCE
	$$(copy)
endef
$(foreach f,$(SELFTEST_HOST),$(eval $(call selftest_file,$(f),selftest)))
$(foreach f,$(SELFTEST_GUEST),$(eval $(call selftest_file,$(f),selftest/guest)))

.PHONY: launcher-scripts
launcher-scripts: $(LAUNCHER_SCRIPTS) $(SELFTEST_FILES)
	$(call prune,$(BUILD)/setup,$^)
	$(call prune,$(BUILD)/selftest,$^)

# Everything that a boot needs.
RUN_NEEDS := $(LAUNCHER) launcher-scripts $(ENGINE_PLUGIN) $(BUILD)/share-guard.so $(CATALOG_TOOL) \
	$(BUILD)/opal-trace.so guest need-run $(if $(value BIOS),,$(BUILD)/telemark.lid) \
	$(if $(filter skiboot-telemark,$(value BIOS)),skiboot) \
	$(if $(filter /usr/share/qemu/%,$(value BIOS)),need-qemu-data)

.PHONY: launcher run shell
launcher: $(RUN_NEEDS) ## Build the launcher, telemark, and all that it boots

run: $(RUN_NEEDS) ## Boot Linux and run CMD, or a perf demonstration
	exec $(LAUNCHER) $(RUN_FLAGS)

shell: $(RUN_NEEDS) ## Boot Linux to a prompt with perf
	exec $(LAUNCHER) --shell $(RUN_FLAGS)

define RUN_HELP
"make run" and "make shell" take these; the first choice is the default:
  MACHINE=powernv9|powernv10|powernv11
  CHIPS=1|2|4|8|16
  CORES=2|N             per chip: up to 24 on powernv9, 32 on the others
  THREADS=1|2|4|8       per core; 8 means big cores, and half as many
  MEM=SIZE              such as 4G; by default enough for every chip
  QEMU=10.0|latest|7.2|FILE   powernv11 takes latest by itself
  KERNEL=6.12|6.12-64k|6.1|latest|FILE   a vmlinux, a .deb or a build tree
  MODULE='FILE.ko...'   modules of your own, loaded before the command
  BIOS=skiboot|skiboot-telemark|FILE
                        another firmware: QEMU's skiboot, skiboot with our IMC, or an image
  PNOR=FILE             a flash image, with the IMC catalog
  CATALOG=FILE          a catalog's source or blob, to pack into a flash
  ENGINE=1|0            the IMC engine model; without it there are no counts
  ENGINE_OPTIONS=LIST   such as log=on,dead=1; see doc/reference/model-rules.md
  DEEP_STOP=0|1         offer Linux the idle states that lose registers; powernv9 only
  HTM_VALUES=skiboot|ibm   whose values start and stop an engine; they differ from powernv10 on
  FILES='FILE...'       put in the guest's /bin
  SHARE='DIR[:PATH]...' folders of the host in the guest; SHARE_RO is read-only
  SHARE_EXCLUSIVE='DIR[:PATH]...'   faster, for folders that only the guest uses
  PACKAGES='NAME...'    Debian's packages in the guest
  ROOT=DIR              your own ppc64el tree as the guest's root
  DISK='FILE...'        raw or qcow2 images, as /dev/vda and so on
  BOOT_DISK=FILE        for "make run": boot the init of such an image, on the console
  NET=0|1               let the guest reach the network
  FORWARD='[ADDR:]HOST:GUEST[/udp]...'   ports of the host that lead to the guest
  KEY=FILE              the RDMA key for a guest with a UDP port, in place of your own
  OPAL_TRACE=FILE       save each OPAL call, and what the IMC calls write
  OPAL_TRACE_OPTIONS=LIST   all, imc or diff; see doc/reference/launcher.md
  CMD='COMMAND'         for "make run": its output and failure become make's
  COLD=0|1              boot, even if a saved guest could be resumed
  TIMEOUT=300|SECONDS   0 for none, the default of "make shell"
endef
export RUN_HELP
