/* For a few factors, a search over their subsets finds the order of least work. More than that are
 * first brought down to a few, by always taking the pair that saves the most storage for
 * its work. */
#include "graph/pair_order.h"

#include <math.h>

enum { MOST_SEARCHED = 8 };

/* Storing an element and reading it again costs about as much as this many terms of a sum. */
enum { STORE_WORK = 8 };

static double count_elements(const Network *network, IndexSet indices) {
    double count = 1;
    for (int first = 0; first < MAX_INDICES; first += 64)
        for (uint64_t rest = (uint64_t)(indices >> first); rest; rest &= rest - 1)
            count *= (double)network->lengths[first + __builtin_ctzll(rest)];
    /* Sums of these must stay finite to be compared. */
    return fmin(count, 1e300);
}

IndexSet indices_needed_after(const Network *network, Pair pair) {
    IndexSet needed = network->output;
    for (int k = 0; k < network->count; k++)
        if (k != pair.first && k != pair.second)
            needed |= network->factors[k];
    return needed;
}

static IndexSet result_of(const Network *network, Pair pair) {
    return (network->factors[pair.first] | network->factors[pair.second]) &
           indices_needed_after(network, pair);
}

/* Among the factors at `places`; the pair holds positions in that list. */
static Pair cheapest_pair(const Network *network, const int *places, int count) {
    Pair best = {0, 1};
    double least = INFINITY;
    for (int first = 0; first < count; first++)
        for (int second = first + 1; second < count; second++) {
            Pair pair = {places[first], places[second]};
            double growth = count_elements(network, result_of(network, pair)) -
                            count_elements(network, network->factors[pair.first]) -
                            count_elements(network, network->factors[pair.second]);
            IndexSet joint = network->factors[pair.first] | network->factors[pair.second];
            double cost = count_elements(network, joint) + STORE_WORK * growth;
            if (cost < least) {
                least = cost;
                best = (Pair){first, second};
            }
        }
    return best;
}

/* The best way to contract one subset of the factors. */
typedef struct Subset {
    IndexSet all, kept; /* the indices of its members, and those of its result */
    double work;
    unsigned part; /* the members on the side of the first one, in the last contraction */
} Subset;

static void find_best_split(const Network *network, Subset *subsets, unsigned members) {
    Subset *subset = &subsets[members];
    unsigned first = members & -members;
    subset->work = members == first ? 0 : INFINITY;
    double storing = STORE_WORK * count_elements(network, subset->kept);
    for (unsigned rest = members ^ first; rest; rest = (rest - 1) & (members ^ first)) {
        const Subset *a = &subsets[members ^ rest], *b = &subsets[rest];
        double work = a->work + b->work + count_elements(network, a->kept | b->kept) + storing;
        if (work < subset->work) {
            subset->work = work;
            subset->part = members ^ rest;
        }
    }
}

static void search(const Network *network, const int *places, int count, Pair *pairs) {
    Subset subsets[1 << MOST_SEARCHED];
    unsigned everything = (1U << count) - 1;
    subsets[0] = (Subset){0};
    for (unsigned members = 1; members <= everything; members++)
        subsets[members] = (Subset){.all = subsets[members & (members - 1)].all |
                                           network->factors[places[__builtin_ctz(members)]]};
    for (unsigned members = 1; members <= everything; members++) {
        subsets[members].kept =
            subsets[members].all & (network->output | subsets[everything ^ members].all);
        find_best_split(network, subsets, members);
    }
    /* Undoing the splits from the top gives the pairs from the last to the first. */
    unsigned pending[2 * MOST_SEARCHED] = {everything};
    for (int next = 0, end = 1; count > 1; next++) {
        unsigned part = subsets[pending[next]].part, rest = pending[next] ^ part;
        if (!part)
            continue;
        pairs[--count - 1] = (Pair){places[__builtin_ctz(part)], places[__builtin_ctz(rest)]};
        pending[end++] = part;
        pending[end++] = rest;
    }
}

void order_pairs(const Network *network, Pair *pairs) {
    Network rest = *network;
    int places[MAX_FACTORS] = {0}, count = network->count;
    for (int k = 0; k < count; k++)
        places[k] = k;
    for (; count > MOST_SEARCHED; count--) {
        Pair chosen = cheapest_pair(&rest, places, count);
        Pair pair = {places[chosen.first], places[chosen.second]};
        rest.factors[pair.first] = result_of(&rest, pair);
        rest.factors[pair.second] = 0;
        for (int k = chosen.second; k + 1 < count; k++)
            places[k] = places[k + 1];
        *pairs++ = pair;
    }
    search(&rest, places, count, pairs);
}
