#ifndef SIZES_H
#define SIZES_H

#define BLOCK_SIZE 256
/* A power of two, and no more than a wave. */
#define TILE_SIZE 16

#endif
