/* Shell prompts, which come along when a capture is copied from a terminal. */
#pragma once

#include "base/str.h"

/* True for a prompt, with or without its command, and for the line that a login prints. */
bool is_prompt(Str line);
