/* Writing a file so that a failure leaves the old one whole. */
#ifndef CLVIEW_IO_REPLACE_H
#define CLVIEW_IO_REPLACE_H

#include <clview/types.h>

typedef clv_status (*FileWriter)(const char *path, void *contents);

/* Has `writer` fill a new file, which then takes the place of `path`. A symbolic link is followed,
 * and an existing file keeps its permissions. A pipe or a device is written in place. */
clv_status file_replace(const char *path, FileWriter writer, void *contents);

/* CLV_ERR_FILE, with errno's message. */
clv_status file_error(void);

#endif
