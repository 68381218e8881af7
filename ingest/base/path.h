/* Parts of paths, by their text alone. A folder is empty or ends in a slash. */
#pragma once

#include "base/str.h"

/* `path` without its last part. */
Str path_folder(Str path);

/* The folder that holds `folder`; empty at the top. */
Str path_parent(Str folder);

/* The last part of `path` without its extension and any ".gz". */
Str path_stem(Str path);

/* Whether `glob` matches the end of `path`, in whole parts, with or without a final ".gz". */
bool path_matches(Str path, Str glob);

/* Takes the next glob from a list that commas or spaces separate; empty at the end. */
Str take_glob(Str *list);

/* Takes the next run of letters, or of digits without its leading zeros; "k6" is one word. */
Str take_name_word(Str *rest);
