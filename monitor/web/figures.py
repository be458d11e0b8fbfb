"""The figures behind the chart, the map and the drugs' pairs, as tables to save. All of it blocks."""

import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from aiohttp import web
from pydantic import BaseModel

from monitor.delivery.tables import Row, write_table
from monitor.errors import UserError
from monitor.web.attachments import attachment
from monitor.web.trends import Charts, MapAsk, ReactionsAsk, TrendAsk


class Form(BaseModel):
    form: Literal["csv", "xlsx"] = "csv"


class TrendTable(TrendAsk, Form):
    pass


class MapTable(MapAsk, Form):
    pass


class ReactionsTable(ReactionsAsk, Form):
    pass


class Figures:
    """Each table has what the page shows. A count that is hidden there is empty here, and marked `hidden`."""

    def __init__(self, charts: Charts) -> None:
        self._charts = charts

    def trend(self, ask: TrendTable) -> web.Response:
        if not (trend := self._charts.trends(ask)["trend"]):
            raise UserError("There are no reports yet.")
        rows = (trend | point | _period(point) | {"reports": point["count"]} for point in trend["points"])
        return _table(ask, "task term place start end reports expected limit missing hidden", rows)

    def map(self, ask: MapTable) -> web.Response:
        figures = self._charts.map(ask)
        rows = ({"task": ask.task, "term": ask.term} | _period(figures) | area for area in figures["areas"])
        return _table(
            ask, "task term start end country place name reports expected ratio signals hidden", rows
        )

    def reactions(self, ask: ReactionsTable) -> web.Response:
        """Every pair, though the page lists only the first."""
        pairs = self._charts.reactions(ask, limit=sys.maxsize)["pairs"]
        return _table(
            ask, "task drug reaction reports authors expected prr low high stands_out hidden", pairs
        )


def _period(figures: dict[str, float]) -> dict[str, str]:
    return {edge: f"{datetime.fromtimestamp(figures[edge], UTC):%FT%TZ}" for edge in ("start", "end")}


def _table(ask: Form, columns: str, rows: Iterable[Row]) -> web.Response:
    return attachment("figures", ask.form, lambda file: write_table(file, ask.form, columns.split(), rows))
