/* LU, Cholesky and QR factors of a stack of matrices, and substitution. Follows matrices.cl.
 *
 * A launch works on a panel: the columns from `start` up to `stop`, from the diagonal down. A small
 * matrix is one panel, and one launch takes all the steps. lib/command/panels.h explains them. */

typedef struct {
    long first, stack, down, across;
} Layout;

typedef struct {
    Layout source, factors, sides, result;
    long count, rows, columns; /* of the stack */
    long width;                /* the columns of the result */
    long start, stop;
    long steps;
} Parameters;

#define STEP_LOAD 1
#define STEP_COPY 2
#define STEP_IDENTITY 4
#define STEP_SWAP 8
#define STEP_FORWARD 16
#define STEP_UNIT 32
#define STEP_BACKWARD 64
#define STEP_INSPECT 128
#define STEP_DET 256
#define STEP_SLOGDET 512
#define STEP_Q_AND_R 1024

#define DOES(step) ((p->steps & (step)) != 0)
#define MATRIX(name, m) (name + p->name.first + (m)*p->name.stack)
#define AT(name, i, j) name[(i)*p->name.down + (j)*p->name.across]
#define COLUMN(name, j) &AT(name, 0, j), p->name.down

/* One more column holds the row that each was swapped with. */
#define PARTNER(j) AT(factors, j, p->columns)

INLINE void swap(global T *a, global T *b) {
    T held = *a;
    *a = *b;
    *b = held;
}

INLINE void load(global T *factors, global const T *source, const Parameters *p) {
    for (long j = 0; j < p->columns; j++)
        FOR_SHARE(i, 0, p->rows) {
            AT(factors, i, j) = AT(source, i, j);
        }
}

INLINE bool has_zero_on_diagonal(global const T *factors, const Parameters *p) {
    bool found = false;
    PLAIN for (long j = 0; j < p->rows; j++) found |= IS_ZERO(AT(factors, j, j));
    return found;
}

/* One item takes column `c` of the result through the steps, in the panel's rows. */
INLINE void substitute(global const T *factors, global const T *sides, global T *result, long c,
                       const Parameters *p) {
    PLAIN for (long i = p->start; DOES(STEP_COPY | STEP_IDENTITY) && i < p->stop; i++)
        AT(result, i, c) = DOES(STEP_COPY) ? AT(sides, i, c) : NUMBER(i == c);
    PLAIN for (long j = p->start; DOES(STEP_SWAP) && j < p->stop; j++)
        swap(&AT(result, j, c), &AT(result, (long)REAL(PARTNER(j)), c));
    for (long j = p->start; DOES(STEP_FORWARD) && j < p->stop; j++) {
        if (!DOES(STEP_UNIT))
            AT(result, j, c) = over(AT(result, j, c), AT(factors, j, j));
        subtract_multiple(COLUMN(result, c), COLUMN(factors, j), AT(result, j, c), j + 1, p->stop,
                          1);
    }
    for (long j = p->stop - 1; DOES(STEP_BACKWARD) && j >= p->start; j--) {
        AT(result, j, c) = over(AT(result, j, c), AT(factors, j, j));
        subtract_multiple(COLUMN(result, c), COLUMN(factors, j), AT(result, j, c), p->start, j, 1);
    }
}

/* Moves powers of two from a number far from 1 into `exponent`. */
T tamed(T z, int *exponent) {
    Real size = fmax(fabs(REAL(z)), fabs(IMAG(z)));
    if ((size > 0x1p-40f && size < 0x1p40f) || size == 0 || !isfinite(size))
        return z;
    int power = ilogb(size);
    *exponent += power;
    return SCALED(z, -power);
}

/* A product of pivots overflows only if the determinant does. It stays 0, whatever follows. */
T times_pivot(T product, T pivot, bool swapped, int *exponent) {
    if (IS_ZERO(product) || IS_ZERO(pivot))
        return NUMBER(0);
    return tamed(times(product, tamed(swapped ? -pivot : pivot, exponent)), exponent);
}

