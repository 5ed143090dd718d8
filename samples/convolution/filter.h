#ifndef FILTER_H
#define FILTER_H

#define RADIUS 2
#define FILTER_SIDE (2 * RADIUS + 1)

#endif
