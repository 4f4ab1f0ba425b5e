"""One push message: encrypted for the browser (RFC 8291), signed for its push service (RFC 8292), and posted."""

import time
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import SplitResult, urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02, VapidException, b64urldecode, b64urlencode

from gateway.push.messages import Subscription
from gateway.site import is_loopback

TIMEOUT = 15.0
KEPT_SECONDS = 86_400
"""How long a push service keeps a message for a device that is off."""
SIGNED_SECONDS = 12 * 3_600  # services refuse more than 24 hours, by their own clocks


@dataclass(frozen=True)
class Sealed:
    endpoint: SplitResult
    headers: dict[str, str]
    body: bytes

    def post(self) -> int:
        """Return the service's status. A redirect is not followed."""
        kind = HTTPSConnection if self.endpoint.scheme == "https" else HTTPConnection
        with closing(kind(self.endpoint.netloc, timeout=TIMEOUT)) as connection:
            connection.request("POST", self.endpoint._replace(scheme="", netloc="").geturl(), self.body, self.headers)
            return connection.getresponse().status


def new_key() -> str:
    secret = ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value
    return str(b64urlencode(secret.to_bytes(32)))


def public_key(key: str) -> str:
    point = Vapid02.from_raw(key.encode()).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return str(b64urlencode(point))


def seal(payload: bytes, subscription: Subscription, key: str, contact: str) -> Sealed:
    """Raises ValueError if the subscription is unusable."""
    endpoint = urlsplit(subscription.endpoint)
    if endpoint.scheme != "https" and not (endpoint.scheme == "http" and is_loopback(endpoint.hostname or "")):
        raise ValueError("its endpoint must be an https URL")
    claims = {"aud": f"{endpoint.scheme}://{endpoint.netloc}", "sub": contact, "exp": int(time.time()) + SIGNED_SECONDS}
    try:
        signature = Vapid02(Vapid02.from_raw(key.encode()).private_key, {"no-strict": True}).sign(claims)
    except VapidException:
        raise ValueError("its endpoint names no usable server") from None
    headers = {
        **signature,
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(KEPT_SECONDS),
        "Urgency": "high",
    }
    return Sealed(endpoint, headers, _encrypt(payload, subscription))


def _encrypt(payload: bytes, subscription: Subscription) -> bytes:
    try:
        return bytes(
            http_ece.encrypt(
                payload,
                private_key=ec.generate_private_key(ec.SECP256R1()),
                dh=b64urldecode(subscription.keys.p256dh.encode()),
                auth_secret=b64urldecode(subscription.keys.auth.encode()),
            )
        )
    except (ValueError, http_ece.ECEException):
        raise ValueError("its keys are not a P-256 point and a secret, in base64url") from None
