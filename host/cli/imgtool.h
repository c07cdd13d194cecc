/* What to tell someone who types one of imgtool's commands or options that pqboot lacks. */
#ifndef PQB_HOST_CLI_IMGTOOL_H
#define PQB_HOST_CLI_IMGTOOL_H

/* The advice for an option, spelt as in "-k" or "--key", or NULL. With "" as `option`, the advice
 * for the command itself. */
const char *imgtool_advice(const char *command, const char *option);

#endif
