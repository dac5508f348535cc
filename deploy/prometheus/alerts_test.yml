# promtool test rules alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: a busy, healthy server raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="dmh",instance="a"}', values: 1x90 }
      - { series: 'dmh_queue_depth{job="dmh",instance="a"}', values: 40x90 }
      - { series: 'dmh_jobs_running{job="dmh",instance="a"}', values: 2x90 }
      - { series: 'dmh_queue_oldest_age_seconds{job="dmh",instance="a"}', values: 60x90 }
      - { series: 'dmh_http_requests_total{route="/v1/experiments",status="201"}', values: 0+5x90 }
      - { series: 'dmh_serves_api{job="dmh",instance="a"}', values: 1x90 }
      # A worker dies, and another takes its job over. A receiver is away for half an hour.
      - { series: 'dmh_jobs_stalled{job="dmh",instance="a"}', values: 0x87 1 1 0 }
      - { series: 'dmh_webhook_oldest_pending_age_seconds{job="dmh",instance="a"}', values: 0x60 60+60x29 }
    promql_expr_test:
      - { expr: 'count(ALERTS{alertstate="firing"}) or vector(0)', eval_time: 90m, exp_samples: [{ labels: "{}", value: 0 }] }

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="dmh",instance="down"}', values: 0x90 }
      - { series: 'up{job="dmh",instance="cut off"}', values: 1x90 }
      - { series: 'dmh_queue_depth{job="dmh",instance="a"}', values: 40x90 }
      - { series: 'dmh_jobs_running{job="dmh",instance="a"}', values: 0x90 }
      - { series: 'dmh_queue_oldest_age_seconds{job="dmh",instance="a"}', values: 0+60x90 }
      - { series: 'dmh_http_requests_total{route="/v1/jobs",status="500"}', values: 0+1x90 }
      - { series: 'dmh_http_requests_total{route="/v1/experiments",status="503"}', values: 0+1x90 }
      - { series: 'dmh_webhook_oldest_pending_age_seconds{job="dmh",instance="a"}', values: 0+60x90 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 90m
        exp_samples: [{ labels: "{}", value: 7 }]

  - name: the only worker dies in a job
    interval: 1m
    input_series:
      - { series: 'dmh_serves_api{job="dmh",instance="api"}', values: 1x30 }
      - { series: 'dmh_queue_depth{job="dmh",instance="api"}', values: 0x30 }
      - { series: 'dmh_jobs_running{job="dmh",instance="api"}', values: 1x30 }
      - { series: 'dmh_jobs_stalled{job="dmh",instance="api"}', values: 0x10 1x19 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 17m
        exp_samples: [{ labels: '{alertname="DmhNoWorker"}', value: 1 }]

  - name: the API vanishes beside a live worker
    interval: 1m
    input_series:
      - { series: 'up{job="dmh",instance="api"}', values: 1x10 stale }
      - { series: 'dmh_serves_api{job="dmh",instance="api"}', values: 1x10 stale }
      - { series: 'dmh_queue_depth{job="dmh",instance="api"}', values: 0x10 stale }
      - { series: 'up{job="dmh",instance="worker"}', values: 1x30 }
      - { series: 'dmh_serves_api{job="dmh",instance="worker"}', values: 0x30 }
      - { series: 'dmh_queue_depth{job="dmh",instance="worker"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 14m
        exp_samples: [{ labels: '{alertname="DmhDown"}', value: 1 }]

  - name: a receiver stays away while hours pass between tries
    interval: 1m
    input_series:
      - { series: 'dmh_serves_api{job="dmh",instance="api"}', values: 1x600 }
      - { series: 'dmh_webhook_tries_total{state="pending"}', values: 0+1x9 10x590 }
      - { series: 'dmh_webhook_oldest_pending_age_seconds{job="dmh",instance="api"}', values: 0+60x600 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10h
        exp_samples: [{ labels: '{alertname="DmhWebhooksFailing"}', value: 1 }]
