#include "support/support.h"

#include <stdlib.h>
#include <unistd.h>

START_TEST(the_error_says_what_to_install) {
    char empty[] = "/tmp/clview-vendors-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(empty));
    setenv("OCL_ICD_VENDORS", empty, 1);
    unsetenv("OCL_ICD_FILENAMES");
    int count = clv_device_count();
    rmdir(empty);
    ck_assert_int_eq(count, 0);
    EXPECT_ERROR(clv_open(NULL), CLV_ERR_NO_DEVICE, "apt install pocl-opencl-icd");
}
END_TEST

HOST_TESTS(the_error_says_what_to_install)
