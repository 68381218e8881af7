# make           builds build/flamecite
# make test      runs every test and linter
# make demo      writes a report from samples/

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

LIBRARIES := zlib libcjson libxml-2.0 libpcre2-8 libcmark-gfm nettle libxxhash
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla
ALL_CPPFLAGS := -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -Iingest -Irender \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null)) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -pthread $(WARNINGS) $(CFLAGS)
ALL_LIBS := -lcmark-gfm-extensions $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) \
	-liberty -lm $(LDLIBS)

SOURCES := $(sort $(wildcard ingest/*/*.c render/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/assets.o
TEST_SOURCES := $(sort $(wildcard tests/ingest/*/*.c tests/render/*/*.c tests/support/*.c))
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/obj/%.o)
ASSETS := $(sort $(wildcard web/*.css templates/*.* templates/*/*.*))
SCRIPTS := $(sort $(wildcard web/*.js))

.DELETE_ON_ERROR:
.PHONY: all sanitized clean

all: $(BUILD)/flamecite

$(BUILD)/flamecite: $(OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LIBS)

$(BUILD)/unit-tests: $(TEST_OBJECTS) $(filter-out %/cli/main.o,$(OBJECTS))
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(ALL_LIBS) -lcmocka

$(TEST_OBJECTS): ALL_CPPFLAGS += -Itests

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embed: web/tools/embed.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(WARNINGS) -O1 -o $@ $<

$(BUILD)/assets.c: $(BUILD)/embed $(ASSETS) $(SCRIPTS)
	$(BUILD)/embed $(ASSETS) viewer.js=web/main.js standalone.js=web/standalone.js > $@

$(BUILD)/obj/assets.o: $(BUILD)/assets.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -Wno-overlength-strings -c -o $@ $<

sanitized:
	$(MAKE) BUILD=build/sanitized build/sanitized/flamecite build/sanitized/unit-tests \
		CFLAGS='-O1 -g1 -Werror -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

clean:
	rm -rf build

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)