void write_determinant(T product, int exponent, global T *result, const Parameters *p) {
    if (DOES(STEP_DET)) {
        AT(result, 0, 0) = exponent ? SCALED(product, exponent) : product;
        return;
    }
    Real size = MODULUS(product);
#ifdef COMPLEX
    AT(result, 0, 0) = size == 0 ? product : product / size;
#else
    AT(result, 0, 0) = size == 0 ? 0 : product < 0 ? -1 : 1;
#endif
    AT(result, 0, 1) = NUMBER(log(size) + exponent * log((Real)2));
}

#ifdef TINY_LU
/* One item keeps a matrix of this ORDER in registers. Those can't be indexed, so each row chooses
 * whether it is the one to swap. */
#define FOR_ORDER(i, start) UNROLLED for (int i = 0; i < ORDER; i++) if (i >= (start))

INLINE void swap_if(bool chosen, T *a, T *b) {
    T first = *a, second = *b;
    *a = chosen ? second : first;
    *b = chosen ? first : second;
}

INLINE void factor_tiny(T a[ORDER][ORDER], int *partners) {
    FOR_ORDER(j, 0) {
        Real largest = -1;
        partners[j] = j;
        FOR_ORDER(i, j) {
            Real weight = weight_of(a[i][j]);
            partners[j] = weight > largest ? i : partners[j];
            largest = weight > largest ? weight : largest;
        }
        FOR_ORDER(i, j + 1) {
            FOR_ORDER(c, j) swap_if(i == partners[j], &a[j][c], &a[i][c]);
        }
        FOR_ORDER(i, j + 1) {
            a[i][j] = over(a[i][j], largest == 0 ? NUMBER(1) : a[j][j]);
            FOR_ORDER(c, j + 1) a[i][c] -= times(a[i][j], a[j][c]);
        }
    }
}

INLINE void substitute_tiny(T a[ORDER][ORDER], const int *partners, T *x) {
    FOR_ORDER(j, 0) {
        FOR_ORDER(i, j + 1) swap_if(i == partners[j], &x[j], &x[i]);
        FOR_ORDER(i, j + 1) x[i] -= times(a[i][j], x[j]);
    }
    FOR_ORDER(k, 0) {
        const int j = ORDER - 1 - k;
        FOR_ORDER(c, j + 1) x[j] -= times(a[j][c], x[c]);
        x[j] = over(x[j], a[j][j]);
    }
}

/* Takes all the steps, and returns whether the matrix is singular. */
INLINE bool solve_tiny(global const T *source, global const T *sides, global T *result,
                       const Parameters *p) {
    T a[ORDER][ORDER], x[ORDER], product = NUMBER(1);
    int partners[ORDER], exponent = 0;
    bool singular = false;
    FOR_ORDER(i, 0) {
        FOR_ORDER(j, 0) a[i][j] = AT(source, i, j);
    }
    factor_tiny(a, partners);
    if (DOES(STEP_DET | STEP_SLOGDET)) {
        FOR_ORDER(j, 0) product = times_pivot(product, a[j][j], partners[j] != j, &exponent);
        write_determinant(product, exponent, result, p);
        return false;
    }
    for (long c = 0; c < p->width; c++) {
        FOR_ORDER(i, 0) x[i] = DOES(STEP_COPY) ? AT(sides, i, c) : NUMBER(i == c);
        substitute_tiny(a, partners, x);
        FOR_ORDER(i, 0) AT(result, i, c) = x[i];
    }
    FOR_ORDER(j, 0) singular |= IS_ZERO(a[j][j]);
    return singular;
}
#endif

