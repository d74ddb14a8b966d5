/* Listing the devices of every platform, and choosing one. */
#ifndef CLVIEW_DEVICE_DISCOVERY_H
#define CLVIEW_DEVICE_DISCOVERY_H

#include "device/properties.h"

/* `choice` as for clv_open. */
clv_status discovery_choose(const char *choice, Properties *chosen);

/* As device_index. */
int discovery_index(cl_device_id id);

#endif
