global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  # Compose's DNS answers a service's name with the address of each of its containers.
  - job_name: monitor
    dns_sd_configs:
      - names: [source, worker]
        type: A
        port: 8080
