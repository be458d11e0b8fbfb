"""Events as lines: JSON in a file or pipe, and readable on a terminal."""

from pathlib import Path

from rich.text import Text

from monitor.delivery.events import Event
from monitor.delivery.output import Item, Output, printable, render_alert
from monitor.signals.kinds import PAIR
from monitor.signals.wording import subject


class Lines:
    """With `typed`, each line says which kind it is. Raises UserError, and BrokenPipeError."""

    def __init__(self, path: Path, *, typed: bool) -> None:
        self._output = Output(path, render=_render)
        self._typed = typed

    def send(self, event: Event) -> None:
        self._output.write([event.typed if self._typed else event.body])


def describe_signal(signal: Item) -> str:
    kind = f"{PAIR}, a lead and not proof" if signal["kind"] == PAIR else signal["kind"]
    return (
        f"{signal['task']}: {signal['observed']:g} reports of {subject(signal)} "
        f"where {signal['expected']:.1f} were expected ({kind}, {signal['at']})"
    )


def describe_retraction(retraction: Item) -> str:
    cause = "was edited" if retraction.get("reason") == "edited" else "is to be deleted"
    return f"{retraction['task']}: alert {retraction['id']} is withdrawn, as its post {cause}"


def _render(item: Item) -> Text:
    match item.get("type"):
        case "signal":
            return Text.assemble((" SIGNAL ", "bold white on red"), " ", printable(describe_signal(item)))
        case "retraction":
            return Text(printable(describe_retraction(item)), "dim")
    return render_alert(item)
