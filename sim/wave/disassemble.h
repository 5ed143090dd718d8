#ifndef SIM_DISASSEMBLE_H
#define SIM_DISASSEMBLE_H

#include "machine/machine.h"

enum {
    LONGEST_ENCODING = 20,
    DISASSEMBLY_BYTES = 256,
};

struct disassembly {
    unsigned size; /* 0 if the bytes are no instruction */
    uint32_t first_word, second_word, last_word;
    char text[DISASSEMBLY_BYTES];
};

struct disassembly disassemble(const struct target *target, unsigned lanes, const void *bytes,
                               uint64_t available);

/* False if the GPU has no memory at that address. */
bool disassemble_at(const struct gpu *gpu, unsigned lanes, uint64_t address,
                    struct disassembly *result);

#endif
