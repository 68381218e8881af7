# make setup demo      installs the libraries, builds, and writes a report from samples/
# make setup-dev test  installs the tools of the tests, and runs every test and linter
# make                 builds build/flamecite; V=1 shows the commands
# make install         also uninstall; both take PREFIX and DESTDIR
# make dist            a source archive
# make deb             a Debian package
#
# Written for GNU make 3.81, which macOS has. The tests' targets are in tests/tests.mk.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
ESBUILD ?= esbuild
INSTALL ?= install
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/flamecite
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions
FISHDIR ?= $(DATADIR)/fish/vendor_completions.d
# Writes the man page and the completions. A cross build names one that runs here.
GENERATOR ?= $(BUILD)/flamecite
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

VERSION := $(shell sed -n 's/.*FLAMECITE_VERSION "\(.*\)"/\1/p' ingest/base/version.h)
SYSTEM := $(shell uname -sm)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)

# Fortifying needs the optimiser, and a packager's own level stands.
FORTIFY := $(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),, \
	$(if $(filter-out -O0,$(lastword $(filter -O%,$(CFLAGS)))),-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2))
HARDENING ?= $(FORTIFY) -fPIE -fstack-protector-strong \
	$(if $(findstring Linux x86_64,$(SYSTEM)),-fstack-clash-protection -fcf-protection)
ELF_HARDENING := -pie -Wl,-z,relro,-z,now
LINK_HARDENING ?= $(if $(findstring Linux,$(SYSTEM)),$(ELF_HARDENING))

# pkg-config is asked when a recipe runs, since `make setup` may have installed the libraries by then.
LIBRARIES := zlib libisal libarchive libcjson libxml-2.0 libpcre2-8 libcmark-gfm nettle libxxhash
ALL_CPPFLAGS = -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -Iingest -Irender \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null)) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(HARDENING) $(CFLAGS)
ALL_LIBS = -lcmark-gfm-extensions $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) \
	-liberty -lm $(if $(findstring Darwin,$(SYSTEM)),-liconv) $(LDLIBS)
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<
LINK = $(CC) $(ALL_CFLAGS) $(LINK_HARDENING) $(LDFLAGS) -o $@ $^ $(ALL_LIBS)

# $(call files,FOLDERS,PATTERN) gives the files at any depth.
files = $(sort $(shell find $(1) \( -name node_modules -o -name fixtures \) -prune -o -name '$(2)' -print))
SOURCES := $(call files,ingest render,*.c)
HEADERS := $(call files,ingest render,*.h)
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/assets.o
TEMPLATES := $(sort $(wildcard templates/*.* templates/*/*.*))

