/* A GPU's translated code, shared by all threads. */
#ifndef SIM_CODE_H
#define SIM_CODE_H

#include "wave/step.h"

/* Makes the steps for the instructions from an address on, and keeps them with code_keep. */
typedef const struct step *block_translator(struct code *code, const struct gpu *gpu,
                                            uint64_t address, uint32_t mode);

struct code *code_acquire(const struct gpu *gpu, block_translator *translate);
void code_release(struct code *code);

/* Later launches translate afresh. Those under way keep what they have. */
void code_invalidate(const struct gpu *gpu);

/* Differs after each invalidation, and between GPUs. */
uint64_t code_serial(const struct code *code);

/* The steps for the code at an address, translated on first use. */
const struct step *code_find(struct code *code, uint64_t address, uint32_t mode);

static inline const struct step *code_for_wave(const struct wave *wave, uint64_t address)
{
    return code_find(wave->group->kernel->code, address, wave->s[SLOT_MODE]);
}

/* For use while translating: copies of data that last as long as the code. */
void *code_keep(struct code *code, const void *data, size_t size);
void *code_keep_zeros(struct code *code, size_t size);
/* Two rows, with the low and the high word of the value in every lane. */
place code_constant_rows(struct code *code, uint64_t value);

#endif
