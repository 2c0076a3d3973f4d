"""The encodings of RFC 4648, Ascii85, Base85 and Z85. Base64 itself is native."""

from _base64 import Error, decode64, encode64, item_format, to_bytes

MAXLINESIZE = 76
MAXBINSIZE = 57
_DIGITS = b"0123456789"
_UPPER = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_LOWER = _UPPER.lower()
_BASE32 = _UPPER + b"234567"
_BASE32_HEX = _DIGITS + _UPPER[:22]
_ASCII85 = bytes(range(33, 118))
_BASE85 = _DIGITS + _UPPER + _LOWER + b"!#$%&()*+-;<=>?@^_`{|}~"
_Z85 = _DIGITS + _LOWER + _UPPER + b".-:+=^!/*?&<>()[]{}@%$#"


def _plain(data: Any, prefix: str = "") -> bytes:
    found: bytes | None = to_bytes(data)
    if found is None:
        raise TypeError(f"{prefix}a bytes-like object is required, not {type(data).__name__!r}")
    return found


def _encoded(data: Any) -> bytes:
    if isinstance(data, str):
        if not data.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return data.encode()
    found: bytes | None = to_bytes(data)
    if found is None:
        raise TypeError(
            f"argument should be a bytes-like object or ASCII string, not {type(data).__name__!r}"
        )
    return found


def _sized(characters: bytes, length: int) -> bytes:
    assert len(characters) == length, repr(characters)
    return _plain(characters)


def b64encode(s: bytes, altchars: bytes | None = None) -> bytes:
    text: bytes = encode64(s)
    return text if altchars is None else text.translate(bytes.maketrans(b"+/", _sized(altchars, 2)))


def b64decode(s: bytes | str, altchars: bytes | str | None = None, validate: bool = False) -> bytes:
    text = _encoded(s)
    if altchars is not None:
        text = text.translate(bytes.maketrans(_sized(_encoded(altchars), 2), b"+/"))
    data: bytes = decode64(text, bool(validate))
    return data


def standard_b64encode(s: bytes) -> bytes:
    return b64encode(s)


def standard_b64decode(s: bytes | str) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: bytes) -> bytes:
    return b64encode(s).replace(b"+", b"-").replace(b"/", b"_")


def urlsafe_b64decode(s: bytes | str) -> bytes:
    return b64decode(_encoded(s).replace(b"-", b"+").replace(b"_", b"/"))


def _single_bytes(data: Any) -> bytes:
    found: bytes | None = to_bytes(data)
    if found is None:
        raise TypeError(f"expected bytes-like object, not {type(data).__name__}")
    if item_format(data) not in "bB":
        raise TypeError(
            f"expected single byte elements, not {item_format(data)!r} from {type(data).__name__}"
        )
    return found


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def encodebytes(s: bytes) -> bytes:
    return b"".join([line + b"\n" for line in _pieces(b64encode(_single_bytes(s)), MAXLINESIZE)])


def decodebytes(s: bytes) -> bytes:
    return b64decode(_single_bytes(s))


def encode(input: Any, output: Any) -> None:
    while line := input.read(MAXBINSIZE):
        while len(line) < MAXBINSIZE and (more := input.read(MAXBINSIZE - len(line))):
            line += more
        output.write(b64encode(line) + b"\n")


def decode(input: Any, output: Any) -> None:
    while line := input.readline():
        output.write(b64decode(line))


def b16encode(s: bytes) -> bytes:
    return _plain(s).hex().upper().encode()


