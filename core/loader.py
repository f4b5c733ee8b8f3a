from django.template import Origin
from django.template.loaders import filesystem


class Loader(filesystem.Loader):
    """Drops the templates' indentation, which would be a third of every live page."""

    def get_contents(self, origin: Origin) -> str:
        return "\n".join(line.lstrip(" ") for line in super().get_contents(origin).split("\n"))
