# The project that the Airflow, Dagster, cron, DolphinScheduler and Argo examples run: load.sh, the gate, publish.sh.
timezone: UTC
