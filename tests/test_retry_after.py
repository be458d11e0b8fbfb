import time
from email.utils import formatdate

import pytest

from monitor.retry_after import retry_after


def test_it_may_be_a_date():
    assert retry_after(formatdate(time.time() + 1000, usegmt=True), 2000) == pytest.approx(1000, abs=30)


@pytest.mark.parametrize("header", ["", "soon", "-5", "nan", "Wed, 21 Oct 2015 07:28:00 GMT"])
def test_a_useless_one_asks_for_no_wait(header):
    assert retry_after(header, 60) == 0
