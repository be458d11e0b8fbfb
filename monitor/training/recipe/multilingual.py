"""The student for every language but English: taught by the teacher, then by each language's examples."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np

from monitor.concepts.folding import unaccented
from monitor.concepts.mention import PERSON
from monitor.concepts.passages import Passage
from monitor.detection.featurizer import Featurizer
from monitor.detection.model import Model
from monitor.detection.reading import Reader
from monitor.detection.task import STARTERS, Task, load_tasks
from monitor.encoder.encoder import Encoder
from monitor.encoder.loading import DEFAULT_MASKS, load_pretrained
from monitor.encoder.spec import MULTILINGUAL
from monitor.settings.encoder import EncoderSettings
from monitor.training.recipe import corpus
from monitor.training.recipe.build import TASKS
from monitor.training.recipe.corpus import Marked
from monitor.training.recipe.distilling import distil
from monitor.training.recipe.heads import Heads
from monitor.training.recipe.lessons import Lesson, lessons
from monitor.training.recipe.packaging import SERIOUS_LEAN, Trained, leaning, package_multilingual
from monitor.training.recipe.pupil import Pupil
from monitor.training.recipe.syllabus import Syllabus, recased, shuffled

STUDENT = EncoderSettings(model=MULTILINGUAL, device="cpu", precision="fp32")
RANK, FROZEN_LAYERS = 32, 3
RATES = 1.2e-3, 1e-3
# Of the teacher's pool, so many passages are studied first, and so many more among the other languages'.
FIRST, LATER = 18_000, 6_000
# The weights that ship lie this far from the first round's to the second's. Written examples are easier than
# real posts, and such a mean judges real ones better than either end (Wortsman et al., 2022).
SECOND_SHARE = 0.45
# The share of examples that are studied as people type them in haste.
WITHOUT_ACCENTS = 0.2


def build_multilingual(data: Path, output: Path, work: Path) -> None:
    """As `build`, with the teacher that ships."""
    tasks = load_tasks(TASKS)
    random = np.random.default_rng(0)
    pool = shuffled(Syllabus(tasks, Reader(tasks, DEFAULT_MASKS), data).pool(), random)[: FIRST + LATER]
    work.mkdir(parents=True, exist_ok=True)
    pool = distil(*_shipped_teacher(tasks), tasks, pool, work)
    student = Pupil(Encoder(load_pretrained(STUDENT), STUDENT), tasks, RANK, FROZEN_LAYERS)
    student.study(pool[:FIRST], RATES[0], work / "multilingual-1.pt")
    first = deepcopy(student.state_dict())
    student.study(second_round(tasks, pool[FIRST:]), RATES[1], work / "multilingual-2.pt")
    second = student.state_dict()
    student.load_state_dict({name: first[name].lerp(second[name], SECOND_SHARE) for name in first})
    package_multilingual(tasks, Trained(STUDENT, student.learnt(), student.heads), output)


def second_round(tasks: Sequence[Task], english: Sequence[Lesson]) -> list[Lesson]:
    """Every example twice: as a language with no lists is read, and then as its own language is.

    A task file that brings its own words has no masks for them, and no words for people.
    """
    random = np.random.default_rng(1)
    bare, whole = list(english[::2]), list(english[1::2])
    for language in corpus.other_languages():
        unmasked, masked = Reader(tasks, {}, language), Reader(tasks, DEFAULT_MASKS, language)
        for task in tasks:
            posts = [post for post in corpus.written(task, language) if not post.held_out]
            bare += map(_without_people, lessons(task, unmasked, _hasty(posts, random)))
            whole += lessons(task, masked, _hasty(posts, random))
    return shuffled(bare[::2] + whole[1::2], random) + shuffled(bare[1::2] + whole[::2], random)


def _hasty(posts: Sequence[Marked], random: np.random.Generator) -> Iterator[Marked]:
    for post in recased(posts, random):
        yield post._replace(text=unaccented(post.text)) if random.random() < WITHOUT_ACCENTS else post


def _without_people(lesson: Lesson) -> Lesson:
    passage = lesson.passage
    kept = [at for at, mention in enumerate(passage.mentions) if mention.concept != PERSON]
    return Lesson(
        Passage(
            passage.text, tuple(passage.mentions[at] for at in kept), tuple(passage.spans[at] for at in kept)
        ),
        tuple(answer._replace(people=np.array([np.nan])) for answer in lesson.answers),
    )


def _shipped_teacher(tasks: Sequence[Task]) -> tuple[Encoder, Heads]:
    models = (Model.from_bytes((STARTERS / f"{task.name}.safetensors").read_bytes()) for task in tasks)
    teachers = [model.teacher for model in models if model.teacher]
    encoder = Featurizer.load(EncoderSettings(device="cpu"), tasks).like(teachers[0].encoder).encoder
    heads = Heads(tasks, encoder.width)
    for task, teacher in zip(tasks, teachers, strict=True):
        heads.take(task, teacher.judge.classifiers, leaning(task, teacher.details, -SERIOUS_LEAN))
    return encoder, heads
