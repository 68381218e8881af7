/* The release, as --version, reports and packages name it. */
#pragma once

#define FLAMECITE_VERSION "0.2.0"
