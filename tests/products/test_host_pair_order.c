/* The order of a contraction's pairs, on chains of matrices whose best order is known. */
#include "graph/pair_order.h"
#include "support/support.h"

/* Matrix k has the lengths k and k + 1. Gives the multiplications of the chosen order. */
static int64_t chain_work(int count, const int64_t *lengths) {
    Network network = {.count = count - 1, .output = index_set_of(0) | index_set_of(count - 1)};
    for (int k = 0; k < count; k++)
        network.lengths[k] = lengths[k];
    for (int k = 0; k < network.count; k++)
        network.factors[k] = index_set_of(k) | index_set_of(k + 1);
    Pair pairs[MAX_FACTORS];
    order_pairs(&network, pairs);
    int64_t work = 0;
    for (const Pair *pair = pairs; pair < pairs + network.count - 1; pair++) {
        IndexSet joint = network.factors[pair->first] | network.factors[pair->second];
        int64_t terms = 1;
        for (int k = 0; k < count; k++)
            terms *= joint & index_set_of(k) ? lengths[k] : 1;
        work += terms;
        network.factors[pair->first] = joint & indices_needed_after(&network, *pair);
        network.factors[pair->second] = 0;
    }
    ck_assert(network.factors[0] == network.output);
    return work;
}

START_TEST(a_few_factors_get_the_best_order) {
    ck_assert_int_eq(chain_work(CLV_DIMS(100, 100, 100, 2)), 40000);
    ck_assert_int_eq(chain_work(CLV_DIMS(2, 100, 100, 100)), 40000);
    ck_assert_int_eq(chain_work(CLV_DIMS(30, 35, 15, 5, 10, 20, 25)), 15125);
}
END_TEST

START_TEST(a_long_chain_starts_at_its_thin_end) {
    int64_t lengths[21];
    for (int k = 0; k <= 20; k++)
        lengths[k] = k < 20 ? 100 : 2;
    ck_assert_int_eq(chain_work(21, lengths), 380000);
}
END_TEST

HOST_TESTS(a_few_factors_get_the_best_order, a_long_chain_starts_at_its_thin_end)
