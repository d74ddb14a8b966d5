/* Shaded relief from an elevation grid: slopes through shifted views, in one fused kernel.
 *
 *     hillshade [ELEVATION.npy] [-o PICTURE.png] [-c CELL_SIZE]
 *
 * With no file it makes its own terrain. CELL_SIZE is the distance between neighbouring cells, in
 * the units of the heights. */
#include <clview/clview.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { TERRAIN_ROWS = 500, TERRAIN_COLUMNS = 900, OCTAVES = 8 };

typedef struct Options {
    const char *input, *picture;
    double cell_size;
} Options;

static void fail(const char *message) {
    fprintf(stderr, "hillshade: %s\n", message);
    exit(EXIT_FAILURE);
}

static void check(clv_status status) {
    if (status != CLV_OK)
        fail(clv_last_error());
}

static double item(clv_array *a) {
    double value = 0;
    check(clv_item(a, &value));
    return value;
}

static double milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* Ridged noise. Each octave turns the plane, and blends a small random grid across it through
 * index arrays. */
static clv_array *make_terrain(clv_context *ctx) {
    clv_array *height = clv_zeros(ctx, CLV_F32, CLV_DIMS(TERRAIN_ROWS, TERRAIN_COLUMNS));
    clv_array *row = clv_expand_dims(clv_arange(ctx, CLV_F32, 0, TERRAIN_ROWS, 1), 1);
    clv_array *column = clv_arange(ctx, CLV_F32, 0, TERRAIN_COLUMNS, 1);
    for (int octave = 0; octave < OCTAVES; octave++) {
        clv_scope scope = clv_scope_begin(ctx);
        double frequency = pow(1.95, octave) / 260;
        clv_array *c = clv_num(ctx, frequency * cos(octave + 0.4));
        clv_array *s = clv_num(ctx, frequency * sin(octave + 0.4));
        clv_array *amplitude = clv_num(ctx, 1500 * pow(0.47, octave));
        clv_array *grid = clv_random_uniform(ctx, CLV_F32, CLV_DIMS(64, 64), 11 + (uint64_t)octave);
        check(clv_run(ctx,
                      "x, y = c * column + s * row, c * row - s * column\n"
                      "i, j = floor(y).astype(int32) % 64, floor(x).astype(int32) % 64\n"
                      "u, v = x - floor(x), y - floor(y)\n"
                      "a, b = u * u * (3 - 2 * u), v * v * (3 - 2 * v)\n"
                      "upper = (1 - a) * grid[i, j] + a * roll(grid, -1, axis=1)[i, j]\n"
                      "below = roll(grid, -1, axis=0)\n"
                      "lower = (1 - a) * below[i, j] + a * roll(below, -1, axis=1)[i, j]\n"
                      "ridge = 1 - abs(2 * ((1 - b) * upper + b * lower) - 1)\n"
                      "height += amplitude * ridge * ridge * (0.25 + height / 2200)",
                      CLV_ARGS(height, row, column, c, s, amplitude, grid)));
        clv_scope_end(scope);
    }
    return height;
}

/* The interior of a grid, moved by a cell or none along each axis. It copies nothing. */
static clv_array *shifted(clv_array *grid, int down, int right) {
    clv_array *rows = clv_slice(grid, 0, 1 + down, clv_dim(grid, 0) - 1 + down, 1);
    return clv_slice(rows, 1, 1 + right, clv_dim(grid, 1) - 1 + right, 1);
}

/* `rise` is the steepest change of height across two cells. `light` is the cosine of the angle
 * between the surface's normal and a sun in the north-west, 45 degrees up. */
static void shade(clv_context *ctx, clv_array *elevation, double cell_size, clv_array *rise,
                  clv_array *light) {
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *height = clv_astype(elevation, CLV_F32);
    clv_array *east = clv_sub(shifted(height, 0, 1), shifted(height, 0, -1));
    clv_array *south = clv_sub(shifted(height, 1, 0), shifted(height, -1, 0));
    clv_array *steepest = clv_hypot(east, south);
    clv_array *run = clv_num(ctx, 2 * cell_size);
    clv_array *cosine =
        clv_formula(ctx, "((east + south) / 2 + run * sqrt(0.5)) / hypot(steepest, run)",
                    CLV_ARGS(east, south, steepest, run));
    clv_array *const destinations[] = {rise, light};
    clv_array *const sources[] = {steepest, cosine};
    check(clv_assign_many(2, destinations, sources));
    check(clv_sync(ctx));
    clv_scope_end(scope);
}

