# make fuzz    runs every target of tests/fuzz/targets.h under libFuzzer, AddressSanitizer and UBSan
#
#   FUZZ_SECONDS=300       for each target
#   FUZZ_TARGETS='a b'     only these
#   FUZZ_SEEDS='DIR...'    more captures to start from
#
# An input that breaks a target is left in build/fuzz/findings. Once the fault is mended, put it in
# tests/fuzz/regressions/TARGET/, where the unit tests replay it.

FUZZ_SECONDS ?= 300
FUZZ_HARNESS := $(patsubst %,$(BUILD)/obj/tests/fuzz/%.o,\
	targets workspace report_targets source_map_target)

$(BUILD)/unit-tests: $(FUZZ_HARNESS) $(BUILD)/obj/tests/fuzz/replay_test.o

$(BUILD)/fuzzer: $(FUZZ_HARNESS) $(BUILD)/obj/tests/fuzz/fuzzer.o $(filter-out %/cli/main.o,$(OBJECTS))
	$(LINK) -fsanitize=fuzzer

-include $(wildcard $(BUILD)/obj/tests/fuzz/*.d)

# Tracing comparisons helps to guess a parser's keywords. Elsewhere it only takes most of the time.
ifeq ($(BUILD),build/fuzz)
$(addprefix $(BUILD)/obj/,$(patsubst %/,%/%.o,$(filter-out render/writeup/ render/facts/,$(wildcard render/*/))) \
	tests/%.o ingest/base/utf8.o): \
	ALL_CFLAGS += -fno-sanitize-coverage=trace-cmp
endif

.PHONY: fuzzer fuzz

fuzzer: | $(SETUP)
	$(MAKE) $(INSTRUMENTED) BUILD=build/fuzz build/fuzz/fuzzer \
		CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all'

fuzz: all fuzzer
	FLAMECITE=$(BUILD)/flamecite node tests/fuzz/seeds.mjs build/fuzz/corpus $(FUZZ_SEEDS)
	$(FIXED_ADDRESSES) sh tests/fuzz/run.sh build/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)
