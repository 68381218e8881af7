#include "sentence/vocabulary.h"

#include "facts/direction.h"
#include "facts/quantity.h"

/* Phrases are separated by commas. A hyphen in a sentence counts as a space, and a slash between
 * two words as "per". The longest phrase wins, and of equal ones the first. */
typedef struct {
    const char *phrases;
    Meaning meaning;
} Entry;

#define MEASURE(bits)                  \
    {                                  \
        WORD_MEASURE, .senses = (bits) \
    }
#define WEAK_MEASURE(bits)                              \
    {                                                   \
        WORD_MEASURE, .senses = (bits), .is_weak = true \
    }
#define STATISTIC(which, bits)                               \
    {                                                        \
        WORD_MEASURE, .senses = (bits), .statistic = (which) \
    }
#define PLAIN(which)    \
    {                   \
        .role = (which) \
    }
#define WEAK(which)                      \
    {                                    \
        .role = (which), .is_weak = true \
    }

static const Entry entries[] = {
    /* What is measured. */
    {"time,runtime,run time,execution,execution time,elapsed,timing,ns per op,sec per op,time per "
     "op",
     MEASURE(OF_TIME)},
    {"latency,latencies,response time,response times,http_req_duration,request duration,tail",
     MEASURE(OF_LATENCY)},
    {"cpu,cpu time,on cpu,processor,cycles,cpu samples,cpu profile", MEASURE(OF_CPU)},
    {"busy,busy time,profile,profiled,flamegraph,flame graph",
     WEAK_MEASURE(OF_CPU | OF_WALL | OF_SAMPLES)},
    {"wall,wall clock,wall time,wall clock time", MEASURE(OF_WALL | OF_TIME)},
    {"allocated,allocates,allocate,allocating,allocation,allocations,alloc,allocs,alloc_space,"
     "alloc_objects,allocated memory,memory allocated,bytes allocated,allocated bytes,churn,"
     "heap allocations,heap allocation,allocation volume,allocation profile",
     MEASURE(OF_ALLOCATED)},
    {"b per op,bytes per op,allocs per op", MEASURE(OF_ALLOCATED | PER_CALL)},
    {"heap,live heap,live,in use,inuse,inuse_space,inuse_objects,memory in use,retained,retains,"
     "live memory,retained memory,resident",
     MEASURE(OF_LIVE)},
    {"memory,objects,heap profile,garbage", MEASURE(OF_ALLOCATED | OF_LIVE)},
    {"bytes,size", WEAK_MEASURE(OF_ALLOCATED | OF_LIVE | OF_RECEIVED)},
    {"lock,locks,mutex,lock wait,mutex wait,contention,contentions,contended,lock contention,"
     "mutex profile,mutex delay",
     MEASURE(OF_LOCKS)},
    {"blocked,blocking,blocked time,block profile,off cpu", MEASURE(OF_BLOCKED)},
    {"wait,waits,waiting,waited,delay", WEAK_MEASURE(OF_LOCKS | OF_BLOCKED | OF_LATENCY)},
    {"goroutine,goroutines", MEASURE(OF_GOROUTINES)},
    {"database,db,sql,postgres,postgresql,mysql,database time,db time,query time,query,statement",
     MEASURE(OF_DATABASE)},
    {"queries,statements,round trips,roundtrips,selects", MEASURE(OF_DATABASE | OF_CALLS)},
    {"calls,called,executions,executed,invocations,invoked", MEASURE(OF_CALLS)},
    {"times", WEAK_MEASURE(OF_CALLS | OF_LOOPS | OF_TIME | OF_RUNS)},
    {"throughput,rps,qps,tps,achieved rate,request rate,requests per second,req per s",
     MEASURE(OF_RATE)},
    {"rate,load,traffic", WEAK_MEASURE(OF_RATE | OF_REQUESTS)},
    {"target rate,offered rate,offered load", WEAK_MEASURE(OF_RATE | ONLY_EXPECTED)},
    {"requests,request,attempts,reqs,iterations", WEAK_MEASURE(OF_REQUESTS)},
    {"response,responses", WEAK_MEASURE(OF_REQUESTS | OF_RECEIVED | PER_REQUEST)},
    {"errors,error,failures,failure,failed,fail,fails,failing,error rate,failure rate,errored,"
     "failed requests,http_req_failed,5xx,non 2xx",
     MEASURE(OF_ERRORS)},
    {"succeeded,successful,completed successfully,success rate", MEASURE(OF_SUCCESSES)},
    {"dropped iterations,dropped_iterations,dropped requests", MEASURE(OF_DROPPED)},
    {"received,bytes received,transferred,data_received", MEASURE(OF_RECEIVED)},
    {"bytes per response,response size,payload,payloads,body,bodies",
     MEASURE(OF_RECEIVED | PER_REQUEST)},
    {"rows,row,tuples", MEASURE(OF_ROWS)},
    {"loops,loop count", MEASURE(OF_LOOPS)},
    {"blocks,buffers,buffer,pages", MEASURE(OF_BLOCKS)},
    {"samples,sample,sampled", WEAK_MEASURE(OF_SAMPLES)},
    {"idle,idle share", MEASURE(OF_IDLE)},
    {"duration,lasted,lasting,lasts,long,length", WEAK_MEASURE(OF_DURATION)},
    {"runs,replays,repeats,repetitions,trials", WEAK_MEASURE(OF_RUNS | OF_DURATION)},
    {"run,replay,test,load test,recording,capture", WEAK_MEASURE(OF_DURATION)},
    {"instructions,instruction,ir", MEASURE(OF_INSTRUCTIONS)},
    {"spilled,spills,spill,spilling,disk", MEASURE(OF_SPILLED)},
    {"cost", WEAK_MEASURE(OF_COST)},
    {"check,checks,assertions", WEAK_MEASURE(ONLY_CHECKS)},

    /* Which statistic of it. Percentiles such as "p99.9" and "95th" are read by their spelling. */
    {"median,medians", STATISTIC(50, 0)},
    {"mean,average,avg,averages,averaged,averaging", STATISTIC(STATISTIC_MEAN, PER_CALL)},
    {"on average", {WORD_MEASURE, PER_CALL, STATISTIC_MEAN, true}},
    {"typical", {WORD_MEASURE, 0, 50, true}},
    {"min,minimum,fastest,quickest,least latency", STATISTIC(STATISTIC_MIN, ONLY_LOWEST)},
    {"max,maximum,greatest,longest,slowest request,slowest response",
     STATISTIC(STATISTIC_MAX, ONLY_HIGHEST)},
    {"slowest,worst,worst case,peak,peaked", {WORD_MEASURE, ONLY_HIGHEST, STATISTIC_MAX, true}},
    {"percentile,percentiles,pct", WEAK_MEASURE(OF_LATENCY)},

    /* What narrows it. */
    {"per request,a request,each request,for each request,every request,per req,per response,"
     "per page,per http request,per page load,per iteration",
     MEASURE(PER_REQUEST)},
    {"per call,a call,each call,per execution,per invocation,per op,per operation,apiece",
     MEASURE(PER_CALL)},
    {"one execution,one call", MEASURE(PER_CALL)},
    {"per query,a query,each query,per statement", MEASURE(PER_CALL | OF_DATABASE)},
    {"each,each time,every time", WEAK_MEASURE(PER_CALL | PER_REQUEST | PER_RUN)},
    {"per run,a run,each run,every run,one run", MEASURE(PER_RUN)},
    {"self time,own time", MEASURE(ONLY_SELF | OF_TIME)},
    {"self,own code,exclusive,tottime,excluding callees,excluding its callees,without callees,"
     "leaving out its callees,not counting callees,not counting its callees",
     MEASURE(ONLY_SELF)},
    {"own,itself,flat", WEAK_MEASURE(ONLY_SELF)},
    {"inclusive,with callees,with its callees,including callees,including its callees,cumtime,cum,"
     "including everything it calls",
     MEASURE(WITH_CALLEES)},
    {"removed,removes,discarded,discards,discard,discarding,filtered,filters,filter,throws away,"
     "thrown away,throw away,rejected,rejects",
     WEAK_MEASURE(ONLY_REMOVED)},
    {"estimated rows,row estimate", MEASURE(OF_ROWS | ONLY_EXPECTED)},
    {"planner,estimated,estimates,expected,expects", WEAK_MEASURE(ONLY_EXPECTED)},
    {"planning,planning time", MEASURE(ONLY_PLANNING | OF_TIME)},
    {"±,noise,noise band,band,spread,within", WEAK_MEASURE(ONLY_BAND)},
    {"lowest,lowest run,best run,best,fastest run,as low as", WEAK_MEASURE(ONLY_LOWEST)},
    {"highest,highest run,worst run,slowest run,as high as", WEAK_MEASURE(ONLY_HIGHEST)},
    {"ranged,ranges,range,ranging,between,varied,varies,across runs,across the runs",
     WEAK_MEASURE(ONLY_LOWEST | ONLY_HIGHEST)},
    {"of the slowest,of the tail", WEAK_MEASURE(ONLY_TAIL)},
    {"found in memory,shared hit,hits,cache hits,cached", WEAK_MEASURE(ONLY_HIT)},
    {"blocks read,shared read,from disk,disk reads", WEAK_MEASURE(ONLY_READ | OF_BLOCKS)},
    {"returns,returned", {WORD_VERB, .senses = ONLY_RETURNED, .is_weak = true}},
    {"across all endpoints,all endpoints together,all statements together,all queries together,"
     "whole job,entire job,whole program,entire program,whole log,entire log",
     WEAK_MEASURE(ALL_SUBJECTS)},

    /* Sides. A bare "before" or "after" is settled by the words beside it. */
    {"before,baseline,unpatched,unfixed,pre fix,pre patch,pre change,old plan,old query,"
     "unoptimised,unoptimized,unpatched service,unpatched server",
     PLAIN(WORD_BEFORE)},
    {"old,original,originally,previously,previous,formerly,used to,main,master,today,currently,"
     "current,base,control,without",
     WEAK(WORD_BEFORE)},
    {"after,afterwards,afterward,patched,post fix,post patch,post change,new plan,new branch,"
     "once fixed,patched service,patched server",
     PLAIN(WORD_AFTER)},
    {"new,now,fixed,optimised,optimized,candidate,since the fix,since the patch", WEAK(WORD_AFTER)},
    {"fix,fixes,patch,patches,optimisation,optimization,optimisations,optimizations",
     PLAIN(WORD_THE_CHANGE)},
    {"pr,branch,index,rewrite,refactor,upgrade,deploy,migration,commit", WEAK(WORD_THE_CHANGE)},

    /* Directions, beside the plain ones of facts/direction.c. */
    {"doubled,tripled", PLAIN(WORD_UP)},
    {"halved", PLAIN(WORD_DOWN)},
    {"saved,saves,saving,savings,shaved,shaves,loses,lost", WEAK(WORD_DOWN)},
    {"dropped", {WORD_DOWN, .senses = OF_DROPPED}},
    {"speed up,sped up", PLAIN(WORD_BETTER)},
    {"change,changes,changed,delta,δ,Δ,diff,difference,ratio,gain", PLAIN(WORD_DIFFERENCE)},

    /* Numbers that nobody measured. */
    {"slo,slos,sla,goal,target,targets,budget,objective,aim,aiming,requirement,threshold,criteria,"
     "criterion,would like,'d like",
     PLAIN(WORD_GOAL)},
    {"must,needs to,need to,has to,alert,alerts,page if,acceptance,want,wants,hope,requires,"
     "deadline,ask for,asks for,asked for,we need,should stay,should be under,should remain,"
     "promise,promised,roll back if,revert if",
     WEAK(WORD_GOAL)},
    {"limit,limits,timeout,ttl,configured,capped,cap,quota,interval,set to,constant,pool size,"
     "batch size,sampling rate,think time,work_mem,shared_buffers,gives up after,"
     "times out after,offered,we offered,that we offered",
     PLAIN(WORD_SETTING)},
    {"roll out,rollout,rolled out,canary,mix,soak,warm up,warmup,ramp,bake,window,drove,"
     "driven",
     WEAK(WORD_SETTING)},
    {"would,could,might,should,will,i expect,we expect,i estimate,we estimate,guess,probably,"
     "likely,projected,extrapolating,extrapolated,my estimate,our estimate,perhaps,maybe,ought to,"
     "'d,'ll,reckon,assume,assumes,assuming",
     PLAIN(WORD_GUESS)},
    {"measured,observed,recorded,we saw,i saw,achieved,sustained", PLAIN(WORD_MEASURED)},

    /* Numbers that were measured at another time, or on another system. */
    {"last year,last quarter,last month,a year ago,years ago,months ago,historically,back then,"
     "in january,in february,in march,in april,in may,in june,in july,in august,in september,"
     "in october,in november,in december,another service,other service,other services,"
     "another team,other team,other teams,another system,a different service,competitor",
     {WORD_OTHER, .senses = ELSEWHERE, .is_weak = true}},

    /* Grammar. */
    {"a,an,its,our,their,my,all,only,just,still,already,about,around,roughly,approximately,approx,"
     "nearly,almost,some,~,≈,total,overall,whole,alone,also,then,further,another,very,much,'s,"
     "cumulative,applied,merged,in place,a total of,actually,"
     "share,count,number,got,gets,went,goes,go,came,comes,has,have,had,been",
     PLAIN(WORD_FILLER)},
    {"the,this,these,those", PLAIN(WORD_THE)},
    {"is,are,was,were,be,=,:,holds,hold,held,accounts for,account for,accounted for,uses,used,"
     "reaches,reached,hit,sits at,sat at,stands at,stood at,stays at,stayed at,came in at,"
     "comes in at,makes up,made up,takes up,took up,adds up to,consumes,consumed,eats,burns,shows,"
     "showed,remains,stays,ran,spends,needs,needed,makes,made,sends,sent,totals,totalled,weighs",
     PLAIN(WORD_VERB)},
    {"takes,take,took,taking,costs,runs in,ran in,finishes in,finished in,completes in,"
     "completed in,executes in,executed in,spent",
     {WORD_VERB, .senses = OF_TIME}},
    {"of,in,at,on,for,with,inside,per", PLAIN(WORD_PREPOSITION)},
    {"from,down from,up from", PLAIN(WORD_FROM)},
    {"to,→,⇒,➜,->,=>", PLAIN(WORD_TO)},
    {"by", PLAIN(WORD_BY)},
    {"and,or,&,/,+", PLAIN(WORD_AND)},
    {"against,versus,vs,than,compared,compared with,compared to,relative to,instead of,unlike,"
     "rather than,over,under,above,below,beyond,beside,besides,except,all but,like,as",
     PLAIN(WORD_CONTRAST)},
    {"not,no,never,n't,if,unless,whether,until,revert,reverting,reverted,rollback,roll back,"
     "rolling back,undo,undoing,disabling,removing,back,nor,neither,no longer",
     PLAIN(WORD_DOUBT)},
    {",", PLAIN(WORD_COMMA)},
    {"(,[", PLAIN(WORD_OPEN)},
    {"),]", PLAIN(WORD_CLOSE)},
    {";,—,–,|,but,while,whereas,so,because,although,though,yet,since,when", PLAIN(WORD_CLAUSE)},
    {".,!,?", PLAIN(WORD_STOP)},
};

