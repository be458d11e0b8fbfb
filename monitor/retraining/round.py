"""One round: for each part of the model, a candidate from people's labels and the pool, and the gate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.posts.post import Post
from monitor.retraining.apart import Progress
from monitor.retraining.attempt import Attempt
from monitor.retraining.gatekeeping import Finding
from monitor.retraining.joining import in_part, joined
from monitor.retraining.lessons import Lesson
from monitor.retraining.shares import Shares
from monitor.settings import Settings
from monitor.training.parts import Part


@dataclass(frozen=True)
class Round:
    """All that a round needs, so that another process can run it.

    `baseline` is the last model that no round made. `answers` are an outside teacher's, for some of the pool.
    """

    settings: Settings
    task: Task
    serving: Model
    baseline: Model
    lessons: Sequence[Lesson]
    shares: Shares
    answers: Mapping[str, int] = field(default_factory=dict)
    checkpoints: Path | None = None

    def on_one_core(self) -> "Round":
        encoder = self.settings.encoder.model_copy(update={"threads": 1})
        return replace(self, settings=self.settings.model_copy(update={"encoder": encoder}))

    def pointless(self) -> Finding | None:
        """Why it need not start, if that is plain."""
        attempts = self._attempts()
        findings = {each.share.part: finding for each in attempts if (finding := each.pointless())}
        return self._summed(findings) if len(findings) == len(attempts) else None

    def posts_used(self) -> list[Post]:
        """Those of the pool that some part will learn from."""
        return [post for each in self._attempts() if each.uses_pool for post in each.share.posts]

    def run(self, progress: Progress) -> Finding:
        """Unless it is pointless. The parts share the work, and take turns so as to need less memory."""
        attempts = [each for each in self._attempts() if not each.pointless()]
        findings = {each.share.part: each.run(progress, 1 / len(attempts)) for each in attempts}
        return self._summed(findings)

    def _attempts(self) -> list[Attempt]:
        common = self.settings, self.task, self.serving, self.baseline
        return [Attempt(*common, share, self.answers, self.checkpoints) for share in self.shares.by_part]

    def _summed(self, findings: Mapping[Part, Finding]) -> Finding:
        """A part that passes the gate serves whatever becomes of the other. It is the one that is shown."""
        passed = {part: finding.model for part, finding in findings.items() if finding.model}
        parts = sorted(findings, key=lambda part: (part not in passed, findings[part].is_idle))
        reasons = [in_part(self.task, part, findings[part].reason) for part in parts]
        facts = dict(findings[parts[0]].facts)
        if len(findings) > 1:
            facts["parts"] = {
                part.value: {"outcome": finding.outcome, **finding.facts}
                for part, finding in findings.items()
            }
        model = joined(self.task, passed, self.serving, self.lessons) if passed else None
        reason = " ".join(filter(None, [*reasons, self.shares.left_out]))
        return Finding(findings[parts[0]].outcome, reason, model, facts)
