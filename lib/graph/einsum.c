/* Letters are the indices from 0, in the order of ASCII. The axes under an ellipsis take the last
 * indices, so they line up from the right as in broadcasting. */
#include "graph/einsum.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/contraction.h"

#include <inttypes.h>
#include <string.h>

static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/* The subscripts of one operand, or of the output. */
typedef struct Subscripts {
    Indices letters;
    int ellipsis; /* how many letters come before it, or -1 */
} Subscripts;

/* Reads up to a comma, an arrow or the end. */
static clv_status read_subscripts(const char **text, Subscripts *read) {
    *read = (Subscripts){.ellipsis = -1};
    for (; **text && **text != ',' && strncmp(*text, "->", 2) != 0; ++*text) {
        const char *letter = strchr(LETTERS, **text);
        if (letter && read->letters.count == CLV_MAX_RANK)
            return error_set(CLV_ERR_LIMIT, "an array has at most %d axes", CLV_MAX_RANK);
        if (letter) {
            read->letters.items[read->letters.count++] = (int)(letter - LETTERS);
        } else if (strncmp(*text, "...", 3) == 0 && read->ellipsis < 0) {
            read->ellipsis = read->letters.count;
            *text += 2;
        } else if (**text != ' ') {
            return error_set(CLV_ERR_ARGUMENT,
                             "expected letters and at most one '...' for each array, at \"%.16s\"",
                             *text);
        }
    }
    return CLV_OK;
}

/* With `hidden` axes in place of the ellipsis. */
static Indices spelt_out(const Subscripts *read, int hidden) {
    Indices indices = {0};
    for (int k = 0; k <= read->letters.count; k++) {
        for (int index = MAX_INDICES - hidden; k == read->ellipsis && index < MAX_INDICES; index++)
            indices.items[indices.count++] = index;
        if (k < read->letters.count)
            indices.items[indices.count++] = read->letters.items[k];
    }
    return indices;
}

/* What the operands so far say of the indices. */
typedef struct IndexCensus {
    int uses[MAX_INDICES];
    int64_t lengths[MAX_INDICES];
    int hidden; /* the most axes under an ellipsis */
} IndexCensus;

static clv_status refuse_lengths(int index, size_t operand, int64_t length, int64_t other) {
    if (index >= LETTER_INDICES)
        return error_set(CLV_ERR_SHAPE,
                         "the axes under '...' don't broadcast: one has length %" PRId64
                         " in operand %zu, and %" PRId64 " before",
                         length, operand, other);
    return error_set(CLV_ERR_SHAPE,
                     "'%c' has length %" PRId64 " in operand %zu, and %" PRId64 " before",
                     LETTERS[index], length, operand, other);
}

static clv_status count_indices(IndexCensus *census, const Factor *factor, size_t operand) {
    const int64_t *dims = factor->value.node->shape.dims;
    for (int axis = 0; axis < factor->indices.count; axis++) {
        int index = factor->indices.items[axis];
        /* A diagonal does not broadcast. */
        for (int before = 0; before < axis; before++)
            if (factor->indices.items[before] == index && dims[before] != dims[axis])
                return refuse_lengths(index, operand, dims[axis], dims[before]);
        int64_t *length = &census->lengths[index];
        if (census->uses[index]++ == 0 || *length == 1)
            *length = dims[axis];
        if (dims[axis] != 1 && dims[axis] != *length)
            return refuse_lengths(index, operand, dims[axis], *length);
    }
    return CLV_OK;
}

static clv_status read_operand(const char **text, size_t operand, IndexCensus *census,
                               Factor *factor) {
    Subscripts read;
    TRY(read_subscripts(text, &read));
    const Shape *shape = &factor->value.node->shape;
    int hidden = shape->rank - read.letters.count;
    if (hidden < 0 || (hidden > 0 && read.ellipsis < 0))
        return error_set(CLV_ERR_SHAPE, "operand %zu has shape %s, but %d subscript%s", operand,
                         shape_text(shape).text, read.letters.count,
                         read.letters.count == 1 ? "" : "s");
    factor->indices = spelt_out(&read, hidden);
    census->hidden = (int)int_max(census->hidden, hidden);
    return count_indices(census, factor, operand);
}

/* Without an arrow, the output is the ellipsis and then each letter that is used once. */
static clv_status imply_output(const IndexCensus *census, Subscripts *output) {
    char text[sizeof "..." + LETTER_INDICES] = "...";
    for (size_t index = 0, end = strlen(text); index < LETTER_INDICES; index++)
        if (census->uses[index] == 1)
            text[end++] = LETTERS[index];
    return read_subscripts(&(const char *){text}, output);
}

static clv_status read_output(const char *text, const IndexCensus *census, Indices *output) {
    Subscripts read;
    if (*text)
        text += strlen("->");
    else
        text = NULL;
    TRY(text ? read_subscripts(&text, &read) : imply_output(census, &read));
    if (text && *text)
        return error_set(CLV_ERR_ARGUMENT, "there is one output, which can't go on with \"%.16s\"",
                         text);
    IndexSet seen = 0;
    for (int k = 0; k < read.letters.count; k++) {
        int index = read.letters.items[k];
        if (census->uses[index] == 0 || (seen & index_set_of(index)))
            return error_set(CLV_ERR_ARGUMENT, "the output has '%c'%s", LETTERS[index],
                             census->uses[index] ? " twice" : ", which no operand has");
        seen |= index_set_of(index);
    }
    if (census->hidden > 0 && read.ellipsis < 0)
        return error_set(CLV_ERR_SHAPE,
                         "the output needs a '...' for the axes under the operands'");
    if (read.letters.count + census->hidden > CLV_MAX_RANK)
        return error_set(CLV_ERR_LIMIT, "an array has at most %d axes", CLV_MAX_RANK);
    *output = spelt_out(&read, census->hidden);
    return CLV_OK;
}

static clv_status parse(const char *text, size_t count, Factor *factors, Indices *output) {
    size_t listed = 1;
    for (const char *at = text; *at && strncmp(at, "->", 2) != 0; at++)
        listed += *at == ',';
    if (listed != count)
        return error_set(CLV_ERR_ARGUMENT, "the subscripts are for %zu operand%s, not %zu", listed,
                         listed == 1 ? "" : "s", count);
    IndexCensus census = {0};
    for (size_t k = 0; k < count; k++) {
        TRY(read_operand(&text, k, &census, &factors[k]));
        text += *text == ',';
    }
    return read_output(text, &census, output);
}

Node *node_einsum(const char *subscripts, size_t count, const Value *operands) {
    if (count > MAX_FACTORS)
        return error_null(CLV_ERR_LIMIT, "einsum takes at most %d operands", MAX_FACTORS);
    Factor *factors = pool_array(count, sizeof *factors);
    if (!factors)
        return NULL;
    for (size_t k = 0; k < count; k++)
        factors[k].value = operands[k];
    Indices output;
    if (parse(subscripts, count, factors, &output))
        return error_null(error_last(), "einsum \"%.80s\": %s", subscripts, error_message());
    return node_contract(count, factors, &output);
}
