#ifndef NODE_H
#define NODE_H

/* A node of a tree. The root has no parent. */
struct node {
    const struct node *parent;
    int depth;
};

#endif
