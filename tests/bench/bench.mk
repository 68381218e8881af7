# make bench                   every job, beside the peers that are on PATH
# make bench ONLY='fold svg'   the jobs whose names start so; ROUNDS=N repeats each N times
# make bench REAL_PERF=FILE    also folds the text of a real perf recording

.PHONY: bench
bench: | $(SETUP)
	$(MAKE) $(PARALLEL) all
	FLAMECITE=$(BUILD)/flamecite INPUTS=$(BUILD)/bench ROUNDS='$(ROUNDS)' REAL_PERF='$(REAL_PERF)' \
		node tests/bench/bench.mjs $(ONLY)
