/* The subcommands of hip-samples. Each parses its own arguments and returns the exit status. */
#ifndef COMMANDS_H
#define COMMANDS_H

int list_main(int argc, char **argv);
int run_main(int argc, char **argv);
int doctor_main(int argc, char **argv);
int copy_main(int argc, char **argv);

#endif
