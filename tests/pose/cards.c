/* Devices as their drivers name them, which is how CLBlast's database finds them. */
#include "pose.h"

#include <string.h>

#define NVIDIA(model, sm, count)                                                               \
    {                                                                                          \
        .name = (model), .vendor = "NVIDIA Corporation", .capability = (sm), .units = (count), \
        .group_size = 1024, .local_bytes = 48 << 10                                            \
    }
#define AMD(chip, card, count)                                                     \
    {                                                                              \
        .name = (chip), .vendor = "Advanced Micro Devices, Inc.", .board = (card), \
        .units = (count), .group_size = 256, .local_bytes = 64 << 10               \
    }
#define OTHER(model, maker, shared)                                                     \
    {                                                                                   \
        .name = (model), .vendor = (maker), .integrated = (shared), .group_size = 1024, \
        .local_bytes = 64 << 10                                                         \
    }

static const struct {
    const char *key;
    Pose pose;
} cards[] = {
    {"rtx2060", NVIDIA("NVIDIA GeForce RTX 2060", 75, 30)},
    {"titan-rtx", NVIDIA("TITAN RTX", 75, 72)},
    {"v100", NVIDIA("Tesla V100-PCIE-16GB", 70, 80)},
    {"a100", NVIDIA("A100-PCIE-40GB", 80, 108)},
    {"rtx4090", NVIDIA("NVIDIA GeForce RTX 4090", 89, 128)},
    {"h100", NVIDIA("NVIDIA H100 80GB HBM3", 90, 132)},
    {"rx6800xt", AMD("gfx1030", "AMD Radeon RX 6800 XT", 36)},
    {"broadwell",
     OTHER("Intel(R) HD Graphics 6000 BroadWell U-Processor GT", "Intel(R) Corporation", true)},
    {"skylake", OTHER("Intel(R) HD Graphics Skylake ULT GT2", "Intel(R) Corporation", true)},
    {"arc-a770", OTHER("Intel(R) Arc(TM) A770 Graphics", "Intel(R) Corporation", false)},
    {"mali", OTHER("Mali-T628", "ARM", true)},
    {"adreno", OTHER("QUALCOMM Adreno(TM)", "QUALCOMM", true)},
    {"unknown", OTHER("A card that nobody has tuned", "Nobody", false)},
    {"xeon",
     {.name = "Intel(R) Xeon(R) CPU E5-2630 v4 @ 2.20GHz",
      .vendor = "GenuineIntel",
      .type = CL_DEVICE_TYPE_CPU}},
    {"llvmpipe",
     {.name = "llvmpipe (LLVM 15.0.6, 256 bits)",
      .vendor = "Mesa/X.org",
      .driver = "22.3.6",
      .type = CL_DEVICE_TYPE_CPU}},
};

const Pose *pose_card(const char *name) {
    for (size_t k = 0; k < sizeof cards / sizeof *cards; k++)
        if (strcmp(cards[k].key, name) == 0)
            return &cards[k].pose;
    return NULL;
}
