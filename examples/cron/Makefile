# Gates the project in ../scheduled. make stops at the first command that fails, so a block stops publish.
#   make                                    yesterday
#   make DAY=2026-03-03 TRIGGER=manual      another day
PROJECT := ../scheduled
DQGATE ?= dqgate
TRIGGER ?= scheduled
# cron passes no time. The day is worked out once, so that a load that runs past midnight keeps it.
DAY := $(shell date -u -d yesterday +%F 2>/dev/null || date -u -v-1d +%F)

.PHONY: publish load

publish: load
	$(PROJECT)/publish.sh $(DAY)

load:
	$(DQGATE) run --config $(PROJECT)/dqgate.yml --node load_orders --partition ds=$(DAY) --trigger $(TRIGGER) \
		-- $(PROJECT)/load.sh $(DAY)
