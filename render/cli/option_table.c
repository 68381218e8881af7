#include "cli/options.h"

#define ON(command) (1U << COMMAND_##command)
#define EVERY ((1U << COMMAND_COUNT) - 1)
#define PROFILING                                                                                \
    (ON(REPORT) | ON(DIFF) | ON(TREND) | ON(SUMMARY) | ON(TOP) | ON(SHOW) | ON(FOLD) | ON(SVG) | \
     ON(CONVERT) | ON(DRAFT))
#define READING (PROFILING | ON(INSPECT) | ON(CITE) | ON(CHECK))
#define FIELD(name) offsetof(Options, name)

const Command commands[COMMAND_COUNT] = {
    {"report", "INPUT... [-o FILE]", "Write one offline HTML report",
     "Reads profiles, load tests, benchmarks, traces and SQL statistics, and writes report.html. "
     "If an input is Markdown, it is the write-up: its citations are checked and the files that it "
     "cites are read too. An output that ends in .md is text to paste into a tracker.",
     "# Everything that an investigation left in a folder\n"
     "flamecite report prof/\n"
     "# A write-up, with every number checked\n"
     "flamecite report notes.md -o ticket.html\n"
     "# The same as Markdown, for GitHub, GitLab or Jira\n"
     "flamecite report notes.md -o ticket.md\n"},
    {"diff", "BEFORE AFTER\n--before INPUT... --after INPUT...",
     "Compare two sets of runs, telling noise from news",
     "Gives a verdict from the load results, the benchmarks or else the profiles, and lists the "
     "functions and statements that changed. A two-column folded file is a complete input.",
     "# Two profiles\n"
     "flamecite diff old.pprof new.pprof\n"
     "# Gate a merge, and leave a summary for the pull request\n"
     "flamecite diff before/ after/ --gate -o summary.md\n"},
    {"trend", "INPUT... [--by time|rate|commit] [-o FILE]",
     "Find the leak, the knee, or the commit that did it",
     "Follows every measure and function along snapshots of a process, the steps of a ramp, or a "
     "history of commits. Earlier reports are inputs too.",
     "# What is growing?\n"
     "flamecite trend heap-*.pb.gz\n"
     "# When did it start, and is the newest commit worse?\n"
     "flamecite trend nightly/ --gate -o trend.html\n"},
    {"cite", "WRITEUP.md [INPUT...]", "Turn a write-up's plain numbers into citations",
     "Links each number that its value and the words around it lead to, and lists those that it "
     "leaves. Without inputs, it uses the captures beside the write-up. The earlier text is kept "
     "as WRITEUP.md.bak.",
     "flamecite cite notes.md\n"
     "# See what it would do, and change nothing\n"
     "flamecite cite notes.md before/ after/ --json\n"},
    {"check", "WRITEUP.md", "Check a write-up's citations",
     "Reports every measurement that is not cited or disagrees with its capture, in one pass.",
     "flamecite check notes.md\n"
     "# Correct the values after a new run\n"
     "flamecite check notes.md --fix\n"},
    {"draft", "INPUT... [--before INPUT...] [-o FILE]", "Start a write-up, with the figures cited",
     "Prints Markdown that already passes check, with prompts for what only a person knows.",
     "flamecite draft prof/ -o notes.md\n"
     "flamecite draft after/ --before before/ -o notes.md\n"},
    {"summary", "INPUT...", "Say what the captures show, and what to try first",
     "Prints a headline and at most five findings, ranked by what mending each could save. Each "
     "is a candidate, with the experiment that would confirm it.",
     "flamecite summary prof/\n"
     "# When the guess at your own code is wrong\n"
     "flamecite summary cpu.pprof --own 'acme/'\n"},
    {"top", "INPUT...", "List the hot functions",
     "Self is the cost of a function's own lines, and total includes what it calls. Own includes "
     "only the libraries and runtime that it calls.",
     "flamecite top cpu.pprof\n"
     "# By total cost, in stacks that touch the database\n"
     "flamecite top prof/ --sort total --focus 'sql|pg'\n"},
    {"show", "PATTERN INPUT...", "Show a function's callers, callees and lines",
     "PATTERN is a function's whole name, or else a regular expression. With --source, each line "
     "of its code has its self and total cost.",
     "flamecite show buildCSV cpu.pprof --source .\n"
     "# Where a function allocates\n"
     "flamecite show 'Cache.*Get' heap.pprof --metric alloc_space --source .\n"},
    {"inspect", "INPUT...", "Say what each file is and holds",
     "Shows each file's format, figures and caveats, what was skipped or ignored, and how the "
     "files are grouped into runs.",
     "flamecite inspect prof/\n"
     "flamecite inspect k6.json --json\n"},
    {"fold", "INPUT...", "Print folded stacks",
     "Prints one line for each stack, root first, then its weight. Time is in nanoseconds. Idle "
     "samples are kept, and nothing is redacted.",
     "perf script | flamecite fold --by-thread | flamegraph.pl > cpu.svg\n"
     "flamecite fold recording.jfr --count\n"},
    {"svg", "INPUT... [-o FILE]", "Draw one standalone, interactive flamegraph",
     "Writes to standard output by default, and takes the common options of flamegraph.pl. A "
     "two-column folded file gives a differential graph.",
     "flamecite svg cpu.cpuprofile -o cpu.svg\n"
     "stackcollapse-perf.pl perf.txt | flamecite svg --title Checkout > cpu.svg\n"},
    {"convert", "INPUT... --to pprof|speedscope|folded -o FILE", "Convert and merge profiles",
     "Keeps metrics, units, files, lines and labels wherever the target has room. Idle samples "
     "are kept, and nothing is redacted.",
     "flamecite convert recording.jfr --to pprof -o cpu.pb.gz\n"
     "# Merge a fleet's profiles\n"
     "flamecite convert hosts/ --to speedscope -o all.json\n"},
    {"verify", "REPORT.html [--against DIR]", "Check a report against its own data",
     "Recomputes every figure from the embedded data and compares it with the visible text. This "
     "proves that a report is consistent, not who made it.",
     "flamecite verify report.html\n"
     "# Also read the original captures again\n"
     "flamecite verify report.html --against prof/\n"},
    {"extract", "REPORT.html -o DIR", "Take the write-up and data out of a report",
     "Gives back the write-up, the data, and any originals that report --attach embedded.",
     "flamecite extract report.html -o unpacked/\n"},
};

