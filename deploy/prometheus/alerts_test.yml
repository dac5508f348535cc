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
      - { series: 'dmh_webhook_tries_total{state="delivered"}', values: 0+5x90 }
    promql_expr_test:
      - { expr: count(ALERTS) or vector(0), eval_time: 90m, exp_samples: [{ labels: "{}", value: 0 }] }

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
      - { series: 'dmh_webhook_tries_total{state="pending"}', values: 0+1x90 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 90m
        exp_samples: [{ labels: "{}", value: 7 }]
