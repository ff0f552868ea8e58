"""The learning curve's place in an SVG picture."""

from dataclasses import dataclass

from label_ranker.insights.findings import CurvePoint

WIDTH, HEIGHT = 460, 220
LEFT, RIGHT, TOP, BOTTOM = 48, WIDTH - 20, 10, HEIGHT - 38


@dataclass(frozen=True)
class Chart:
    curve: list[CurvePoint]
    width = WIDTH
    height = HEIGHT
    left = LEFT
    right = RIGHT
    bottom = BOTTOM

    def x(self, labels: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * labels / self.curve[-1].labels, 1)

    def y(self, share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    @property
    def line(self) -> str:
        return self._points([(point.labels, point.accuracy) for point in self.curve])

    @property
    def band(self) -> str:
        upper = [(point.labels, point.high) for point in self.curve]
        return self._points(upper + [(point.labels, point.low) for point in reversed(self.curve)])

    @property
    def label_ticks(self) -> range:
        most = self.curve[-1].labels
        steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        return range(0, most + 1, next(step for step in steps if most <= 5 * step))

    def _points(self, points: list[tuple[int, float]]) -> str:
        return " ".join(f"{self.x(labels)},{self.y(share)}" for labels, share in points)
