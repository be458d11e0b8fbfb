apiVersion: 1
providers:
  - name: codecomp-monitor
    type: file
    options:
      path: /etc/grafana/dashboards
