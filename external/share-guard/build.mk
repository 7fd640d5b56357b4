# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
# The library that the launcher preloads into a QEMU with writable shares.

$(BUILD)/share-guard.so: $(BUILD)/host/external/share-guard/guard.o FORCE
	$(call link,$(CC) $(LDFLAGS) -shared -pthread $(inputs) -o $@)
