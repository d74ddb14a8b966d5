/* The derivatives of log(abs(gamma)), in the notation of lib/codegen/template.h.
 *
 * An operand that is not positive is reflected to 1 - a. Ten steps of the recurrence then take it
 * to where the asymptotic series, in the Bernoulli numbers, has the precision of a double.
 * lib/base/gamma.c does the same on the host. */

/* pi times the distance from the nearest whole number, which has the tangent of pi * a. */
static T gamma_phase_T(T a) {
    return (a - real_rint_T(a)) * 3.14159265358979323846;
}

static T digamma_T(T a) {
    T x = a > (T)0 ? a : 1.0 - a;
    T steps = (T)0;
    for (int k = 9; k >= 0; k--)
        steps += 1.0 / (x + (T)k);
    T far = x + 10.0;
    T z = 1.0 / (far * far);
    T series = POLYNOMIAL(z, 0.083333333333333333, -0.0083333333333333333, 0.0039682539682539683,
                          -0.0041666666666666667, 0.0075757575757575758, -0.021092796092796093,
                          0.083333333333333333);
    T y = BY_SCHEDULE(own_log_T, log)(far) - 0.5 / far - z * series - steps;
    T phase = gamma_phase_T(a);
    T reflected = y - 3.14159265358979323846 / BY_SCHEDULE(own_tan_T, tan)(phase);
    return a > (T)0 ? y : phase == (T)0 ? (T)NAN : reflected;
}

static T trigamma_T(T a) {
    T x = a > (T)0 ? a : 1.0 - a;
    T steps = (T)0;
    for (int k = 9; k >= 0; k--)
        steps += 1.0 / ((x + (T)k) * (x + (T)k));
    T far = x + 10.0;
    T z = 1.0 / (far * far);
    T series = POLYNOMIAL(z, 0.16666666666666667, -0.033333333333333333, 0.023809523809523810,
                          -0.033333333333333333, 0.075757575757575758, -0.25311355311355311,
                          1.1666666666666667);
    T y = (1.0 + 0.5 / far + z * series) / far + steps;
    T wave = 3.14159265358979323846 / BY_SCHEDULE(own_sin_T, sin)(gamma_phase_T(a));
    return a > (T)0 ? y : wave * wave - y;
}
