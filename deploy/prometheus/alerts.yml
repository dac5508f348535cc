# These expect servers and workers to be scraped under the job name "dmh".
groups:
  - name: dmh
    rules:
      # A container that has gone is no longer scraped, so it has no "up" to be 0.
      - alert: DmhDown
        expr: up{job="dmh"} == 0 or absent(dmh_serves_api{job="dmh"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A server or worker does not answer, or no server is left.

      # Every process reads the queue's gauges from the database at each scrape.
      - alert: DmhDatabaseAway
        expr: up{job="dmh"} == 1 unless on (job, instance) dmh_queue_depth
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A server or worker cannot read the database.

      # A job whose worker has died counts as running until another worker takes it over.
      - alert: DmhNoWorker
        expr: >-
          max(dmh_jobs_stalled) > 0
          or (max(dmh_queue_depth) > 0 and max(max_over_time(dmh_jobs_running[5m])) == 0)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Jobs are waiting, and no worker takes them.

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

      # The gaps between tries grow to hours, so a rate of failed tries would fall silent.
      - alert: DmhWebhooksFailing
        expr: max(dmh_webhook_oldest_pending_age_seconds) > 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A receiver has not taken its events for an hour.
