#ifndef GRAPH_H
#define GRAPH_H

/* The distance where there is no path. Two of them can be added without overflow. */
#define NO_PATH 1000000000

#endif
