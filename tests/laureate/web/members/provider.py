"""A sign-in provider on this machine. It speaks OpenID Connect, and Discord's plain OAuth 2."""

import json
import time
from base64 import urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT_ID, SECRET = "1234", "a secret that is long enough to sign with"


class Provider(ThreadingHTTPServer):
    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.failing = ""  # A path.
        self.grants, self.asked = {}, {}
        self.becomes("80351110224678912", "annika")

    def becomes(self, uid, username, email="ann@example.org"):
        """Who is signed in here from now on. It tells their address even if it is not asked."""
        names = {"username": username, "preferred_username": username}
        proof = {"email": email, "verified": True, "email_verified": True}
        self.person = {"id": uid, "sub": uid} | names | proof

    def answer(self, address, consents=True):
        """Where it sends a browser that came by this address."""
        self.asked = asked = dict(parse_qsl(urlsplit(address).query))
        assert asked["client_id"] == CLIENT_ID
        code = token_hex()
        self.grants[code] = asked
        answer = {"code": code} if consents else {"error": "access_denied"}
        return f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"

    def redeem(self, form):
        asked = self.grants.pop(form["code"])
        assert (form["client_secret"], form["redirect_uri"]) == (SECRET, asked["redirect_uri"])
        tokens = {"access_token": "access", "token_type": "Bearer"}
        if "openid" in asked["scope"]:
            proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest())
            assert proof.decode().rstrip("=") == asked["code_challenge"]
            claims = {"iss": self.url, "aud": CLIENT_ID, "exp": int(time.time()) + 60}
            tokens["id_token"] = jwt.encode(claims | self.person, jwt.Key.load(SECRET, "HS256"))
        return tokens


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, path = self.server, urlsplit(self.path).path
        if path == "/.well-known/openid-configuration":
            self.send(
                {
                    "issuer": provider.url,
                    "authorization_endpoint": f"{provider.url}/authorize",
                    "token_endpoint": f"{provider.url}/token",
                    "userinfo_endpoint": f"{provider.url}/user",
                    "jwks_uri": f"{provider.url}/keys",
                }
            )
        elif path == "/authorize":
            self.send(f'<a href="{provider.answer(self.path)}">Allow</a>', "text/html")
        elif path == "/user" and self.headers["Authorization"] == "Bearer access":
            self.send(provider.person)
        else:
            self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.send(self.server.redeem(dict(parse_qsl(body))))

    def send(self, content, content_type="application/json"):
        fails = self.path == self.server.failing
        content = {"message": "You are being rate limited."} if fails else content
        self.send_response(429 if fails else 200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    def log_message(self, *args):
        pass
