"""Plays the three ready missions through by their moves, in French, as a GM would who types very little.

To look at the result, `manage.py shell -c "from tests.office.three_missions import install; install()"` puts it in
the data folder in place of the demo, and prints how to log in.
"""

import json
from random import Random

from django.db import transaction
from django.utils import translation

from campaigns.models import DEMO_SLUG, Campaign, User
from office.demo.game_master import GameMaster
from story import marks
from story.links import Links
from transfer import ready

PLAYERS = ("Camille", "Yanis", "Maëlle", "Théo")
# Each is the GM's alone, or for one seat.
SECRETS = ("Séraphin a gardé une cuillerée du comte", "Le Seigneur a un second poisson", "Reçu du potier")
OPEN_THREAD, CLOSED_THREAD = "Où est passé Gérard ?", "Constat de culpabilité"


class Evening(GameMaster):
    """Passages and prepared rolls are given by their place in the current scene, from 0."""

    def begin(self, key):
        self.do("start-scenario", draft=ready.find(key).file(self.viewer).pk)
        self.scene = self.mission.scenes.first()

    def next_scene(self):
        self.scene = self.mission.scenes.filter(position__gt=self.scene.position).first()
        self.do("go-to-scene", scene=self.scene.pk)

    def named(self, name):
        return Links.read(self.campaign, self.mission).find(self.scene, name).pk

    def read(self, *places):
        passages = [one for one in marks.read(self.scene.text, self.campaign.house) if isinstance(one, marks.Passage)]
        for place in places:
            self.do("show-passage", text=passages[place].text)

    def meet(self, *names):
        for name in names:
            self.do("show-npc", npc=self.named(name), with_dossier=True)

    def hand_out(self, name, **more):
        self.do("show-dossier", dossier=self.named(name), **more)

    def find(self, name):
        self.do("reveal-item", item=self.named(name))

    def tick(self, by=1):
        self.do("advance-clock", clock=self.mission.clocks.get().pk, by=by)

    def reveal_clock(self):
        self.do("reveal-clock", clock=self.mission.clocks.get().pk)

    def attempt(self, place, *, success):
        self.rest_below(8)
        return self.force(marks.rolls_in(self.scene.text, self.campaign.house)[place], success=success)

    def battle(self, name, rounds, fallen=(), fled=(), characteristic="physique"):
        if self.mission.cemetery:
            self.do("rest")
        self.do("start-plan", plan=self.named(name))
        for success in rounds:
            sides = {"characteristic": characteristic, "npc_characteristic": characteristic}
            action = self.do("throw-round", **sides, allow_loners=True).action
            self.do("settle", action=action.pk, step=action.step, ruling=success)
        for npc in self.npcs:
            if npc.name.startswith((*fallen, *fled)):
                self.do("put-out", npc=npc.pk, fled=npc.name.startswith(tuple(fled)))
        self.do("end-combat")

    def lose(self, place, cause, epitaph):
        victim = self.squad[place]
        self.do("health", character=victim.pk, track="physical", points=-victim.physical_health)
        self.do("die", character=victim.pk, cause=cause, epitaph=epitaph)
        return victim

    def replace(self, victim):
        self.do("request", death=victim.deaths.get().pk)
        self.do("recruit-own", victim.seat, **self.new_sheet())

    def adjourn(self):
        self.do("close-session")
        self.now = next(self.evenings)
        self.do("open-session", refill=True)

    def end(self, outcome):
        self.do("end-mission", outcome=outcome)
        if outcome == "success":
            self.do("award", characters=[one.pk for one in self.squad], griffes=10)
        self.now = next(self.evenings)


def chosen_one(gm):
    gm.begin("chosen-one")
    gm.read(0)
    gm.meet("Jean-Eudes")
    gm.hand_out("Itinéraire de l’Élu")
    gm.reveal_clock()
    gm.attempt(0, success=False)
    gm.tick()
    gm.attempt(1, success=True)
    gm.hand_out("Lettre de Maman")
    gm.find("Goûter de l’Élu")
    gm.read(1)
    gm.next_scene()
    gm.read(0)
    gm.meet("Odile")
    gm.attempt(0, success=False)
    gm.battle("Odile et ses moutons", [True, False, True], fallen=["Mouton"], fled=["Odile"])
    gm.next_scene()
    gm.read(0)
    gm.meet("Hildegarde")
    gm.attempt(0, success=True)
    gm.attempt(2, success=True)
    gm.do("note", text="Hildegarde ne veut pas de l’Épée : elle veut ouvrir une **fromagerie**.")
    gm.find("Écharpe de Maman")
    gm.read(1)
    gm.adjourn()
    gm.next_scene()
    gm.read(0)
    gm.attempt(0, success=True)
    ceiling = gm.attempt(1, success=False)
    gm.do("star", entry=ceiling.pk)
    gm.do("comment", entry=ceiling.pk, text="Le bouton était rouge. On nous l’avait dit.")
    victim = gm.lose(1, "Un plafond, pendant que l’Élu refaisait son lacet.", "Plus large que haut.")
    gm.read(1)
    gm.meet("Le Gardien")
    gm.hand_out("Temple des Mille Morts")
    gm.attempt(2, success=True)
    gm.replace(victim)
    gm.next_scene()
    gm.read(0)
    gm.meet("L’Épée du Destin")
    gm.attempt(0, success=False)
    gm.tick(2)
    gm.read(1)
    gm.battle("Le premier exploit", [True, False], characteristic="charisma")
    gm.read(2)
    gm.hand_out("La prophétie, tome 2")
    thread = gm.dossier("L’Élu marche sur les Royaumes", "thread", text="Il a l’Épée, il y croit, et il va plein sud.")
    gm.do("show-dossier", dossier=thread)
    gm.end("success")


