"""The long-lived service: its agents, the pipeline of a batch, start and stop, and health."""
