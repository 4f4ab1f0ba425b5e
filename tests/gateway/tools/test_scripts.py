from tests.support.host import OUTRIDER


def test_a_script_calls_tools_as_its_own_session_only(stand_in_host):
    host = stand_in_host
    other = host.run("demo", '[[outrider help {"tool": 3}]]')
    host.until_said(other, "The arguments do not fit help: Expected `str | null`, got `int`")
    session = host.run("claude", "[[outrider nothing {}]]")
    host.until_said(session, "There is no tool 'nothing'. There are: ")

    def script(*words):
        run = f"subprocess.run({[OUTRIDER, 'tool', *words]!r}, capture_output=True, text=True)"
        host.send(session, f"python import subprocess; done = {run}; say(done.stdout + done.stderr)")
        host.wait(session)
        return host.texts(session)[-1]

    assert script("help", "tool=help").startswith("Explain one tool")
    assert "An agent may only" in script("help", "--session", other)
