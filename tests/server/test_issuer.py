import json
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from starlette.testclient import TestClient

from agent_runtime.registry import DefinitionError
from agent_runtime.server import create_app
from tests.support.desk_app import make

KEY, STRANGERS_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


def published(key, kid):
    kind = jwt.algorithms.RSAAlgorithm if isinstance(key, rsa.RSAPrivateKey) else jwt.algorithms.ECAlgorithm
    return json.loads(kind.to_jwk(key.public_key())) | {"kid": kid, "use": "sig"}


@pytest.fixture
def issuer(web, monkeypatch):
    web.keys = [published(KEY, "one")]
    web.answer = lambda request: {"keys": web.keys} if request.path == "/keys" else {"jwks_uri": f"{web.url}/keys"}
    monkeypatch.setenv("AGENT_RUNTIME_JWT_ISSUER", web.url)
    monkeypatch.setenv("AGENT_RUNTIME_JWT_AUDIENCE", "agents")

    def signed(key=KEY, kid="one", algorithm="RS256", **claims):
        claims = {"iss": web.url, "aud": "agents", "exp": time.time() + 600, "sub": "ann", "role": "admin"} | claims
        claims = {name: value for name, value in claims.items() if value is not ...}
        return {"Authorization": f"Bearer {jwt.encode(claims, key, algorithm, {'kid': kid})}"}

    web.signed = signed
    return web


def client():
    return TestClient(create_app(make(checkpointer="runs.db"), concurrency=0))


def starter(http, headers):
    reply = http.post("/api/runs", json={"input": "hello"}, headers=headers)
    assert reply.status_code == 202, reply.text
    (entry,) = http.get("/api/audit", params={"thread_id": reply.json()["thread_id"]}, headers=headers).json()[
        "entries"
    ]
    return entry["by"], entry["checked"], entry["role"], entry["tenant"]


def test_a_token_is_checked_against_the_keys_that_its_issuer_publishes(issuer):
    with client() as http:
        assert starter(http, issuer.signed(tenant="acme")) == ("ann", True, "admin", "acme")
        assert starter(http, issuer.signed(role=["cook", "developer", "observer"])) == ("ann", True, "developer", None)

    assert [request.path for request in issuer.requests] == ["/.well-known/openid-configuration", "/keys"]


def test_a_token_that_is_not_right_is_refused(issuer):
    with client() as http:
        for status, claims in (
            (401, {"key": STRANGERS_KEY}),
            (401, {"kid": "unknown"}),
            (401, {"key": "a shared secret of more than 32 bytes", "algorithm": "HS256"}),
            (401, {"key": None, "algorithm": "none"}),
            (401, {"exp": time.time() - 60}),
            (401, {"exp": ...}),
            (401, {"aud": "another"}),
            (401, {"iss": "another"}),
            (401, {"sub": ...}),
            (401, {"tenant": ""}),
            (401, {"tenant": ["a", "b"]}),
            (403, {"tenant": None}),
            (403, {"role": "cook"}),
            (403, {"role": ...}),
        ):
            assert http.get("/api/runs", headers=issuer.signed(**claims)).status_code == status, claims
        assert http.get("/api/runs", headers={"Authorization": "Bearer not.a.jwt"}).status_code == 401


def test_claims_can_be_named_and_a_named_tenant_is_required(issuer, monkeypatch):
    monkeypatch.setenv("AGENT_RUNTIME_JWT_CLAIMS", "name=email, role=realm_access.roles, tenant=org_id")
    claims = {"email": "ann@example.com", "realm_access": {"roles": ["operator"]}}

    with client() as http:
        assert starter(http, issuer.signed(**claims, org_id=7)) == ("ann@example.com", True, "operator", "7")
        assert http.get("/api/runs", headers=issuer.signed(**claims)).status_code == 403


def test_an_issuer_that_is_down_gives_503_until_it_is_back(issuer):
    issuer.keys, answer = [published(key := ec.generate_private_key(ec.SECP256R1()), "two")], issuer.answer
    token = issuer.signed(key, "two", "ES256")

    with client() as http:
        issuer.answer = lambda request: (500, {}, {})
        assert http.get("/api/runs", headers=token).status_code == 503
        issuer.answer = answer
        assert http.get("/api/runs", headers=token).status_code == 200


def test_an_issuer_needs_an_audience(issuer, monkeypatch):
    monkeypatch.delenv("AGENT_RUNTIME_JWT_AUDIENCE")
    with pytest.raises(DefinitionError, match="AGENT_RUNTIME_JWT_AUDIENCE"):
        client()
