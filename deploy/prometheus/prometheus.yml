global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: dmh
    # Compose gives a service's name the address of each of its containers.
    dns_sd_configs:
      - { names: [api, worker], type: A, port: 8080 }
