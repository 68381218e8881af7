/* What the steps of a comparison record: its caveats, and the reasons for its verdict. */
#pragma once

#include "compare/compare.h"

/* The sensitivity of a comparison that a doubt has stopped. */
#define ANY_RISE_COULD_HIDE "Until that is settled, a rise of any size could hide."

#define compare_text(comparison, ...) arena_printf(&(comparison)->arena, __VA_ARGS__)

void compare_caveat(Comparison *comparison, Code code, Str text);

/* Adds the caveats of one side; one that both sides have is listed once. */
void compare_adopt_caveats(Comparison *comparison, const Caveats caveats[SIDE_COUNT]);

/* Adds a reason, and returns whether it stands: false when it was waived. */
bool compare_reason(Comparison *comparison, Code code, Str text);

bool compare_is_waived(const Comparison *comparison, Code code);

/* What a rule of the gate has found, in whole sentences. All are empty when it does not apply. */
typedef struct {
    Str text;     /* the reason */
    Str headline; /* used if the verdict is this rule's */
    Str advice;   /* what would decide, for a doubt */
} Breach;

#define NO_BREACH ((Breach){{0}, {0}, {0}})

/* The name of a subject or a function, cut to suit a sentence. */
const char *subject_label(Comparison *comparison, Str name);

/* The threshold in percent, without the sign. */
static inline Spelled spell_threshold(const Comparison *comparison)
{
    return spell_number(comparison->options.threshold * 100);
}
