/* A policy in words and as JSON. */
#ifndef PQB_HOST_IMAGE_POLICY_POLICY_DESCRIBE_H
#define PQB_HOST_IMAGE_POLICY_POLICY_DESCRIBE_H

#include <jansson.h>

#include "host/base/buffer.h"
#include "lib/policy/policy.h"

/* "cold" or "warm". */
const char *policy_wake_name(unsigned wake);

/* A new object with every setting of a valid policy. docs/reference/policy.md lists its keys. */
json_t *policy_json(const pqb_policy *policy);

/* Appends a valid policy's decision table and settings, as lines of text. */
void policy_describe(const pqb_policy *policy, buffer *text);

typedef struct {
    char text[sizeof(((pqb_policy *)NULL)->name)];
} policy_title;

/* The name that the policy's file gave. The stored one may end with a ticket's limit. */
policy_title policy_name(const pqb_policy *policy);

#endif
