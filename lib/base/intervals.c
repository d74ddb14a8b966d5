/* A treap: a search tree that is also a heap by a hash of each address, which keeps it shallow. */
#include "base/intervals.h"

#include <xxhash.h>

bool interval_precedes(const Interval *a, const Interval *b) {
    return a->low != b->low ? a->low < b->low : (uintptr_t)a < (uintptr_t)b;
}

static bool outranks(const Interval *a, const Interval *b) {
    return XXH3_64bits(&a, sizeof a) > XXH3_64bits(&b, sizeof b);
}

static Interval *refreshed(Interval *tree) {
    tree->reach = tree->high;
    for (int side = 0; side < 2; side++)
        if (tree->children[side] && tree->children[side]->reach > tree->reach)
            tree->reach = tree->children[side]->reach;
    return tree;
}

static Interval *with(Interval *tree, Interval *added) {
    if (!tree)
        return refreshed(added);
    int side = interval_precedes(tree, added);
    Interval *child = tree->children[side] = with(tree->children[side], added);
    if (child != added || !outranks(child, tree))
        return refreshed(tree);
    tree->children[side] = child->children[!side];
    child->children[!side] = refreshed(tree);
    return refreshed(child);
}

/* All of `left` precedes all of `right`. */
static Interval *joined(Interval *left, Interval *right) {
    if (!left || !right)
        return left ? left : right;
    if (outranks(left, right)) {
        left->children[1] = joined(left->children[1], right);
        return refreshed(left);
    }
    right->children[0] = joined(left, right->children[0]);
    return refreshed(right);
}

static Interval *without(Interval *tree, const Interval *removed) {
    if (tree == removed)
        return joined(tree->children[0], tree->children[1]);
    int side = interval_precedes(tree, removed);
    tree->children[side] = without(tree->children[side], removed);
    return refreshed(tree);
}

void intervals_add(Interval **set, Interval *interval) {
    interval->children[0] = interval->children[1] = NULL;
    *set = with(*set, interval);
}

void intervals_remove(Interval **set, Interval *interval) {
    *set = without(*set, interval);
}

Interval *intervals_next(Interval *set, Wide low, Wide high, const Interval *after) {
    for (Interval *tree = set; tree && tree->reach > low; tree = tree->children[1]) {
        if (after && !interval_precedes(after, tree))
            continue;
        Interval *earlier = intervals_next(tree->children[0], low, high, after);
        if (earlier || tree->low >= high)
            return earlier;
        if (tree->high > low)
            return tree;
    }
    return NULL;
}
