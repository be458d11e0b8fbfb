"""A bus for the tests of one feature, which need no worker."""

import json
from itertools import groupby


class Bus:
    """Keeps what is published, and hands it to the handler that `routes` has for its topic."""

    def __init__(self):
        self.records, self.routes, self.leader = [], {}, True

    async def publish(self, records):
        self.records += records
        for topic, same in groupby(records, lambda record: record.topic):
            if topic in self.routes:
                await self.routes[topic](list(same))

    def is_leader(self):
        return self.leader

    def published(self, topic):
        return [json.loads(record.value) for record in self.records if record.topic == topic]
