"""Works out where a learning curve's parts go in an SVG picture."""

from dataclasses import dataclass

from label_ranker.insights.report import CurvePoint


@dataclass(frozen=True)
class Chart:
    """The coordinates that curve.html draws. The margins leave room for the axes' words."""

    curve: list[CurvePoint]
    width, height = 460, 220
    left, right, top, bottom = 48, width - 20, 10, height - 38

    def x(self, labels: float) -> float:
        """Give the position of a number of labels."""
        return round(self.left + (self.right - self.left) * labels / self.curve[-1].labels, 1)

    def y(self, share: float) -> float:
        """Give the position of an accuracy."""
        return round(self.bottom - (self.bottom - self.top) * share, 1)

    @property
    def line(self) -> str:
        """The points of the curve."""
        return self._points([(point.labels, point.accuracy) for point in self.curve])

    @property
    def band(self) -> str:
        """The outline of its 95% interval."""
        upper = [(point.labels, point.high) for point in self.curve]
        return self._points(upper + [(point.labels, point.low) for point in reversed(self.curve)])

    @property
    def label_ticks(self) -> range:
        """At most six round numbers of labels, to mark on the axis."""
        most = self.curve[-1].labels
        steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        return range(0, most + 1, next(step for step in steps if most <= 5 * step))

    def _points(self, points: list[tuple[int, float]]) -> str:
        return " ".join(f"{self.x(labels)},{self.y(share)}" for labels, share in points)
