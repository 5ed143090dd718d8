/* Tests launches and packets, through queues in this process.
 * Usage: queues.test [TARGET [FAMILY [SEED]]] */
#include "../instructions/family.h"

int main(int argc, char **argv)
{
    return run_families(argc, argv, NULL);
}
