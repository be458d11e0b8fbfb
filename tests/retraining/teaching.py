"""Labels and traffic for the phm task, from the model-written examples."""

import json
import random
from dataclasses import replace

from monitor.detection.task import load_task
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.training.examples import shipped_examples

PHM = load_task("phm")
_EXAMPLES = [example for example in shipped_examples(PHM) if not example.held_out]
random.Random(0).shuffle(_EXAMPLES)


def lessons(first, last, origin="file"):
    return [
        Lesson("phm", Label(Post(f"p{number}", text), PHM.classes[label]), origin)
        for number, (text, label, _) in enumerate(_EXAMPLES[first:last], first)
    ]


def swapped(first, last):
    other = dict(zip(PHM.classes, reversed(PHM.classes), strict=True))
    return [
        replace(each, label=replace(each.label, label=other[each.label.label]))
        for each in lessons(first, last)
    ]


def posts(first, last):
    return [lesson.label.post for lesson in lessons(first, last)]


def label_file(path, first, last, given=lessons):
    rows = (each.label.post.to_dict() | {"label": each.label.label} for each in given(first, last))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
