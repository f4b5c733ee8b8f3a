"""Names that fit each family. They are proper names, and stay French in every language."""

from collections.abc import Collection
from random import Random

from campaigns.words import Family

_PARTS = {
    Family.IMP: (
        "Belzébulle, Asmodeux, Méphistoche, Luciflop, Azazou, Bélialou, Mammouche, Astarotte, Baalourd, Lilitte",
        "Cœur-de-Suie, Corne-Molle, Tison-Tiède, Queue-Roussie, "
        "Pet-de-Soufre, Petite-Braise, Fourche-Tordue, Sans-Prime",
    ),
    Family.FAIRY: (
        "Ortie, Ciguë, Pâquerotte, Mélusotte, Bardane, Églantouille, Chardonne, Morganouille, Pissenlise, Ronce",
        "Aile-Froissée, Paillette-Grise, Vœu-Périmé, Rosée-Rance, Baguette-Molle, Mal-Lunée, Rase-Mottes, Sans-Filtre",
    ),
    Family.GNOME: (
        "Boulon, Gontrouille, Clavette, Fulbrique, Goupille, Anselmuche, Rustine, Écrouard, Burette, Pignon",
        "Trois-Doigts, Barbe-Cramée, Presque-Fini, Vis-en-Trop, Sans-Notice, Bonnet-Bas, Court-Circuit, Hors-Garantie",
    ),
    Family.GOBLIN: (
        "Grumeau, Krakra, Morvak, Glaviotte, Zgouigne, Rognon, Chicot, Gnafrette, Beurk, Croûton",
        "Mâche-Clous, Dent-Unique, Lèche-Marmite, Pue-des-Pieds, Mord-Mollet, Oreille-Cuite, Fond-de-Cuve, Tape-à-Côté",
    ),
    Family.SPRITE: (
        "Fifrelin, Tirelire, Pipeau, Bricole, Grelot, Zigoto, Carabistouille, Filou, Broutille, Mirliton",
        "Poche-Percée, Pas-Vu-Pas-Pris, Chipe-Chaussette, Pied-de-Nez, "
        "Trèfle-Fané, Croche-Patte, Demi-Portion, Faux-Jeton",
    ),
    Family.YOKAI: (
        "Kappou, Tanuko, Mochimo, Karakasse, Onigri, Nekoto, Tofuko, Kodamou, Yukiki, Bakemou",
        "Lanterne-Éteinte, Ombrelle-Trouée, Thé-Froid, Sandale-Gauche, "
        "Brume-Tiède, Bol-Fêlé, Queue-et-Demie, Riz-Collant",
    ),
}


def random_name(family: str, source: Random, taken: Collection[str] = ()) -> str:
    """Prefers a first name that nobody in `taken` has, since the table will use that alone."""
    firsts, bynames = (parts.split(", ") for parts in _PARTS[Family(family)])
    used = {name.split()[0] for name in taken}
    unused = [first for first in firsts if first not in used] or firsts
    stem = name = f"{source.choice(unused)} {source.choice(bynames)}"
    folded, number = {name.casefold() for name in taken}, 1
    while name.casefold() in folded:
        number += 1
        name = f"{stem} {number}"
    return name
