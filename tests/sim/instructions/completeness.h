#ifndef TEST_COMPLETENESS_H
#define TEST_COMPLETENESS_H

/* For the rig's target, before its first family. */
void completeness_start(void);
/* Runs as a family does, after all of them. Each mnemonic is a case. */
void completeness_check(void);

#endif
