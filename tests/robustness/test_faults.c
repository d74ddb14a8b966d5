/* Fails each allocation and each OpenCL call of each scenario in turn, on a new context. The
 * scenario must report it, then succeed on the same context, and nothing may outlive closing. */
#include "api/context.h"
#include "base/integer.h"
#include "interposed/faults.h"
#include "support/families.h"
#include "support/support.h"

#include <clview/opencl.h>
#include <dlpack/dlpack.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PRODUCTS_BY("clblast")

typedef clv_status (*Scenario)(clv_context *context, bool *right);

static char folder[] = "/tmp/clview-faults-XXXXXX";
static int family;
static cl_mem hidden;
static cl_context owner;
static clv_options round_options;

static clv_status equals(clv_array *a, double expected, bool *right) {
    double value = 0;
    TRY(clv_item(a, &value));
    *right = value == expected;
    return CLV_OK;
}

static clv_array *one_to_four(clv_context *context) {
    return clv_from_host(context, CLV_F32, CLV_DIMS(4), (float[]){1, 2, 3, 4});
}

static clv_status one_family(clv_context *context, bool *right) {
    return family_run(context, family, right);
}

static clv_status opening(clv_context *context, bool *right) {
    (void)context;
    clv_context *other = clv_open(NULL);
    *right = other != NULL;
    clv_device_info info;
    clv_status status = other ? clv_device_describe(0, &info) : error_status();
    faults_disarm(); /* closing has no way to report one */
    clv_close(other);
    return status;
}

static clv_status large_array(clv_context *context, bool *right) {
    static float values[1 << 20] = {[12345] = 7};
    clv_array *a = clv_from_host(context, CLV_F32, CLV_DIMS(COUNT_OF(values)), values);
    return equals(clv_at(a, 0, 12345), 7, right);
}

/* Long enough to end two batches of the queue. */
static clv_status many_writes(clv_context *context, bool *right) {
    static float values[60000] = {[5] = 3};
    clv_array *a = clv_empty(context, CLV_F32, CLV_DIMS(COUNT_OF(values)));
    for (int step = 0; step < 40; step++)
        TRY(clv_write(a, CLV_F32, values, sizeof values));
    return equals(clv_at(a, 0, 5), 3, right);
}

static clv_status segments(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "y = csr_transposed_matmul(x, [1, 0, 1, 1], [0, 1, 4], 2, x[:2])\n"
                       "grad(sum(add.reduceat(y, [1, 0])), x)[3]";
    return x ? equals(clv_formula(context, text, CLV_ARGS(x)), 4, right) : error_status();
}

static clv_status user_function(clv_context *context, bool *right) {
    const char *source = "#define CUBE(x) x * x * x\n"
                         "float cube(float x, float t[], int *n) {\n"
                         "    do ++*n; while (t[*n] < x);\n"
                         "    return CUBE(x);\n"
                         "}";
    const char *slopes[] = {"3 * x * x", NULL, NULL, NULL};
    clv_array *x = one_to_four(context);
    if (!x)
        return error_status();
    clv_status status =
        clv_define_with(context, source, &(clv_define_options){NULL, 4, slopes, {0}});
    /* The second run of a round may find it defined. */
    if (status != CLV_OK && status != CLV_ERR_NAME)
        return status;
    clv_clear_error();
    return equals(clv_formula(context, "grad(sum(cube(x, arange(5))[0]), x)[1]", CLV_ARGS(x)), 12,
                  right);
}

static clv_status random_order(clv_context *context, bool *right) {
    return equals(clv_sum(clv_random_permutation(context, 10, 1)), 45, right);
}

