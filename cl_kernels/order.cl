/* The order of sorting, as unsigned keys made from the elements' bits.
 *
 * NaN is last and -0.0 equals 0.0. Complex numbers go by real part and then imaginary part, with
 * NumPy's order for NaN: x + yi, x + NaN i, NaN + yi, NaN + NaN i. INDEX holds a part's bits. */

#if PART_BITS == 8
typedef uchar Part;
#elif PART_BITS == 16
typedef ushort Part;
#define INFINITE 0x7C00u
#elif PART_BITS == 32
typedef uint Part;
#define INFINITE 0x7F800000u
#else
typedef ulong Part;
#define INFINITE 0x7FF0000000000000ul
#endif

#ifdef COMPLEX
#define PARTS 2
#else
#define PARTS 1
#endif

#define SIGN ((INDEX)1 << (PART_BITS - 1))
#define LAST (SIGN - 1 + SIGN)

/* The most significant word is first. */
typedef struct {
    INDEX words[PARTS];
} Key;

INDEX part_key(INDEX bits) {
#if defined(FLOAT) || defined(COMPLEX)
    INDEX magnitude = bits & (SIGN - 1);
    return magnitude > INFINITE ? LAST : bits & SIGN ? SIGN - magnitude : SIGN + magnitude;
#elif defined(SIGNED)
    return bits ^ SIGN;
#else
    return bits;
#endif
}

Key load_key(global const Part *elements, long i) {
    Key key;
    for (int part = 0; part < PARTS; part++)
        key.words[part] = part_key(elements[i * PARTS + part]);
#ifdef COMPLEX
    if (key.words[1] == LAST && key.words[0] != LAST) {
        key.words[1] = key.words[0];
        key.words[0] = LAST - 1;
    }
#endif
    return key;
}

bool key_less(Key a, Key b) {
#ifdef COMPLEX
    return (a.words[0] < b.words[0]) | ((a.words[0] == b.words[0]) & (a.words[1] < b.words[1]));
#else
    return a.words[0] < b.words[0];
#endif
}
