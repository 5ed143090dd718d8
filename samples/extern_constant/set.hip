/* Sets the constant, of which this file sees only the declaration. */
#include "line.h"

extern "C" hipError_t set_line(int slope, int offset)
{
    const int values[] = {slope, offset};
    /* On the host the name is only a handle, by which the runtime finds the GPU's copy. */
    return hipMemcpyToSymbol(HIP_SYMBOL(line::coefficients), values, sizeof(values));
}
