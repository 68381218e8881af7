/* The rules also meet function names and prose, so a word such as "token" is never enough: it must
 * be used as a key. Every scan that can fail is bounded, which keeps the work linear. */
#include "redact/secrets.h"

/* Starts the match, unless a placeholder, a variable, a parameter or a citation follows. */
#define SECRET                                                                               \
    "\\K(?!" REDACTED_WORD "|\\$(?-i:[A-Z_][A-Z_0-9]*+|\\d++)(?![\\w$])|\\$[{(]|\\?(?!\\w)|" \
    "\\[[^]\\n]{0,80}\\]\\()"

/* An unquoted argument. A quote or a semicolon within it is its own; one at its end is not. */
#define BARE "(?![\"'])(?:\\\\.|[^\\s`\"'\\\\;]|[\"'](?=\\w)|;(?=\\S))++"
#define QUOTED \
    "(?:\"" SECRET "(?:\\\\.|[^\"\\n])++|\\$?'" SECRET "[^'\\n]++|\\\\\"" SECRET "[^\"\\\\\\n]++)"
#define VALUE "(?:" QUOTED "|" SECRET BARE ")"

/* The rest of an argument whose opening quote is group 1. */
#define TO_QUOTE "(?:\\\\.|(?!\\1).)++"

/* Unlike a word of prose, a token has a digit, a mark or an inner capital, or is long. */
#define TOKEN "(?=[\\w.~+/-]{1,40}?(?-i:[\\d_=A-Z])|\\w{20})[\\w.~+/=:-]{6,}+"

#define SCHEME "(?:(?:bearer|basic|digest|token|negotiate|ntlm|api-?key)\\\\? ++)"

/* The end of a name: one with a sure word anywhere, or with a doubtful word as its last part. */
#define SURE_WORD                                                                                 \
    "(?:pass(?:word|wd|phrase)|secret|token(?!s|i[sz])|credential|(?<![a-z])creds|(?:api|access|" \
    "private|"                                                                                    \
    "account|license|signing|encryption)[_.-]?key|(?:store|key|db)pass|auth[_.-]?header)"
#define SECRET_NAME                                                                            \
    "(?:" SURE_WORD "[\\w.-]{0,40}+|(?<![a-z])(?:pass|pwd?|cred|auth|jwt|cookies?|dsn|bearer|" \
    "session(?:[_.-]?id)?|jsessionid)|(?<=\\w[_.-])(?:key|pat)|(?-i:(?<=[a-z])(?:Key|Pass|Pwd)))"

/* A name with a short word for a password as any part: PWD_DB, DB_PASS_PROD. */
#define VARIABLE_NAME \
    "(?-i:(?<![A-Za-z])(?:(?:PASS|PWD?|CRED|AUTH)_[A-Z0-9_]{1,40}+|pwd?_\\w{1,40}+))"

/* The end of an option's name that says that its value is about a secret, and is not one. */
#define NOT_ABOUT_IT "(?<!file|path|dir|stdin|env|name|type|prompt|url|sort-key)"

/* A count, a time or a switch, as a setting about secrets has. */
#define NO_FIGURE \
    "(?!(?:[\\d.,]{1,6}+ ?[a-z%]{0,3}|true|false|yes|no|none|null)(?![\\w!@#$%^&*+=-]))"

/* How people name a secret in a sentence, a table or a label. */
#define PASSWORD_WORD "(?<![a-z])(?:pass(?:word|wd|phrase)|pwd)"
#define SPOKEN_NAME                                                           \
    "(?:" PASSWORD_WORD "|(?<![a-z])(?:pass|secret|token|credentials?|creds|" \
    "(?:api|access|secret|private|license|signing)[ _-]?key))"

/* Among words, a secret stands out by mixing letters with digits or marks. So do a file, a call and
 * the name of an algorithm. */
