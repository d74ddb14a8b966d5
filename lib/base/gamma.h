/* log(abs(gamma)) and its first two derivatives, for host scalars. */
#ifndef CLVIEW_BASE_GAMMA_H
#define CLVIEW_BASE_GAMMA_H

double real_gammaln(double a);
double real_digamma(double a);
double real_trigamma(double a);

#endif
