"""Alerts, signals and retractions from Kafka to where people are: a terminal, a file, a webhook, Slack."""