/* What people say, and a part of the name that it stands for. */
static const struct {
    const char *words, *name;
} nicknames[] = {
    {"gc collector collection", "(garbage collector)"},
    {"gc collector collection", "runtime.gcBgMarkWorker"},
    {"sequential seqscan full", "Seq Scan"},
    {"sequential full", "Table scan"},
    {"sorting sorts", "Sort"},
    {"index", "Index"},
};

static void add_phrase(Vocabulary *vocabulary, Str phrase, const Meaning *meaning)
{
    if (names_intern(&vocabulary->phrases, phrase) == vocabulary->meanings.len)
        vec_push(&vocabulary->meanings, meaning);
}

void vocabulary_init(Vocabulary *vocabulary)
{
    *vocabulary = (Vocabulary){0};
    for (const Entry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
        Str rest = str_of(entry->phrases);
        if (entry->meaning.role == WORD_COMMA)
            add_phrase(vocabulary, rest, &entry->meaning);
        else
            while (rest.len > 0)
                add_phrase(vocabulary, str_take(&rest, ','), &entry->meaning);
    }
    static const Meaning directions[] = {PLAIN(WORD_UP), PLAIN(WORD_DOWN), PLAIN(WORD_BETTER),
                                         PLAIN(WORD_WORSE)};
    for (size_t i = 0; i < COUNT_OF(directions); i++)
        for (Str rest = str_of(direction_words((Direction)(DIRECTION_UP + i))); rest.len > 0;)
            add_phrase(vocabulary, str_take(&rest, ' '), &directions[i]);
}

