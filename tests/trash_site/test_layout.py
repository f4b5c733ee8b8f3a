"""Templates and stylesheets keep to their packages, as imports do."""

import re
import tomllib

from tests.servers import ROOT

TEMPLATES = {path.relative_to(ROOT / "templates"): path.read_text("utf-8") for path in ROOT.glob("templates/**/*.html")}
STYLES = {path.stem: path.read_text("utf-8") for path in ROOT.glob("trash_site/static/css/*.css")}


def includes():
    for path, text in TEMPLATES.items():
        for included, arguments in re.findall(r'\{% include "([^"]+)"(.*?)%\}', text):
            yield path, included, arguments


def test_a_template_includes_only_from_its_own_package_or_a_lower_one():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    height = {package: -at for at, layer in enumerate(contracts[0]["layers"]) for package in layer.split(" | ")}
    height |= {"registration": height["campaigns"], "tetro": height["characters"], "base.html": height["core"]}
    upward = [(path, name) for path, name, _with in includes() if height[name.split("/")[0]] > height[path.parts[0]]]
    assert upward == []


def test_an_include_names_its_arguments():
    """Têtrô's parts all show one board, and share its context."""
    bare = [(path, name) for path, name, arguments in includes() if not arguments.endswith("only ")]
    assert [one for one in bare if one[0].parts[0] != "tetro"] == []


def classes_styled_by(css):
    """Those with which a selector starts, and which therefore apply anywhere on a page."""
    selectors = re.findall(r"([^{}@;]+)\{", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL))
    return {found[1] for one in selectors for part in one.split(",") if (found := re.match(r"\s*\.([\w-]+)\s*$", part))}


def test_a_pages_classes_cannot_collide_with_another_pages():
    """Its stylesheet is loaded by it alone, and has no class that a shared stylesheet has."""
    base = next(text for path, text in TEMPLATES.items() if path.name == "base.html" and len(path.parts) == 1)
    loaded_everywhere = set(re.findall(r"css/(\w+)\.css", base)) - {"fonts"}
    assert loaded_everywhere == {name for name, css in STYLES.items() if "@layer shared {" in css}
    shared = set().union(*(classes_styled_by(STYLES[name]) for name in loaded_everywhere))
    pages = {name: classes_styled_by(css) for name, css in STYLES.items() if "@layer page {" in css}
    assert len(pages) >= 5
    assert {name: own & shared for name, own in pages.items() if own & shared} == {}
