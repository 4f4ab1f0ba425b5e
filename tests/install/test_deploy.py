"""What can be tested of the container without an engine."""

import re
import subprocess
from pathlib import Path

import yaml

from tests.support.host import OUTRIDER
from tests.support.waiting import until

DEPLOY = Path(__file__).parents[2] / "deploy"


def test_the_entrypoint_joins_once_and_logs_no_login_link(fleet):
    hub, pod = fleet.hub, fleet.prepare("pod")
    (pod.home.parent / "bin" / "outrider").symlink_to(OUTRIDER)
    invitation = pod.project / "invitation"
    command = [DEPLOY / "entrypoint.sh", invitation, "--name", "pod", "--listen", "127.0.0.1:0"]
    logged = {"env": pod.environment, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}

    pod_spec = yaml.safe_load((DEPLOY / "statefulset.yaml").read_text())["spec"]["template"]["spec"]
    probe = pod_spec["containers"][0]["readinessProbe"]["exec"]["command"]

    def start_and_stop():
        with subprocess.Popen(command, **logged) as container:
            try:
                until(lambda: [host["state"] for host in hub.get("/hosts")] == ["online", "online"])
                until(lambda: pod.cli(*probe[1:], status=None).returncode == 0)
            finally:
                container.terminate()
            assert "/login" not in container.stdout.read()
        assert container.returncode == 0
        hub.until_host("pod", "unreachable")

    assert "no invitation" in subprocess.run(command, check=False, **logged).stdout
    invitation.write_text(hub.cli("invite").stdout)
    start_and_stop()
    start_and_stop()
    invitation.unlink()
    start_and_stop()


def test_the_stateful_set_fits_the_image():
    image = dict(re.findall(r"(?m)^(USER|VOLUME) (.*)", (DEPLOY / "Containerfile").read_text()))
    spec = yaml.safe_load((DEPLOY / "statefulset.yaml").read_text())["spec"]
    pod = spec["template"]["spec"]
    [container], [claim] = pod["containers"], spec["volumeClaimTemplates"]
    mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
    assert image["USER"] == "{runAsUser}:{runAsGroup}".format(**pod["securityContext"])
    assert mounts == {claim["metadata"]["name"]: image["VOLUME"], pod["volumes"][0]["name"]: container["args"][0]}