static clv_status own_structs(clv_context *context, bool *right) {
    typedef struct {
        float a, b;
    } Pair;
    const clv_member members[] = {CLV_MEMBER(Pair, a, CLV_F32), CLV_MEMBER(Pair, b, CLV_F32)};
    const clv_struct type = CLV_STRUCT(Pair, members);
    Pair pairs[] = {{1, 2}, {3, 4}};
    clv_array *p = clv_structs_from_host(context, &type, CLV_DIMS(2), pairs);
    TRY(clv_run(context, "p.a, p.b = p.b, p.a", CLV_ARGS(p)));
    TRY(clv_read(p, CLV_RECORD, pairs, sizeof pairs));
    *right = pairs[1].a == 4 && pairs[1].b == 3;
    return CLV_OK;
}

/* Backward through a stencil, a scan, a sort and a maximum, for each part of a vector. */
static clv_status gradients(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "c = components(a=x, b=x[1])\n"
                       "loss = sum(cumsum(c.a[1:] * c.a[:-1])) + c.b * max(sort(c.a))\n"
                       "grad(loss, c).a[3]";
    return equals(clv_formula(context, text, CLV_ARGS(x)), 5, right);
}

/* Further results, a named tuple, and a check on the device. */
static clv_status statistics(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "nanquantile(top_k(x, 2).values, x[0])";
    return equals(clv_formula(context, text, CLV_ARGS(x)), 4, right);
}

/* A definition, a loop that carries a value, and locals that are stored for writes. */
static clv_status blocks(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "def f(a): return a + 1\n"
                       "t = f(x); v = t[1:]; p = x[0]; u = x + p; x[0] = 0; v[0] = 0\n"
                       "for i, k in enumerate(range(1)): u = f(u)\n"
                       "(t + u)[1]";
    return equals(clv_formula(context, text, CLV_ARGS(x)), 4, right);
}

static clv_status everyday_functions(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "p, q = split(x, 2); meshgrid(p, q)[1][1, 0] * finfo(x).bits + diff(p)[0]";
    return equals(clv_formula(context, text, CLV_ARGS(x)), 129, right);
}

static clv_status fourier(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    return equals(clv_formula(context, "fft.rfft(x)[1].imag", CLV_ARGS(x)), 2, right);
}

/* A loop that is planned once, with an index, a carried number and arrays that change places. */
static clv_status traced_loop(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "u, k = x * 0, 0\n"
                       "for i in range(4): k += 2; u = u + x[i] * k\n"
                       "u[0]";
    return equals(clv_formula(context, text, CLV_ARGS(x)), 60, right);
}

/* A loop, a checked index array, an array of the program's own, and two runs. */
static clv_status captured_program(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context), *total = clv_zeros_like(x);
    clv_array *order = clv_from_host(context, CLV_I32, CLV_DIMS(4), (int32_t[]){3, 2, 1, 0});
    TRY(order && total ? clv_capture_begin(context) : error_status());
    clv_array *own = one_to_four(context), *t = clv_loop_begin(context, 2);
    if (t && own &&
        !clv_run(context, "own += x[t]; total[order] += own", CLV_ARGS(own, x, t, total, order)))
        clv_loop_end(context);
    clv_program *program = clv_capture_end(context);
    TRY(clv_program_run(program));
    TRY(clv_program_run(program));
    clv_program_free(program);
    return equals(clv_at(total, 0, 0), 24, right);
}

/* Each kind of factors, and a function with two results. */
static clv_status factors(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "a = x.reshape(2, 2); q, r = qr(a)\n"
                       "round(solve(cholesky(r.T @ r), x[:2])[0] * det(q @ r) * 10)";
    return equals(clv_formula(context, text, CLV_ARGS(x)), -6, right);
}

/* Gradients through a loop and a write, in both modes. */
static clv_status derived_program(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    const char *text = "u = x * 1\n"
                       "for i in range(3): u = u * x\n"
                       "grad(sum(u), x)[1] + jvp(u, x, 1)[0]";
    return equals(clv_formula(context, text, CLV_ARGS(x)), 36, right);
}

/* The second call is logged, and the third runs the log. */
static clv_status reused_text(clv_context *context, bool *right) {
    clv_array *x = one_to_four(context);
    for (int run = 0; run < 3; run++)
        TRY(clv_run(context, "t = x + [True, False, False, False]; t[0] *= 2; x[...] = t",
                    CLV_ARGS(x)));
    return equals(clv_at(x, 0, 0), 22, right);
}

