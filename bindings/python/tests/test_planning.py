import copy
import io
import pickle
import tomllib
from decimal import Decimal
from fractions import Fraction

import numpy
import pandas
import pytest
import warcouncil

TENT = "item.tent.cost.gold"


def timeless(answer):
    return {name: value for name, value in answer.items() if name != "seconds"}


def test_a_plan_is_that_of_the_command_line(printed, run):
    assert warcouncil.plan("archers").objective == 24
    plan = warcouncil.plan(by="6d", set={TENT: 35})
    words = ["plan", "--by", "6d", "--set", f"{TENT}=35"]
    assert timeless(plan) == timeless(printed(*words))
    assert plan.listing() == run(*words, "--list").stdout
    assert (plan.status, plan.stopped_by) == ("optimal", None)
    with pytest.raises(AttributeError, match="objective"):
        _ = plan.objectiv


def test_a_long_headline_is_shown_whole():
    plan = warcouncil.plan(by="100d", set={"item.archer.label.en": "archer with a very long name " * 3})
    assert repr(plan).endswith(": optimal>")


def test_whole_numbers_keep_every_digit():
    assert warcouncil.plan(by="100d").objective == 77_181_174_805_263_998_967_031_489
    table = warcouncil.sweep("archers", {"goal.by": [15, 300]}).to_pandas()
    assert list(table.objective) == [24, 77_181_174_805_263_998_967_031_489]


@pytest.mark.parametrize("name", warcouncil.games())
def test_a_dict_is_the_same_game_as_its_file(name):
    game = warcouncil.Game(name)
    twin = warcouncil.Game(tomllib.loads(game.text))
    assert tomllib.loads(twin.text) == tomllib.loads(game.text)
    plan = warcouncil.plan(game, time_limit=0.2)
    checks = [warcouncil.check(rules, plan, grade=False) if plan.orders else {} for rules in (game, twin)]
    assert checks[0] == checks[1]


def test_rules_may_be_a_file_text_or_a_dict_of_any_kind_of_number(tmp_path):
    text = warcouncil.Game().text.replace("gold = 30", "gold = 35")
    (tmp_path / "游戏.toml").write_text(text, encoding="utf-16", newline="\r\n")
    expected = warcouncil.plan(set={TENT: 35}).orders
    for rules in (tmp_path / "游戏.toml", str(tmp_path / "游戏.toml"), text):
        assert warcouncil.plan(rules).orders == expected
    rules = tomllib.loads(text)
    for price in (numpy.int64(35), numpy.float32(35), 35.0, Decimal("35.0"), Fraction(70, 2)):
        rules["item"]["tent"]["cost"]["gold"] = price
        assert warcouncil.plan(rules).orders == expected
    for price in (float("nan"), Decimal("sNaN"), 10**5000, Decimal("1e-99999999"), {1}, object()):
        rules["item"]["tent"]["cost"]["gold"] = price
        with pytest.raises(warcouncil.Error, match=TENT):
            warcouncil.Game(rules)


@pytest.mark.parametrize(
    ("start", "tripled"),
    [
        (10**30 + 1, 3 * 10**30 + 3),
        (1e30, 3 * 10**30),
        (Fraction(1, 3), 1),
        (Decimal("0.333333333333333333"), 0.999999999999999999),
    ],
)
def test_a_dict_takes_any_number_that_a_file_does(start, tripled):
    rules = {"goal": {"maximize": {"gold": 3}, "by": 1}, "item": {"gold": {"start": 0}}}
    assert warcouncil.plan(rules, set={"item.gold.start": start}).objective == tripled
    rules["item"]["gold"]["start"] = start
    assert warcouncil.plan(rules).objective == tripled


def test_a_later_change_takes_the_place_of_an_earlier_one():
    game = warcouncil.Game(by="30d", reach={"archer": 10})
    assert warcouncil.plan(game, maximize="archer", set={"goal.by": 15}).objective == 24
    assert game == warcouncil.Game(by="30d", reach="archer=10")
    with pytest.raises(TypeError, match="timelimit"):
        warcouncil.plan(timelimit=1)


