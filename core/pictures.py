"""Pictures that people hand to the app, made into small JPEGs of pixels alone: no metadata is carried over."""

import contextlib
import io
import warnings

import pillow_heif
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from core.files import MEGABYTE

MAX_SIZE = 15 * MEGABYTE
MAX_PIXELS = 64_000_000
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP"]

pillow_heif.register_heif_opener()


def read(content: bytes, side: int) -> Image.Image:
    """Upright and on white. A large JPEG is read smaller, but still sharp at `side` pixels."""
    try:
        with warnings.catch_warnings(action="ignore"), _open(content) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (2 * side, 2 * side))
            image.load()
            with contextlib.suppress(Exception):  # Damaged EXIF raises almost anything, and the pixels are still good.
                ImageOps.exif_transpose(image, in_place=True)
            return _on_white(image)
    except Image.DecompressionBombError as error:
        raise ValidationError(_("The picture has more than %s million pixels.") % (MAX_PIXELS // 10**6)) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise ValidationError(_("This is not a whole JPEG, PNG, WebP, HEIC, AVIF, GIF or BMP picture.")) from error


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


def _open(content: bytes) -> Image.Image:
    try:
        return Image.open(io.BytesIO(content), formats=FORMATS)
    except UnidentifiedImageError:
        # Some damage to a JPEG's EXIF block makes Pillow give up on the file. Under another name, the block is skipped.
        return Image.open(io.BytesIO(content.replace(b"Exif\0\0", b"Skip\0\0", 1)), formats=["JPEG"])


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
