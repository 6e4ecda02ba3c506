# The image holds dqgate and the project in ../scheduled, at /project. Pods share no disk, so the history
# is in PostgreSQL and the files are on a volume.
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: orders
spec:
  schedules: ["0 2 * * *"]
  timezone: UTC
  workflowSpec:
    entrypoint: daily
    volumes:
      - name: warehouse
        persistentVolumeClaim: {claimName: warehouse}
    templates:
      - name: daily
        steps:
          - - {name: load, template: load}
          - - {name: publish, template: publish}
      - name: load
        # Only "could not be checked" and "the load failed" are worth another try.
        retryStrategy:
          limit: "2"
          expression: asInt(lastRetry.exitCode) in [3, 4]
          backoff: {duration: 1m}
        container:
          image: registry.example.com/orders-pipeline
          workingDir: /project
          volumeMounts: [{name: warehouse, mountPath: /project/warehouse}]
          env:
            - {name: AT, value: "{{workflow.scheduledTime}}"}
            - {name: RUN, value: "{{workflow.name}}"}
            - name: HISTORY
              valueFrom:
                secretKeyRef: {name: dqgate, key: history}
          command: [sh, -ec]
          args:
            - |
              exec dqgate run --node load_orders --at "$AT" --scheduler-run-id "$RUN" --history "$HISTORY" \
                -- ./load.sh "$(date -u -d "$AT 1 day ago" +%F)"
      - name: publish
        container:
          image: registry.example.com/orders-pipeline
          workingDir: /project
          volumeMounts: [{name: warehouse, mountPath: /project/warehouse}]
          env:
            - {name: AT, value: "{{workflow.scheduledTime}}"}
          command: [sh, -ec]
          args:
            - ./publish.sh "$(date -u -d "$AT 1 day ago" +%F)"
