/* The options and environment variables that change how statements are planned. */
#ifndef CLVIEW_DEVICE_SETTINGS_H
#define CLVIEW_DEVICE_SETTINGS_H

#include "device/properties.h"

#include <clview/context.h>

/* Changes the capabilities to suit them. A wrong one is an error that names it. */
clv_status settings_apply(Properties *properties, const clv_options *options);

#endif
