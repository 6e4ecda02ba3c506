# The script of a Shell task. DolphinScheduler fills in the system parameters before the shell sees them.
# It also rewrites date expressions in square brackets, so the partition's expression stays in the rule file.
# A Shell task goes on after a command fails, unless told otherwise.
set -e
cd /srv/pipelines/scheduled
dqgate run --node load_orders --at "${system.datetime}" --scheduler-run-id "${system.task.instance.id}" \
	-- ./load.sh "$[yyyy-MM-dd-1]"
