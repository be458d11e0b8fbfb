"""Alerts, signals and retractions on their way to people: a terminal, a file, a webhook, Slack."""
