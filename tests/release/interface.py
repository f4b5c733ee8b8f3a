"""What this version offers to other programs: each subject, with the words that describe it."""

import enum
import importlib
import inspect
import re

from django.apps import apps
from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import URLResolver, get_resolver

from campaigns.house import HouseRules
from sessions.engine.declaration import MOVES
from tests.api.support import description
from tests.servers import ROOT
from tetro import deck_file, house_deck
from tetro.views.games import MOVES as TETRO_MOVES
from transfer import backup
from transfer.campaign_schema import CampaignFile
from transfer.mission_file import MissionFile
from transfer.rules_file import RulesFile

RULES = """campaigns.words campaigns.powers characters.rules sessions.rules.action sessions.rules.dice
    sessions.rules.odds sessions.rules.pool sessions.rules.powers tetro.cards tetro.rules"""
MODELS = {"campaigns": "campaigns", "characters": "characters", "play": "sessions", "tetro": "tetro"}
BOOKKEEPING = (
    r"(creation_)?key|changes|reads|writes|search_text|stored_\w+|picked_\w+|current|thrown|spent|device|\w+_set"
    r"|identities|confided_to|by_user|by_seat|players_search_text|search_version|dismissed"
    r"|shown_invitation|has_lost_discord|is_hidden|screen_code|pins|has_unlogged_work|recap_slide"
)
BOOKKEEPING_MODELS = ("Lexicon", "Provisional", "ScreenCode")
# Besides their fields. The models' other members serve the pages, and may change.
MODEL_MEMBERS = {
    "campaigns.Campaign": "house",
    "characters.Character": """secondaries build physique esprit social max_physical_health max_social_health load
        points_to_spend is_alive is_dead power uses use""",
    "characters.Item": "gear power uses use",
    "play.Mission": "pool threshold",
    "play.Encounter": "pool",
    "play.Action": "roll",
    "play.Reinforcement": "is_guaranteed",
    "tetro.Game": "deck state",
}


class Required(str):
    """An argument, a flag or a field that a caller must give."""


def _word(word, required):
    return Required(word) if required else word


def _commands():
    standard = {flag for action in BaseCommand().create_parser("", "")._actions for flag in action.option_strings}
    for name, app in get_commands().items():
        if not app.startswith(("django", "servestatic")) and name != "migrate":
            actions = load_command_class(app, name).create_parser("", name)._actions
            places = [action.dest.upper() for action in actions if not action.option_strings]
            flags = [
                _word(flag, action.required)
                for action in actions
                for flag in action.option_strings
                if flag not in standard
            ]
            yield f"command {' '.join([name, *places])}", flags
    yield from [("command changepassword USERNAME", []), ("command version", [])]


def _routes(patterns, prefix="/", namespace=None):
    for pattern in patterns:
        path = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, path, pattern.namespace)
        else:
            fields = _form_fields(namespace, pattern.name)
            yield f"route {path}", [_word(name, field.required) for name, field in fields.items()]


def _form_fields(namespace, name):
    if namespace == "play" and name in MOVES:
        return MOVES[name].inputs.fields
    return TETRO_MOVES[name][1].base_fields if namespace == "tetro" and name in TETRO_MOVES else {}


def _api():
    """Its addresses with what they take, and the fields of what they give."""
    document = description()
    schemas = document["components"]["schemas"]
    for path, methods in document["paths"].items():
        if "/moves/" not in path:  # Their fields are those of their forms.
            asked = [one for one in methods["get"]["parameters"] if one["in"] != "path"]
            yield f"api GET {path}", [_word(one["name"], one["required"]) for one in asked]
        elif MOVES[name := path.rpartition("/")[2]].has_own_page:
            yield f"api POST {path}", [_word(key, field.required) for key, field in MOVES[name].inputs.fields.items()]
        else:
            yield f"api POST {path}", []
    for name, schema in schemas.items():
        if "properties" in schema and not name.startswith("Entry") and not name.endswith("Move"):
            yield f"api answer {name}", list(schema["properties"])
    yield "api codes", schemas["Problem"]["properties"]["code"]["enum"]


def _settings():
    source = "".join((ROOT / "trash_site" / name).read_text() for name in ("environment.py", "settings.py"))
    for_workers = {"TRASH_LAN", "TRASH_BEHIND"}  # `serve` sets them itself.
    yield "environment", sorted(set(re.findall(r'environ.get\("(\w+)"', source)) - for_workers)
    yield "house settings", [_word(name, field.is_required()) for name, field in HouseRules.model_fields.items()]


def _formats():
    heads = [backup.MANIFEST, RulesFile(rules={}).model_dump(), deck_file.to_data(house_deck.DECK)]
    heads.append(MissionFile().model_dump())
    for head in [*heads, {name: field.default for name, field in CampaignFile.model_fields.items()}]:
        yield f"format {head['format']}", [str(version) for version in range(1, head["version"] + 1)]


def _arguments(function):
    """With the place of each that has one, so that a change of order shows."""
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name not in ("self", "cls")]
    return [
        _word(one.name if one.kind is one.KEYWORD_ONLY else f"{place}.{one.name}", one.default is one.empty)
        for place, one in enumerate(parameters, 1)
    ]


def _python(name, value):
    if isinstance(value, enum.EnumType):
        yield f"python {name}", [f"{member.name}={member.value}" for member in value]
    elif inspect.isclass(value):
        is_plain = issubclass(value, Exception) or value is HouseRules
        yield f"python {name}", [] if is_plain else _arguments(value)
        for member in vars(value):
            if not member.startswith(("_", "model_")) and member not in getattr(value, "__annotations__", {}):
                yield from _python(f"{name}.{member}", getattr(value, member))
    elif callable(value):
        yield f"python {name}()", _arguments(value)
    else:
        yield f"python {name}", []


def _rules():
    yield from _python("campaigns.house.HouseRules", HouseRules)
    for module in map(importlib.import_module, RULES.split()):
        for name in re.findall(r"^(?:def |class )([a-zA-Z]\w*)", inspect.getsource(module), re.MULTILINE):
            yield from _python(f"{module.__name__}.{name}", getattr(module, name))


def _models():
    for label, package in MODELS.items():
        module = importlib.import_module(f"{package}.models")
        for model in apps.get_app_config(label).get_models():
            if model.__name__ in BOOKKEEPING_MODELS:
                continue
            name, meta = f"{module.__name__}.{model.__name__}", model._meta
            assert getattr(module, model.__name__) is model
            fields = [field.get_accessor_name() for field in meta.related_objects]
            fields += [
                _word(field.name, not (field.blank or field.null or field.has_default())) for field in meta.fields
            ]
            fields += [field.name for field in meta.many_to_many]
            members = [member for member in MODEL_MEMBERS.get(meta.label, "").split() if hasattr(model, member)]
            yield (
                f"python {name}",
                [field for field in sorted(fields) if not re.fullmatch(BOOKKEEPING, field)] + members,
            )
        for name in getattr(module, "__all__", []):
            if isinstance(value := getattr(module, name), enum.EnumType):
                yield from _python(f"{module.__name__}.{name}", value)


def offered():
    parts = (_commands(), _settings(), _formats(), _routes(get_resolver().url_patterns), _rules(), _models(), _api())
    return {subject: words for part in parts for subject, words in part}