const Option option_table[] = {
    {"output", "FILE", "Where to write; - is standard output", FIELD(output), VALUE_TEXT,
     ON(REPORT) | ON(DRAFT) | ON(FOLD) | ON(SVG) | ON(CONVERT), 'o'},
    {"output", "FILE", "Also write HTML, or .svg, .md or .json by extension", FIELD(output),
     VALUE_TEXT, ON(DIFF), 'o'},
    {"output", "FILE", "Also write HTML, or .md or .json by extension", FIELD(output), VALUE_TEXT,
     ON(TREND), 'o'},
    {"output", "DIR", "The folder to write in", FIELD(output), VALUE_TEXT, ON(EXTRACT), 'o'},
    {"json", NULL, "Print JSON", FIELD(json), VALUE_NONE,
     ON(DIFF) | ON(TREND) | ON(CITE) | ON(CHECK) | ON(SUMMARY) | ON(TOP) | ON(SHOW) | ON(INSPECT) |
         ON(VERIFY),
     0},
    {"title", "TEXT", "The title", FIELD(title), VALUE_TEXT,
     ON(REPORT) | ON(DIFF) | ON(TREND) | ON(SVG), 0},

    {"draft", NULL, "Write the report despite citation errors, stamped as a draft", FIELD(draft),
     VALUE_NONE, ON(REPORT), 0},
    {"attach", NULL, "Embed the original files, which are not redacted", FIELD(attach), VALUE_NONE,
     ON(REPORT), 0},
    {"fix", NULL, "Correct mismatched values in place", FIELD(fix), VALUE_NONE, ON(CHECK), 0},
    {"strict", NULL, "Make errors of the write-up's warnings", FIELD(strict), VALUE_NONE,
     ON(REPORT) | ON(CHECK), 0},
    {"root", "DIR", "Let the write-up read files under DIR", FIELD(root), VALUE_TEXT,
     ON(REPORT) | ON(CITE) | ON(CHECK) | ON(DRAFT), 0},
    {"template", "FILE", "analysis, attribution, comparison, or a file of your own",
     FIELD(template), VALUE_TEXT, ON(DRAFT), 0},
    {"against", "DIR", "Compare with the original captures in DIR", FIELD(against), VALUE_TEXT,
     ON(VERIFY), 0},

    {"by", "time|rate|commit", "What orders the series (default: inferred)", FIELD(by), VALUE_TEXT,
     ON(TREND), 0},
    {"before", "INPUT...", "The baseline", FIELD(before), VALUE_INPUTS, ON(DIFF) | ON(DRAFT), 0},
    {"after", "INPUT...", "The changed side", FIELD(after), VALUE_INPUTS, ON(DIFF), 0},
    {"gate", NULL, "Exit 1 for a regression and 3 when undecided", FIELD(gate), VALUE_NONE,
     ON(DIFF) | ON(TREND), 0},
    {"threshold", "PERCENT", "The smallest change that matters (default 5)", FIELD(threshold),
     VALUE_NUMBER, ON(DIFF) | ON(TREND), 0},
    {"percentile", "NAME", "The percentile that the verdict rests on (default p95)",
     FIELD(percentile), VALUE_TEXT, ON(DIFF), 0},
    {"basis", "request|work|majority|second|total|share", "What costs are compared against",
     FIELD(basis), VALUE_TEXT, ON(DIFF) | ON(SVG), 0},
    {"waive", "CODE=REASON", "Pass over a reason code; always printed", FIELD(waive), VALUE_TEXTS,
     ON(DIFF), 0},

    {"limit", "N", "How many functions to list; 0 is all", FIELD(limit), VALUE_WHOLE,
     ON(TOP) | ON(SHOW) | ON(DIFF), 0},
    {"sort", "self|total|own", "The cost to rank by (default self)", FIELD(sort), VALUE_TEXT,
     ON(TOP), 0},

    {"count", NULL, "Print sample counts instead of weights", FIELD(count), VALUE_NONE, ON(FOLD),
     0},
    {"by-thread", NULL, "Start each stack with its thread's name", FIELD(by_thread), VALUE_NONE,
     ON(FOLD), 0},
    {"pid", NULL, "The same, with the process id", FIELD(pid), VALUE_NONE, ON(FOLD), 0},
    {"tid", NULL, "The same, with the process and thread ids", FIELD(tid), VALUE_NONE, ON(FOLD), 0},
    {"kernel", NULL, "Mark kernel frames with _[k]", FIELD(kernel), VALUE_NONE, ON(FOLD), 0},
    {"jit", NULL, "Mark JIT frames with _[j]", FIELD(jit), VALUE_NONE, ON(FOLD), 0},
    {"all", NULL, "Both --kernel and --jit", FIELD(all), VALUE_NONE, ON(FOLD), 0},
    {"event-filter", "NAME", "The same as --metric", FIELD(filter.metric), VALUE_STR, ON(FOLD), 0},

    {"subtitle", "TEXT", "A second line of title", FIELD(subtitle), VALUE_TEXT, ON(SVG), 0},
    {"width", "PIXELS", "The picture's width (default 1200)", FIELD(width), VALUE_NUMBER, ON(SVG),
     0},
    {"height", "PIXELS", "The height of a frame (default 16)", FIELD(height), VALUE_NUMBER, ON(SVG),
     0},
    {"minwidth", "PIXELS", "Leave out narrower frames; may be a percentage (default 0.1)",
     FIELD(minwidth), VALUE_TEXT, ON(SVG), 0},
    {"fontsize", "PIXELS", "The size of text (default 12)", FIELD(fontsize), VALUE_NUMBER, ON(SVG),
     0},
    {"countname", "TEXT", "The unit of weights that have none", FIELD(countname), VALUE_TEXT,
     ON(SVG), 0},
    {"colors", "NAME", "A palette of flamegraph.pl, such as hot, mem, io or java", FIELD(colors),
     VALUE_TEXT, ON(SVG), 0},
    {"color", "NAME", "The same as --colors", FIELD(colors), VALUE_TEXT, ON(SVG), 0},
    {"hash", NULL, "Colour by name, with the hot palette unless --colors names one", FIELD(hash),
     VALUE_NONE, ON(SVG), 0},
    {"reverse", NULL, "Merge stacks from the leaf", FIELD(reverse), VALUE_NONE, ON(SVG), 0},
    {"inverted", NULL, "Put the root at the top", FIELD(inverted), VALUE_NONE, ON(SVG), 0},
    {"flamechart", NULL, "Keep samples in order of time", FIELD(flamechart), VALUE_NONE, ON(SVG),
     0},
    {"negate", NULL, "Take the first of two columns as the after side", FIELD(negate), VALUE_NONE,
     ON(SVG), 0},

    {"to", "pprof|speedscope|folded", "The format to write", FIELD(to), VALUE_TEXT, ON(CONVERT), 0},

    {"metric", "NAME", "The metric to use, as inspect names it", FIELD(filter.metric), VALUE_STR,
     PROFILING, 0},
    {"focus", "PATTERN", "Keep only stacks with a matching function or file", FIELD(filter.focus),
     VALUE_STRS, PROFILING, 0},
    {"ignore", "PATTERN", "Drop stacks with a matching function or file", FIELD(filter.ignore),
     VALUE_STRS, PROFILING, 0},
    {"hide", "PATTERN", "Remove matching frames; their cost goes to the caller", FIELD(filter.hide),
     VALUE_STRS, PROFILING, 0},
    {"own", "PATTERN", "What counts as your own code", FIELD(filter.own), VALUE_STRS, PROFILING, 0},
    {"thread", "NAME", "Keep only this thread, by name or id", FIELD(filter.threads), VALUE_STRS,
     PROFILING, 0},
    {"label", "KEY=VALUE", "Keep only this label's samples, or one endpoint", FIELD(filter.labels),
     VALUE_STRS, PROFILING, 0},
    {"since", "TIME", "Start this long after each run's first sample, as 1.5s or 200ms",
     FIELD(filter.since_ns), VALUE_TIME, PROFILING, 0},
    {"until", "TIME", "Stop just before this time", FIELD(filter.until_ns), VALUE_TIME, PROFILING,
     0},
    {"keep-idle", NULL, "Count idle samples in shares", FIELD(filter.keep_idle), VALUE_NONE,
     PROFILING | ON(INSPECT), 0},

    {"source", "DIR", "The profiled code, for annotated source and source maps", FIELD(sources),
     VALUE_TEXTS, READING, 0},
    {"source-url", "TEMPLATE", "Link files and lines; takes {path}, {line} and {commit}",
     FIELD(source_url), VALUE_TEXT, ON(REPORT) | ON(DIFF) | ON(SHOW), 0},

    {"exact-names", NULL, "Keep names as the profiler wrote them", FIELD(exact_names), VALUE_NONE,
     READING, 0},
    {"format", "FORMAT", "Read inputs as this; \"flamecite help formats\" lists them",
     FIELD(format), VALUE_TEXT, READING, 0},
    {"set", "[GLOB:]KEY=VALUE", "State how a capture was made, as evidence.ini does", FIELD(sets),
     VALUE_TEXTS, READING, 0},
    {"redact", "PATTERN", "Also redact whatever matches", FIELD(redact), VALUE_TEXTS,
     READING & ~(ON(FOLD) | ON(CONVERT)), 0},
    {"no-redact", NULL, "Keep credentials, home folders and SQL literals", FIELD(no_redact),
     VALUE_NONE, READING, 0},
    {"jobs", "N", "Threads to use (default: one for each processor, up to 8)", FIELD(jobs),
     VALUE_WHOLE, READING | ON(VERIFY), 'j'},
    {"help", NULL, "Show this help", FIELD(help), VALUE_NONE, EVERY, 'h'},
};

const size_t option_count = COUNT_OF(option_table);
