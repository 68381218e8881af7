/* Reads the captures that a write-up could cite: those named, or else those beside it. They are
 * kept apart from the write-up's own evidence. Beside it, a file that cannot be read is passed over
 * in silence. */
#pragma once

#include "cli/files/read_writeup.h"

/* Looks the write-up's plain numbers up in `inputs`, or with none in the captures beside it. */
bool citing_find_citations(Citing *citing, const Options *options, const Texts *inputs,
                           Suggestions *suggestions, Error *err);

/* The same for the messages of the `uncited` problems alone. */
void citing_suggest(Citing *citing, const Options *options);
