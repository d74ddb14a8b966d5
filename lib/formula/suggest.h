/* Finding the known name that is nearest to a misspelt one. */
#ifndef CLVIEW_FORMULA_SUGGEST_H
#define CLVIEW_FORMULA_SUGGEST_H

enum { MAX_SUGGESTED_BYTES = 48 };

/* Initialise it as {misspelt}, and then offer it each known name. */
typedef struct Suggestion {
    const char *misspelt;
    int distance;
    char text[MAX_SUGGESTED_BYTES + 24]; /* "; did you mean 'x'?", or "" while nothing is near */
} Suggestion;

/* Keeps `name` if it is near enough, and nearer than every earlier one. */
void suggestion_consider(Suggestion *suggestion, const char *name);

#endif