/* More layers than a kernel takes, so that they fold into a table. */
static clv_status deep_view(clv_context *context, bool *right) {
    clv_array *a = clv_reshape(one_to_four(context), CLV_DIMS(2, 2));
    for (int k = 0; k < 11; k++)
        a = clv_reshape(clv_roll(clv_ravel(clv_transpose(a)), 0, 2), CLV_DIMS(2, 2));
    return equals(clv_sum(a), 10, right);
}

static clv_status save_and_load(clv_context *context, const char *name, bool *right) {
    char path[sizeof folder + 16];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    clv_array *a = one_to_four(context), *b = a;
    TRY(clv_save(clv_columns(CLV_ARGS(a, b)), path));
    clv_array *loaded = clv_load(context, path);
    unlink(path);
    return equals(clv_at(clv_field(loaded, "b"), 0, 2), 3, right);
}

static clv_status npy_file(clv_context *context, bool *right) {
    return save_and_load(context, "a.npy", right);
}

static clv_status npz_file(clv_context *context, bool *right) {
    return save_and_load(context, "a.npz", right);
}

static clv_status printing(clv_context *context, bool *right) {
    char text[1 << 16] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    clv_array *a = one_to_four(context);
    clv_status status = clv_print(a, stream);
    if (status == CLV_OK)
        status = clv_explain(a, clv_add(a, a), stream);
    fclose(stream);
    *right = strstr(text, "[1. 2. 3. 4.]") && strstr(text, "kernel");
    return status;
}

static clv_status buffers_and_events(clv_context *context, bool *right) {
    cl_mem buffer = NULL;
    int64_t offset = 0;
    TRY(clv_export_buffer(one_to_four(context), &buffer, &offset, NULL));
    cl_event event = NULL;
    TRY(clv_record_event(context, &event));
    clv_status status = clv_wait_for_events(context, 1, &event);
    clReleaseEvent(event);
    TRY(status);
    return equals(clv_wrap_buffer(context, buffer, CLV_F32, 0, NULL, offset + 8, NULL), 3, right);
}

/* The host may not touch it, so writing and reading both go through a copy on the device. */
static clv_status hidden_buffer(clv_context *context, bool *right) {
    clv_array *a = clv_wrap_buffer(context, hidden, CLV_F32, 0, NULL, 0, NULL);
    TRY(clv_write(a, CLV_F32, &(float){6}, sizeof(float)));
    return equals(a, 6, right);
}

static clv_status tensors(clv_context *context, bool *right) {
    bool shared = device_description(context->device)->shares_memory;
    static float host[] = {1, 2, 3, 4};
    clv_array *a = one_to_four(context);
    DLManagedTensor *tensor = shared ? clv_to_dlpack_host(a) : clv_to_dlpack(a);
    if (!tensor)
        return error_status();
    clv_array *imported = clv_from_dlpack(context, tensor);
    if (!imported)
        tensor->deleter(tensor);
    clv_array *wrapped = shared ? clv_wrap_host(context, CLV_F32, CLV_DIMS(4), host, NULL) : a;
    return equals(clv_at(clv_add(imported, wrapped), 0, 1), 4, right);
}

/* Long enough for three pieces of a pinned buffer. */
static clv_status round_trip(clv_context *context, bool *right) {
    static char sent[9 << 20] = {[(9 << 20) - 1] = 7}, received[sizeof sent];
    received[sizeof sent - 1] = 0;
    TRY(clv_read(clv_from_host(context, CLV_U8, CLV_DIMS(sizeof sent), sent), CLV_U8, received,
                 sizeof received));
    *right = received[sizeof sent - 1] == 7;
    return CLV_OK;
}