#define WORD_PART "[^\\s`\"'|*<>()[\\]]"
#define ODD_WORD                                                                                 \
    NO_FIGURE "(?!\\S{0,40}?(?:sha-?\\d{1,3}|argon2|pbkdf2|base64|[her]s256|aes-?\\d{3}|oauth2|" \
              "utf-?8|md5)(?!\\d))"                                                              \
              "(?!\\S{1,80}\\.[a-z]{1,4}(?::\\d++)?(?![\\w!@#$%^&+=-])|https?:)"                 \
              "(?=" WORD_PART "{0,80}?[a-z])(?=" WORD_PART                                       \
              "{0,80}?(?:\\d|!|[@#$%^&+]\\w))" WORD_PART "{6,200}(?<![.,;:])(?!" WORD_PART       \
              "{0,200}\\()"

/* Emphasis, code and quotes around a name or a value. */
#define MARKS "[*_`\"']{0,3}+"

#define FLAG "(?<![^\\s\"'`])"
#define SAME_COMMAND "(?:\\\\\\n|[^\\n]){0,400}?\\s"

const SecretRule credential_rules[] = {
    {"-----BEGIN", "-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\\s*+" SECRET "(?:[^-`]|-(?!----))++"},

    /* Headers: as an argument, then anywhere. autocannon also takes NAME=VALUE. */
    {"-", "(?i)" FLAG "(?:-H|--headers?)[ =]*+([\"'])[\\w-]{0,40}?(?:auth|key|token|secret|cookie|"
          "session|signature|password|jwt)[\\w-]{0,40}+ *+[:=] *+" SCHEME "?+" SECRET TO_QUOTE},
    {"-H", "(?i)" FLAG "-H *+[\\w-]{0,40}?(?:auth|key|token|secret|cookie)[\\w-]{0,40}+[:=]"
           "(?:\\\\ )?+" SCHEME "?+" SECRET BARE},
    {"ation|ATION", "(?i)authorization\\\\?[\"']? ?[:=] *+\\\\?[\"']?(?:" SCHEME SECRET
                    "[^\\s\"'`\\\\]++|" SECRET TOKEN ")"},
    {"earer", "\\b[Bb]earer(?:\\\\? ++|%20)" SECRET TOKEN},
    {"ookie", "\\b[Cc]ookie[\"']?: *+[\"']?" SECRET "[\\w.-]{1,80}+=[^\"'`\\n]*+"},
    {": ",
     "(?i)(?:\\bx-[\\w-]{0,40}?(?:key|token|secret|auth)|api-?key|private-token): ++" SECRET TOKEN},

    /* URLs. A password may hold a slash or an at sign; a port and a path are no password. */
    {"://",
     "://" SECRET "(?:[^\\s/?#\"'`]{1,2000}|[\\w.%-]{0,80}+:(?!\\d++[/?#])[^\\s\"'`@]{1,200})"
     "(?=@[\\w[])"},
    {"@tcp(", "\\w:" SECRET "[^\\s\"'`]{1,200}(?=@tcp\\()"},
    {"=", "(?i)[?&;][\\w.-]{0,40}?(?:" SECRET_NAME "|(?<![a-z])(?:key|sig|signature|hmac|code|sid|"
          "appid|ticket))=" SECRET "[^\\s&;#\"'`<>)}]++"},
    {"hooks", "(?:hooks\\.slack\\.com/services|/api/webhooks)/" SECRET "[\\w/-]++"},

    /* Variables, properties and options: -e TOKEN=, PGPASSWORD=, -Ddb.password=, --token. */
    {"=", "(?i)([\"'])[\\w.-]{0,60}?" SECRET_NAME "=(?![\"'\\\\])" SECRET TO_QUOTE},
    {"=", "(?i)" SECRET_NAME "=(?![=>(])" VALUE},
    {"\"|'", "(?i)" SECRET_NAME "\\\\?[\"']? *+[:=] *+" QUOTED},
    {"= |: ", "(?im)^[ \\t]*+[\\w.-]{0,60}?" SURE_WORD "(?: *+=|:) ++(?![|>][+-]? *$)" SECRET
              "[^\\s`]++ *$"},
    {"-", "(?i)" FLAG "--?+(?!no-|ask-)[\\w.-]{0,40}?(?:" SURE_WORD "s?|(?<![a-z])(?:pass|auth|"
          "bearer|cookie|jwt)) ++(?!-)" VALUE},

    {"-", "(?i)" FLAG "--(?!no-|ask-)[\\w.-]{0,40}?" SECRET_NAME NOT_ABOUT_IT
          " ++(?!-)" NO_FIGURE VALUE},
    {"--key ", "(?i)" FLAG "--key ++" SECRET ODD_WORD},
    {"=", VARIABLE_NAME "="
                        "(?i)" NO_FIGURE VALUE},

    /* A variable that lists headers. Any of them may authenticate, under any name. */
    {"HEADER|header", "(?:(?<![A-Za-z])HEADERS?|(?<![a-z-])headers)(?:_[A-Z0-9_]{1,40}+)?(?:=|: "
                      "++(?=\\S{1,80}?[=:]))" VALUE},

    /* YAML: a key at any depth, a value on the next line, and a container's variables. */
    {":", "(?im)^[ \\t]*+(?:- ++)?(?:[\\w.-]{0,60}?(?:" SECRET_NAME "|" VARIABLE_NAME
          ")): ++" SECRET ODD_WORD},
    {":", "(?im)^[ \\t]*+(?:[-*>] ++)?" MARKS
          "(?:[a-z]{1,20}+ |(?-i:[A-Z_]{1,40}_))?" PASSWORD_WORD MARKS ":" MARKS " ++" MARKS
          "(?![|>])" SECRET NO_FIGURE "[^\\s`\"'*]++(?=" MARKS " *+(?:$|#))"},
    {":", "(?i)" SECRET_NAME ": ++[|>][+-]?+ *+\\n[ \\t]++" SECRET "(?!-----)\\S++"},
    {"value", "(?i)\\b(?:name|key)\"?: *+[\"']?[\\w.-]{0,60}?(?:" SECRET_NAME "|" VARIABLE_NAME
              "|authorization)[\"']?,?\\s{1,80}+\"?value\"?: *+"
              "(?:" QUOTED "|" SCHEME "?+" SECRET "[^\\s\"'},]++)"},

    /* Tables and sentences. */
    {"_", "(?i)(?:" SECRET_NAME "|" VARIABLE_NAME ")" MARKS " *+\\| *+" MARKS SECRET ODD_WORD},
    {"ass|ASS|wd|WD",
     "(?i)\\| *+" MARKS "(?:[a-z]{1,20}+ |(?-i:[A-Z_]{1,40}_))?" PASSWORD_WORD MARKS
     " *+\\| *+" MARKS SECRET NO_FIGURE "[^\\s|`*]{4,}+(?=" MARKS " *+\\|)"},
    {"ass|ASS|wd|WD|ecret|ECRET|oken|OKEN|red|RED|ey|EY",
     "(?i)" SPOKEN_NAME MARKS "(?: (?:for|of) (?:\\S{1,40}+ ){0,3}?\\S{1,40}?)?(?: ?[:=|]| "
     "(?:is|was)(?: now| (?:set|changed|reset) to)?| \\(| to)?" MARKS
     "(?: ++|(?<=[(:]))" MARKS SECRET ODD_WORD},

    /* user:password for curl, oha, hey and ab, and their cookies. */
    {"-", FLAG "(?:-[a-zA-Z]{0,3}[uU] *+|-[aAP] ++|--(?:proxy-)?user[ =]++)"
               "(?:([\"'])[^\\s:\"']{0,80}+:(?!//)" SECRET TO_QUOTE
               "|[^\\s:\"']{0,80}+:(?!//)" VALUE ")"},
    {"=", FLAG "-[bC] ++(?:([\"'])[\\w.-]{1,80}+=" SECRET TO_QUOTE "|[\\w.-]{1,80}+=" VALUE ")"},

    /* Short options that mean a password only to some programs. */
    {"-p", "\\b(?:mysql|mariadb|mycli|pt-)" SAME_COMMAND "-p" VALUE},
    {"-p", "\\b(?:mongo|sshpass|cqlsh|login\\b)" SAME_COMMAND "-p *+(?!-)" VALUE},
    {"-a", "\\b(?:redis-|valkey-|memtier_)" SAME_COMMAND "-a ++" VALUE},
    {"-P", "\\b(?:sqlcmd|bcp)\\b" SAME_COMMAND "-P *+" VALUE},
    {"p=", "\\bpt-[^\\n]{0,400}?[ ,]p=" SECRET "[^\\s,\"'`]++"},
    {"'", "\\b(?:IDENTIFIED (?:WITH \\w++ )?BY|PASSWORD) ++" QUOTED},

    /* Tokens that their issuers made recognisable. */
    {"eyJ|IA|AIza|ghp_|gho_|ghu_|ghs_|ghr_|npm_|k_live_|k_test_|github_pat_|glpat-|xox|sk-",
     "\\b(?:eyJ[\\w-]{8,2000}+\\.[\\w-]{8,}+\\.?[\\w-]*+|A[KS]IA[A-Z0-9]{16}\\b|AIza[\\w-]{35}|"
     "(?:gh[pousr]_|npm_|[sr]k_(?:live|test)_)[A-Za-z0-9]{20,}+|"
     "(?:github_pat_|glpat-|xox[abprs]-|sk-)[\\w-]{20,}+)"},
};

