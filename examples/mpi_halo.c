/* Heat on a periodic plate, split by columns among MPI ranks with one device each.
 *
 *     mpiexec -n 2 mpi_halo
 *
 * A column of a row-major block is not contiguous, yet needs no packing code: clv_read gathers any
 * view into a message, and clv_write scatters one into any view. At the end, rank 0 solves the
 * whole plate alone and checks that the ranks found the same numbers. */
#include <clview/clview.h>

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 96, COLUMNS = 128, STEPS = 50 };

static void require(bool succeeded, const char *message) {
    if (succeeded)
        return;
    fprintf(stderr, "mpi_halo: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void check(clv_status status) {
    require(status == CLV_OK, clv_last_error());
}

static int rank_in(MPI_Comm ranks) {
    int rank = 0;
    MPI_Comm_rank(ranks, &rank);
    return rank;
}

static int size_of(MPI_Comm ranks) {
    int size = 0;
    MPI_Comm_size(ranks, &size);
    return size;
}

static int first_column(int rank, int size) {
    return COLUMNS * rank / size;
}

/* The ranks on one machine take turns over its devices of the best type. */
static clv_context *open_own_device(void) {
    clv_context *best = clv_open(NULL);
    clv_device_info wanted, info;
    check(clv_context_describe(best, &wanted));
    if (getenv("CLVIEW_DEVICE"))
        return best;
    clv_close(best);

    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int count = clv_device_count(), index = -1;
    for (int skipped = 0; skipped <= rank_in(machine); skipped += !strcmp(info.type, wanted.type)) {
        index = (index + 1) % count;
        check(clv_device_describe(index, &info));
    }
    MPI_Comm_free(&machine);
    char choice[16];
    snprintf(choice, sizeof choice, "%d", index);
    return clv_open(choice);
}

/* Sends column `edge` one way round the ring, and receives column `halo` from the other. */
static void exchange(MPI_Comm ranks, clv_array *u, int edge, int halo, int direction) {
    int rank = rank_in(ranks), size = size_of(ranks);
    float message[ROWS];
    check(clv_read(clv_at(u, 1, edge), CLV_F32, message, sizeof message));
    MPI_Sendrecv_replace(message, ROWS, MPI_FLOAT, (rank + size + direction) % size, 0,
                         (rank + size - direction) % size, 0, ranks, MPI_STATUS_IGNORE);
    check(clv_write(clv_at(u, 1, halo), CLV_F32, message, sizeof message));
}

/* Puts this rank's columns of the final plate in their place in `plate`. */
static void solve(clv_context *ctx, MPI_Comm ranks, float (*plate)[ROWS]) {
    int first = first_column(rank_in(ranks), size_of(ranks));
    int width = first_column(rank_in(ranks) + 1, size_of(ranks)) - first;
    size_t bytes = (size_t)width * sizeof *plate;
    for (int column = first; column < first + width; column++)
        for (int row = 0; row < ROWS; row++)
            plate[column][row] = (float)(row * column % 17);

    clv_array *u = clv_zeros(ctx, CLV_F32, CLV_DIMS(ROWS, width + 2));
    clv_array *own = clv_slice(u, 1, 1, -1, 1);
    check(clv_write(clv_transpose(own), CLV_F32, plate[first], bytes));
    for (int step = 0; step < STEPS; step++) {
        clv_scope scope = clv_scope_begin(ctx);
        exchange(ranks, u, -2, 0, 1);
        exchange(ranks, u, 1, -1, -1);
        check(clv_run(ctx,
                      "own[...] = 0.2 * (own + u[:, :-2] + u[:, 2:]"
                      "                  + roll(own, 1, 0) + roll(own, -1, 0))",
                      CLV_ARGS(u, own)));
        clv_scope_end(scope);
    }
    check(clv_read(clv_transpose(own), CLV_F32, plate[first], bytes));
}

int main(int argc, char **argv) {
    static float part[COLUMNS][ROWS], together[COLUMNS][ROWS], alone[COLUMNS][ROWS];
    MPI_Init(&argc, &argv);
    require(size_of(MPI_COMM_WORLD) <= COLUMNS, "there are more ranks than columns");
    clv_context *ctx = open_own_device();
    require(ctx, clv_last_error());
    printf("rank %d runs on %s\n", rank_in(MPI_COMM_WORLD), clv_device_name(ctx));

    solve(ctx, MPI_COMM_WORLD, part);
    /* Each rank has zeros where the others have columns. */
    MPI_Reduce(part, together, COLUMNS * ROWS, MPI_FLOAT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0) {
        solve(ctx, MPI_COMM_SELF, alone);
        for (int at = 0; at < COLUMNS * ROWS; at++)
            require(together[at / ROWS][at % ROWS] == alone[at / ROWS][at % ROWS],
                    "the ranks' answer differs from one rank's");
        printf("%d ranks gave one rank's answer exactly.\n", size_of(MPI_COMM_WORLD));
    }
    clv_close(ctx);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
