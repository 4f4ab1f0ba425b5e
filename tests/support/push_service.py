"""A push service and its subscriber in one. It checks each message by the RFCs, without the product's libraries."""

import base64
import json
import os
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.waiting import until


class PushService(ThreadingHTTPServer):
    """Answers with each of ``statuses`` and then with 201, but only while ``answering`` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.statuses = [], []
        self.answering = threading.Event()
        self.answering.set()
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": _encode(self._point), "auth": _encode(self._auth)}
        self.subscription = {"endpoint": f"{self.origin}/send?to=me", "keys": keys}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def received(self, count, signer):
        """Wait for ``count`` messages, and return all that came, opened."""
        until(lambda: len(self.requests) >= count, lambda: f"{len(self.requests)} of {count} messages")
        for path, headers, _ in self.requests:
            assert (path, headers["content-encoding"]) == ("/send?to=me", "aes128gcm")
            assert int(headers["ttl"]) > 0
            self._verify(headers["authorization"], signer)
        return [json.loads(self._decrypt(body)) for _, _, body in self.requests]

    def _verify(self, authorization, signer):
        signed, signature, key = re.fullmatch(r"vapid t=(.+)\.(.+), ?k=(.+)", authorization).groups()
        assert key == signer
        r, s = int.from_bytes(_decode(signature)[:32]), int.from_bytes(_decode(signature)[32:])
        _public(_decode(key)).verify(utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
        header, claims = (json.loads(_decode(part)) for part in signed.split("."))
        assert (header["alg"], claims["aud"]) == ("ES256", self.origin)
        assert time.time() < claims["exp"] < time.time() + 86_400
        assert claims["sub"].startswith("https://")

    def _decrypt(self, body):
        assert len(body) <= 4_096
        salt, sender, record = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _public(sender))
        secret = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._point + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.path, self.headers, self.rfile.read(int(self.headers["content-length"]))))
        self.server.answering.wait()
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 201)
        self.end_headers()

    def log_message(self, *_):
        pass


def _public(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _encode(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def _decode(text):
    return base64.urlsafe_b64decode(text + "==")
