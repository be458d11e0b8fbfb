"""Every `monitor run` serves its metrics at `/metrics`, in Prometheus's text format.

A counter only grows, a gauge goes up and down, and a histogram counts values by their size. No label holds a
post's text, its author or a secret.
"""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_TENTHS = [tenth / 10 for tenth in range(1, 11)]

POSTS_READ = Counter("monitor_posts_read_total", "Posts that were read.")
POSTS_SKIPPED = Counter(
    "monitor_posts_skipped_total",
    "Posts that no model judged. The `reason` is `no_keyword`, or `language` for one that no task reads.",
    ["reason"],
)
POSTS_ENCODED = Counter(
    "monitor_posts_encoded_total", "Posts that held a keyword, and so were judged by a model."
)
DEAD_LETTERS = Counter(
    "monitor_dead_letters_total",
    "Messages that were set aside as unusable, by the dead letter's `reason`.",
    ["reason"],
)
ALERTS = Counter("monitor_alerts_total", "Alerts that were published.", ["task"])
REPEATS = Counter("monitor_alerts_suppressed_total", "Reposts and repeats that raised no second alert.")
SCORE = Histogram("monitor_score", "The scores of the posts that a model judged.", ["task"], buckets=_TENTHS)
BATCH_SIZE = Histogram(
    "monitor_batch_size", "The number of messages in a batch.", buckets=[2**n for n in range(13)]
)
STAGE_SECONDS = Histogram(
    "monitor_stage_seconds",
    "A batch's time in each `stage`: `parse` (on Kafka), `detect` (judging), `features` (privacy, "
    "stories, counts and sampling) and `publish`.",
    ["stage"],
    buckets=_SECONDS,
)
ALERT_LATENCY = Histogram(
    "monitor_alert_latency_seconds",
    "The time from a post's Kafka timestamp, or else its reading, to its alert's publication.",
    buckets=_SECONDS,
)
CONSUMER_LAG = Gauge("monitor_consumer_lag", "Messages in this worker's partitions that are not yet judged.")
LAST_POST = Gauge(
    "monitor_last_post_timestamp_seconds",
    "When the last post was read, or else when the worker started. Subtract it from `time()` for its age.",
)
BROKER_CONNECTED = Gauge("monitor_broker_connected", "1 while the broker answers, and always with no broker.")
TASKS_UNSHARED = Gauge(
    "monitor_tasks_unshared", "Tasks that only some workers of the group have, and that so miss posts."
)
LEADER = Gauge(
    "monitor_leader",
    "1 on the one worker that looks for signals and retrains, which is the one that holds the first "
    "partition of `posts`.",
)
MODEL_VERSION = Gauge(
    "monitor_model_version", "The version of the model that serves. 0 is the starter.", ["task"]
)
GPU_MEMORY = Gauge("monitor_gpu_memory_bytes", "GPU memory held by the encoder.")
SOURCE_CONNECTED = Gauge("monitor_source_connected", "1 while the live source is connected.", ["source"])
SOURCE_RECONNECTS = Counter(
    "monitor_source_reconnects_total", "Times that the live source had to connect again.", ["source"]
)
