/* Follows the host's code from where a call returns, until the register with its result is read or
 * overwritten. Whatever is not understood counts as a read. */
#include "check/hip/result.h"

#ifdef __x86_64__
#include <execinfo.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <pthread.h>

#include "common/util.h"

enum {
    LONGEST_INSTRUCTION = 15,
    MOST_INSTRUCTIONS = 512,
    MOST_FRAMES = 24,
};

struct search {
    LLVMDisasmContextRef llvm;
    void *const *end_of_returns;
    int instructions_left;
};

static bool names_result(const char *operands)
{
    return strstr(operands, "%rax") || strstr(operands, "%eax") || strstr(operands, "%ax") ||
           strstr(operands, "%al") || strstr(operands, "%ah");
}

/* Returns the destination, which comes last, if the instruction only writes to it. */
static const char *cut_off_destination(const char *name, char *operands)
{
    char *comma = strrchr(operands, ',');
    if (after_any_prefix(name, "pop set"))
        comma = operands;
    else if (!comma || !after_any_prefix(name, "mov lea cvt vmov vcvt") || strchr(comma, ')'))
        return "";
    const char *destination = comma + 1 + strspn(comma + 1, " ");
    if (*destination != '%')
        return "";
    *comma = '\0';
    return destination;
}

static const uint8_t *jump_target(const uint8_t *next, size_t size)
{
    int32_t distance;
    if (size <= sizeof distance)
        return next + (int8_t)next[-1];
    memcpy(&distance, next - sizeof distance, sizeof distance);
    return next + distance;
}

/* The returns are those of the function that holds the code, and of its callers. */
static bool is_lost_from(struct search *search, const uint8_t *code, void *const *returns)
{
    while (search->instructions_left-- > 0) {
        char text[128], name[sizeof text] = "";
        size_t size = LLVMDisasmInstruction(search->llvm, (uint8_t *)code, LONGEST_INSTRUCTION, 0,
                                            text, sizeof text);
        if (size == 0)
            return false;
        code += size;
        text[strcspn(text, "#")] = '\0';
        char *operands = text + strspn(text, "\t ");
        size_t length = strcspn(operands, "\t ");
        memcpy(name, operands, length);
        operands += length;

        const char *destination = cut_off_destination(name, operands);
        if (after_prefix(name, "nop"))
            continue;
        if (after_prefix(name, "xor") && strstr(operands, "%eax, %eax"))
            return true;
        if (names_result(operands) ||
            after_any_prefix(name, "clt cwt cqt cbt mul div idiv imul cmpxchg lock rep stos sys "
                                   "cpuid notrack int ud"))
            return false;
        if (names_result(destination) || after_prefix(name, "call"))
            return true;

        if (after_prefix(name, "ret")) {
            if (returns == search->end_of_returns)
                return false;
            code = *returns++;
        } else if (*name == 'j' && strchr(operands, '*')) {
            return strstr(operands, "(%rip)"); /* a tail call of a library's function */
        } else if (after_prefix(name, "jmp")) {
            code = jump_target(code, size);
        } else if (*name == 'j' && !is_lost_from(search, jump_target(code, size), returns)) {
            return false;
        }
    }
    return false;
}

static void prepare_llvm(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeDisassembler();
}

bool result_is_ignored(const void *return_address)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_llvm);

    void *returns[MOST_FRAMES];
    int count = backtrace(returns, MOST_FRAMES), inner = 0;
    while (inner < count && returns[inner++] != return_address)
        ;
    struct search search = {LLVMCreateDisasm("x86_64-linux-gnu", NULL, 0, NULL, NULL),
                            returns + count, MOST_INSTRUCTIONS};
    if (!search.llvm)
        return false;
    bool is_ignored = is_lost_from(&search, return_address, returns + inner);
    LLVMDisasmDispose(search.llvm);
    return is_ignored;
}
#else
bool result_is_ignored(const void *return_address)
{
    (void)return_address;
    return false;
}
#endif
