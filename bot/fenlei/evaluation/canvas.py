"""A sheet to draw on, in a font that has Chinese."""

import io
from collections.abc import Sequence
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]
Colour = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
INK: Colour = (31, 41, 55)
MUTED: Colour = (107, 114, 128)
FAINT: Colour = (229, 231, 235)

_SIMPLIFIED_CHINESE_FACE = 2
# Pillow does not smooth lines, so they are drawn this much larger and scaled down.
_OVERSAMPLING = 3


class Canvas:
    """Each has its own fonts, because threads cannot share a FreeType face."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width, height), PAPER)
        self._draw = ImageDraw.Draw(self._image)
        self._fonts: dict[int, ImageFont.FreeTypeFont] = {}

    def text(self, at: Point, text: str, size: int, colour: Colour, anchor: str = "lm") -> None:
        """`anchor` is Pillow's: left, middle or right, then middle, top or baseline (s)."""
        self._draw.text(at, text, colour, self._font(size), anchor)

    def slanted_text(self, at: Point, text: str, size: int, colour: Colour) -> None:
        """Text that rises to the right from a point."""
        reach = int(self.width_of(text, size)) + size
        mask = Image.new("L", (2 * reach, 2 * reach))
        ImageDraw.Draw(mask).text((reach, reach), text, 255, self._font(size), "lm")
        corner = round(at[0]) - reach, round(at[1]) - reach
        self._image.paste(colour, corner, mask.rotate(45, Image.Resampling.BICUBIC))

    def width_of(self, text: str, size: int) -> float:
        return self._font(size).getlength(text)

    def fitted(self, text: str, size: int, width: float) -> str:
        """The text on one line, without its middle if need be: long names often start alike."""
        text = shortened = " ".join(text.split())
        kept = min(len(text), 64)
        while kept and self.width_of(shortened, size) > width:
            kept -= 1
            shortened = f"{text[: kept - kept // 2]}…{text[len(text) - kept // 2 :]}"
        return shortened

    def box(self, corner: Point, opposite: Point, colour: Colour, radius: int = 0) -> None:
        self._draw.rounded_rectangle((corner, opposite), radius, colour)

    def curve(self, points: Sequence[Point], floor: float, colour: Colour) -> None:
        """A smooth line that ends in a dot, shaded down to the height `floor`."""
        mask = Image.new("L", (_OVERSAMPLING * self._image.width, _OVERSAMPLING * int(floor + 10)))
        line = [(_OVERSAMPLING * x, _OVERSAMPLING * y) for x, y in points]
        feet = [(line[-1][0], _OVERSAMPLING * floor), (line[0][0], _OVERSAMPLING * floor)]
        draw = ImageDraw.Draw(mask)
        draw.polygon(line + feet, 24)
        draw.line(line, 255, 4 * _OVERSAMPLING, "curve")
        draw.circle(line[-1], 8 * _OVERSAMPLING, 255)
        self._image.paste(colour, (0, 0), mask.reduce(_OVERSAMPLING))

    def png(self, height: float) -> bytes:
        """The sheet down to a height."""
        file = io.BytesIO()
        self._image.crop((0, 0, self._image.width, height)).save(file, "PNG", compress_level=3)
        return file.getvalue()

    def _font(self, size: int) -> ImageFont.FreeTypeFont:
        if size not in self._fonts:
            path = files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"
            self._fonts[size] = ImageFont.truetype(str(path), size, _SIMPLIFIED_CHINESE_FACE)
        return self._fonts[size]


def tint(colour: Colour, strength: float) -> Colour:
    red, green, blue = (round(255 + (part - 255) * strength) for part in colour)
    return red, green, blue
