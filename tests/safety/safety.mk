# make limits  tests every limit at its full size, with those that are too slow for `make test`

.PHONY: limits

limits: all
	FLAMECITE=$(BUILD)/flamecite FLAMECITE_RELEASE=$(BUILD)/flamecite FLAMECITE_SLOW_LIMITS=1 \
		node --test --test-reporter=spec tests/safety/limits.test.mjs
