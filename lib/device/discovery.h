/* Listing the devices of every platform, and choosing one. */
#ifndef CLVIEW_DEVICE_DISCOVERY_H
#define CLVIEW_DEVICE_DISCOVERY_H

#include "device/properties.h"

/* `choice` as for clv_open. */
clv_status discovery_choose(const char *choice, Properties *chosen);

/* The place of a device in the list, or -1 after a failure. One that is not listed counts as 0. */
int discovery_index(cl_device_id id);

#endif
