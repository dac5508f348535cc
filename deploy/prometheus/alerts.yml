# These expect servers and workers to be scraped under the job name "dmh".
groups:
  - name: dmh
    rules:
      - alert: DmhDown
        expr: up{job="dmh"} == 0 or absent(up{job="dmh"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A server or worker does not answer.

      # Every process reads the queue's gauges from the database at each scrape.
      - alert: DmhDatabaseAway
        expr: up{job="dmh"} == 1 unless on (job, instance) dmh_queue_depth
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A server or worker cannot read the database.

      - alert: DmhNoWorker
        expr: max(dmh_queue_depth) > 0 and max(max_over_time(dmh_jobs_running[5m])) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Jobs are waiting, and none is running.

      - alert: DmhQueueSlow
        expr: max(dmh_queue_oldest_age_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A job has waited for over 15 minutes. Add workers.

      - alert: DmhServerErrors
        expr: sum(rate(dmh_http_requests_total{status="500"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Requests keep failing. The log has the causes.

      - alert: DmhUploadsTurnedAway
        expr: sum(rate(dmh_http_requests_total{route="/v1/experiments",status="503"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Uploads keep being told to come back later. Add memory or servers.

      - alert: DmhWebhooksFailing
        expr: sum(rate(dmh_webhook_tries_total{state!="delivered"}[30m])) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: A receiver has not taken its events for an hour.
