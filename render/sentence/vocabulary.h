/* The English that flamecite understands in a sentence about a measurement. Every word that has a
 * meaning is a row of the tables in vocabulary.c, or a direction of facts/direction.c. */
#pragma once

#include "base/names.h"

/* What a word says is measured. A fact has senses too, read from its title by the same tables. */
typedef uint64_t Senses;

#define SENSE(bit) ((Senses)1 << (bit))

/* Things that are measured. */
#define OF_TIME SENSE(0)
#define OF_LATENCY SENSE(1)
#define OF_CPU SENSE(2)
#define OF_WALL SENSE(3)
#define OF_ALLOCATED SENSE(4)
#define OF_LIVE SENSE(5)
#define OF_LOCKS SENSE(6)
#define OF_BLOCKED SENSE(7)
#define OF_GOROUTINES SENSE(8)
#define OF_DATABASE SENSE(9)
#define OF_RATE SENSE(10)
#define OF_REQUESTS SENSE(11)
#define OF_ERRORS SENSE(12)
#define OF_DROPPED SENSE(13)
#define OF_RECEIVED SENSE(14)
#define OF_CALLS SENSE(15)
#define OF_ROWS SENSE(16)
#define OF_LOOPS SENSE(17)
#define OF_BLOCKS SENSE(18)
#define OF_SAMPLES SENSE(19)
#define OF_IDLE SENSE(20)
#define OF_DURATION SENSE(21)
#define OF_RUNS SENSE(22)
#define OF_INSTRUCTIONS SENSE(23)
#define OF_SPILLED SENSE(24)
#define OF_COST SENSE(25)
#define OF_SUCCESSES SENSE(26)
#define THINGS (SENSE(32) - 1)

/* What narrows a thing. A fact that has one of these is meant only where the words have it too. */
#define PER_REQUEST SENSE(32)
#define PER_CALL SENSE(33)
#define PER_RUN SENSE(34)
#define ONLY_SELF SENSE(35)
#define ONLY_REMOVED SENSE(36)
#define ONLY_EXPECTED SENSE(37)
#define ONLY_PLANNING SENSE(38)
#define ONLY_BAND SENSE(39)
#define ONLY_LOWEST SENSE(40)
#define ONLY_HIGHEST SENSE(41)
#define ONLY_TAIL SENSE(42)
#define ONLY_HIT SENSE(43)
#define ONLY_READ SENSE(44)
#define ONLY_CHECKS SENSE(45)
#define WITH_CALLEES SENSE(46)
#define ONLY_RETURNED SENSE(47)
#define ALL_SUBJECTS SENSE(48)
#define ELSEWHERE SENSE(49) /* of another time or system, which no fact is */
#define QUALIFIERS (~THINGS)

/* A statistic is a percentile from 0 to 100, or one of these. */
#define NO_STATISTIC 0.0
#define STATISTIC_MEAN (-1.0)
#define STATISTIC_MIN (-2.0)
#define STATISTIC_MAX (-3.0)

/* The part that a word plays. */
typedef enum {
    WORD_OTHER,
    WORD_NUMBER,
    WORD_NAME, /* code, or a word that is spelled like code */
    WORD_MEASURE,
    WORD_BEFORE, /* names a side */
    WORD_AFTER,
    WORD_THE_CHANGE, /* "fix", which makes a side of "before the" */
    WORD_UP,
    WORD_DOWN,
    WORD_BETTER,
    WORD_WORSE,
    WORD_DIFFERENCE, /* a change with no direction */
    WORD_GOAL,
    WORD_SETTING,
    WORD_GUESS,
    WORD_MEASURED,
    WORD_FILLER, /* changes nothing: "only", "its" */
    WORD_THE,
    WORD_VERB, /* joins what is measured to its value: "is", "takes" */
    WORD_PREPOSITION,
    WORD_FROM,
    WORD_TO,
    WORD_BY,
    WORD_AND,
    WORD_CONTRAST, /* what follows is something else: "against", "than" */
    WORD_DOUBT,    /* the sentence may not mean what it seems to: "not", "if" */
    WORD_COMMA,
    WORD_OPEN,
    WORD_CLOSE,
    WORD_CLAUSE, /* starts another clause */
    WORD_STOP,   /* ends a sentence */
} WordRole;

typedef struct {
    WordRole role;
    Senses senses;
    double statistic;
    bool is_weak; /* it often means something else, and so never proves a sentence wrong */
} Meaning;

/* The most words in a phrase of the tables. */
#define LONGEST_PHRASE 4

typedef struct {
    Names phrases;
    VEC(const Meaning *) meanings; /* by phrase */
} Vocabulary;

void vocabulary_init(Vocabulary *vocabulary);
void vocabulary_free(Vocabulary *vocabulary);

/* The meaning of lower-case words with one space between them, or NULL. */
const Meaning *vocabulary_find(const Vocabulary *vocabulary, Str phrase);

/* Whether people say `word` for the function or the plan's node called `name`, as "GC". */
bool is_nickname(Str word, Str name);

/* Whether `word` names a side when it labels something, as "old" does in old.txt or a heading. */
bool is_side_label(Str word);

/* Whether `word` stands for the program after a side, as in "the patched build". */
bool is_program_noun(Str word);

/* Whether `word` makes a name of the one before it, as in "the billing service". */
bool is_system_noun(Str word);

/* Whether `word` often stands where the name of a service could, as "it" and "users" do. */
bool is_common_word(Str word);

/* Whether `word` is "GET" or the like, which many endpoints share. */
bool is_http_method(Str word);

/* Whether a number after `word` names something, as in "line 38". */
bool is_label(Str word);
