"""The operator's dashboard: flow, lag, latency and errors."""

from deploy.grafana.panels import lines, number


def rate(counter: str, by: str = "") -> str:
    return f"sum{by and f' by ({by}) '}(rate({counter}[$__rate_interval]))"


def quantile(share: float, histogram: str) -> str:
    return f"histogram_quantile({share}, {rate(f'{histogram}_bucket', 'le')})"


def mean(histogram: str, by: str = "") -> str:
    return f"{rate(f'{histogram}_sum', by)} / {rate(f'{histogram}_count', by)}"


ROWS = {
    "Now": [
        number("Workers", "Those that answer, and reach Kafka.", "sum(monitor_broker_connected)"),
        number("Posts", "Read by all workers.", rate("monitor_posts_read_total"), "suffix:/s"),
        number("Lag", "Messages not yet judged.", "sum(monitor_consumer_lag)", red_from=10_000),
        number(
            "Last post",
            "Time since any worker read a post.",
            "time() - max(monitor_last_post_timestamp_seconds)",
            "s",
            red_from=600,
        ),
        number(
            "Post to alert",
            "95% of alerts are published within this time of their post's arrival.",
            quantile(0.95, "monitor_alert_latency_seconds"),
            "s",
            red_from=1,
        ),
        number(
            "Dead letters",
            "In the period shown. `monitor dead-letters list` has them.",
            "round(sum(increase(monitor_dead_letters_total[$__range])))",
        ),
    ],
    "Flow": [
        lines(
            "Posts",
            "Only posts with a keyword are encoded, and those decide the load.",
            {
                "read": rate("monitor_posts_read_total"),
                "encoded": rate("monitor_posts_encoded_total"),
                "skipped: {{reason}}": rate("monitor_posts_skipped_total", "reason"),
            },
            "suffix:/s",
        ),
        lines(
            "Alerts",
            "Repeats are reposts and redeliveries of posts that have raised their alert already.",
            {
                "{{task}}": rate("monitor_alerts_total", "task"),
                "repeats withheld": rate("monitor_alerts_suppressed_total"),
            },
            "suffix:/s",
        ),
        lines("Lag", "Messages not yet judged, by worker.", {"{{instance}}": "monitor_consumer_lag"}),
    ],
    "Latency": [
        lines(
            "Post to alert",
            "From a post's arrival, at Kafka if there is one, to its alert's publication.",
            {f"{share:.0%}": quantile(share, "monitor_alert_latency_seconds") for share in (0.5, 0.95, 0.99)},
            "s",
        ),
        lines(
            "Time by stage",
            "The mean for a batch.",
            {"{{stage}}": mean("monitor_stage_seconds", "stage")},
            "s",
        ),
        lines(
            "Batch size",
            "Batches fill as the workers near their limit.",
            {"mean": mean("monitor_batch_size"), "95%": quantile(0.95, "monitor_batch_size")},
        ),
    ],
    "Errors": [
        lines(
            "Dead letters",
            "Messages set aside, by reason.",
            {"{{reason}}": rate("monitor_dead_letters_total", "reason")},
            "suffix:/s",
        ),
        lines(
            "Failures outlived",
            "The worker's log has a line for each.",
            {
                "{{part}}": rate("monitor_errors_total", "part"),
                "retraining rounds": rate("monitor_retrain_failures_total"),
                "models refused": rate("monitor_models_refused_total"),
            },
            "suffix:/s",
        ),
        lines(
            "Connections",
            "1 while connected. Kafka's is 0 if any worker has lost it.",
            {
                "Kafka": "min(monitor_broker_connected)",
                "{{source}}": "min by (source) (monitor_source_connected)",
                "{{source}} reconnects/min": f"60 * {rate('monitor_source_reconnects_total', 'source')}",
            },
            steps=True,
        ),
    ],
    "Resources": [
        lines(
            "Memory",
            "Resident memory, and what the encoder holds on the GPU.",
            {
                "{{instance}}": 'process_resident_memory_bytes{job="monitor"}',
                "{{instance}} GPU": "monitor_gpu_memory_bytes",
            },
            "bytes",
        ),
        lines(
            "CPU",
            "Cores in use.",
            {"{{instance}}": rate('process_cpu_seconds_total{job="monitor"}', "instance")},
        ),
        lines(
            "Since the last retraining round",
            "It falls to zero at each round, promoted or not.",
            {"{{task}}": "time() - max by (task) (monitor_retrain_last_round_timestamp_seconds)"},
            "s",
        ),
    ],
}
