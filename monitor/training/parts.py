"""The parts of a model. Each has its own encoder, and learns from posts in the languages that it judges."""

from enum import Enum

from monitor.detection.model import Model
from monitor.detection.task import ANY_OTHER, Task, languages_of
from monitor.encoder.spec import MULTILINGUAL, EncoderSpec
from monitor.language_folders import BASE_LANGUAGE
from monitor.training.starter import takes_multilingual


class Part(Enum):
    """A model is `WHOLE` if it judges several languages by itself, on no encoder or on the user's own."""

    ENGLISH = "english"
    MULTILINGUAL = "multilingual"
    WHOLE = "whole"

    def takes(self, task: Task, language: str | None) -> bool:
        """A post whose language is not known counts as English."""
        is_english = language in (BASE_LANGUAGE, None)
        return task.covers(language) and (self is Part.WHOLE or is_english == (self is Part.ENGLISH))

    def languages(self, task: Task) -> list[str]:
        return [language for language in languages_of([task]) if self.takes(task, language)]

    def title(self, task: Task) -> str:
        """Its languages, for a sentence."""
        if self is Part.ENGLISH:
            return "English"
        return ", ".join(self.languages(task)) if task.languages else "other languages"

    def of(self, task: Task, model: Model) -> Model | None:
        """None if the model holds no such part. One that never had an English part is itself the other."""
        if self is Part.WHOLE:
            return model
        on_multilingual = model.encoder and model.encoder.model == MULTILINGUAL
        if on_multilingual and task.multilingual and not (task.starter or model.multilingual):
            return model if self is Part.MULTILINGUAL else None
        return model if self is Part.ENGLISH else model.multilingual and model.part(ANY_OTHER)


def parts_of(task: Task, encoder: EncoderSpec | None) -> list[Part]:
    """Those that judge the task's languages, in a model on this encoder."""
    if task.multilingual and not takes_multilingual(task, encoder):
        return [Part.WHOLE]
    return [part for part in (Part.ENGLISH, Part.MULTILINGUAL) if part.languages(task)]