# The scripts and styles of web/, joined and minified. A source archive brings them ready made.
SHIPPED_BUNDLE := $(wildcard web/bundle)
BUNDLE := $(or $(SHIPPED_BUNDLE),$(BUILD)/bundle)
BUNDLED := viewer.js standalone.js page.css flame.css diff.css picture.css
SCRIPTS := $(sort $(wildcard web/*/*.js))
# A page has every sheet: these first, since later ones override them, then the rest by name.
BASE_SHEETS := $(patsubst %,web/styles/%.css,report flame figures notes diff)
SHEETS := $(BASE_SHEETS) $(filter-out $(BASE_SHEETS),$(sort $(wildcard web/styles/*.css)))
MINIFY = $(ESBUILD) --minify --charset=utf8 --log-level=warning

# Under -j too, setting up comes before the other goals of the command line.
SETUP := $(filter setup setup-dev,$(MAKECMDGOALS))
# For a make within this one: every processor, unless `make -j N` has said how many.
PARALLEL = $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(JOBS))
quoted = '$(subst ','\'',$(1))'

MAKEFLAGS += --no-print-directory --no-builtin-rules
$(if $(filter 1,$(V)),verbose).SILENT:
.DELETE_ON_ERROR:
.PHONY: all setup setup-dev bundle demo install uninstall dist deb clean FORCE

all: $(BUILD)/flamecite

$(BUILD)/flamecite: $(OBJECTS)
	$(LINK)
	echo "Built $@"

$(BUILD)/obj/%.o: %.c $(BUILD)/settings
	mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/embed: web/tools/embed.c $(BUILD)/settings
	$(or $(CC_FOR_BUILD),$(CC)) -std=c11 $(WARNINGS) -O1 -o $@ $<

bundle: $(addprefix $(BUNDLE)/,$(BUNDLED))

$(BUILD)/bundle/viewer.js: ENTRY := web/page/main.js
$(BUILD)/bundle/standalone.js: ENTRY := web/page/standalone.js
$(BUILD)/bundle/viewer.js $(BUILD)/bundle/standalone.js: $(SCRIPTS) | $(BUILD)/bundle
	$(MINIFY) --bundle --format=iife $(ENTRY) > $@

$(BUILD)/bundle/page.css: $(SHEETS)
$(BUILD)/bundle/flame.css: web/styles/flame.css
$(BUILD)/bundle/diff.css: web/styles/diff.css
$(BUILD)/bundle/picture.css: web/styles/standalone/picture.css
$(addprefix $(BUILD)/bundle/,$(filter %.css,$(BUNDLED))): | $(BUILD)/bundle
	cat $^ | $(MINIFY) --loader=css > $@

$(BUILD)/bundle: | $(SETUP)
	sh .ci/packages check-bundler $(ESBUILD)
	mkdir -p $@

$(BUILD)/assets.c: $(BUILD)/embed $(TEMPLATES) $(addprefix $(BUNDLE)/,$(BUNDLED)) $(SOURCES) $(HEADERS)
	$(BUILD)/embed $(TEMPLATES) $(foreach name,$(BUNDLED),$(name)=$(BUNDLE)/$(name)) > $@
	echo "const char source_checksum[] = \"$$(cat $(filter-out $<,$^) | cksum | cut -d ' ' -f 1)\";" >> $@

$(BUILD)/obj/assets.o: $(BUILD)/assets.c
	mkdir -p $(@D)
	$(COMPILE) -Wno-overlength-strings

# Another compiler or other flags rebuild everything, but a bare `make install` takes what was built.
GIVEN := $(filter command environment,$(foreach name,CC CPPFLAGS CFLAGS LDFLAGS LDLIBS,$(origin $(name))))
SETTINGS = $(call quoted,$(CC) $(CPPFLAGS) $(HARDENING) $(CFLAGS) $(LINK_HARDENING) $(LDFLAGS) $(LDLIBS))
$(BUILD)/settings: $(if $(GIVEN)$(filter-out install,$(or $(MAKECMDGOALS),all)),FORCE) | $(SETUP)
	mkdir -p $(@D)
	if [ "$$(cat $@ 2>/dev/null)" != $(SETTINGS) ]; then \
		PKG_CONFIG=$(call quoted,$(PKG_CONFIG)) sh .ci/packages check-build '$(LIBRARIES)' \
			$(CC) $(ALL_CPPFLAGS) $(CFLAGS) && \
		printf '%s\n' $(SETTINGS) > $@ && echo "Compiling flamecite $(VERSION) in $(BUILD)/"; \
	fi

setup:
	sh .ci/packages install-build

setup-dev: | $(filter setup,$(SETUP))
	sh .ci/packages install-dev

demo: | $(SETUP) $(filter all,$(MAKECMDGOALS))
	$(MAKE) $(PARALLEL) all
	mkdir -p $(BUILD)/demo
	$(BUILD)/flamecite report samples/orders/notes.md --source samples/orders/source -o $(BUILD)/demo/report.html
	echo "Open $(abspath $(BUILD)/demo/report.html)"

GENERATED := $(addprefix $(BUILD)/generated/,man bash zsh fish)
DOCS := $(wildcard docs/*.* docs/*/*.*)
# $(call place,MODE,FILE,DESTINATION). macOS's install has no -D.
place = mkdir -p "$$(dirname "$(DESTDIR)$(3)")" && $(INSTALL) -m $(1) $(2) "$(DESTDIR)$(3)"

$(GENERATED): $(BUILD)/flamecite
	mkdir -p $(@D)
	$(GENERATOR) --generate $(@F) > $@

install: $(BUILD)/flamecite $(GENERATED)
	umask 022 && \
	$(call place,755,$(BUILD)/flamecite,$(BINDIR)/flamecite) && \
	$(call place,644,$(BUILD)/generated/man,$(MANDIR)/man1/flamecite.1) && \
	$(call place,644,$(BUILD)/generated/bash,$(BASHDIR)/flamecite) && \
	$(call place,644,$(BUILD)/generated/zsh,$(ZSHDIR)/_flamecite) && \
	$(call place,644,$(BUILD)/generated/fish,$(FISHDIR)/flamecite.fish) && \
	for page in $(wildcard README.md) $(DOCS); do $(call place,644,$$page,$(DOCDIR)/$$page) || exit; done
	echo "Installed $(DESTDIR)$(BINDIR)/flamecite"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/flamecite" "$(DESTDIR)$(MANDIR)/man1/flamecite.1" \
		"$(DESTDIR)$(BASHDIR)/flamecite" "$(DESTDIR)$(ZSHDIR)/_flamecite" \
		"$(DESTDIR)$(FISHDIR)/flamecite.fish" $(patsubst %,"$(DESTDIR)$(DOCDIR)/%",README.md $(DOCS))
	find "$(DESTDIR)$(DOCDIR)" -depth -type d -exec rmdir {} \; 2>/dev/null || true

dist:
	mkdir -p $(BUILD)
	ESBUILD=$(call quoted,$(ESBUILD)) sh .ci/dist flamecite-$(VERSION) $(BUILD)/flamecite-$(VERSION).tar.gz

deb: $(BUILD)/flamecite
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr ZSHDIR=/usr/share/zsh/vendor-completions > /dev/null
	sh .ci/deb $(VERSION) $(BUILD)/deb $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
include tests/tests.mk
