/* Explains a name: where it loads from, what it hides, and who needs it. */
#pragma once

#include "package/shipment.h"

/* An array with one object for each class, resource or jar that the name can mean;
 * docs/findings.md specifies them. It is an ERROR_INPUT if there is none. */
json_t *why_explain(Shipment *shipment, const char *name, GError **error);
