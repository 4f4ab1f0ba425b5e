from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from actors.guard.capacity import cgroup_memory
from actors.guard.history import ENDED_SESSIONS, POINTS, History
from actors.guard.policy import READER_PATIENCE, Watch, blame_for_memory, judge_helper, judge_session
from actors.guard.settings import GuardSettings, Limits, session_limits
from actors.guard.shapes import MachineUsage, Readings, SessionReading, TreeUsage

DEFAULTS = GuardSettings()
figure = st.integers(0, 200)
usages = st.lists(st.builds(TreeUsage, figure, figure, figure, figure, figure), max_size=20)
limits = st.builds(Limits, figure, figure, figure, figure, st.integers(0, 5), figure)


def machine(total, free):
    return MachineUsage(total, free, 2, 0, 10_000)


def respond(samples, limits, seconds=1):
    watch, found = Watch(), []
    for number, usage in enumerate(samples):
        watch, responses = judge_session(watch, usage, limits, number * seconds)
        found += [(usage, response) for response in responses]
    return found


@given(usages, limits)
def test_responses_are_graded_and_none_repeats(samples, limits):
    def exceeds(usage):
        names = ("memory_mb", "processes", "open_files")
        return any(0 < getattr(limits, name) < getattr(usage, name) for name in names)

    found = respond(samples, limits)
    verbs = [response.verb for _, response in found]
    assert [usage for usage, each in found if each.verb == "stop"] == list(filter(exceeds, samples))[:1]
    assert "stop" not in verbs[:-1]
    assert set(Counter(each.cause for _, each in found if each.verb == "warn").values()) <= {1}
    paced = [verb for verb in verbs if verb in ("suspend", "resume")]
    assert paced == (["suspend", "resume"] * len(paced))[: len(paced)]


@given(usages, st.integers(1, 200), figure)
def test_a_tree_whose_spool_stands_still_is_not_left_suspended(samples, limit, last):
    found = respond([*samples, *[TreeUsage(spool_mb=last)] * 3], Limits(spool_mb=limit), READER_PATIENCE)
    assert not found or found[-1][1].verb == "resume"


@given(st.lists(st.builds(TreeUsage, st.integers(0, 10**6), st.integers(0, 12_800), st.integers(0, 3000))))
def test_the_defaults_at_most_warn_a_build_once(samples):
    found = respond(samples, session_limits(DEFAULTS, Limits()), seconds=600)
    assert [(each.verb, each.cause) for _, each in found] in ([], [("warn", "cpu")])


@given(st.dictionaries(st.text("abc"), st.integers(0, 8000)), st.integers(0, 8000))
def test_only_the_largest_tree_is_blamed_and_only_when_memory_is_short(sizes, free):
    blamed = blame_for_memory(sizes, machine(8000, free), DEFAULTS)
    assert [sizes[tree] for tree in blamed] in ([], [max(sizes.values(), default=0)])
    assert all(free < (400 if response.verb == "stop" else 800) for response in blamed.values())


def test_many_small_trees_are_to_blame_but_other_programs_are_not_our_affair():
    assert blame_for_memory({"agent": 900}, machine(8000, 100), DEFAULTS) == {}
    assert list(blame_for_memory({**dict.fromkeys("abcdef", 900), "g": 950}, machine(8000, 100), DEFAULTS)) == ["g"]


def test_a_helper_may_be_busy_for_under_five_minutes_at_a_stretch():
    watch, stops = Watch(), []
    for time, cpu in [(0, 200), (299, 200), (300, 150), (301, 151), (600, 200), (601, 200)]:
        watch, stop = judge_helper(watch, TreeUsage(2048, cpu), DEFAULTS, time)
        stops += [time] if stop else []
    assert stops == [601]
    assert judge_helper(Watch(), TreeUsage(2049), DEFAULTS, 0)[1].verb == "stop"


def test_a_limit_of_any_enclosing_cgroup_counts_and_its_cache_is_free(tmp_path):
    files = {
        "own": "4:memory:/old\n0::/pod/app\n",
        "pod/app/memory.max": "max\n",
        "pod/memory.max": "1000\n",
        "pod/memory.current": "900\n",
        "pod/memory.stat": "anon 600\nactive_file 100\ninactive_file 200\n",
        "memory/memory.limit_in_bytes": "2000\n",
        "memory/memory.usage_in_bytes": "500\n",
        "memory/memory.stat": "total_inactive_file 100\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(cgroup_memory(5000, tmp_path, tmp_path / "own")) == [(1000, 400), (2000, 1600)]


def test_the_history_is_bounded():
    history = History()
    for time in range(POINTS + 5):
        sessions = [SessionReading(name, TreeUsage(1)) for name in ("lasting", str(time))]
        history.add(Readings("host", time, 5, machine(10, 4), TreeUsage(), sessions, []))
    assert [point.time for point in history.of("lasting")] == list(range(5, POINTS + 5))
    assert history.of(None)[-1].memory_mb == 6
    assert sum(bool(history.of(str(time))) for time in range(POINTS + 5)) == ENDED_SESSIONS + 1
