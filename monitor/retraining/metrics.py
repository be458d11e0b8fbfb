"""The metrics of retraining."""

from prometheus_client import Counter, Gauge, Histogram

OUTCOMES = (
    *("promoted", "f1_fell", "precision_fell", "alert_rate_jumped", "labels_in_doubt"),
    *("no_change", "nothing_to_learn", "no_exam", "held"),
)

POOL_SIZE = Gauge("monitor_pool_size", "Unlabelled posts in the pool.", ["task"])
LABELS = Gauge("monitor_trusted_labels", "Labels that people gave.", ["task"])
DECISIONS = Counter("monitor_gate_decisions_total", "Rounds that this worker ran.", ["task", "outcome"])
GATE = {
    "f1": Gauge("monitor_gate_f1", "F1 on the last exam.", ["task", "model"]),
    "precision": Gauge("monitor_gate_precision", "Precision on the last exam.", ["task", "model"]),
}
FAILURES = Counter("monitor_retrain_failures_total", "Rounds that ended in an error.", ["task"])
SECONDS = Histogram(
    "monitor_retrain_seconds", "A round's time.", ["task"], buckets=(1, 3, 10, 30, 100, 300, 1000, 3000)
)
PROGRESS = Gauge("monitor_retrain_progress", "The share done of a running round's stage.", ["task", "stage"])
LAST_ROUND = Gauge(
    "monitor_retrain_last_round_timestamp_seconds",
    "When the last round ended; at first, the start.",
    ["task"],
)
REFUSED = Counter("monitor_models_refused_total", "Damaged or mismatched models refused.", ["task"])
NOT_LOADED = Gauge("monitor_model_not_loaded", "1 while the version that should serve does not.", ["task"])
