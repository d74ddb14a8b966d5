/* The work of hand-written kernels and CLBlast.
 *
 * Each function fills `out`, a stored node of the node's shape and type that is one-to-one and
 * shares no memory with the inputs. `out` is dense and aligned, except for record_matmul. */
#ifndef CLVIEW_COMMAND_ALGORITHMS_H
#define CLVIEW_COMMAND_ALGORITHMS_H

#include "command/commands.h"

clv_status record_scan(Recorder *recorder, const Node *node, Node *out);
clv_status record_sort(Recorder *recorder, const Node *node, Node *out); /* or NODE_ARGSORT */
clv_status record_placement(Recorder *recorder, const Node *node, Node *out);
clv_status record_pick(Recorder *recorder, const Node *node, Node *out);
clv_status record_deposit(Recorder *recorder, const Node *node, Node *out);
clv_status record_guard(Recorder *recorder, const Node *node, Node *out);
clv_status record_fourier(Recorder *recorder, const Node *node, Node *out); /* NODE_FFT or IFFT */
clv_status record_search(Recorder *recorder, const Node *node, Node *out);
clv_status record_segments(Recorder *recorder, const Node *node, Node *out);
clv_status record_segment_fill(Recorder *recorder, const Node *node, Node *out);
clv_status record_matmul(Recorder *recorder, const Node *node, Node *out);

clv_status record_solve(Recorder *recorder, const Node *node, Node *out);
clv_status record_determinant(Recorder *recorder, const Node *node, Node *out);
clv_status record_cholesky(Recorder *recorder, const Node *node, Node *out);
clv_status record_qr(Recorder *recorder, const Node *node, Node *out);

#endif
