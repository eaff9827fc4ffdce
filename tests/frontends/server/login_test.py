"""The tokens of a game's own login, and the keys that check them."""

import base64
import codecs
import datetime
import hmac
import json
import time
from typing import Any

import jwt
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from harness import Match, ServerTest, next_message, ok, read_until
from logins import SECRET, login_options, signed

RSA, OTHER_RSA = (rsa.generate_private_key(65537, 2048) for _ in range(2))
CURVE = ec.generate_private_key(ec.SECP256R1())
PEM = serialization.Encoding.PEM


def public(key: Any, encoding: Any = PEM) -> bytes:
    return bytes(
        key.public_key().public_bytes(encoding, serialization.PublicFormat.SubjectPublicKeyInfo)
    )


def jwk(key: Any, **more: str) -> Any:
    return {**json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key())), **more}


def certificate(key: Any) -> bytes:
    name, day = x509.Name([]), datetime.datetime(2030, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
    return builder.sign(key, hashes.SHA256()).public_bytes(PEM)


def part(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Login(ServerTest):
    def use(self, token: str) -> tuple[int, Any]:
        return self.server.ask("/v1/matches?mine=true", token=token)

    def test_each_form_of_key_accepts_its_own_tokens_alone(self) -> None:
        rotated = {"keys": [{"kty": "OKP"}, jwk(OTHER_RSA, use="enc"), jwk(RSA, alg="RS256")]}
        for file, key, algorithm in [
            (SECRET.encode() + b"\n", SECRET, "HS256"),
            (codecs.BOM_UTF8 + SECRET.encode() + b" \r\n\r\n", SECRET, "HS256"),
            (public(RSA), RSA, "RS256"),
            (public(RSA).replace(b"\n", b"\r\n"), RSA, "PS256"),
            (RSA.public_key().public_bytes(PEM, serialization.PublicFormat.PKCS1), RSA, "RS512"),
            (codecs.BOM_UTF8 + public(CURVE), CURVE, "ES256"),
            (certificate(RSA), RSA, "RS256"),
            (json.dumps(jwk(RSA)).encode(), RSA, "RS256"),
            (b"\n" + json.dumps(rotated, indent=2).encode(), RSA, "RS256"),
        ]:
            self.start("connect4" + login_options(file))
            ok(self.use(signed("ann", key, algorithm)))
            for forged in signed("ann", OTHER_RSA, "RS256"), signed("ann", SECRET + "x"):
                self.refused(self.use(forged), 401, "not signed")

    def test_a_key_that_cannot_be_used_stops_the_server_from_starting(self) -> None:
        private = RSA.private_bytes(
            PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        for file, reason in [
            (b"short", "32 bytes"),
            (private, "private key"),
            (public(RSA)[:100], "in PEM"),
            (public(ed25519.Ed25519PrivateKey.generate()), "elliptic"),
            (b"{", "not JSON"),
            (b'{"keys":[]}', "no JWK"),
            (public(RSA, serialization.Encoding.DER), "in PEM"),
            (b"".join(public(RSA).splitlines()[1:-1]), "in PEM"),
            (public(RSA).decode().encode("utf-16"), "UTF-8"),
            (b"https://login.example/.well-known/jwks.json", "JWK set"),
        ]:
            self.assertIn(reason, self.refusal_to_start("--port 0" + login_options(file)))
        self.assertIn("--jwt-", self.refusal_to_start("--port 0 --jwt-key key"))
        self.assertIn("signed in", self.refusal_to_start("--port 0 --may-join signed-in"))

    def test_a_token_cannot_choose_a_weaker_check(self) -> None:
        self.start("connect4" + login_options(public(RSA)))
        claims = signed("ann").split(".")[1]
        as_secret = part(b'{"alg":"HS256"}') + "." + claims
        as_secret += "." + part(hmac.digest(public(RSA), as_secret.encode(), "sha256"))
        own_key = jwt.encode(
            jwt.decode(signed("ann"), options={"verify_signature": False}),
            OTHER_RSA,
            "RS256",
            {"jwk": jwk(OTHER_RSA)},
        )
        head, _, signature = signed("bob", RSA, "RS256").split(".")
        for token in [
            as_secret,
            own_key,
            part(b'{"alg":"none"}') + f".{claims}.",
            "..",
            "é.é.é",
            part(b"{}") + f".{claims}.",
            f"{head}.{claims}.{signature}",
            f"{head}.{claims}.",
        ]:
            self.refused(self.use(token), 401, "not signed")

    def test_each_claim_is_checked(self) -> None:
        self.start("connect4" + login_options())
        ok(self.use(signed("ann", aud=["other", "takt"], nbf=time.time() + 5)))
        for token, reason in [
            (signed("ann", iss="https://login.example/"), "issuer"),
            (signed("ann", iss=None), "issuer"),
            (signed("ann", aud=["other"]), "audience"),
            (signed("ann", aud=None), "audience"),
            (signed("ann", exp=time.time() - 60), "expired"),
            (signed("ann", exp=None), '"exp"'),
            (signed("ann", nbf=time.time() + 600), "not valid yet"),
            (signed("ann", exp=time.time() * 1000), "milliseconds"),
            (signed(None), '"sub"'),
            (signed("x" * 256), "255 bytes"),
            (signed(7), "string"),
        ]:
            self.refused(self.use(token), 401, reason)

    def test_a_stream_ends_with_its_token(self) -> None:
        self.start("connect4" + login_options())
        match = Match(self, open=True)
        match.tokens["red"] = signed("ann", exp=time.time() - 27)  # The leeway is 30 seconds.
        ok(match.ask("/join", {}, "red"))
        stream = match.stream("red")
        read_until(stream, "view")
        time.sleep(3)
        match.join("Bob")
        self.assertIn("expired", next_message(stream)["error"])
        self.assertEqual(stream.recv(), "")
