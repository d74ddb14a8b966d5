/* Which of the listed devices a user means. docs/devices.md states the rules. */
#ifndef CLVIEW_DEVICE_CHOICE_H
#define CLVIEW_DEVICE_CHOICE_H

#include "device/properties.h"

/* `choice` as for clv_open, with NULL or "" for the best of all. NULL, with no error recorded, if
 * nothing matches. */
const Properties *choice_find(const Properties *devices, size_t count, const char *choice);

#endif
