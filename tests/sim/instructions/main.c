/* Compares instructions with what AMD's manuals say of them, on each instruction set.
 * Usage: instructions.test [TARGET [FAMILY [SEED]]] */
#include "completeness.h"
#include "family.h"

int main(int argc, char **argv)
{
    family_add("completeness", completeness_check);
    return run_families(argc, argv, completeness_start);
}