def test_an_error_has_the_place_and_the_cause(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text("[goal]\nmaximize = { gold = 1 }\nby = 3\n[item.gold]\nstrat = 1\n")
    with pytest.raises(warcouncil.Error) as caught:
        warcouncil.plan(path)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.file, error.line, error.column) == (str(path), 5, 1)
        assert "`strat`" in error.message and error.hints[0] == "did you mean `start`?"
        assert "game.toml:5:1" in str(error)
    with pytest.raises(warcouncil.Error, match="内置游戏"):
        warcouncil.plan("archer", lang="zh")
    with pytest.raises(warcouncil.Error, match="time_limit"):
        warcouncil.plan(time_limit=-1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: warcouncil.plan(None), "rules must be"),
        (lambda: warcouncil.plan(set=f"{TENT}=35"), "`set` must be a dict"),
        (lambda: warcouncil.plan(time_limit="3s"), "`time_limit`"),
        (lambda: warcouncil.check("archers", "9 tent", threads=-1), "`threads`"),
        (lambda: warcouncil.sweep("archers", {TENT: [20]}, memory="2G"), "`memory`"),
        (lambda: warcouncil.sweep("archers", {TENT: 20}), "a list or a range"),
        (lambda: warcouncil.sweep("archers", {TENT: numpy.arange(20, 21, 0.1)}), "as text"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, cause):
    with pytest.raises((TypeError, warcouncil.Error), match=cause):
        call()


def test_a_plan_is_checked_in_any_form(printed, tmp_path):
    (tmp_path / "my plan.txt").write_text("30 tent, 2 barracks, 10 archer")
    expected = printed("check", "archers", "my plan.txt")
    lines = ["30 tent", "2 barracks", "10 archer"]
    for plan in (tmp_path / "my plan.txt", str(tmp_path / "my plan.txt"), ", ".join(lines), lines, expected):
        assert warcouncil.check("archers", plan) == expected
    assert warcouncil.check("archers", expected["orders"]).objective == 10
    assert warcouncil.check("archers", pandas.DataFrame(expected["orders"])).objective == 10
    assert warcouncil.plan(after="8 tent").after == 2
    assert warcouncil.plan(start_from=lines).objective == 24

    broken = warcouncil.check("archers", "0h 99 tent")
    assert (broken.valid, broken.objective, broken.error["item"]) == (False, None, "gold")
    assert "gold" in str(broken) and broken._repr_html_() is None
    with pytest.raises(warcouncil.Error, match=r"missing\.txt"):
        warcouncil.check("archers", "missing.txt")
    with pytest.warns(UserWarning, match="made for 15 ticks"):
        warcouncil.check("archers", expected, by="6d", grade=False)


def test_a_plan_that_can_be_read_only_once_loses_no_order():
    plan = warcouncil.plan()
    assert warcouncil.check("archers", (order for order in plan.orders)).orders == plan.orders
    assert warcouncil.check("archers", io.StringIO(plan.listing())).objective == 24
    with pytest.raises(warcouncil.Error) as caught:
        warcouncil.check("archers", io.StringIO("3 tent\n2 tnet\n"))
    assert caught.value.line == 2


def test_a_sweep_is_that_of_the_command_line_and_goes_into_pandas(printed):
    expected = printed("sweep", "--vary", f"{TENT}=20..40:5")
    for vary in (f"{TENT}=20..40:5", {TENT: "20..40:5"}, {TENT: range(20, 41, 5)}, {TENT: numpy.arange(20, 41, 5)}):
        assert warcouncil.sweep("archers", vary) == expected
    table = warcouncil.sweep("archers", {"goal.by": [2, 15]}, reach={"archer": 5}).to_pandas()
    assert list(table.status) == ["infeasible", "optimal"]
    assert table.objective.dtype == "Int64" and list(table["orders.archer"].fillna(-1)) == [-1, 5]
    with pytest.raises(warcouncil.Error, match="evenly spaced"):
        warcouncil.sweep("archers", {TENT: [20, 25, 40]})


def test_games_and_answers_outlive_their_files_in_a_pickle(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text(warcouncil.Game().text, encoding="utf-8")
    game = warcouncil.Game(path, by="6d", lang="zh")
    answers = [warcouncil.plan(game), warcouncil.check(game, "9 tent"), warcouncil.sweep(game, {TENT: [20, 30]})]
    pickled = pickle.dumps((game, answers))
    path.unlink()
    twin, twins = pickle.loads(pickled)
    assert warcouncil.plan(twin).listing() == answers[0].listing() == twins[0].listing()
    for answer, other in zip(answers, copy.deepcopy(twins), strict=True):
        assert (type(other), other, str(other), other.html()) == (type(answer), answer, str(answer), answer.html())


def test_a_notebook_gets_pictures_in_which_names_stay_text():
    game = warcouncil.Game(set={"item.archer.label.en": "<u>bow"})
    for answer in (warcouncil.plan(game), warcouncil.check(game, "9 tent"), warcouncil.sweep(game, {TENT: [20, 30]})):
        markup = answer._repr_html_()
        assert "<svg" in markup and "bow" in markup
        assert "<u>" not in markup and "<html" not in markup and "body {" not in markup
