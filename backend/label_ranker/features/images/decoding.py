"""Decodes an image file to a small copy of what annotators see."""

from collections.abc import Callable
from io import BytesIO
from math import ceil

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from label_ranker.media.failures import Unreadable

MOST_PIXELS = 65_000_000  # Just above a 64-megapixel photo. It bounds the memory for one image.
_TINY_PIXELS = 64 * 64  # An image up to this size may be scaled to a smaller side.
_LONGEST_PREVIEW_SIDE = 800  # Enough for the admin page, by judgement.
# Pillow knows many more, and hands some to other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_TOO_MANY_PIXELS = f"it has over {MOST_PIXELS // 10**6} million pixels; scale it down"
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Pixels = NDArray[np.uint8]
Size = tuple[int, int]


def decode_square(file: bytes, side: int, side_if_tiny: int | None = None) -> Pixels | Unreadable:
    """Give RGB of shape (side, side, 3): squeezed, as a crop could cut off what is asked about."""

    def size(width: int, height: int) -> Size:
        chosen = side_if_tiny if side_if_tiny and width * height <= _TINY_PIXELS else side
        return chosen, chosen

    image = _decoded(file, size)
    return image if isinstance(image, Unreadable) else np.asarray(image)


def as_preview(file: bytes) -> bytes | Unreadable:
    """Make a PNG for people to look at, in the image's own proportions."""

    def size(width: int, height: int) -> Size:
        scale = min(1, _LONGEST_PREVIEW_SIDE / max(width, height))
        return ceil(width * scale), ceil(height * scale)

    image, content = _decoded(file, size), BytesIO()
    if isinstance(image, Unreadable):
        return image
    image.save(content, "PNG", compress_level=1)
    return content.getvalue()


def _decoded(file: bytes, size: Callable[[int, int], Size]) -> Image.Image | Unreadable:
    try:
        with Image.open(BytesIO(file), formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                return Unreadable(_TOO_MANY_PIXELS)
            return _resized(image, size(image.width, image.height))
    except Image.DecompressionBombError:
        return Unreadable(_TOO_MANY_PIXELS)
    except UnidentifiedImageError:
        return Unreadable("it is not a JPEG, PNG, WebP, GIF, BMP, TIFF or AVIF image")
    # Pillow's decoders share no narrower error class.
    except Exception:
        return Unreadable("the image is damaged or cut short")


def _resized(image: Image.Image, size: Size) -> Image.Image:
    image.draft(None, size)  # A JPEG can be decoded at down to an eighth of its size.
    small = _in_eight_bits(image).resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
    if small.mode == "RGBA":
        small = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small)
    # ImageOps.exif_transpose would copy the image at its full size.
    if (turn := _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))) is not None:
        small = small.transpose(turn)
    return small.convert("RGB")


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip these at 255. Scans seldom fill 16 bits, so the range is stretched.
        values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
        values -= values.min()
        values *= 255 / (values.max() or 1)
        return Image.fromarray(values.round(out=values).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("L", "RGB") else image.convert("RGB")
