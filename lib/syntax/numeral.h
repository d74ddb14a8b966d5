/* Python's number literals, read the same way in every locale. */
#ifndef CLVIEW_SYNTAX_NUMERAL_H
#define CLVIEW_SYNTAX_NUMERAL_H

#include "base/error.h"
#include "base/number.h"

typedef enum NumeralKind { NUMERAL_INTEGER, NUMERAL_REAL, NUMERAL_IMAGINARY } NumeralKind;

typedef struct Numeral {
    NumeralKind kind;
    uint64_t integer;
    double real;
} Numeral;

clv_status numeral_parse(const char *text, size_t length, Numeral *number);

#endif
