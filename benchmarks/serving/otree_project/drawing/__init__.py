"""The least that an oTree app must do to save edits: one new row for each, unchecked, and a reply."""

import json

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL = "drawing"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


class Edit(ExtraModel):
    player = models.Link(Player)
    content = models.LongStringField()


class Draw(Page):
    @staticmethod
    def live_method(player, edit):
        Edit.create(player=player, content=json.dumps(edit))
        return {player.id_in_group: edit["id"]}


page_sequence = [Draw]