/* The first write can't end until the gate opens, so the second leaves its flush to a callback. */
static clv_status late_flush(clv_context *context, bool *right) {
    cl_event gate = clCreateUserEvent(owner, NULL);
    clv_array *x = clv_wait_for_events(context, 1, &gate) ? NULL : one_to_four(context);
    clv_status status = clv_write(x, CLV_F32, (float[]){5, 6, 7, 8}, 4 * sizeof(float));
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    return status ? status : equals(clv_at(x, 0, 1), 6, right);
}

/* The memory goes to the host, back to the device, and is released there. */
static clv_status wrapped_memory(clv_context *context, bool *right) {
    static float host[2];
    clv_array *a = clv_wrap_host(context, CLV_F32, CLV_DIMS(2), host, NULL);
    clv_status status = a ? clv_sync(context) : error_status();
    if (status == CLV_OK)
        status = clv_write(a, CLV_F32, (float[]){1, 2}, sizeof host);
    clv_release(a);
    *right = host[1] == 2;
    return status;
}

typedef struct Round {
    const char *fault;
    clv_status status, status_after;
    bool right, right_after;
    char message[256];
    int64_t leaked_blocks, leaked_objects;
} Round;

/* Check allocates, so nothing is asserted until the round is over. */
static Round play(Scenario scenario, FaultKind kind, int64_t skipped) {
    Round round = {.right_after = true};
    int64_t objects = device_live_objects();
    clv_clear_error();
    faults_track_blocks();
    faults_arm(kind, skipped);
    clv_context *context = clv_open_with(&round_options);
    round.status = context ? scenario(context, &round.right) : clv_last_status();
    if (round.status == CLV_OK)
        round.status = clv_sync(context);
    /* clv_scope_begin reports through the standing error alone. */
    if (round.status == CLV_OK)
        round.status = clv_last_status();
    round.fault = faults_disarm();
    snprintf(round.message, sizeof round.message, "%s", clv_last_error());
    if (context) {
        clv_sync(context);
        round.status_after = scenario(context, &round.right_after);
    }
    clv_close(context);
    round.leaked_blocks = faults_leaked_blocks();
    round.leaked_objects = device_live_objects() - objects;
    return round;
}

static bool ended_well(const Round *round, FaultKind kind) {
    /* Running out of device memory once is cured by emptying the pool. */
    if (!round->fault || kind == FAULT_DEVICE_MEMORY || strcmp(round->fault, "posix_memalign") == 0)
        return round->status == CLV_OK && round->right;
    if (kind == FAULT_OPENCL)
        return round->status == CLV_ERR_DEVICE && strstr(round->message, "CL_INVALID_OPERATION");
    return round->status == CLV_ERR_MEMORY && strstr(round->message, "memory");
}

/* A sweep takes time as the square of its calls, so FAULT_STEP may thin out those of a long one. */
static int64_t next_call(int64_t call) {
    const char *step = getenv("FAULT_STEP");
    return call + (step && call >= 400 ? strtol(step, NULL, 10) : 1);
}

static void sweep(const char *name, Scenario scenario, FaultKind kind) {
    Round round = {.fault = ""};
    for (int64_t skipped = 0; round.fault; skipped = next_call(skipped)) {
        round = play(scenario, kind, skipped);
        ck_assert_msg(
            ended_well(&round, kind) && round.status_after == CLV_OK && round.right_after &&
                !round.leaked_blocks && !round.leaked_objects,
            "%s, with call %ld (%s) failing: status %d, \"%s\"; then status %d, right %d; "
            "leaked %ld blocks and %ld OpenCL objects",
            name, (long)skipped, round.fault ? round.fault : "none", round.status, round.message,
            round.status_after, round.right_after, (long)round.leaked_blocks,
            (long)round.leaked_objects);
    }
}

#define SWEEP(scenario) sweep(#scenario, scenario, kind)

