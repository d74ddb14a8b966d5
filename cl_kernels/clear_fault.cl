/* Empties the record in which the next kernel reports a bad index. */

kernel void run(global long *record, long count) {
    FOR_EACH(i, count)
    record[i] = 0;
}
