"""The regular expression of each `format` that a string in a JSON schema can have."""

_YEAR = "([0-9]{3}[1-9]|[0-9]{2}[1-9]0|[0-9][1-9]00|[1-9]000)"  # there is no year 0
_FOURS = "(0[48]|[2468][048]|[13579][26])"
_LEAP_YEAR = f"([0-9]{{2}}{_FOURS}|{_FOURS}00)"
_DAY = "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
DATE = f"({_YEAR}-{_DAY}|{_LEAP_YEAR}-02-29)"

_MINUTE = "([01][0-9]|2[0-3]):[0-5][0-9]"
CLOCK = f"{_MINUTE}:[0-5][0-9]"
ZONE = f"([Zz]|[+-]{_MINUTE})"
_FRACTION = r"(\.[0-9]+)?"
_TIME = f"({CLOCK}{_FRACTION}{ZONE}|23:59:60{_FRACTION}[Zz])"

_HEX = "[0-9a-fA-F]"
_BYTE = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_IPV4 = rf"({_BYTE}\.){{3}}{_BYTE}"
_LABEL = "[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
_HOSTNAME = rf"{_LABEL}(\.{_LABEL})*"
_WORD = "[a-zA-Z0-9!#$%&'*+/=?^_`{|}~-]+"


def duration(digits: str = "[0-9]+") -> str:
    """An ISO 8601 duration, in which each number matches `digits`."""

    def some_of(units: str) -> str:
        terms = [f"{digits}{_FRACTION if unit == 'S' else ''}{unit}" for unit in units]
        optional = [f"({term})?" for term in terms]
        ways = [term + "".join(optional[index + 1 :]) for index, term in enumerate(terms)]
        return f"({'|'.join(ways)})"

    clock = f"T{some_of('HMS')}"
    return f"P({some_of('YMD')}({clock})?|{clock}|{digits}W)"


def uuid(version: int | None = None) -> str:
    first, second = (version, "[89abAB]") if version else (_HEX, _HEX)
    return f"{_HEX}{{8}}-{_HEX}{{4}}-{first}{_HEX}{{3}}-{second}{_HEX}{{3}}-{_HEX}{{12}}"


def _ipv6() -> str:
    """Eight groups, of which `::` stands for at least one, and an IPv4 address for the last two."""
    group = f"{_HEX}{{1,4}}"
    ways = [f"({group}:){{6}}({group}:{group}|{_IPV4})"]
    for n_before in range(8):
        room = 7 - n_before
        endings = [f"({group}:){{0,{room - 1}}}{group}"] if room >= 1 else []
        endings += [f"({group}:){{0,{room - 2}}}{_IPV4}"] if room >= 2 else []
        after = f"({'|'.join(endings)})?" if endings else ""
        ways.append(f"{':'.join([group] * n_before)}::{after}")
    return f"({'|'.join(ways)})"


def _uri() -> str:
    def character(more: str) -> str:
        return f"([a-zA-Z0-9._~!$&'()*+,;={more}-]|%{_HEX}{{2}})"

    authority = rf"({character(':')}*@)?(\[{_ipv6()}\]|{character('')}*)(:[0-9]*)?"
    path = f"{character(':@/')}*"
    place = f"(//{authority}(/{path})?|/?({character(':@')}{path})?)"
    tail = f"{character(':@/?')}*"
    return rf"[a-zA-Z][a-zA-Z0-9+.-]*:{place}(\?{tail})?(#{tail})?"


FORMATS = {
    "date": DATE,
    "time": _TIME,
    "date-time": f"{DATE}[Tt]{_TIME}",
    "duration": duration(),
    "email": rf"{_WORD}(\.{_WORD})*@({_HOSTNAME}|\[{_IPV4}\])",
    "hostname": _HOSTNAME,
    "ipv4": _IPV4,
    "ipv6": _ipv6(),
    "uri": _uri(),
    "uuid": uuid(),
    **{f"uuid{version}": uuid(version) for version in range(1, 9)},  # pydantic's
}
# These say what a string is for, and rule out none.
ANY_STRING = ("binary", "directory-path", "file-path", "password", "path")
