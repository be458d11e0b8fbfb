"""What a model reads in a positive post: which mentions it affirms, whom it is about, and how bad it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from monitor.concepts.mention import Mention
from monitor.learning.bags import Floats
from monitor.learning.scoring import Linear, positivity

# A mention counts if it is likelier affirmed than not, or if its log-odds are this near the best one's.
NEAR_BEST = 1.0
# The term of a post that tells of a disease without naming it. It gives way to any that is named.
UNNAMED = "positive test"


@dataclass(frozen=True)
class Details:
    """Learned from examples that mark these things. Labels do not, so a user's model inherits them.

    `mentions` has a classifier for each keyword concept. `about` and `serious` read the mean of the
    vectors that the views went by, and are positive for "self" and for a serious case.
    """

    mentions: Mapping[str, Linear] = field(default_factory=dict)
    about: Linear | None = None
    serious: Linear | None = None


def affirmed(
    classifier: Linear, vectors: Floats, mentions: Sequence[Mention | None]
) -> list[tuple[Mention, float]]:
    """Of one post's instances, the best mention of each affirmed term and its probability, best first."""
    log_odds = positivity(classifier(vectors)).astype(np.float64)
    least = min(0, log_odds.max() - NEAR_BEST)
    best: dict[str | None, tuple[Mention, float]] = {}
    for row in np.argsort(-log_odds, kind="stable"):
        if (mention := mentions[row]) and log_odds[row] >= least:
            best.setdefault(mention.term, (mention, float(np.exp(-np.logaddexp(0, -log_odds[row])))))
    return [found for term, found in best.items() if term != UNNAMED or len(best) == 1]
