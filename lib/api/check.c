#include "api/check.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

clv_status check_pointer(const void *pointer, const char *what) {
    return pointer ? CLV_OK : error_unless_passed_on(true, CLV_ERR_ARGUMENT, "%s is NULL", what);
}

clv_status check_explained(FILE *stream) {
    if (fflush(stream) != 0 || ferror(stream))
        return error_set(CLV_ERR_FILE, "the explanation could not be written to its stream");
    return CLV_OK;
}

clv_status check_dtype(clv_dtype dtype) {
    if (dtype == CLV_RECORD)
        return error_unless_passed_on(true, CLV_ERR_TYPE,
                                      "this takes a numeric type, not CLV_RECORD");
    if (!dtype_is_numeric(dtype))
        return error_set(CLV_ERR_ARGUMENT, "%d is not a clv_dtype", (int)dtype);
    return CLV_OK;
}

clv_status check_rank(int64_t rank) {
    if (rank < 0)
        return error_unless_passed_on(true, CLV_ERR_ARGUMENT,
                                      "the number of axes, %" PRId64 ", is negative", rank);
    if (rank > CLV_MAX_RANK)
        return error_set(CLV_ERR_LIMIT, "%" PRId64 " axes are past the limit of %d", rank,
                         CLV_MAX_RANK);
    return CLV_OK;
}

clv_status check_list(int count, const int64_t *items, Shape *list) {
    TRY(check_rank(count));
    if (count > 0)
        TRY(check_pointer(items, "the list of lengths or axes"));
    *list = (Shape){.rank = count};
    for (int k = 0; k < count; k++)
        list->dims[k] = items[k];
    return CLV_OK;
}

clv_status check_shape(int rank, const int64_t *dims, Shape *shape) {
    TRY(check_list(rank, dims, shape));
    return shape_check(shape);
}

clv_status check_axis(int64_t axis, int rank, int *index) {
    *index = 0;
    if (axis < -rank || axis >= rank)
        return error_unless_passed_on(axis < 0, CLV_ERR_SHAPE,
                                      "axis %" PRId64 " is out of range for an array of rank %d",
                                      axis, rank);
    *index = (int)(axis < 0 ? axis + rank : axis);
    return CLV_OK;
}

clv_status check_axes(int count, const int64_t *axes, int rank, AxisSet *set) {
    *set = 0;
    if (count == -1 && !axes) {
        *set = (1U << rank) - 1;
        return CLV_OK;
    }
    Shape list;
    TRY(check_list(count, axes, &list));
    for (int k = 0; k < count; k++) {
        int axis;
        TRY(check_axis(list.dims[k], rank, &axis));
        if (axes_have(*set, axis))
            return error_set(CLV_ERR_SHAPE, "axis %d is given twice", axis);
        *set |= 1U << axis;
    }
    return CLV_OK;
}

clv_status check_index(int64_t index, int axis, int64_t length, int64_t *place) {
    *place = index < 0 ? index + length : index;
    if (*place < 0 || *place >= length)
        return error_set(CLV_ERR_INDEX,
                         "index %" PRId64 " is out of bounds for axis %d of length %" PRId64, index,
                         axis, length);
    return CLV_OK;
}

/* Clamps one end of a slice to the positions from `least` to `least + length`. An end that is left
 * out becomes `open`. */
static int64_t slice_end(int64_t end, int64_t open, int64_t least, int64_t length) {
    if (end == CLV_NONE)
        return open;
    if (end < 0)
        end += length;
    return end < least ? least : (end > least + length ? least + length : end);
}

clv_status check_slice(int64_t start, int64_t stop, int64_t step, int64_t length, Slice *slice) {
    *slice = (Slice){.step = step == CLV_NONE ? 1 : step};
    if (step == 0)
        return error_set(CLV_ERR_ARGUMENT, "the step of a slice can't be 0");
    bool forward = slice->step > 0;
    int64_t least = forward ? 0 : -1;
    start = slice_end(start, forward ? 0 : length - 1, least, length);
    stop = slice_end(stop, forward ? length : -1, least, length);
    int64_t span = forward ? stop - start : start - stop;
    if (span > 0) {
        slice->start = start;
        slice->count = (span - 1) / llabs(slice->step) + 1;
    }
    if (slice->count <= 1)
        slice->step = 1;
    return CLV_OK;
}

clv_status check_has_fields(Value value) {
    if (!value.layout)
        return error_set(CLV_ERR_TYPE, "a plain %s array has no fields",
                         dtypes[value.node->dtype].name);
    return CLV_OK;
}

clv_status check_field_number(Value value, int64_t index) {
    TRY(check_has_fields(value));
    if (index < 0 || (size_t)index >= value.layout->count)
        return error_unless_passed_on(index < 0, CLV_ERR_INDEX,
                                      "there is no field number %" PRId64 " among %zu", index,
                                      value.layout->count);
    return CLV_OK;
}

static char *trimmed(char *text) {
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    size_t length = strlen(text);
    while (length > 0 && strchr(spaces, text[length - 1]))
        text[--length] = '\0';
    return text;
}

const char **split_name_list(const char *list, size_t *count) {
    size_t bytes = 1, most = 1;
    for (const char *at = list; *at; at++, bytes++)
        most += *at == ',';
    const char **names = pool_array(most, sizeof(char *));
    char *rest = pool_array(bytes, 1);
    if (!names || !rest)
        return NULL;
    memcpy(rest, list, bytes);
    for (*count = 0; rest;) {
        char *item = rest;
        if ((rest = strchr(item, ',')))
            *rest++ = '\0';
        const char *name = trimmed(item);
        if (!*name && rest)
            return error_null(CLV_ERR_NAME, "the list \"%s\" has an empty name", list);
        if (*name)
            names[(*count)++] = name;
    }
    return names;
}

const char **check_name_list(const char *list, size_t count) {
    size_t found = 0;
    const char **names =
        check_pointer(list, "the list of names") ? NULL : split_name_list(list, &found);
    if (!names)
        return NULL;
    if (found != count)
        return error_null(CLV_ERR_NAME, "there are %zu values, but %zu name%s in \"%s\"; %s", count,
                          found, found == 1 ? "" : "s", list,
                          strchr(list, '(') ? "for CLV_ARGS, put each in a variable first"
                                            : "commas separate the names");
    return names;
}
