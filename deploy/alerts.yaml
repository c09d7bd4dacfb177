# Alerting rules for Prometheus. List this file under `rule_files`.
groups:
  - name: iteralign
    rules:
      - alert: IteralignDatabaseDown
        expr: iteralign_database_up == 0
        for: 2m
        annotations: {summary: "{{ $labels.instance }} cannot reach the database."}
      - alert: IteralignStorageFull
        expr: sum(rate(iteralign_http_request_seconds_count{status="507"}[10m])) > 0
        annotations: {summary: "The disk is full. Delete jobs, or set --retention-days."}
      - alert: IteralignJobsWaiting
        expr: max by (lane) (iteralign_oldest_queued_seconds) > 600
        annotations: {summary: "A {{ $labels.lane }} job has waited for ten minutes. Check the workers, or add some."}
      - alert: IteralignJobsFailing
        expr: sum by (code) (increase(iteralign_job_failures_total{code!="invalid_job"}[15m])) > 0
        annotations: {summary: "Jobs are failing with {{ $labels.code }}."}
      - alert: IteralignRequestsFailing
        expr: sum(rate(iteralign_http_request_seconds_count{status=~"429|5..", route!="/readyz"}[5m])) > 0
        for: 10m
        annotations: {summary: "Requests keep failing or being refused. The log says why."}
      - alert: IteralignWebhookGivenUp
        expr: sum(increase(iteralign_webhook_tries_total{status="failed"}[15m])) > 0
        annotations: {summary: "A webhook was given up. The log names its job."}
