/* Valid as C and as C++. It uses each kind of macro in the public headers. */
#include <clview/clview.h>

struct point {
    float position[2];
    int32_t weight;
};

static const clv_member members[] = {
    CLV_MEMBER_ARRAY(struct point, position, CLV_F32, 2),
    CLV_MEMBER(struct point, weight, CLV_I32),
};
static const clv_struct point_type = CLV_STRUCT(struct point, members);

/* The library has an internal function of this name, which must not clash with ours. */
int text_append(void) {
    return 0;
}

int main(void) {
    const struct point points[] = {{{1, 2}, 10}, {{3, 4}, 100}};
    clv_context *ctx = clv_open(NULL);
    clv_array *P = clv_structs_from_host(ctx, &point_type, CLV_DIMS(2), points);
    const clv_subscript last_column[] = {CLV_SUB_ALL, CLV_SUB_AT(-1)};
    clv_array *y = clv_index(clv_field(P, "position"), 2, last_column);
    clv_array *products = clv_formula(ctx, "P.weight * y", CLV_ARGS(P, y));
    double total = 0;
    if (clv_item(clv_sum_axes(products, CLV_ALL_AXES, false), &total) != CLV_OK)
        fprintf(stderr, "%s\n", clv_last_error());
    clv_close(ctx);
    printf("%g\n", total);
    return total == 420 ? text_append() : 1;
}
