/* Finding repeated values, in memory proportional to their count. */
#ifndef CLVIEW_COMMAND_REPEATS_H
#define CLVIEW_COMMAND_REPEATS_H

#include "command/commands.h"

/* Searches `keys`, a dense int32 or int64 node that is not empty and has its values in [low, high].
 * The first uint32 of `flag` will be 0 unless a value occurs twice. With more keys than values, or
 * past 2^32 - 1 widely spread ones, nothing is recorded and `flag` is NULL. */
clv_status record_search_for_repeats(Recorder *recorder, const Node *keys, int64_t low,
                                     int64_t high, Node **flag);

/* For the same kind of keys, no value occurs more often than the first uint32 of `bound` will say.
 * Past 2^32 - 1 keys nothing is recorded, and `bound` is NULL. */
clv_status record_count_of_repeats(Recorder *recorder, const Node *keys, int64_t low, int64_t high,
                                   Node **bound);

/* A stored bool node of the shape of `keys`, an int32 or int64 node with values in [0, extent):
 * true where no later position has the same key. */
Node *record_last_occurrences(Recorder *recorder, Node *keys, int64_t extent);

/* For each of the `keys`, which lie in [0, extent), the position of the last key that equals it, as
 * a new dense node of their type. There are from 1 to 2^32 - 1 keys. */
Node *record_last_positions(Recorder *recorder, Node *keys, int64_t extent);

#endif
