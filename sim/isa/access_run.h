/* Moves a run of lanes whose data lie side by side in memory. A register holds one word of every
 * lane, and memory all words of one lane, so wide accesses are transposed on the way. */
#ifndef SIM_ACCESS_RUN_H
#define SIM_ACCESS_RUN_H

#include "isa/access_lane.h"

INLINE void move_words(u32 *rows, unaligned_word *memory, unsigned words, bool loads)
{
    if (loads) {
#pragma omp simd
        for (size_t i = 0; i < RUN; i++)
#pragma GCC unroll 4
            for (size_t word = 0; word < words; word++)
                rows[word * MAX_LANES + i] = memory[i * words + word];
    } else {
#pragma omp simd
        for (size_t i = 0; i < RUN; i++)
#pragma GCC unroll 4
            for (size_t word = 0; word < words; word++)
                memory[i * words + word] = rows[word * MAX_LANES + i];
    }
}

/* Picks from the eight words of two quads. */
#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (quad){__VA_ARGS__})
#endif

enum {
    QUAD_LANES = 4,
    QUADS_IN_ROW = MAX_LANES / QUAD_LANES,
};

/* Four lanes of two words each. */
INLINE void move_four_pairs(quad *rows, quad *memory, bool loads, bool as_quads)
{
    if (loads) {
        quad a = as_quads ? read_quad_natively(memory) : read_two_pairs(memory);
        quad b = as_quads ? read_quad_natively(memory + 1) : read_two_pairs(memory + 1);
        rows[0] = PICK(a, b, 0, 2, 4, 6);
        rows[QUADS_IN_ROW] = PICK(a, b, 1, 3, 5, 7);
        return;
    }
    quad a = PICK(rows[0], rows[QUADS_IN_ROW], 0, 4, 1, 5);
    quad b = PICK(rows[0], rows[QUADS_IN_ROW], 2, 6, 3, 7);
    as_quads ? write_quad_natively(memory, a) : write_two_pairs(memory, a);
    as_quads ? write_quad_natively(memory + 1, b) : write_two_pairs(memory + 1, b);
}

/* Four lanes of four words each. */
INLINE void move_four_quads(quad *rows, quad *memory, bool loads)
{
    quad in[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        in[i] = loads ? read_quad_natively(memory + i) : rows[i * QUADS_IN_ROW];
    quad a = PICK(in[0], in[1], 0, 4, 1, 5), b = PICK(in[2], in[3], 0, 4, 1, 5);
    quad c = PICK(in[0], in[1], 2, 6, 3, 7), d = PICK(in[2], in[3], 2, 6, 3, 7);
    const quad out[] = {PICK(a, b, 0, 1, 4, 5), PICK(a, b, 2, 3, 6, 7), PICK(c, d, 0, 1, 4, 5),
                        PICK(c, d, 2, 3, 6, 7)};
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        if (loads)
            rows[i * QUADS_IN_ROW] = out[i];
        else
            write_quad_natively(memory + i, out[i]);
    }
}

INLINE void move_indivisibly(u32 *rows, uint8_t *host, unsigned words, bool loads, bool as_quads)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < RUN / QUAD_LANES; i++) {
        if (words == 2)
            move_four_pairs((quad *)rows + i, (quad *)host + 2 * i, loads, as_quads);
        else
            move_four_quads((quad *)rows + i, (quad *)host + 4 * i, loads);
    }
}

/* Takes 1, 2 or 4 words a lane. False if the lanes must go one by one instead. */
INLINE bool move_run(u32 *rows, uint8_t *host, unsigned words, bool loads, bool is_global)
{
    if (!is_global || words == 1 || !is_aligned(host, 4 * words))
        move_words(rows, (unaligned_word *)host, words, loads);
    else if (host_moves_quads_whole && is_aligned(host, sizeof(quad)))
        move_indivisibly(rows, host, words, loads, true);
    else if (words == 2)
        move_indivisibly(rows, host, words, loads, false);
    else
        return false;
    return true;
}

/* For a run of lanes that all read one address. */
INLINE void broadcast_run(u32 *rows, const uint8_t *host, unsigned words, bool is_global)
{
    u32 value[4];
    read_words(value, 1, host, words, is_global);
#pragma GCC unroll 4
    for (size_t word = 0; word < words; word++) {
#pragma omp simd
        for (size_t i = 0; i < RUN; i++)
            rows[word * MAX_LANES + i] = value[word];
    }
}

#endif
