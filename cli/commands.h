/* The subcommands. Each takes its own name as argv[0] and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#define VERSION_LINE "armlet " ARMLET_VERSION "\n"

enum { EXIT_CANNOT_START = 125 };

int command_run(int argc, char **argv);
int command_build(int argc, char **argv);
int command_debug(int argc, char **argv);
int command_gdbserver(int argc, char **argv);
int command_test(int argc, char **argv);
int command_grade(int argc, char **argv);
int command_map(int argc, char **argv);

#endif
