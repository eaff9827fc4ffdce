"""Stands in for a game's own login."""

import time
from pathlib import Path
from typing import Any

import jwt

SECRET = "a secret of thirty-two bytes or more"


def login_options(key: bytes = SECRET.encode()) -> str:
    Path("key").write_bytes(key)
    return " --jwt-key key --jwt-issuer https://login.example --jwt-audience takt"


def signed(subject: Any, key: Any = SECRET, algorithm: str = "HS256", **changes: Any) -> str:
    claims = {"iss": "https://login.example", "aud": "takt", "sub": subject,
              "exp": time.time() + 600, **changes}
    return jwt.encode({name: value for name, value in claims.items() if value is not None}, key,
                      algorithm)
