#ifndef WINDOW_H
#define WINDOW_H

/* How many neighbouring inputs make one output. */
#define WINDOW 31

#endif