def b16decode(s: bytes | str, casefold: bool = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.translate(None, _BASE32_HEX[:16]):
        raise Error("Non-base16 digit found")
    if len(text) % 2:
        raise Error("Odd-length string")
    return bytes.fromhex(text.decode())


def _spell(data: bytes, size: int, digits: int, alphabet: bytes) -> bytes:
    """Writes each `size` bytes as so many digits. The last are filled up with zeros."""
    base = len(alphabet)
    places = [base**place for place in reversed(range(digits))]
    numbers = map(int.from_bytes, _pieces(data + bytes(-len(data) % size), size))
    return bytes([alphabet[number // place % base] for number in numbers for place in places])


def _without_last(data: bytes, count: int) -> bytes:
    return data[: len(data) - count]


def _encode32(s: bytes, alphabet: bytes) -> bytes:
    data = _plain(s, "memoryview: ")
    text = _spell(data, 5, 8, alphabet)
    return text[: (len(data) * 8 + 4) // 5].ljust(len(text), b"=")


def _decode32(s: bytes | str, alphabet: bytes, casefold: bool, map01: bytes | str | None) -> bytes:
    text = _encoded(s)
    if len(text) % 8:
        raise Error("Incorrect padding")
    if map01 is not None:
        text = text.translate(bytes.maketrans(b"01", b"O" + _sized(_encoded(map01), 1)))
    digits = (text.upper() if casefold else text).rstrip(b"=")
    if digits.translate(None, alphabet):
        raise Error("Non-base32 digit found")
    if len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise Error("Incorrect padding")
    number = int(b"0" + digits.translate(bytes.maketrans(alphabet, _BASE32_HEX)), 32)
    size, spare_bits = divmod(len(digits) * 5, 8)
    return (number >> spare_bits).to_bytes(size)


def b32encode(s: bytes) -> bytes:
    return _encode32(s, _BASE32)


def b32decode(s: bytes | str, casefold: bool = False, map01: bytes | str | None = None) -> bytes:
    return _decode32(s, _BASE32, casefold, map01)


def b32hexencode(s: bytes) -> bytes:
    return _encode32(s, _BASE32_HEX)


def b32hexdecode(s: bytes | str, casefold: bool = False) -> bytes:
    return _decode32(s, _BASE32_HEX, casefold, None)


def _encode85(b: bytes, alphabet: bytes, pad: bool) -> bytes:
    data = _plain(b, "memoryview: ")
    return _without_last(_spell(data, 4, 5, alphabet), 0 if pad else -len(data) % 4)


def _decode85(b: bytes | str, alphabet: bytes, name: str) -> bytes:
    text = _encoded(b)
    missing, words, number = -len(text) % 5, [], 0
    for position, digit in enumerate(map(alphabet.find, text + alphabet[-1:] * missing)):
        if digit < 0:
            raise ValueError(f"bad {name} character at position {position}")
        number = number * 85 + digit
        if position % 5 == 4:
            if number >> 32:
                raise ValueError(f"{name} overflow in hunk starting at byte {position - 4}")
            words.append(number.to_bytes(4))
            number = 0
    return _without_last(b"".join(words), missing)


def b85encode(b: bytes, pad: bool = False) -> bytes:
    return _encode85(b, _BASE85, pad)


def b85decode(b: bytes | str) -> bytes:
    return _decode85(b, _BASE85, "base85")


def z85encode(s: bytes) -> bytes:
    return _encode85(s, _Z85, False)


def z85decode(s: bytes | str) -> bytes:
    return _decode85(s, _Z85, "z85")


def a85encode(
    b: bytes, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False
) -> bytes:
    short = {b"!!!!!": b"z", b"+<VdL": b"y"} if foldspaces else {b"!!!!!": b"z"}
    groups = [short.get(group, group) for group in _pieces(_encode85(b, _ASCII85, pad), 5)]
    start, end = (b"<~", b"~>") if adobe else (b"", b"")
    text = start + b"".join(groups)
    if not wrapcol:
        return text + end
    width = max(wrapcol, len(end), 1)
    lines = _pieces(text, width)
    if adobe and len(lines[-1] + end) > width:
        lines.append(b"")
    return b"\n".join(lines) + end


def a85decode(
    b: bytes | str, *, foldspaces: bool = False, adobe: bool = False, ignorechars: bytes = b" \t\n\r\v"
) -> bytes:
    text = _encoded(b)
    if adobe:
        if not text.endswith(b"~>"):
            raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
        text = text[2 if text.startswith(b"<~") else 0 : -2]
    words, number, count = [], 0, 0
    # Four of the highest digit complete a short last group.
    for code in text + b"uuuu":
        if 33 <= code <= 117:
            number, count = number * 85 + code - 33, count + 1
            if count == 5:
                if number >> 32:
                    raise ValueError("Ascii85 overflow")
                words.append(number.to_bytes(4))
                number = count = 0
        elif code == 122 or (foldspaces and code == 121):
            if count:
                raise ValueError(f"{chr(code)} inside Ascii85 5-tuple")
            words.append(bytes(4) if code == 122 else b"    ")
        elif code not in ignorechars:
            raise ValueError(f"Non-Ascii85 digit found: {chr(code)}")
    return _without_last(b"".join(words), 4 - count)
