"""The features that every worker runs. Each registers its hooks, followers, timers and routes."""

from monitor.daemon import dead_letters, privacy, retraining, term_metrics
from monitor.daemon.signals import feature as signals
from monitor.daemon.web import page
from monitor.daemon.worker import Worker


def install_features(worker: Worker) -> None:
    """Hooks run in this order."""
    dead_letters.install(worker)
    privacy.install(worker)
    signals.install(worker)
    term_metrics.install(worker)
    retraining.install(worker)
    page.install(worker)
