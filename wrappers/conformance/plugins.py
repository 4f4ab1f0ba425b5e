"""For the harnesses of plugins, which have no scripted model behind them."""

from wrappers.conformance.control import expect_partial_answer
from wrappers.conformance.trial import Checks, Trial

checks = Checks()


@checks.add()
def outlives_the_host_and_the_plugin_mid_answer(trial: Trial) -> None:
    trial.hold_mid_answer()
    pid = trial.view.pid
    with trial.subject.host_killed():
        pass
    trial.session.stop()
    trial.finish("interrupted")
    expect_partial_answer(trial)
    trial.expect_usable()
    trial.expect(trial.view.pid == pid, "the same agent process")