const size_t credential_rule_count = COUNT_OF(credential_rules);

const char comment_pattern[] = "(?i)'" REDACTED_WORD "'(*SKIP)(*FAIL)"
                               "|(?<!\\w)'\\K[^'\\n]{1,2000}+(?=')"
                               "|(?<![\\w.+-])[\\w.+-]{1,80}+@[\\w.-]++"
                               "|\\b(?=\\w{0,80}?\\d)(?!" REDACTED_WORD ")[a-z0-9]{6,}+\\b";

const char secret_column_pattern[] = "(?i)^" MARKS "(?:\\w{1,20}[ _-])?" SPOKEN_NAME MARKS "$";

#define USER_NAME "\\K(?!" REDACTED_USER "(?:_\\d++)?\\b|" REDACTED_WORD ")"
#define NAME_PART "[^\\s/\\\\:;,\"'`<>|()[\\]{}*?#$&=]"
#define SLASH "(?:/|\\\\{1,2})"

/* Only at the start of an absolute path, or below a usual mount: src/pages/home/ is no home. A
 * Windows name may hold spaces. Some tools also put the name in a folder of their own. */
const SecretRule home_rule = {
    "home|sers|SERS|:\\|%3|hsperfdata_|_bazel_|pytest-of-",
    "(?:(?<![\\w.@~+-])|(?<=\\.\\.|\\B-[a-zA-Z]))"
    "(?:/(?:var|usr|export|mnt|nfs|net|data|srv|host|cygdrive|[a-z]|System/Volumes/Data|"
    "proc/\\d++/root)){0,3}/(?:home\\d?|Users)/" USER_NAME NAME_PART "+(?<!\\.)"
    "|(?:/@fs/(?:home|Users)/|\\\\home\\\\{1,2}|/(?:hsperfdata_|_bazel_|pytest-of-))" USER_NAME
        NAME_PART "++"
    "|(?i:\\b[a-z](?::|%3A)" SLASH "users)" SLASH USER_NAME "(?:" NAME_PART "++(?: " NAME_PART
    "++){1,2}(?=[/\\\\])|" NAME_PART "++)"
    "|%2F(?:home|Users)%2F" USER_NAME "[\\w.-]++"};

const char secret_name_pattern[] =
    "(?i)^[\\w.-]{0,60}?(?:" SECRET_NAME "|" VARIABLE_NAME "|authorization)$";
