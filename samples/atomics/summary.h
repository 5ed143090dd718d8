#ifndef SUMMARY_H
#define SUMMARY_H

struct summary {
    int positives;
    int lowest;
    float highest;
};

#endif
