/* Writing a file so that a failure or an interruption leaves the old one whole, and leaves no other
 * file behind. */
#ifndef CLVIEW_IO_REPLACE_H
#define CLVIEW_IO_REPLACE_H

#include "base/error.h"

/* `fresh` says that the stream is a new, empty file, in which the writer may seek. */
typedef clv_status (*FileWriter)(FILE *stream, bool fresh, const void *contents);

/* Has `writer` fill a new file, which then takes the place of `path`. An existing file keeps its
 * permissions. A pipe, a device or an open descriptor is written in place. */
clv_status file_replace(const char *path, FileWriter writer, const void *contents);

/* Finds the target, and fails as file_replace would before it writes. Changes nothing. */
clv_status file_check(const char *path, OsTarget *target);

#endif
