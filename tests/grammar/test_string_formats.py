"""Each string format's expression, against Python's own parsers."""

import calendar
import datetime
import ipaddress
import re
import uuid

import pytest
from hypothesis import given
from hypothesis import provisional as web
from hypothesis import strategies as st

from llamacffi._grammar.string_formats import FORMATS

ZONES = st.integers(-1439, 1439).map(lambda n: datetime.timezone(datetime.timedelta(minutes=n)))
ADDRESSES = st.lists(st.sampled_from([0, 0, 0, 1, 0xFFFF]), min_size=8, max_size=8).map(
    lambda groups: ipaddress.IPv6Address(":".join(f"{group:x}" for group in groups))
)
VALID = {
    "date": st.dates().map(str),
    "time": st.times(timezones=ZONES).map(str),
    "date-time": st.datetimes(timezones=ZONES).map(datetime.datetime.isoformat),
    "duration": st.sampled_from(["P1Y2D", "PT1H30S", "P2W", "P1DT0.5S", "P1M"]),
    "email": st.emails(),
    "hostname": web.domains(),
    "ipv4": st.ip_addresses(v=4).map(str),
    "ipv6": ADDRESSES.map(str) | ADDRESSES.map(lambda a: a.exploded) | st.just("::ffff:1.2.3.4"),
    "uri": web.urls() | st.sampled_from(["mailto:a@b.example", "file:///a", "urn:a:b"]),
    "uuid": st.uuids().map(str),
}
PARSERS = {
    "date": datetime.date.fromisoformat,
    "ipv4": ipaddress.IPv4Address,
    "ipv6": ipaddress.IPv6Address,
    "uuid": uuid.UUID,
}


@pytest.mark.parametrize("name", VALID)
@given(data=st.data())
def test_what_is_valid_matches(name, data):
    assert re.fullmatch(FORMATS[name], data.draw(VALID[name]))


@pytest.mark.parametrize("name", PARSERS)
@given(data=st.data())
def test_what_matches_is_valid(name, data):
    assert PARSERS[name](data.draw(st.from_regex(FORMATS[name], fullmatch=True)))


def test_each_leap_day_and_no_other():
    years = [year for year in range(10_000) if re.fullmatch(FORMATS["date"], f"{year:04}-02-29")]
    assert years == [year for year in range(1, 10_000) if calendar.isleap(year)]
