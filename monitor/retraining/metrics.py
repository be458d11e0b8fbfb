"""The metrics of retraining."""

from prometheus_client import Counter, Gauge, Histogram

OUTCOMES = {
    "promoted": "The new model serves. It is better or too close to tell, and never worse.",
    "f1_fell": (
        "It is worse, or its F1 is lower by over 0.02 (0.03 if the starter's examples were part of the "
        "test) and by more than one post accounts for."
    ),
    "precision_fell": "Its precision is lower by over 0.05, and by more than one post accounts for.",
    "alert_rate_jumped": (
        "It would raise over twice or under half as many alerts on the pool (1.5 times if the "
        "starter's examples were part of the test)."
    ),
    "labels_in_doubt": "The labels look wrong, as if they were swapped or given at random.",
    "no_change": "There are no new labels, and it judges under 0.5% of the pool otherwise.",
    "nothing_to_learn": "There are no new labels, and the pool is too small.",
    "no_exam": "There are too few labels to train or to test on.",
    "held": "A pin or a rollback is in force, or someone chose another model during the round.",
}

POOL_SIZE = Gauge("monitor_pool_size", "Recent posts that are kept for retraining.", ["task"])
LABELS = Gauge("monitor_trusted_labels", "Labels that people gave.", ["task"])
DECISIONS = Counter(
    "monitor_gate_decisions_total",
    "Rounds of retraining that this worker finished, by their `outcome`.",
    ["task", "outcome"],
)
GATE = {
    "f1": Gauge(
        "monitor_gate_f1",
        "F1 in the last round's comparison. The `model` is the new `candidate`, the one `serving`, or "
        "the `baseline`, which is the last that no round made.",
        ["task", "model"],
    ),
    "precision": Gauge(
        "monitor_gate_precision", "Precision in that comparison, for the same models.", ["task", "model"]
    ),
}
FAILURES = Counter("monitor_retrain_failures_total", "Rounds of retraining that ended in an error.", ["task"])
SECONDS = Histogram(
    "monitor_retrain_seconds",
    "The time that a round of retraining took.",
    ["task"],
    buckets=(1, 3, 10, 30, 100, 300, 1000, 3000),
)
PROGRESS = Gauge(
    "monitor_retrain_progress",
    "The share that is done of the `stage` that a running round is in.",
    ["task", "stage"],
)
LAST_ROUND = Gauge(
    "monitor_retrain_last_round_timestamp_seconds",
    "When the last round ended, or else when the worker started.",
    ["task"],
)
REFUSED = Counter(
    "monitor_models_refused_total",
    "Models that were refused as damaged, or as not fitting their task.",
    ["task"],
)
NOT_LOADED = Gauge(
    "monitor_model_not_loaded", "1 while the version that should serve cannot be loaded.", ["task"]
)
