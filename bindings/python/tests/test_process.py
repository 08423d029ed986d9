"""The package among threads, signals and other processes."""

import doctest
import multiprocessing
import re
import signal
import subprocess
import sys
import threading

import pytest
import warcouncil


def test_the_command_runs_both_halves_outside_the_checkout(run):
    assert run("plan").stdout.startswith("24 archers by 120h: optimal")
    assert run("kill", "--target", "7,3").stdout.startswith("77.8% to kill Zhou Yu")
    assert run("--version").stdout == f"warcouncil {warcouncil.__version__}\n"
    assert [run(*words).returncode for words in (["plan", "nothing"], ["plan", "--nothing"])] == [1, 2]
    assert "用法：warcouncil plan" in run("plan", "--help", "--lang", "zh").stdout


def test_other_threads_run_during_a_search_and_ctrl_c_keeps_its_best_plan():
    # The timer's thread can only send the signal if the search has released the interpreter's lock.
    timer = threading.Timer(2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt) as caught:
        warcouncil.plan("cookies", time_limit=600)
    best = caught.value.answer
    assert (best.status, best.stopped_by) == ("feasible", "interrupt")
    assert warcouncil.check("cookies", best, grade=False).objective == best.objective > best.bound


def deaths():
    return [hex["death"] for hex in warcouncil.Position().danger((7, 7), play="fixed").hexes]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_forked_process_can_ask_after_its_parent_has():
    expected = deaths()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(deaths).get(timeout=300) == expected


def test_the_dask_example_gives_the_table_of_one_sweep(root, tmp_path, monkeypatch):
    examples = root / "bindings/python/examples"
    finished = subprocess.run(
        [sys.executable, examples / "dask_sweep.py"], check=False, capture_output=True, text=True, cwd=tmp_path
    )
    assert finished.stdout.startswith("2000 variants, 2000 proved"), finished.stderr

    monkeypatch.syspath_prepend(examples)
    import dask_sweep

    with dask_sweep.Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        spread = dask_sweep.spread(client, warcouncil.Game(), range(300, 600, 100), range(20, 41, 10))
    whole = warcouncil.sweep("archers", {dask_sweep.BARRACKS: "300..500:100", dask_sweep.TENT: "20..40:10"})
    assert spread.to_dict("records") == whole.records()


@pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md", "docs/python.md", "bindings/python/README.md"])
def test_the_manual_shows_what_python_prints(page, root):
    sessions = re.findall(r"```pycon\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(sessions), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, tried > 1) == (0, True)
