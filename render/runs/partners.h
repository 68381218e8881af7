/* Finds a group's subject on the other side of a comparison. */
#pragma once

#include "runs/runs.h"

/* The group with the subject of `group`, among `family` and its next subjects; or NULL. A side's
 * subjects lose the words that they all share, and a side with one has no name for it, so the paths
 * speak where the names differ. */
const Group *partner_of(const Group *group, const Group *family);
