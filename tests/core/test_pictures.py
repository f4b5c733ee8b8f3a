import io
import random
import re
import struct

import pillow_heif
import pytest
from django.core.exceptions import ValidationError
from PIL import Image

from characters.models.portrait import to_jpeg
from core import pictures
from tests.support import picture

pillow_heif.register_heif_opener()

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def saved(image, form="PNG", **options):
    output = io.BytesIO()
    image.save(output, form, **options)
    return output.getvalue()


def portrait_of(content):
    return Image.open(io.BytesIO(to_jpeg(content)))


def about(colour):
    return pytest.approx(colour, abs=12)


def sideways():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "PhoneMaker", 0x011A: 72.0, 0x0128: 2, 0x0132: "2026:03:03 20:00:00"})
    return exif.tobytes()


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP"])
def test_each_usual_format_is_read(form):
    assert portrait_of(picture(form, (64, 64))).getpixel((100, 240)) == about(RED)


@pytest.mark.parametrize("form", ["HEIF", "AVIF"])
def test_a_phones_photo_is_turned_upright_once(form):
    image = portrait_of(picture(form, (64, 64), exif=sideways()))
    assert image.getpixel((400, 100)) == about(RED)
    assert image.getpixel((100, 400)) == about(BLUE)


@pytest.mark.parametrize("form", ["HEIF", "AVIF", "GIF", "BMP"])
def test_half_a_picture_is_refused(form):
    whole = picture(form, (300, 300))
    with pytest.raises(ValidationError, match="not a whole"):
        to_jpeg(whole[: len(whole) - len(whole) // 4])


@pytest.mark.parametrize("head", [(400, 20, 500, 220), (250, 550, 650, 1050)], ids=["full length", "selfie"])
def test_a_tall_picture_keeps_the_whole_head(head):
    figure = Image.new("RGB", (900, 1600), "blue")
    figure.paste("red", head)
    left, top, right, bottom = portrait_of(saved(figure)).getchannel("R").point(lambda red: red > 128).getbbox()
    assert (bottom - top) / (right - left) == pytest.approx((head[3] - head[1]) / (head[2] - head[0]), rel=0.05)


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (5000, 1), (300, 400), (400, 300)])
def test_any_shape_becomes_the_same_square(size):
    assert portrait_of(picture("PNG", size)).size == (480, 480)


@pytest.mark.parametrize("options", [{}, {"transparency": 65535}])
def test_a_16_bit_scan_keeps_its_greys(options):
    scan = Image.new("I;16", (50, 50), 100 * 256)
    assert portrait_of(saved(scan, **options)).getpixel((240, 240)) == about((100, 100, 100))


def test_what_is_transparent_becomes_white():
    assert portrait_of(saved(Image.new("RGBA", (30, 90)))).getpixel((5, 240)) == about(WHITE)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_accepted_whatever_the_damage_to_its_exif(form):
    source, whole = random.Random(1), picture(form, exif=sideways())
    for at in range(6, len(sideways())):
        for byte in (2, 7, source.randrange(256)):
            damaged = sideways()[:at] + bytes([byte]) + sideways()[at + 1 :]
            # A PNG's blocks have a checksum, so the damage must be its writer's.
            content = picture(form, exif=damaged) if form == "PNG" else whole.replace(sideways()[6:], damaged[6:])
            assert portrait_of(content).size == (480, 480)


def announcing(form, side, **options):
    """A small picture whose header gives another size, so that decoding it would fail."""
    content = picture(form, (64, 64), **options)
    if form == "JPEG":
        return content.replace(b"\x08" + struct.pack(">HH", 64, 64), b"\x08" + struct.pack(">HH", side, side))
    if form == "WEBP":
        return content.replace(b"\x2a" + struct.pack("<HH", 64, 64), b"\x2a" + struct.pack("<HH", side, side))
    return content.replace(b"ispe" + struct.pack(">III", 0, 64, 64), b"ispe" + struct.pack(">III", 0, side, side))


@pytest.mark.parametrize(
    ("content", "millions"),
    [
        (announcing("WEBP", 4001), 16),
        (announcing("AVIF", 3700), 13),
        (announcing("HEIF", 5001), 25),
        (announcing("HEIF", 3700, chroma=444), 13),
        (announcing("JPEG", 5001, progressive=True), 24),
        # One colour in its first pass.
        (re.sub(rb"(?s)\xff\xda\0\x0c\x03(..)....", b"\xff\xda\0\x08\x01\\1", announcing("JPEG", 5001)), 24),
        (announcing("JPEG", 7200), 51),
    ],
    ids=range(7),
)
def test_what_would_take_too_much_memory_is_refused_by_its_header(content, millions):
    with pytest.raises(ValidationError, match=f"more than {millions} million pixels"):
        to_jpeg(content)


def test_a_picture_of_endless_rows_is_refused():
    with pytest.raises(ValidationError, match="side of the picture is over 32000"):
        to_jpeg(picture("PNG", (1, 32_001)))


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_picture_that_is_made_smaller_is_whole_and_upright(form):
    small = pictures.read(picture(form, (331, 203), exif=sideways()), 20)
    width, height = small.size
    assert 40 <= height < 120
    assert width / height == pytest.approx(203 / 331, abs=0.02)
    assert [small.getpixel(at) for at in [(width - 1, 0), (0, height - 1)]] == [about(RED), about(BLUE)]
