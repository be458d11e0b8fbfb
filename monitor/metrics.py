"""The core metrics, on prometheus-client's default registry. No label's values come from a post."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_TENTHS = [tenth / 10 for tenth in range(1, 11)]

POSTS_READ = Counter("monitor_posts_read_total", "Posts read.")
POSTS_SKIPPED = Counter("monitor_posts_skipped_total", "Posts that were not encoded.", ["reason"])
POSTS_ENCODED = Counter("monitor_posts_encoded_total", "Posts that held a keyword and were encoded.")
DEAD_LETTERS = Counter("monitor_dead_letters_total", "Messages set aside as dead letters.", ["reason"])
ALERTS = Counter("monitor_alerts_total", "Alerts published.", ["task"])
REPEATS = Counter("monitor_alerts_suppressed_total", "Alerts withheld as already raised for their post.")
SCORE = Histogram("monitor_score", "Scores of the posts that held a keyword.", ["task"], buckets=_TENTHS)
BATCH_SIZE = Histogram("monitor_batch_size", "Messages in a batch.", buckets=[2**n for n in range(13)])
STAGE_SECONDS = Histogram("monitor_stage_seconds", "A batch's time in a stage.", ["stage"], buckets=_SECONDS)
ALERT_LATENCY = Histogram(
    "monitor_alert_latency_seconds", "From a post's arrival to its alert's publication.", buckets=_SECONDS
)
CONSUMER_LAG = Gauge("monitor_consumer_lag", "Messages in this worker's partitions that are not yet judged.")
LAST_POST = Gauge("monitor_last_post_timestamp_seconds", "When the last post was read; at first, the start.")
BROKER_CONNECTED = Gauge("monitor_broker_connected", "1 while the broker answers; always 1 without one.")
TASKS_UNSHARED = Gauge("monitor_tasks_unshared", "Tasks that only some workers of the group have.")
LEADER = Gauge("monitor_leader", "1 on the worker that runs the jobs that only one may.")
MODEL_VERSION = Gauge("monitor_model_version", "Version of the serving model; 0 is the starter.", ["task"])
GPU_MEMORY = Gauge("monitor_gpu_memory_bytes", "GPU memory held by the encoder.")
SOURCE_CONNECTED = Gauge("monitor_source_connected", "1 while the live source is connected.", ["source"])
SOURCE_RECONNECTS = Counter("monitor_source_reconnects_total", "Reconnections of the source.", ["source"])