#ifdef FACTOR_LU
INLINE void factor(global T *factors, const Parameters *p, local Table *table) {
    for (long j = p->start; j < p->stop; j++) {
        long partner = team_largest(COLUMN(factors, j), j, p->rows, table);
        if (LEADS)
            PARTNER(j) = NUMBER(partner);
        FOR_SHARE(c, p->start, p->stop) {
            swap(&AT(factors, j, c), &AT(factors, partner, c));
        }
        MEET();
        T pivot = AT(factors, j, j);
        pivot = IS_ZERO(pivot) ? NUMBER(1) : pivot;
        FOR_SHARE(i, j + 1, p->rows) {
            AT(factors, i, j) = over(AT(factors, i, j), pivot);
        }
        for (long c = j + 1; c < p->stop; c++)
            subtract_multiple(COLUMN(factors, c), COLUMN(factors, j), AT(factors, j, c),
                              j + 1 + MEMBER, p->rows, MEMBERS);
        MEET();
    }
}

INLINE void finish(global T *factors, global const T *sides, global T *result, const Parameters *p,
                   local Table *table) {
    if (DOES(STEP_DET | STEP_SLOGDET) && LEADS) {
        T product = NUMBER(1);
        int exponent = 0;
        for (long j = 0; j < p->rows; j++)
            product = times_pivot(product, AT(factors, j, j), REAL(PARTNER(j)) != j, &exponent);
        write_determinant(product, exponent, result, p);
    }
    FOR_SHARE(c, 0, DOES(STEP_BACKWARD) ? p->width : 0) {
        substitute(factors, sides, result, c, p);
    }
}
#endif

#ifdef FACTOR_CHOLESKY
/* A pivot that is not positive leaves 0 on the diagonal. */
INLINE void factor(global T *factors, const Parameters *p, local Table *table) {
    for (long j = p->start; j < p->stop; j++) {
        Real square = REAL(AT(factors, j, j));
        Real root = square <= 0 ? 0 : sqrt(square);
        MEET();
        FOR_SHARE(i, p->start, j + 1) {
            AT(factors, i, j) = NUMBER(i == j ? root : 0);
        }
        FOR_SHARE(i, j + 1, p->rows) {
            AT(factors, i, j) /= root;
        }
        MEET();
        for (long c = j + 1; c < p->stop; c++)
            subtract_multiple(COLUMN(factors, c), COLUMN(factors, j), CONJ(AT(factors, c, j)),
                              c + MEMBER, p->rows, MEMBERS);
        MEET();
    }
}

INLINE void finish(global T *factors, global const T *sides, global T *result, const Parameters *p,
                   local Table *table) {}
#endif

#ifdef FACTOR_QR
/* Reflection j is I - y v^H. All the v, and then all the y, follow the matrix's own columns. */
#define V(j) (p->columns + (j))
#define Y(j) (p->columns + min(p->rows, p->columns) + (j))

/* Makes the reflection that clears column j below the diagonal, with LAPACK's signs, and returns
 * the ratio of its y to its v. The length is measured in units of the largest element. */
INLINE T make_reflection(global T *factors, long j, const Parameters *p, local Table *table) {
    T head = AT(factors, j, j);
    long place = team_largest(COLUMN(factors, j), min(j + 1, p->rows - 1), p->rows, table);
    T largest = place > j ? AT(factors, place, j) : NUMBER(0);
    bool is_clear = IS_ZERO(largest) && IMAG(head) == 0;
    Real unit = is_clear ? 1 : fmax(MODULUS(head), MODULUS(largest));
    FOR_SHARE(i, p->start, p->rows) {
        AT(factors, i, V(j)) = i < j ? NUMBER(0) : AT(factors, i, j) / unit;
    }
    MEET();
    T square = team_dot(COLUMN(factors, V(j)), COLUMN(factors, V(j)), j, p->rows, table);
    Real image = -copysign(sqrt(REAL(square)), REAL(head));
    T gap = is_clear ? NUMBER(1) : head / unit - NUMBER(image);
    T ratio = is_clear ? NUMBER(0) : -gap / image;
    FOR_SHARE(i, p->start, p->rows) {
        T v = i == j ? NUMBER(1) : over(AT(factors, i, V(j)), gap);
        AT(factors, i, V(j)) = v;
        AT(factors, i, Y(j)) = times(v, ratio);
        if (i >= j && !is_clear)
            AT(factors, i, j) = NUMBER(i == j ? image * unit : 0);
    }
    MEET();
    return ratio;
}

