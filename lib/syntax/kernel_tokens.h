/* The tokens of OpenCL C that a user wrote. They point into the user's text, which must outlive
 * them. Only brackets and names matter here, so an operator such as `+=` becomes two tokens. */
#ifndef CLVIEW_SYNTAX_KERNEL_TOKENS_H
#define CLVIEW_SYNTAX_KERNEL_TOKENS_H

#include "base/text.h"

typedef struct KernelToken {
    const char *start;
    size_t length; /* 0 for the last, which ends the text */
    bool starts_line;
    bool in_directive; /* of the preprocessor */
    /* The next token outside directives. The last points to itself. */
    const struct KernelToken *next;
    const struct KernelToken *closing; /* for an opening bracket outside directives, its partner */
} KernelToken;

typedef struct KernelText {
    const char *source;     /* after any byte order mark */
    const KernelToken *all; /* every token, those of directives included */
    size_t count;
    const KernelToken *first; /* the first token outside directives */
} KernelText;

/* Refuses brackets that don't match, so that the text can't spill into the kernel around it. */
clv_status kernel_tokenize(const char *source, KernelText *text);

bool kernel_token_is(const KernelToken *token, const char *word);

/* Whether it is one of these punctuation marks. */
bool kernel_token_in(const KernelToken *token, const char *marks);

bool kernel_token_is_name(const KernelToken *token);

/* The token after this one, or after its closing bracket. */
static inline const KernelToken *kernel_token_past(const KernelToken *token) {
    return token->closing ? token->closing->next : token->next;
}

/* A copy of the token's text, in pool memory. */
const char *kernel_token_string(const KernelToken *token);

/* Appends what lies between a token and the one before it, with comments blanked. */
void kernel_append_gap(Text *out, const KernelText *text, const KernelToken *token);

/* The number of the line that `at` lies in, counted from 1. */
int kernel_line_at(const char *source, const char *at);

/* That line without the spaces around it, cut if it is long, in the pool. "" after a failure. */
const char *kernel_quote_line(const char *source, int line);

/* Adds the token's line to the standing error, and returns its status. */
clv_status kernel_blame(const KernelText *text, const KernelToken *token);

/* CLV_ERR_SYNTAX, for a token that is not `what`. */
clv_status kernel_expected(const KernelText *text, const char *what, const KernelToken *found);

#endif
