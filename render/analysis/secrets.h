/* Where secrets stand in text, as PCRE2 patterns whose match is the secret alone. */
#pragma once

#include "base/str.h"

/* What takes the place of a secret, and of a user's name. No rule matches either. */
#define REDACTED_WORD "REDACTED"
#define REDACTED_USER "USER"

typedef struct {
    const char *hint; /* every text that matches holds this, which spares most names the search */
    const char *pattern;
} SecretRule;

/* To be applied in order. */
extern const SecretRule credential_rules[];
extern const size_t credential_rule_count;

/* Matches the user's name in the path of a home directory. */
extern const char home_pattern[];

/* Matches the name of a setting, label or variable whose value is a credential. */
extern const char secret_name_pattern[];
