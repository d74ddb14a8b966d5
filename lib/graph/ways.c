#include "graph/ways.h"

#include <stdbool.h>

Ways ways_in_capture(Ways ways, uint64_t capture) {
    if (!(ways.kinds & WAY_CAPTURED) || ways.capture >= capture)
        return ways;
    ways.kinds &= ~(unsigned)WAY_CAPTURED;
    if (!(ways.kinds & WAY_RECORDED))
        ways.first = ways.last = 0;
    return ways;
}

Ways ways_either(Ways a, Ways b) {
    uint64_t capture = a.capture > b.capture ? a.capture : b.capture;
    a = ways_in_capture(a, capture);
    b = ways_in_capture(b, capture);
    bool earlier = a.first && (!b.first || a.first < b.first);
    return (Ways){a.kinds | b.kinds, earlier ? a.first : b.first, a.last > b.last ? a.last : b.last,
                  capture, a.call ? a.call : b.call};
}

Ways ways_then(Ways ways, Ways write) {
    const unsigned flowing = WAY_RECORDED | WAY_CAPTURED;
    ways = ways_in_capture(ways, write.capture);
    if (write.kinds & flowing)
        return ways.kinds & flowing
                   ? ways_either(ways, (Ways){.first = write.first, .last = write.last})
                   : ways;
    unsigned cut = ways.kinds & (WAY_CUT | WAY_CAPTURED) ? WAY_CUT : 0;
    bool goes_on = ways.kinds & ~(unsigned)(WAY_CUT | WAY_CAPTURED);
    return (Ways){.kinds = cut | (goes_on ? write.kinds : 0), .call = write.call};
}
