/* What libFuzzer calls. A target returns 0, and aborts if a property does not hold. */
#pragma once

#include <glib.h>

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size); /* NOLINT: the name is libFuzzer's */
