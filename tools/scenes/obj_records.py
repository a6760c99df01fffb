"""What the scene generators share: polygons as the `v` and `f` records of OBJ."""

from collections.abc import Iterable, Iterator, Sequence


class Records:
    """Writes each vertex once, before the first face that uses it."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def face(self, corners: Iterable[Sequence[float]]) -> Iterator[str]:
        # At a pole of a ball two corners coincide, which leaves a triangle.
        vertices = dict.fromkeys(" ".join(f"{at:.7g}" for at in point) for point in corners)
        for vertex in vertices:
            if vertex not in self._numbers:
                self._numbers[vertex] = len(self._numbers) + 1
                yield f"v {vertex}"
        yield "f " + " ".join(str(self._numbers[vertex]) for vertex in vertices)
