/* Finding the known name that is nearest to a misspelt one. */
#ifndef CLVIEW_FORMULA_SUGGEST_H
#define CLVIEW_FORMULA_SUGGEST_H

enum { MAX_SUGGESTED_BYTES = 48 };

/* Starts as {misspelt}. */
typedef struct Suggestion {
    const char *misspelt;
    int distance;
    char text[MAX_SUGGESTED_BYTES + 24]; /* "; did you mean 'x'?", or "" while nothing is near */
} Suggestion;

/* Of equally near names, the first stands. */
void suggestion_consider(Suggestion *suggestion, const char *name);

#endif
