"""A cost curve as SVG. A class's papers need hundreds, and Matplotlib draws some ten a second."""

import base64
import html
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH, HEIGHT = 320, 150
LEFT, RIGHT, TOP, BOTTOM = 58, 308, 10, 114


@dataclass(frozen=True)
class Picture:
    svg: str
    alt: str  # the values that the picture shows, and not what to make of them

    def as_html(self, address: str = "") -> str:
        address = address or f"data:image/svg+xml;base64,{self.as_base64()}"
        size = f'width="{WIDTH}" height="{HEIGHT}"'
        return f'<img src="{address}" alt="{html.escape(self.alt)}" {size}>'

    def as_base64(self) -> str:
        return base64.b64encode(self.svg.encode()).decode()


def cost_curve(costs: Sequence[float]) -> Picture:
    """The cost before the first step and after each one, on an axis that starts at zero."""
    steps, highest = len(costs) - 1, max(costs)
    points = [
        (LEFT + (RIGHT - LEFT) * step / steps, BOTTOM - (BOTTOM - TOP) * cost / highest)
        for step, cost in enumerate(costs)
    ]
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    dots = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.2"/>' for x, y in points)
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">
<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>
<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#555"/>
<polyline points="{path}" fill="none" stroke="#0b69a8" stroke-width="1.5"/>
<g fill="#0b69a8">{dots}</g>
<g font-family="sans-serif" font-size="12" text-anchor="end">
<text x="{LEFT - 6}" y="{TOP + 4}">{highest:,.0f}</text>
<text x="{LEFT - 6}" y="{(TOP + BOTTOM) // 2 + 4}">cost</text>
<text x="{LEFT - 6}" y="{BOTTOM + 4}">0</text></g>
<g font-family="sans-serif" font-size="12" text-anchor="middle">
<text x="{LEFT}" y="{BOTTOM + 16}">0</text>
<text x="{RIGHT}" y="{BOTTOM + 16}">{steps}</text>
<text x="{(LEFT + RIGHT) // 2}" y="{BOTTOM + 26}">step</text></g></svg>"""
    values = "; ".join(f"{cost:,.0f}" for cost in costs)
    return Picture(svg, f"The cost at steps 0 to {steps}: {values}.")
