"""Kafka: the topics and their records, clients for commands, and a worker's producer and consumers."""
