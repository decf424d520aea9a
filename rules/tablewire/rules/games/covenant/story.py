"""Scenes, chapters and areas."""

from typing import Annotated, NoReturn

from attrs import frozen

from tablewire.protocol import RuleViolation, Stale
from tablewire.rules import Action, Count, InitiativeBySides, Name, Targets, guards
from tablewire.rules.games.covenant.discipline import recharge
from tablewire.rules.games.covenant.sheet import Kind, Play


@frozen
class Move(Action):
    """Put characters in an area."""

    permission = "own"

    targets: Targets
    area: Name

    def apply(self, play: Play) -> None:
        for who in play.each(self.targets):
            play.tell(play.write(who, area=self.area), "move", "moves", f"moves to {self.area}")


@frozen
class EndScene(Action):
    """Begin an interstitial. The devastated leave play, and then scene damage recharges."""

    scene: Annotated[Count | None, guards("scene"), "The scene meant, so that it ends once."] = None

    def apply(self, play: Play) -> None:
        play.guard("scene", self.scene)
        if play.clock.phase != "scene":
            _already_over("scene", play.clock.scene, guarded=self.scene is not None)
        _end_scene(play)
        _enter(play, "interstitial")


@frozen
class EndChapter(Action):
    """End any open scene and begin an intermission. Chapter damage recharges."""

    chapter: Annotated[
        Count | None, guards("chapter"), "The chapter meant, so that it ends once."
    ] = None

    def apply(self, play: Play) -> None:
        play.guard("chapter", self.chapter)
        if play.clock.phase == "intermission":
            _already_over("chapter", play.clock.chapter, guarded=self.chapter is not None)
        if play.clock.phase == "scene":
            _end_scene(play)
        chapter = play.clock.chapter
        play.announce("chapter_ended", f"Chapter {chapter} ends", chapter=chapter)
        _recharge_all(play, "chapter")
        _enter(play, "intermission")


@frozen
class StartScene(Action):
    """Begin the next scene and, after an intermission, the next chapter."""

    def apply(self, play: Play) -> None:
        clock = play.clock
        if clock.phase == "scene":
            raise RuleViolation(f"Scene {clock.scene} has not ended yet.", reason="scene_open")
        scene, chapter = clock.scene + 1, clock.chapter + (clock.phase == "intermission")
        play.set_clock(scene=scene, chapter=chapter)
        text = f"Scene {scene} begins, in chapter {chapter}"
        play.announce("scene_started", text, scene=scene, chapter=chapter)
        _enter(play, "scene")


def _already_over(what: str, number: int, *, guarded: bool) -> NoReturn:
    message = f"{what.title()} {number} has ended already; start_scene begins the next."
    raise Stale(message, field=what) if guarded else RuleViolation(message, reason=f"no_{what}")


def _end_scene(play: Play) -> None:
    play.announce("scene_ended", f"Scene {play.clock.scene} ends", scene=play.clock.scene)
    for who in play.living():
        if who.status == "devastated":
            play.tell(play.write(who, "removed"), "died", "is removed from play, still devastated")
    _recharge_all(play, "scene")


def _recharge_all(play: Play, kind: Kind) -> None:
    for who in play.living():
        if damage := who.sheet.damage(kind):
            recharge(play, who, damage, kind, f" as the {kind} ends")


def _enter(play: Play, phase: str) -> None:
    play.set_clock(phase=phase)
    for who in list(play.characters.values()):
        if who.sheet.downtime_bids:
            play.write(who, downtime_bids=0)


@frozen
class RollInitiative(InitiativeBySides):
    """Put the targets in the turn order by side. Nobody rolls: the GM says which side starts."""
