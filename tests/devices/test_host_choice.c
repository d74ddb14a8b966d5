/* The ranking of devices across drivers. */
#include "device/choice.h"
#include "support/support.h"

/* A driver's id is the address of its name. */
static const char cuda[] = "NVIDIA CUDA", rocm[] = "AMD Accelerated Parallel Processing",
                  neo[] = "Intel(R) OpenCL Graphics", rusticl[] = "rusticl";

static Properties card(const char *driver, const char *vendor, const char *name, int64_t units,
                       int64_t mebibytes) {
    Properties device = {.platform = (cl_platform_id)driver,
                         .type = CL_DEVICE_TYPE_GPU,
                         .dedicated_memory = true,
                         .megahertz = 2000,
                         .info = {.compute_units = units, .memory_bytes = mebibytes << 20}};
    snprintf(device.vendor, sizeof device.vendor, "%s", vendor);
    snprintf(device.info.name, sizeof device.info.name, "%s", name);
    snprintf(device.info.platform, sizeof device.info.platform, "%s", driver);
    return device;
}

/* The winner must not depend on the order of the list. */
static void expect_first_wins(const char *choice, Properties winner, Properties loser) {
    const Properties devices[] = {winner, loser, winner};
    ck_assert_ptr_eq(choice_find(devices, 2, choice), &devices[0]);
    ck_assert_ptr_eq(choice_find(devices + 1, 2, choice), &devices[2]);
}

START_TEST(units_count_only_within_one_driver) {
    expect_first_wins(NULL, card(cuda, "NVIDIA", "RTX 4090", 128, 24564),
                      card(neo, "Intel", "Arc A770", 512, 16288));
    expect_first_wins("gpu", card(cuda, "NVIDIA", "RTX 3080", 68, 10240),
                      card(cuda, "NVIDIA", "RTX 3060", 28, 12288));
}
END_TEST

START_TEST(of_two_drivers_for_one_card_the_vendors_wins) {
    expect_first_wins("amd", card(rocm, "AMD", "gfx1030", 36, 16368),
                      card(rusticl, "AMD", "AMD Radeon RX 6800 XT", 72, 16384));
    expect_first_wins("rusticl", card(rusticl, "AMD", "AMD Radeon RX 6800 XT", 72, 16384),
                      card(rocm, "AMD", "gfx1030", 36, 16368));
}
END_TEST

START_TEST(a_card_beats_an_integrated_gpu) {
    Properties integrated = card(neo, "Intel", "Iris Xe", 96, 32768);
    integrated.dedicated_memory = false;
    expect_first_wins(NULL, card(cuda, "NVIDIA", "MX450", 14, 2048), integrated);
}
END_TEST

START_TEST(a_whole_name_beats_a_part) {
    Properties plain = card(cuda, "NVIDIA", "RTX 4070", 46, 12288),
               ti = card(cuda, "NVIDIA", "RTX 4070 Ti", 60, 12288);
    expect_first_wins("rtx 4070", plain, ti);
    expect_first_wins("4070", ti, plain);
    expect_first_wins("nvidia rtx4070ti", ti, plain);
}
END_TEST

HOST_TESTS(units_count_only_within_one_driver, of_two_drivers_for_one_card_the_vendors_wins,
           a_card_beats_an_integrated_gpu, a_whole_name_beats_a_part)
