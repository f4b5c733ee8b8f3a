import base64
import io
import warnings

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from campaigns.models import Campaign
from core.files import MEGABYTE

MAX_SIZE = 15 * MEGABYTE
MAX_PIXELS = 64_000_000
SIDE = 480


class Portrait(models.Model):
    """In the database, so that a backup holds it. Never edited, so that undo can go back to an earlier one."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="portraits")
    jpeg = models.BinaryField()

    def __str__(self) -> str:
        return f"portrait {self.pk}"

    @property
    def data_url(self) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(self.jpeg).decode()}"


def to_jpeg(content: bytes) -> bytes:
    """Upright, square, small, and made of pixels alone: no metadata is carried over."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (2 * SIDE, 2 * SIDE))
            # Faces are usually above the middle.
            square = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGBA"), (SIDE, SIDE), centering=(0.5, 0.3))
    except Image.DecompressionBombError as error:
        raise ValidationError(_("The picture has more than %s million pixels.") % (MAX_PIXELS // 10**6)) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise ValidationError(_("This is not a whole JPEG, PNG or WebP picture.")) from error
    flat, output = Image.new("RGB", square.size, "white"), io.BytesIO()
    flat.paste(square, mask=square)
    flat.save(output, "JPEG", quality=82)
    return output.getvalue()
