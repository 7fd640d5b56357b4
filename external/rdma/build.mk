# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# A software RDMA endpoint: the library, and the program on it.

include external/rdma/lib/build.mk
