/* LLVM knows every generation's encodings, so the simulator needs to know none. */
#include "wave/disassemble.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <stdio.h>

#include "common/fatal.h"
#include "common/util.h"
#include "machine/memory.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The same bytes print differently at each wave size, and one GPU runs both. */
static LLVMDisasmContextRef context_for(const struct target *target, unsigned lanes)
{
    static struct context {
        struct target target;
        unsigned lanes;
        LLVMDisasmContextRef llvm;
    } contexts[2 * MAX_GPUS];

    struct context *context = contexts;
    for (; context->llvm; context++)
        if (context->lanes == lanes && strcmp(context->target.name, target->name) == 0)
            return context->llvm;

    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    *context = (struct context){*target, lanes, NULL};
    /* From gfx11 on an instruction can name half a register, but LLVM may have to be told. */
    char features[48];
    snprintf(features, sizeof features, "+wavefrontsize%u%s", lanes,
             target_has(target, HALF_REGISTERS) && LLVM_VERSION_MAJOR >= 21 ? ",+real-true16" : "");
    context->llvm = must(LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", target->name, features,
                                                     NULL, 0, NULL, NULL));
    return context->llvm;
}

struct disassembly disassemble(const struct target *target, unsigned lanes, const void *bytes,
                               uint64_t available)
{
    uint32_t words[LONGEST_ENCODING / 4] = {0};
    available = MIN(available, sizeof words);
    memcpy(words, bytes, available);

    struct disassembly result = {.first_word = words[0]};
    char text[sizeof result.text];
    pthread_mutex_lock(&lock);
    result.size = (unsigned)LLVMDisasmInstruction(context_for(target, lanes), (uint8_t *)words,
                                                  available, 0, text, sizeof text);
    pthread_mutex_unlock(&lock);

    if (result.size) {
        result.last_word = words[result.size / 4 - 1];
        snprintf(result.text, sizeof result.text, "%s", text + strspn(text, "\t "));
    } else {
        snprintf(result.text, sizeof result.text, ".long %#010x", words[0]);
    }
    return result;
}

bool disassemble_at(const struct gpu *gpu, unsigned lanes, uint64_t address,
                    struct disassembly *result)
{
    struct mapping mapping;
    if (address % 4 != 0 || !memory_find_mapping(gpu, address, &mapping))
        return false;
    uint64_t offset = address - mapping.start;
    *result = disassemble(&gpu->target, lanes, mapping.host + offset, mapping.size - offset);
    return true;
}