def losing_count(gm):
    gm.begin("losing-count")
    gm.read(0)
    gm.hand_out("Bourg-Mitoyen")
    gm.meet("Le comte", "Mademoiselle Quorum")
    gm.reveal_clock()
    gm.attempt(0, success=False)
    gm.tick()
    gm.hand_out("Code électoral")
    gm.read(1)
    gm.meet("Dame Clémence", "Séraphin")
    gm.hand_out("Plan de Bourg-Mitoyen")
    gm.next_scene()
    gm.read(0)
    gm.meet("La mère Crottin")
    gm.attempt(0, success=True)
    gm.find("Mitoyen affiné")
    gm.hand_out("Tract de Séraphin")
    gm.next_scene()
    gm.read(0)
    gm.meet("Papé Fanny")
    gm.attempt(1, success=False)
    gm.tick()
    gm.read(1)
    gm.battle("Le service d’ordre", [True, True], fled=["Angelot"])
    gm.next_scene()
    gm.read(0)
    gm.meet("Feu le maire")
    gm.attempt(0, success=True)
    gm.find("Écharpe de maire")
    gm.do("note", text="Promis : le boulodrome au marché, le cimetière aux boulistes, la place aux morts.")
    gm.do("show-dossier", dossier=gm.dossier(SECRETS[2], "clue", text="Deux urnes."), seats=[gm.squad[0].seat_id])
    gm.next_scene()
    gm.read(0)
    gm.attempt(0, success=False)
    gm.read(1)
    gm.battle("Le face-à-face", [False, True, False], characteristic="social")
    gm.next_scene()
    gm.read(0)
    gm.attempt(1, success=False)
    gm.do("note", text=f"{SECRETS[0]}.", secret=True)
    gm.read(2)
    gm.hand_out("La pincée manquante")
    gm.end("failure")


def goldfish(gm):
    gm.begin("goldfish")
    gm.read(0)
    gm.hand_out("Soufre-les-Bains")
    gm.meet("Madame Ortie")
    gm.hand_out(CLOSED_THREAD)
    gm.reveal_clock()
    gm.hand_out("Plan des thermes")
    gm.hand_out("Fiche de soins")
    gm.find("Lampe d’aquarium")
    gm.attempt(0, success=True)
    gm.next_scene()
    gm.tick()
    gm.read(0)
    gm.meet("Les sœurs Chimère")
    gm.attempt(0, success=True)
    gm.read(1)
    gm.meet("Maître Anatole")
    gm.attempt(1, success=False)
    gm.read(2)
    gm.next_scene()
    gm.tick(2)
    gm.read(0)
    gm.meet("Monsieur Siphon")
    gm.attempt(1, success=True)
    gm.read(1)
    gm.hand_out("Bon de commande")
    gm.find("Vœu de courtoisie")
    gm.adjourn()
    gm.next_scene()
    gm.tick()
    gm.read(0)
    gm.meet("Bubulle", "Gérard")
    gm.battle("La pêche au gros", [False, True, True], fallen=["Puce"])
    gm.do("star", entry=gm.attempt(1, success=True).pk)
    victim = gm.lose(0, "Encore dans le poisson au moment du vœu.", "Petit, mais présent.")
    gm.replace(victim)
    gm.next_scene()
    gm.tick(4)
    gm.read(0)
    gm.attempt(0, success=True)
    gm.read(1)
    thread = gm.dossier(
        OPEN_THREAD, "thread", text="Le maître-nageur n’est jamais ressorti de Bubulle. On l’entend siffler."
    )
    gm.do("show-dossier", dossier=thread)
    gm.do("close-thread", thread=gm.campaign.dossiers.filter(name__startswith=CLOSED_THREAD, closed_at=None).last().pk)
    gm.hand_out("La lampe de secours")
    gm.dossier(SECRETS[1], "thread", text="Il s’appelle Bubulle aussi.")
    gm.end("success")


def play(campaign, times=1):
    """Seats four players in a new campaign, and returns its GM."""
    with translation.override("fr"):
        gm = Evening(campaign, Random(3))
        for name in PLAYERS:
            campaign.seats.create(name=name)
        gm.equip()
        for mission in [chosen_one, losing_count, goldfish] * times:
            mission(gm)
    return gm


@transaction.atomic
def install(times=1):
    Campaign.objects.filter(slug=DEMO_SLUG, owner__is_demo=True).delete()
    User.objects.filter(is_demo=True).delete()
    account = {"username": "demo", "password": "three missions"}
    owner = User.objects.create_user(**account, is_demo=True)
    campaign = Campaign.objects.create(owner=owner, slug=DEMO_SLUG, name="Les Jetables du jeudi")
    play(campaign, times)
    print(json.dumps(account | {"campaign": campaign.slug, "invitation": campaign.invitation_path}))
