import hashlib
import ssl

import httpx
import pytest
from cryptography.hazmat.primitives import serialization

from gateway.config import Config
from gateway.home import Home, StartupError
from gateway.tls import load_tls
from tests.support.fleet import faulty_host


def self_signed(folder, name="127.0.0.1"):
    folder.mkdir(exist_ok=True)
    load_tls(home := Home(folder), Config(tls_self_signed=True), name, set())
    return home


def test_a_self_signed_host_is_trusted_only_by_whoever_has_its_certificate(tmp_path):
    host = faulty_host(tmp_path)
    host.command.append("--tls-self-signed")
    with host:
        certificate = host.home / "tls-cert.pem"
        fingerprint = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.read_text())).digest().hex(":").upper()
        assert fingerprint in host.log.read_text()
        assert (host.home / "tls-key.pem").stat().st_mode & 0o777 == 0o600

        strict = ssl.create_default_context(cafile=certificate)
        strict.verify_flags |= ssl.VERIFY_X509_STRICT
        link = host.cli("url").stdout.strip()  # over the plain local socket
        assert "Secure" in httpx.get(link, verify=strict).headers["set-cookie"]

        remote = {"OUTRIDER_TOKEN": host.token}
        assert "OUTRIDER_CERT" in host.cli("--url", host.url, "ls", environment=remote, status=1).stderr
        remote["OUTRIDER_CERT"] = str(certificate)
        followed = host.cli("--url", host.url, "run", "claude", "python say('over wss')", environment=remote)
        assert "over wss" in followed.stdout


def test_a_host_serves_the_persons_certificate(tmp_path):
    own, host = self_signed(tmp_path / "own"), faulty_host(tmp_path)
    host.command += ["--tls-cert", "../own/tls-cert.pem", "--tls-key", "../own/tls-key.pem"]
    with host:
        assert httpx.get(f"{host.url}/api/v1/health", verify=ssl.create_default_context(cafile=own.certificate)).json()


def test_a_self_signed_certificate_is_kept_until_the_name_changes(tmp_path):
    first = self_signed(tmp_path).certificate.read_text()
    assert self_signed(tmp_path).certificate.read_text() == first
    assert self_signed(tmp_path, "büro.example").certificate.read_text() != first


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"tls_key": None}, "go together"),
        ({"tls_self_signed": True}, "Choose either"),
        ({"tls_cert": "absent.pem"}, "absent.pem cannot be read: No such file"),
        ({"tls_cert": "tls-key.pem"}, "tls-key.pem holds no certificate"),
        ({"tls_key": "tls-cert.pem"}, "tls-cert.pem holds no private key"),
        ({"tls_key": "other/tls-key.pem"}, "does not belong"),
        ({"tls_key": "locked.pem"}, "has a passphrase"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, settings, cause):
    home = self_signed(tmp_path)
    self_signed(tmp_path / "other")
    locked = serialization.load_pem_private_key(home.certificate_key.read_bytes(), None).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"x")
    )
    (tmp_path / "locked.pem").write_bytes(locked)
    with pytest.raises(StartupError, match=cause):
        load_tls(home, Config(**{"tls_cert": "tls-cert.pem", "tls_key": "tls-key.pem", **settings}), "", set())
