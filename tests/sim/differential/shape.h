/* What the generator and the harness agree on. */
#ifndef TEST_SHAPE_H
#define TEST_SHAPE_H

enum {
    INPUTS = 4, /* of each type */
    RESULTS = 16,
};

#endif
