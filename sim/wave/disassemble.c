/* LLVM knows every generation's encodings, so the simulator needs to know few. */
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

/* Returns the instruction's size, or 0. */
static unsigned decode(LLVMDisasmContextRef context, uint32_t *words, uint64_t available,
                       char text[DISASSEMBLY_BYTES])
{
    char indented[DISASSEMBLY_BYTES];
    size_t size =
        LLVMDisasmInstruction(context, (uint8_t *)words, available, 0, indented, sizeof indented);
    snprintf(text, DISASSEMBLY_BYTES, "%s", size ? indented + strspn(indented, "\t ") : "");
    /* LLVM may append what it thought of another encoding that it tried first. */
    char *comment = strstr(text, " ; Error:");
    if (comment)
        *comment = '\0';
    return (unsigned)size;
}

/* From version 21, LLVM may reject a v_cmpx in two words whose destination field is not EXEC. That
 * field is ignored from gfx10 on, and before that names a second destination. */
static unsigned decode_cmpx(LLVMDisasmContextRef context, const uint32_t *words, uint64_t available,
                            char text[DISASSEMBLY_BYTES])
{
    const uint32_t gfx8_prefix = 0xd0, gfx10_prefix = 0xd4, exec = 0x7e, v_cmp_f_f32 = 0xd0400000;
    uint32_t prefix = words[0] >> 24, changed[LONGEST_ENCODING / 4];
    if (prefix != gfx8_prefix && prefix != gfx10_prefix)
        return 0;
    memcpy(changed, words, sizeof changed);
    changed[0] = with_field(words[0], 0, 8, exec);
    unsigned size = decode(context, changed, available, text);
    if (!after_prefix(text, "v_cmpx_"))
        return 0;
    if (prefix == gfx10_prefix)
        return size;

    /* Another comparison gives the destination's name. */
    char other[DISASSEMBLY_BYTES], sources[DISASSEMBLY_BYTES];
    uint32_t comparison[] = {with_field(v_cmp_f_f32, 0, 8, words[0]), 0};
    if (!decode(context, comparison, sizeof comparison, other))
        return 0;
    const char *destination = other + strcspn(other, " ");
    size_t name_length = strcspn(text, " ");
    snprintf(sources, sizeof sources, "%s", text + strcspn(text, ","));
    snprintf(text + name_length, DISASSEMBLY_BYTES - name_length, "%.*s%s",
             (int)strcspn(destination, ","), destination, sources);
    return size;
}

/* In v_fma_mixlo_f16 and v_fma_mixhi_f16, LLVM 21 takes a DPP control from 128 to 255 for the code
 * of a constant, and misprints it, takes the next word too, or crashes. So it is shown a lower one.
 */
static void hide_dpp_control(uint32_t *words)
{
    const uint32_t vop3p_prefix = 0xcc, dpp = 0xfa, dpp8 = 0xe9, dpp8_fi = 0xea;
    uint32_t source = bit_field(words[1], 0, 9);
    if (words[0] >> 24 == vop3p_prefix && (source == dpp || source == dpp8 || source == dpp8_fi))
        words[2] &= ~(128U << 8);
}

struct disassembly disassemble(const struct target *target, unsigned lanes, const void *bytes,
                               uint64_t available)
{
    uint32_t words[LONGEST_ENCODING / 4] = {0};
    available = MIN(available, sizeof words);
    memcpy(words, bytes, available);

    struct disassembly result = {.first_word = words[0], .second_word = words[1]};
    hide_dpp_control(words);
    pthread_mutex_lock(&lock);
    LLVMDisasmContextRef context = context_for(target, lanes);
    result.size = decode(context, words, available, result.text);
    if (!result.size)
        result.size = decode_cmpx(context, words, available, result.text);
    pthread_mutex_unlock(&lock);

    if (result.size)
        memcpy(&result.last_word, (const char *)bytes + result.size - 4, sizeof result.last_word);
    else
        snprintf(result.text, sizeof result.text, ".long %#010x", words[0]);
    return result;
}

bool disassemble_at(const struct gpu *gpu, unsigned lanes, uint64_t address,
                    struct disassembly *result)
{
    struct mapping mapping;
    if (address % 4 != 0 || !memory_find_mapping(gpu, address, false, &mapping))
        return false;
    uint64_t offset = address - mapping.start;
    *result = disassemble(&gpu->target, lanes, mapping.host + offset, mapping.size - offset);
    return true;
}
