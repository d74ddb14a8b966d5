/* cl_kernels/math_gamma.cl explains the method. */
#include "base/gamma.h"

#include "base/integer.h"
#include "os/os.h"

#include <math.h>

enum { STEPS = 10 };

/* The Bernoulli numbers B2, B4, B6 and so on. */
static const double bernoulli[] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                   5.0 / 66, -691.0 / 2730, 7.0 / 6};

double real_gammaln(double a) {
    return os_log_gamma(a);
}

double real_digamma(double a) {
    if (a <= 0)
        return a == rint(a) ? NAN : real_digamma(1 - a) - M_PI / tan(M_PI * (a - rint(a)));
    double far = a + STEPS;
    double sum = log(far) - 0.5 / far;
    for (int k = 1; k <= (int)COUNT_OF(bernoulli); k++)
        sum -= bernoulli[k - 1] / (2 * k * pow(far, 2 * k));
    for (int k = STEPS - 1; k >= 0; k--)
        sum -= 1 / (a + k);
    return sum;
}

double real_trigamma(double a) {
    if (a <= 0)
        return pow(M_PI / sin(M_PI * (a - rint(a))), 2) - real_trigamma(1 - a);
    double far = a + STEPS;
    double sum = (1 + 0.5 / far) / far;
    for (int k = 1; k <= (int)COUNT_OF(bernoulli); k++)
        sum += bernoulli[k - 1] / pow(far, 2 * k + 1);
    for (int k = STEPS - 1; k >= 0; k--)
        sum += pow(a + k, -2);
    return sum;
}
