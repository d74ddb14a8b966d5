/** @file
 * clview: N-dimensional arrays on OpenCL. This header includes all of the API but the parts that
 * need other libraries' headers.
 *
 * A call that fails returns NULL or a non-zero status, and clv_last_error() says why. A call given
 * a NULL handle fails and leaves that message standing, so nested calls need one check.
 * Negative axes and indices count from the end.
 */
#ifndef CLVIEW_CLVIEW_H
#define CLVIEW_CLVIEW_H

#include <clview/assign.h>
#include <clview/calculus.h>
#include <clview/capture.h>
#include <clview/context.h>
#include <clview/create.h>
#include <clview/devices.h>
#include <clview/dlpack.h>
#include <clview/elementwise.h>
#include <clview/fft.h>
#include <clview/formula.h>
#include <clview/function.h>
#include <clview/grad.h>
#include <clview/grids.h>
#include <clview/host.h>
#include <clview/io.h>
#include <clview/join.h>
#include <clview/linalg.h>
#include <clview/lists.h>
#include <clview/order.h>
#include <clview/products.h>
#include <clview/query.h>
#include <clview/random.h>
#include <clview/records.h>
#include <clview/reduce.h>
#include <clview/segments.h>
#include <clview/split.h>
#include <clview/statistics.h>
#include <clview/transfer.h>
#include <clview/typeinfo.h>
#include <clview/types.h>
#include <clview/version.h>
#include <clview/views.h>

#endif
