/* Symbols as compilers and virtual machines write them. */
#pragma once

#include "base/buf.h"

/* Appends `name` to `tidy`, demangled and without offsets, hashes or generated numbers. */
void symbol_tidy(Str name, Buf *tidy);
