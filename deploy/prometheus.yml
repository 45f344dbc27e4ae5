global:
  scrape_interval: 5s

scrape_configs:
  - job_name: aggro
    authorization:
      credentials_file: /state/admin-token
    static_configs:
      - targets: ["server:4480", "standby:4480"]
