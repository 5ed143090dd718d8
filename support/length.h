#ifndef LENGTH_H
#define LENGTH_H

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#endif
