import pickle
import random
import tomllib

import pytest
import warcouncil
from warcouncil import Attack, EndTurn, Move, Position, Recruit

CAMP = {
    "map": "K C . V . .",
    "terrain": {
        "flat": {"symbol": ".", "defence": 40},
        "keep": {"symbol": "K", "keep": True, "castle": True},
        "castle": {"symbol": "C", "castle": True},
        "village": {"symbol": "V", "village": True},
    },
    "type": {"Guard": {"max_hp": 14, "max_moves": 4, "price": 14, "weapons": {"name": "w", "damage": 7, "strikes": 3}}},
    "side": [{"gold": 15, "recruits": ["Guard"]}, {}],
    "unit": [
        {"type": "Guard", "side": 1, "at": (1, 1), "leader": True},
        {"type": "Guard", "side": 2, "at": (6, 1), "leader": True},
    ],
}


def declared(answer):
    """The fields that its class says it always has."""
    fields = {name: kind for base in type(answer).mro() for name, kind in getattr(base, "__annotations__", {}).items()}
    return {name for name, kind in fields.items() if "None" not in str(kind)}


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda it: it.units(side=2), "units --side 2"),
        (lambda it: it.reach((7, 7)), "reach --unit 7,7"),
        (lambda it: it.attackers((7, 3)), "reach --to 7,3"),
        (lambda it: it.threat((7, 4), rating="classic"), "threat --hex 7,4 --rating classic"),
        (lambda it: it.kill((7, 3), play="fixed"), "kill --target 7,3"),
        (lambda it: it.targets(play="fixed"), "kill"),
        (lambda it: it.danger(time_limit=600), "danger --play best --time-limit 600"),
        (lambda it: it.danger((7, 5), moves=[((7, 7), (7, 5))], play="fixed"), "danger --unit 7,5 --move 7,7:7,5"),
        (lambda it: it.fight((7, 7), (7, 3), compare=True), "fight --attacker 7,7 --defender 7,3"),
        (lambda it: it.advise(work=10, time_limit=600), "advise --work 10 --time-limit 600"),
    ],
)
def test_each_question_has_the_answer_of_the_command_line(ask, words, printed):
    answer = ask(Position())
    assert answer == printed(*words.split())
    assert declared(answer) <= answer.keys()
    assert pickle.loads(pickle.dumps(answer))._repr_html_() == answer._repr_html_()


def test_a_position_shows_its_map_and_takes_any_request():
    position = Position()
    assert "<svg" in position._repr_html_() and "Xu Huang" in repr(position)
    assert declared(position.board()) <= position.board().keys()
    assert position.ask({"ask": "threat"}) == position.threat()
    assert position.fight((7, 7), (7, 3)).attacker.keys() == warcouncil.findings.Fighter.__required_keys__
    with pytest.raises(warcouncil.Error, match="1,9"):
        position.kill((1, 9))
    with pytest.raises(warcouncil.Error, match="sied"):
        position.units(sied=2)


def test_a_save_is_read_with_the_game_data_and_outlives_its_file_in_a_pickle(root, tmp_path, printed):
    fixture = root / "crates/wesnoth/tests/wesnoth/fixture"
    save = tmp_path / "auto.save"
    save.write_bytes((fixture / "skirmish.save").read_bytes())
    position = Position(save, data=fixture / "data", add_ons=fixture / "add-ons")
    expected = printed("units", save, "--data", fixture / "data", "--add-ons", fixture / "add-ons")
    save.unlink()
    assert pickle.loads(pickle.dumps(position)).units() == position.units() == expected
    with pytest.raises(warcouncil.Error, match=r"auto\.save"):
        Position(save)


def test_a_dict_is_the_same_position_as_its_file(root):
    text = (root / "crates/position/src/example.toml").read_text(encoding="utf-8")
    assert Position(tomllib.loads(text)).threat() == Position(text).threat() == Position().threat()


def test_a_replay_has_every_moment_and_a_review(root):
    replay = root / "../shared/wesnoth/replays/1.18-hamlets.gz"
    try:
        game = Position(replay)
    except warcouncil.Error as error:
        pytest.skip(error.message)
    history, review = game.history(when=(3, 1)), game.review(when=(5, 1))
    assert history.steps[0]["do"] == "begin" and len(review.luck) == 2
    assert declared(history) <= history.keys() and declared(review) <= review.keys()
    state = game.state(when=(7, 2))
    assert (state.turn, state.to_move) == (7, 2)
    assert sorted(list(unit.at) for unit in state.units) == sorted(it["at"] for it in game.units(when=(7, 2)).units)


def test_a_state_is_played_on_without_changing():
    start = Position(CAMP).state()
    assert Recruit("Guard", (2, 1)) in start.actions() and Move([1, 1], [4, 1]) in start.actions((1, 1))
    state = start.apply(Recruit("Guard", (2, 1))).apply(Move((1, 1), (4, 1)))
    assert (state.gold(1), state.villages(1), len(state.units)) == (1, [(4, 1)], 3)
    assert (start.gold(1), start.villages(1), len(start.units)) == (15, [], 2)
    assert state.apply(EndTurn()).to_move == 2
    assert len({start.apply(EndTurn()), start.apply(EndTurn())}) == 1
    for illegal, cause in [(Move((1, 1), (6, 1)), "6,1"), (Recruit("Ogre", (2, 1)), "Ogre")]:
        with pytest.raises(warcouncil.Error, match=cause):
            start.apply(illegal)


def test_the_outcomes_of_an_attack_have_the_odds_of_the_fight_and_the_dice_pick_among_them():
    state, attack = Position(CAMP).state().apply(Move((1, 1), (5, 1))), Attack((5, 1), (6, 1), 0)
    outcomes, fight = state.outcomes(attack), state.position().fight((5, 1), (6, 1))
    assert sum(chance for chance, _ in outcomes) == pytest.approx(1)
    assert sum(chance for chance, end in outcomes if end.winners == [1]) == pytest.approx(fight.defender["death"])
    dice = random.Random(1)
    assert {state.apply(attack, dice) for _ in range(3000)} == {end for _, end in outcomes}
    for _, end in outcomes:
        assert pickle.loads(pickle.dumps(end)).units == end.units


def test_a_random_game_can_be_pickled_and_asked_about_at_its_end():
    state, dice = Position().state(see_all=True), random.Random(7)
    for _ in range(1500):
        state = state.apply(dice.choice(state.actions()), dice)
    assert state.turn > 3
    assert pickle.loads(pickle.dumps(state)).units == state.units
    position = pickle.loads(pickle.dumps(state.position()))
    assert sorted(unit["hp"] for unit in position.units(see_all=True).units) == sorted(unit.hp for unit in state.units)


def test_a_state_holds_only_what_its_side_sees():
    foggy = Position({**CAMP, "map": "K C . V . . . . . .", "side": [{"fog": True}, {}], "unit": far_apart()})
    assert [len(foggy.state(**viewpoint).units) for viewpoint in ({}, {"see_all": True})] == [1, 2]


def far_apart():
    ours, theirs = CAMP["unit"]
    return [ours, {**theirs, "at": (10, 1)}]
