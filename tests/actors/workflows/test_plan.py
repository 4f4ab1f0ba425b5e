from itertools import pairwise

import pytest

from actors.workflows.plan import MAX_QUOTED, MAX_TASKS, Plan, Step, check_places, check_plan, read_plan
from wrappers.documents import BadDocument, BadEntry, Document

FILE = '''harness = "claude"
model = "big"

[[tasks]]
key = "a"
prompt = """
[[tasks]]
needs = looks like a key, # and is not
"""

[[tasks]]  # the second
key = "b"
needs = ["a"]
host = "far"
cwd = "../lib"
model = "small"
prompt = "Go on from {{a}}"

[[tasks]]
key = "c"
needs = ["b"]
prompt = "Compare with {{ a }}, and leave {{{{ x.y }}}} be"
'''
HOSTS = {"hub": ["claude"], "far": ["claude", "codex"], "away": None}


def checked(text):
    document = Document("w.toml", text)
    plan = document.parse(read_plan)
    with document.locating():
        check_plan(plan)
        check_places(plan, HOSTS, "hub")
    return plan


def test_tasks_take_the_defaults_that_they_do_not_override():
    plan = checked(FILE).within("/src/app")
    specs = [plan.spec(step, "p") for step in plan.tasks[:2]]
    assert [(spec.harness, spec.model, spec.host, spec.cwd) for spec in specs] == [
        ("claude", "big", None, "/src/app"),
        ("claude", "small", "far", "/src/lib"),
    ]
    checked(FILE.replace('host = "far"', 'host = "away"\nharness = "only-there"'))


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('key = "a"', 'key = "a"\nneeds = ["c"]', "line 6: tasks[0].needs: this is a cycle: a needs c needs b needs a"),
        ('needs = ["b"]', 'needs = ["c"]', "line 21: tasks[2].needs: this is a cycle: c needs c"),
        ('key = "c"', 'key = "a"', "line 20: tasks[2].key: an earlier task also has the key 'a'"),
        ('key = "c"', 'key = "c d"', "line 20: tasks[2].key: a key has"),
        ('needs = ["b"]', 'needs = ["z"]', "line 21: tasks[2].needs: no task has the key 'z'"),
        ('needs = ["b"]', 'needs = ["b", "b"]', "line 21: tasks[2].needs: 'c' names a task twice"),
        ('needs = ["b"]', 'needs = "b"', "line 21: tasks[2].needs: Expected `array`"),
        ('needs = ["b"]', 'after = ["b"]', "line 21: tasks[2].after: there is no such setting"),
        ('needs = ["b"]', "", "line 22: tasks[2].prompt: 'a' is not a task upstream of 'c'"),
        ('"Go on from {{a}}"', '" "', "line 17: tasks[1].prompt: the prompt of 'b' is empty"),
        ('key = "b"\n', "", "line 11: tasks[1]: Object missing required field `key`"),
        ('"far"', '"near"', "line 14: tasks[1].host: there is no host 'near'. There are: hub, far, away"),
        ('"claude"', '"codex"', "line 1: harness: hub has no harness 'codex'. It has: claude"),
        ('harness = "claude"', "", "line 4: tasks[0]: 'a' has no harness"),
        ('model = "big"', "parallel = 0", "line 2: parallel: Expected `int` >= 1"),
        ('model = "big"', "model = big", "(at line 2, column 9)"),
        (FILE, '[tasks.a]\nprompt = "x"', "line 1: tasks: begin each task with a line [[tasks]]"),
        (FILE, 'tasks = [\n{key = "a", prompt = "x"},\n{key = "b", prompt = 1},\n]', "line 3: tasks[1].prompt"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, error):
    with pytest.raises(BadDocument, match=r"^w\.toml") as raised:
        checked(FILE.replace(old, new))
    assert error in str(raised.value)


def test_the_longest_chain_is_accepted_and_too_wide_a_join_is_not():
    keys = [f"t{n}" for n in range(MAX_TASKS)]
    chain = [Step(key=key, prompt="{{t0}}", needs=(need,)) for need, key in pairwise(keys)]
    check_plan(Plan(harness="h", tasks=(Step(key="t0", prompt="p"), *chain)))
    wide = [Step(key=key, prompt="p") for key in keys[: MAX_QUOTED + 1]]
    with pytest.raises(BadEntry, match="the results of 250"):
        check_plan(Plan(harness="h", tasks=(*wide, Step(key="z", prompt="p", needs=tuple(keys[: len(wide)])))))
