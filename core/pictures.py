"""Pictures that people hand to the app, made into small JPEGs of pixels alone: no metadata is carried over."""

import contextlib
import functools
import importlib
import io
import math
import warnings

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from core import memory, queues
from core.files import MEGABYTE

MAX_SIZE = 15 * MEGABYTE
MAX_PIXELS = 51_000_000
MAX_SIDE = 32_000
# In rows of the picture that is made.
STRIP = 16
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP"]

memory.give_back_large_blocks()  # Otherwise one picture's memory would add to the last one's.


def read(content: bytes, side: int) -> Image.Image:
    """Upright and on white. A large one is made smaller, but stays sharp at `side` pixels. One is read at a time."""
    try:
        with queues.turn("picture"), warnings.catch_warnings(action="ignore"):
            with contextlib.closing(_open(content)) as image:
                _check_size(image, content)
                image.draft("RGB", (2 * side, 2 * side))
                image.load()
                small = _reduced(image, max(1, math.isqrt(image.width * image.height) // (2 * side)))
                # Damaged EXIF raises almost anything, and the pixels are still good.
                with contextlib.suppress(Exception):
                    small.getexif()[ExifTags.Base.Orientation] = image.getexif()[ExifTags.Base.Orientation]
            with contextlib.suppress(Exception):
                ImageOps.exif_transpose(small, in_place=True)
            return small
    except Image.DecompressionBombError as error:
        raise _too_large(MAX_PIXELS) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise ValidationError(_("This is not a whole JPEG, PNG, WebP, HEIC, AVIF, GIF or BMP picture.")) from error


def _check_size(image: Image.Image, content: bytes) -> None:
    if image.width * image.height > (most := _most_pixels(image, content)):
        raise _too_large(most)
    if max(image.size) > MAX_SIDE:
        raise ValidationError(_("A side of the picture is over %s pixels. Make it smaller.") % MAX_SIDE)


def _most_pixels(image: Image.Image, content: bytes) -> int:
    """What its decoder reads in under 300 MB. They take from 4 bytes a pixel, for a PNG, to 21."""
    if image.format == "WEBP":
        return 16_000_000
    if image.format == "HEIF" and (image.mode, image.info.get("chroma")) == ("RGB", 420):  # A phone's.
        return 25_000_000
    if image.format in ("HEIF", "AVIF"):
        return 13_000_000
    return 24_000_000 if isinstance(image, JpegImageFile) and _has_several_passes(content) else MAX_PIXELS


def _has_several_passes(jpeg: bytes) -> bool:
    """Such a one is held whole, however small it is read. It is progressive, or its first pass lacks a colour."""
    with JpegImageFile(file := io.BytesIO(_without_exif(jpeg))) as image:
        # Pillow has read up to the end of that pass's header, which has two bytes for each colour.
        return "progressive" in image.info or not jpeg.startswith(b"\xff\xda", file.tell() - 8 - 2 * image.layers)


def _too_large(most: int) -> ValidationError:
    return ValidationError(
        _("The picture has more than %s million pixels, the limit for its kind. Make it smaller.") % (most // 10**6)
    )


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """On white, a strip at a time, so that the whole is never copied at its full size."""
    width, height = image.size
    small = Image.new("RGB", (math.ceil(width / factor), math.ceil(height / factor)))
    for top in range(0, height, STRIP * factor):
        strip = image.crop((0, top, width, min(height, top + STRIP * factor)))
        small.paste(_on_white(strip).reduce(factor), (0, top // factor))
    return small


def size_of(content: bytes) -> tuple[int, int]:
    with _open(content) as image:
        return image.size


def size_if_bare(content: bytes, side: int) -> tuple[int, int] | None:
    """For a whole JPEG such as `as_jpeg` writes, of `side` pixels at most: pixels, and no metadata."""
    with contextlib.suppress(OSError, ValueError, SyntaxError), JpegImageFile(io.BytesIO(content)) as image:
        size, blocks = image.size, [name for name, _data in image.applist]
        # A phone may put a video after the picture's end, and a progressive JPEG may have blocks between its passes.
        is_plain = content.find(b"\xff\xd9") == len(content) - 2 and "progressive" not in image.info
        if max(size) <= side and blocks == ["APP0"] and image.mode == "RGB" and is_plain:
            image.draft("RGB", (1, 1))
            image.load()
            return size
    return None


@functools.cache
def _add_heif_to_pillow() -> None:
    """With the first picture, since its libraries take 4 MB."""
    importlib.import_module("pillow_heif").register_heif_opener()


def _open(content: bytes) -> Image.Image:
    _add_heif_to_pillow()
    try:
        return Image.open(io.BytesIO(content), formats=FORMATS)
    except UnidentifiedImageError:
        return Image.open(io.BytesIO(_without_exif(content)), formats=["JPEG"])


def _without_exif(jpeg: bytes) -> bytes:
    """Some damage to that block makes Pillow give up on the file. Under another name, it is skipped."""
    return jpeg.replace(b"Exif\0\0", b"Skip\0\0", 1)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to 8 bits rather than scale.
        image = image.point(lambda grey: grey / 256)
        image.info.pop("transparency", None)
    flat, coloured = Image.new("RGB", image.size, "white"), image.convert("RGBA")
    flat.paste(coloured, mask=coloured)
    return flat


def square(image: Image.Image, side: int) -> Image.Image:
    """A wide picture keeps its middle. A tall one keeps its top two thirds at least, where the head is."""
    width, height = image.size
    kept = max(width, height * 2 // 3)
    if kept > height:
        return ImageOps.fit(image, (side, side))
    top = image.resize((max(1, round(side * width / kept)), side), box=(0, 0, width, kept))
    background = ImageStat.Stat(top.crop((0, 0, 1, side))).median
    return ImageOps.pad(top, (side, side), color=tuple(background))


def as_jpeg(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "JPEG", quality=82)
    return output.getvalue()
