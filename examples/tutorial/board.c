/* The program of docs/tutorial.md, which also makes the file that it loads. */
#include <clview/clview.h>

#include <stdlib.h>

static void check(clv_status status) {
    if (status == CLV_OK)
        return;
    fprintf(stderr, "%s\n", clv_last_error());
    exit(EXIT_FAILURE);
}

static double number(clv_array *a) {
    double value = 0;
    check(clv_item(a, &value));
    return value;
}

int main(void) {
    clv_context *ctx = clv_open(NULL);
    clv_array *board = clv_load(ctx, "board.npy");
    check(clv_print(clv_at(clv_at(board, 0, 14), 0, 18), stdout));

    clv_array *copper = clv_field(board, "copper");
    check(clv_run(ctx, "copper[:, 30:32][:-8] = 0", CLV_ARGS(copper)));
    check(clv_print(clv_formula(ctx, "board[38:42, 28:34].copper", CLV_ARGS(board)), stdout));

    const char *step = "across = board.copper[1:-1, 1:] * diff(T[1:-1], axis=1)\n"
                       "down = board.copper[1:, 1:-1] * diff(T[:, 1:-1], axis=0)\n"
                       "T[1:-1, 1:-1] += (board.power[1:-1, 1:-1]\n"
                       "                  + diff(across, axis=1) + diff(down, axis=0))\n";
    clv_array *T = clv_zeros_like(copper);
    for (int t = 1; t <= 600; t++) {
        clv_scope scope = clv_scope_begin(ctx);
        check(clv_run(ctx, step, CLV_ARGS(board, T)));
        if (t % 200 == 0)
            printf("step %d: the hottest cell is at %.1f\n", t, number(clv_max(T)));
        clv_scope_end(scope);
    }
    clv_array *before = clv_copy(T);

    clv_capture_begin(ctx);
    clv_assign(T, clv_num(ctx, 0));
    clv_loop_begin(ctx, 600);
    clv_run(ctx, step, CLV_ARGS(board, T));
    clv_loop_end(ctx);
    clv_program *simulate = clv_capture_end(ctx);

    check(clv_program_run(simulate));
    printf("captured: the hottest cell is at %.1f\n", number(clv_max(T)));

    clv_capture_begin(ctx);
    clv_assign(T, clv_num(ctx, 0));
    clv_loop_begin(ctx, 600);
    clv_run(ctx, step, CLV_ARGS(board, T));
    clv_loop_end(ctx);
    clv_run(ctx,
            "gain = -grad(sum(board.power * T), copper)\n"
            "copper[...] = clip(copper + 0.04 * gain / max(gain), 0, 0.24)\n",
            CLV_ARGS(board, T, copper));
    clv_program *improve = clv_capture_end(ctx);

    for (int round = 1; round <= 12; round++) {
        check(clv_program_run(improve));
        if (round % 4 == 0) {
            check(clv_program_run(simulate));
            printf("round %d: the hottest cell is at %.1f\n", round, number(clv_max(T)));
        }
    }

    const char *layout = "hottest, gap = max(before), full((len(T), 1), nan, float32)\n"
                         "row = [before / hottest, gap, copper / 0.24, gap, T / hottest]\n"
                         "hstack(row).repeat(4, axis=0).repeat(4, axis=1)\n";
    clv_array *picture = clv_formula(ctx, layout, CLV_ARGS(before, copper, T));
    check(clv_save_picture(picture, "heat", 0, 1, "board.png"));
    printf("board.png is %d by %d\n", (int)clv_dim(picture, 1), (int)clv_dim(picture, 0));
    clv_close(ctx);
}
