.PHONY: need-host need-cross
need-host need-cross:
SYSROOT ?= /tmp/sysroot
