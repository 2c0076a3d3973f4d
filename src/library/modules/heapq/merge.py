"""`heapq.merge`, which is a generator."""

from heapq import heapify, heappop, heapreplace


class Descending:
    """A key that sorts the other way round."""

    def __init__(self, key: object) -> None:
        self.key = key

    def __eq__(self, other: object) -> bool:
        return self.key is other.key or self.key == other.key

    def __lt__(self, other: object) -> bool:
        return other.key < self.key


def merge(*iterables: object, key: object = None, reverse: bool = False) -> object:
    """Merge sorted iterables into one sorted stream."""

    def rank(item: object) -> object:
        if key is not None:
            item = key(item)
        return Descending(item) if reverse else item

    is_plain = key is None and not reverse
    heads = []
    for order, iterable in enumerate(iterables):
        source = iter(iterable)
        for item in source:
            heads.append((item if is_plain else rank(item), order, item, source))
            break
    heapify(heads)
    while heads:
        _, order, item, source = heads[0]
        yield item
        if len(heads) == 1:
            yield from source
            return
        for item in source:
            heapreplace(heads, (item if is_plain else rank(item), order, item, source))
            break
        else:
            heappop(heads)
