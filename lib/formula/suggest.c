#include "formula/suggest.h"

#include "base/integer.h"

#include <stdio.h>
#include <string.h>

enum { CASE_COST = 1, EDIT_COST = 2 };

static int replacement_cost(char a, char b) {
    if (a == b)
        return 0;
    int lower = a | 0x20;
    return lower >= 'a' && lower <= 'z' && lower == (b | 0x20) ? CASE_COST : EDIT_COST;
}

/* The cheapest insertions, deletions, replacements and swaps of neighbours that turn a into b. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int64_t rows[3][MAX_SUGGESTED_BYTES + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        int64_t *row = rows[i % 3];
        const int64_t *above = rows[(i + 2) % 3];
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (int64_t)(i + j) * EDIT_COST;
                continue;
            }
            row[j] = int_min(int_min(above[j], row[j - 1]) + EDIT_COST,
                             above[j - 1] + replacement_cost(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = int_min(row[j], rows[(i + 1) % 3][j - 2] + EDIT_COST);
        }
    }
    return (int)rows[a_length % 3][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *name) {
    int misspelt_length = (int)strnlen(suggestion->misspelt, MAX_SUGGESTED_BYTES + 1);
    int length = (int)strnlen(name, MAX_SUGGESTED_BYTES + 1);
    if (misspelt_length > MAX_SUGGESTED_BYTES || length > MAX_SUGGESTED_BYTES)
        return;
    int distance = edit_distance(suggestion->misspelt, misspelt_length, name, length);
    /* A slip changes one letter, or up to a third of a long name, but never more than half. */
    int longer = (int)int_max(misspelt_length, length);
    int most = EDIT_COST * (int)int_max(longer / 3, 1) + CASE_COST;
    if (distance == 0 || distance > most || 2 * distance > EDIT_COST * longer)
        return;
    if (suggestion->text[0] && distance >= suggestion->distance)
        return;
    suggestion->distance = distance;
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean '%.*s'?",
             MAX_SUGGESTED_BYTES, name);
}