/* Unless this launch makes Q, each y goes through the panel's earlier reflections. Their product is
 * then I - Y V^H. */
INLINE void factor(global T *factors, const Parameters *p, local Table *table) {
    for (long j = p->start; j < min(p->stop, p->rows); j++) {
        T ratio = make_reflection(factors, j, p, table);
        for (long c = j + 1; c < p->stop; c++) {
            T overlap = team_dot(COLUMN(factors, Y(j)), COLUMN(factors, c), j, p->rows, table);
            subtract_multiple(COLUMN(factors, c), COLUMN(factors, V(j)), overlap, j + MEMBER,
                              p->rows, MEMBERS);
        }
        for (long k = DOES(STEP_Q_AND_R) ? j : p->start; k < j; k++) {
            T overlap = team_dot(COLUMN(factors, V(k)), COLUMN(factors, V(j)), j, p->rows, table);
            subtract_multiple(COLUMN(factors, Y(j)), COLUMN(factors, Y(k)), times(overlap, ratio),
                              p->start + MEMBER, p->rows, MEMBERS);
        }
        MEET();
    }
}

/* Column c of the result is that of Q, if there is room for it, and then row c of R. */
INLINE void finish(global T *factors, global const T *sides, global T *result, const Parameters *p,
                   local Table *table) {
    bool with_q = DOES(STEP_IDENTITY);
    for (long c = 0; c < (DOES(STEP_Q_AND_R) ? p->width : 0); c++) {
        long height = with_q ? p->rows : 0;
        FOR_SHARE(i, 0, height + p->columns) {
            AT(result, i, c) = i < height ? NUMBER(i == c) : AT(factors, c, i - height);
        }
        MEET();
        for (long j = with_q ? min(c, p->columns - 1) : -1; j >= 0; j--) {
            T overlap = team_dot(COLUMN(factors, V(j)), COLUMN(result, c), j, p->rows, table);
            subtract_multiple(COLUMN(result, c), COLUMN(factors, Y(j)), overlap, j + MEMBER,
                              p->rows, MEMBERS);
            MEET();
        }
    }
}
#endif

/* Each group reports the first of its matrices that has 0 on its diagonal, or else the count. */
kernel void run(global const T *source, global T *factors, global const T *sides, global T *result,
                global long *found, Parameters parameters) {
    local Table table;
    const Parameters *p = &parameters;
    long failed = p->count;
#ifdef SUBSTITUTE
    FOR_EACH(task, p->count * p->width) {
        long m = task / p->width, c = task % p->width;
        if (DOES(STEP_INSPECT) && c == 0 && has_zero_on_diagonal(MATRIX(factors, m), p))
            failed = min(failed, m);
        substitute(MATRIX(factors, m), MATRIX(sides, m), MATRIX(result, m), c, p);
    }
#elif defined(TINY_LU)
    FOR_EACH(m, p->count) {
        if (solve_tiny(MATRIX(source, m), MATRIX(sides, m), MATRIX(result, m), p))
            failed = min(failed, m);
    }
#else
    FOR_EACH_MATRIX(m, p->count) {
        if (DOES(STEP_LOAD))
            load(MATRIX(factors, m), MATRIX(source, m), p);
        MEET();
        factor(MATRIX(factors, m), p, &table);
        finish(MATRIX(factors, m), MATRIX(sides, m), MATRIX(result, m), p, &table);
        if (DOES(STEP_INSPECT) && LEADS && has_zero_on_diagonal(MATRIX(factors, m), p))
            failed = min(failed, m);
        MEET();
    }
#endif
    failed = group_least(failed, &table);
    if (DOES(STEP_INSPECT) && get_local_id(0) == 0)
        found[get_group_id(0)] = failed;
}
