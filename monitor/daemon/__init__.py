"""The long-lived service: Faust agents, topics, state, metrics and health. `app` holds the topology."""