/* Text of two lengths is joined, and goes through an archive. */
static clv_status text_file(clv_context *context, bool *right) {
    char path[sizeof folder + 16], found[4];
    snprintf(path, sizeof path, "%s/text.npz", folder);
    clv_member_spec member = {.member = {.name = "a"}, .numpy_type = "S1"};
    const clv_struct_spec spec = {{2, CLV_SPEC_FOLLOWS, NULL}, 1, sizeof member, &member};
    clv_array *narrow = clv_structs_from_host(context, &spec.type, CLV_DIMS(1), "x.");
    member.numpy_type = "S2";
    clv_array *wide = clv_structs_from_host(context, &spec.type, CLV_DIMS(1), "yz");
    TRY(clv_save(clv_concatenate(CLV_ARRAYS(narrow, wide), 0), path));
    clv_array *loaded = clv_load(context, path);
    unlink(path);
    TRY(clv_read(loaded, CLV_RECORD, found, sizeof found));
    *right = memcmp(found, "x\0yz", sizeof found) == 0;
    return CLV_OK;
}

static void sweep_all(FaultKind kind) {
    SWEEP(derived_program);
    SWEEP(reused_text);
    SWEEP(traced_loop);
    SWEEP(captured_program);
    SWEEP(factors);
    SWEEP(fourier);
    for (family = 0; family < family_count(); family++)
        sweep(family_text(family), one_family, kind);
    SWEEP(family_run_product);
    SWEEP(opening);
    SWEEP(large_array);
    SWEEP(many_writes);
    SWEEP(segments);
    SWEEP(user_function);
    SWEEP(random_order);
    SWEEP(own_structs);
    SWEEP(gradients);
    SWEEP(statistics);
    SWEEP(blocks);
    SWEEP(everyday_functions);
    SWEEP(deep_view);
    SWEEP(npy_file);
    SWEEP(npz_file);
    SWEEP(text_file);
    SWEEP(printing);
    SWEEP(buffers_and_events);
    SWEEP(hidden_buffer);
    SWEEP(tensors);
}

static void sweep_gpus_and_profiles(FaultKind kind) {
    faults_disguise(DISGUISE_CARD);
    SWEEP(round_trip);
    /* Running out of memory waits for the queue, which that scenario holds up. */
    if (kind != FAULT_DEVICE_MEMORY)
        SWEEP(late_flush);
    faults_disguise(DISGUISE_INTEGRATED);
    SWEEP(wrapped_memory);
    SWEEP(tensors);
    faults_disguise(DISGUISE_NONE);
    round_options.profile = fopen("/dev/null", "w");
    SWEEP(traced_loop);
    fclose(round_options.profile);
    round_options.profile = NULL;
}

START_TEST(faults_of_gpus_and_profiles_are_survived) {
    setenv("CLVIEW_CACHE", "off", 1);
    cl_device_id device = NULL;
    clGetCommandQueueInfo(clv_queue(ctx), CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL);
    clGetCommandQueueInfo(clv_queue(ctx), CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    round_options.queue = clCreateCommandQueue(owner, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    for (FaultKind kind = FAULT_ALLOCATION; kind <= FAULT_DEVICE_MEMORY; kind++)
        sweep_gpus_and_profiles(kind);
    clReleaseCommandQueue(round_options.queue);
    faults_forget_programs();
}
END_TEST

START_TEST(every_fault_is_survived) {
    setenv("CLVIEW_CACHE", "off", 1);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    round_options.queue = clv_queue(ctx);
    clGetCommandQueueInfo(clv_queue(ctx), CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, NULL);
    hidden = clCreateBuffer(owner, CL_MEM_HOST_NO_ACCESS, sizeof(float), NULL, NULL);
    sweep_all(FAULT_ALLOCATION);
    sweep_all(FAULT_OPENCL);
    sweep_all(FAULT_DEVICE_MEMORY);
    clReleaseMemObject(hidden);
    faults_forget_programs();
    ck_assert_msg(rmdir(folder) == 0, "a failed save left a file in %s", folder);
}
END_TEST

DEVICE_TESTS(every_fault_is_survived, faults_of_gpus_and_profiles_are_survived)
