import json
from typing import Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel

from campaigns.house import HouseRules
from core import files

MAX_SIZE = files.MEGABYTE


class RulesFile(BaseModel):
    format: str = "trash-jdr rules"
    version: Literal[1] = 1
    rules: HouseRules

    @classmethod
    def parse(cls, content: bytes) -> HouseRules:
        return files.parse_document(content, cls, _("a file of house rules")).rules

    @classmethod
    def write(cls, rules: HouseRules, indent: int | None = None) -> str:
        return json.dumps(cls(rules=rules).model_dump(mode="json"), ensure_ascii=False, indent=indent)
