import _json
import json.decoder as decoder
import json.encoder as encoder

JSONDecodeError, JSONDecoder, JSONEncoder = decoder.JSONDecodeError, decoder.JSONDecoder, encoder.JSONEncoder


def detect_encoding(b: bytes) -> str:
    """A JSON text starts with ASCII, so its zero bytes tell what a byte order mark does not."""
    if b[:4] in (b"\xff\xfe\0\0", b"\0\0\xfe\xff"):
        return "utf-32"
    if b[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return "utf-16"
    if b[:3] == b"\xef\xbb\xbf":
        return "utf-8-sig"
    if len(b) in (0, 1, 3) or (b[0] and b[1]):
        return "utf-8"
    if not b[0]:
        return "utf-32-be" if len(b) > 2 and not b[1] else "utf-16-be"
    return "utf-32-le" if b[2:4] == b"\0\0" else "utf-16-le"


def loads(s: str | bytes, *, cls: type | None = None, **kw: object) -> object:
    if isinstance(s, str):
        if s.startswith("\ufeff"):
            raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    elif not isinstance(s, (bytes, bytearray)):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    elif (encoding := detect_encoding(s)) == "utf-8-sig":
        s = s[3:].decode("utf-8", "surrogatepass")
    else:
        s = s.decode(encoding, "surrogatepass")
    if cls is None and not kw:
        return _json.decode(s, None, JSONDecodeError)
    for hook in ("object_hook", "object_pairs_hook", "parse_float", "parse_int", "parse_constant"):
        if kw.get(hook) is None:
            kw.pop(hook, None)
    return (JSONDecoder if cls is None else cls)(**kw).decode(s)


def load(fp: object, **kw: object) -> object:
    return loads(fp.read(), **kw)


def _encoder(cls: type | None, settings: dict[str, object]) -> JSONEncoder:
    if cls is None:
        return JSONEncoder(**settings)
    usual = {"skipkeys": False, "ensure_ascii": True, "check_circular": True, "allow_nan": True}
    return cls(**usual | {"indent": None, "separators": None, "default": None, "sort_keys": False} | settings)


def dumps(obj: object, *, cls: Callable[..., JSONEncoder] | None = None, **kw: object) -> str:
    if cls is None and not kw:
        return _json.encode(obj)
    return _encoder(cls, kw).encode(obj)


def dump(obj: object, fp: object, *, cls: Callable[..., JSONEncoder] | None = None, **kw: object) -> None:
    for chunk in _encoder(cls, kw).iterencode(obj):
        fp.write(chunk)
