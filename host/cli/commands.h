/* Every command, in the order of `pqboot --help`. Each is defined in host/cli/commands/. */
#ifndef PQB_HOST_COMMANDS_H
#define PQB_HOST_COMMANDS_H

#include "host/cli/cli.h"

/* clang-format off */
#define FLEET_COMMANDS(X) X(serve) X(enroll) X(revoke) X(release) X(threat) X(fleet) \
    X(label) X(history) X(audit) X(settings) \
    X(token_create) X(token_list) X(token_revoke)
#define COMMANDS(X) \
    /* signing */ \
    X(keygen) X(sign) X(bundle) X(verify) X(inspect) X(patch) \
    \
    /* devices */ \
    X(layout) \
    X(provision) \
    X(run) \
    X(attest) \
    \
    /* fleets */ \
    FLEET_COMMANDS(X) \
    \
    /* installing */ \
    X(manual) X(completion) \
    \
    /* policies */ \
    X(policy_check) \
    X(policy_explain) \
    X(policy_show) \
    \
    /* measuring */ \
    X(bench) \
    \
    /* evaluating */ \
    X(evaluate) \
    X(project) \
    X(paper)
/* clang-format on */

#define DECLARE_COMMAND(name) extern const cli_command name##_command;
COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND

/* The commands of this program, and then NULL. Each file of host/cli/programs/ defines it. */
#define LIST_COMMAND(name) &name##_command,
extern const cli_command *const cli_commands[];

#endif