void vocabulary_free(Vocabulary *vocabulary)
{
    names_free(&vocabulary->phrases);
    vec_free(&vocabulary->meanings);
}

const Meaning *vocabulary_find(const Vocabulary *vocabulary, Str phrase)
{
    uint32_t found = names_find(&vocabulary->phrases, phrase);
    return found == NO_ID ? NULL : vocabulary->meanings.at[found];
}

bool is_nickname(Str word, Str name)
{
    for (size_t i = 0; i < COUNT_OF(nicknames); i++)
        if (str_has(name, nicknames[i].name) && is_one_of(word, nicknames[i].words))
            return true;
    return false;
}

bool is_side_label(Str word)
{
    return is_one_of(word, "old new original fixed");
}

bool is_program_noun(Str word)
{
    return is_one_of(word, "build code version implementation binary");
}

bool is_system_noun(Str word)
{
    return is_one_of(word, "service api app application backend gateway cluster team");
}

bool is_common_word(Str word)
{
    return is_one_of(word, "it we you they that which who what there here let one both each "
                           "everything nothing user users customer customers client clients people "
                           "callers testing profiling results same real entire slow running local "
                           "web http rest service server app api");
}

bool is_http_method(Str word)
{
    return is_one_of(word, "get post put patch head options");
}

bool is_label(Str word)
{
    return is_one_of(word, "line port version release step phase item table figure section ticket "
                           "issue pr rfc migration number id status code http top first last");
}