/* Green valleys, brown slopes and white peaks, darkened by the light. Missing heights are clear. */
static void write_picture(clv_context *ctx, clv_array *height, clv_array *light, const char *path) {
    static const float tints[][3] = {
        {96, 150, 100}, {170, 186, 124}, {214, 190, 140}, {188, 160, 140}, {255, 255, 255}};
    clv_array *palette = clv_from_host(ctx, CLV_F32, CLV_DIMS(5, 3), tints);
    clv_array *colours = clv_formula(
        ctx,
        "h = height.astype(float32)\n"
        "low, high = min(where(isfinite(h), h, inf)), max(where(isfinite(h), h, -inf))\n"
        "level = 4 * (h - low) / maximum(high - low, 1e-30)\n"
        "step = clip(level.astype(int32), 0, 3)\n"
        "tint = palette[step] + (level - step.astype(float32))[..., None] * (palette[1:] - "
        "palette[:-1])[step]\n"
        "tint * (0.25 + 0.9 * maximum(light, 0))[..., None]",
        CLV_ARGS(height, light, palette));
    check(clv_save_picture(colours, NULL, 0, 255, path));
}

/* Compares the device's slopes with a plain loop over the same heights. */
static void verify(clv_array *elevation, clv_array *rise) {
    size_t rows = (size_t)clv_dim(elevation, 0), columns = (size_t)clv_dim(elevation, 1);
    size_t inner = (rows - 2) * (columns - 2);
    float *heights = malloc(rows * columns * sizeof(float)), *rises = malloc(inner * sizeof(float));
    if (!heights || !rises)
        fail("out of memory");
    check(clv_read(elevation, CLV_F32, heights, rows * columns * sizeof(float)));
    check(clv_read(rise, CLV_F32, rises, inner * sizeof(float)));
    for (size_t k = 0; k < inner; k++) {
        const float *cell = heights + (k / (columns - 2) + 1) * columns + k % (columns - 2) + 1;
        float expected = hypotf(cell[1] - cell[-1], cell[columns] - *(cell - columns));
        if (isfinite(expected) && !(fabsf(rises[k] - expected) <= 1e-6F * expected))
            fail("a slope differs from the host's");
    }
    free(heights);
    free(rises);
}

static Options parse_options(int argc, char **argv) {
    static const char usage[] = "usage: hillshade [ELEVATION.npy] [-o PICTURE.png] [-c CELL_SIZE]";
    Options options = {.picture = "hillshade.png", .cell_size = 30};
    for (int letter; (letter = getopt(argc, argv, "ho:c:")) != -1;) {
        char *rest = NULL;
        if (letter == 'h') {
            puts(usage);
            exit(EXIT_SUCCESS);
        } else if (letter == 'o') {
            options.picture = optarg;
        } else if (letter != 'c') {
            fail(usage);
        } else if (!((options.cell_size = strtod(optarg, &rest)) > 0) || *rest) {
            fail("the cell size must be a positive number");
        }
    }
    if (argc - optind > 1)
        fail(usage);
    options.input = argv[optind];
    return options;
}

int main(int argc, char **argv) {
    Options options = parse_options(argc, argv);
    clv_context *ctx = clv_open(NULL);
    clv_array *elevation = options.input ? clv_load(ctx, options.input) : make_terrain(ctx);
    if (!elevation)
        fail(clv_last_error());
    if (clv_dtype_of(elevation) == CLV_RECORD || clv_rank(elevation) != 2 ||
        clv_dim(elevation, 0) < 3 || clv_dim(elevation, 1) < 3)
        fail("the elevation must be a 2-d array of numbers, at least 3 x 3");
    printf("Device:    %s\n", clv_device_name(ctx));
    printf("Elevation: %lld x %lld %s, %s\n", (long long)clv_dim(elevation, 0),
           (long long)clv_dim(elevation, 1), clv_dtype_name(clv_dtype_of(elevation)),
           options.input ? options.input : "generated");

    clv_array *interior = shifted(elevation, 0, 0);
    clv_array *rise = clv_empty(ctx, CLV_F32, 2, clv_shape(interior));
    clv_array *light = clv_empty_like(rise);
    check(clv_sync(ctx));
    double start = milliseconds();
    shade(ctx, elevation, options.cell_size, rise, light);
    double built = milliseconds();
    int64_t launches = clv_counter(ctx, "launches");
    shade(ctx, elevation, options.cell_size, rise, light);
    printf("Time:      %.2f ms in %lld launch, after %.0f ms the first time, which builds the "
           "kernel\n",
           milliseconds() - built, (long long)(clv_counter(ctx, "launches") - launches),
           built - start);

    verify(elevation, rise);
    clv_array *known = clv_mask(rise, clv_isfinite(rise));
    if (clv_size(known) == 0)
        fail("no cell has four finite neighbours");
    double steepest = item(clv_max(known));
    printf(
        "Slope:     mean %.7g and maximum %.8g across two cells (%.1f degrees at cell size %g)\n",
        item(clv_mean(known)), steepest, atan2(steepest, 2 * options.cell_size) * 45 / atan(1),
        options.cell_size);
    write_picture(ctx, interior, light, options.picture);
    printf("Picture:   %s\n", options.picture);
    clv_close(ctx);
    return EXIT_SUCCESS;
}
