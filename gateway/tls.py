"""The certificate with which a host serves HTTPS: the person's, or one that it signs itself."""

import logging
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from actors import storage
from gateway.config import Config
from gateway.home import Home, StartupError
from gateway.site import network_addresses

log = logging.getLogger(__name__)

LIFETIME = timedelta(days=820)  # Apple's systems refuse more than 825
RENEW_BEFORE = timedelta(days=30)


def load_tls(home: Home, config: Config, name: str, other_names: set[str]) -> ssl.SSLContext:
    """A self-signed certificate is kept for as long as it is good for ``name``, the one in links."""
    if config.tls_self_signed:
        if config.tls_cert or config.tls_key:
            raise StartupError("Choose either tls_self_signed, or tls_cert with tls_key.")
        if not _still_good(home, name):
            _sign(home, {name, "127.0.0.1", "::1", *other_names, *network_addresses()})
        return _load(home.certificate, home.certificate_key)
    if not (config.tls_cert and config.tls_key):
        raise StartupError("tls_cert and tls_key go together. If one file holds both, name it twice.")
    return _load(home.path / Path(config.tls_cert).expanduser(), home.path / Path(config.tls_key).expanduser())


def _load(file: Path, key_file: Path) -> ssl.SSLContext:
    certificate = _read_certificate(file)
    try:
        key = serialization.load_pem_private_key(_read(key_file), None)
    except TypeError:
        raise StartupError(f"The key {key_file} has a passphrase. `openssl pkey` writes a copy without.") from None
    except ValueError:
        raise StartupError(f"{key_file} holds no private key in PEM format.") from None
    if key.public_key() != certificate.public_key():
        raise StartupError(f"The key {key_file} does not belong to the first certificate in {file}.")
    if certificate.not_valid_after_utc < datetime.now(UTC):  # no reason to leave the agents without a host
        log.warning("The certificate %s expired on %s.", file, certificate.not_valid_after_utc.date())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(file, key_file)
    except ssl.SSLError as error:
        raise StartupError(f"The certificate {file} cannot be used: {error.reason}.") from None
    fingerprint = certificate.fingerprint(hashes.SHA256()).hex(":").upper()
    log.info("The certificate %s has the SHA-256 fingerprint %s", file, fingerprint)
    return context


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise StartupError(f"{file} cannot be read: {error.strerror}.") from None


def _read_certificate(file: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(_read(file))
    except ValueError:
        raise StartupError(f"{file} holds no certificate in PEM format.") from None


def _still_good(home: Home, name: str) -> bool:
    if not (home.certificate.exists() and home.certificate_key.exists()):
        return False
    certificate = _read_certificate(home.certificate)
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return _general_name(name) in names and certificate.not_valid_after_utc > datetime.now(UTC) + RENEW_BEFORE


def _sign(home: Home, names: set[str]) -> None:
    """It is no authority, so whoever trusts it trusts it for these names only."""
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Outrider")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(map(_general_name, sorted(names))), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    home.certificate.unlink(missing_ok=True)  # a crash must not leave the old certificate with the new key
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    storage.write(home.certificate_key, secret)
    storage.write(home.certificate, certificate.public_bytes(pem))


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())
