"""A local server that plays Discord and Slack. It can refuse, stall, and answer 429.

Every request to its Discord is checked against Discord's own OpenAPI description, where that is.
"""

import json
import re
import threading
from collections import deque
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import jsonschema_rs
import pytest

DESCRIPTION = Path(__file__).absolute().parents[4] / "shared" / "discord" / "openapi.json"
needs_description = pytest.mark.skipif(
    not DESCRIPTION.exists(), reason="Discord's own files are not here"
)
APPLICATION_ID = "900"
BOT_TOKEN = "stand-in.bot.token"
STALL = object()


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: object


@cache
def _description():
    return json.loads(DESCRIPTION.read_text())


@cache
def _validator(schema):
    components = _closed(_description()["components"]["schemas"])
    return jsonschema_rs.Draft202012Validator(
        json.loads(schema) | {"components": {"schemas": components}}, validate_formats=True
    )


def _closed(schemas):
    """Discord ignores a misspelt field, but a test should not."""
    return {
        name: {"additionalProperties": False} | schema if "properties" in schema else schema
        for name, schema in schemas.items()
    }


def _errors(schema, value):
    return [error.message for error in _validator(json.dumps(schema)).iter_errors(value)]


def faults_of(request):
    """How the request departs from the description. Without that file, nothing is known."""
    if not DESCRIPTION.exists():
        return []
    paths = _description()["paths"]
    for template in sorted(paths, key=lambda each: each.count("{")):
        found = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template), request.path)
        if found and (operation := paths[template].get(request.method.lower())):
            break
    else:
        return [f"There is no {request.method} {request.path}"]
    faults = []
    parameters = paths[template].get("parameters", []) + operation.get("parameters", [])
    schemas = {parameter["name"]: parameter["schema"] for parameter in parameters}
    for name, text in (found.groupdict() | request.query).items():
        value = {"true": True, "false": False}.get(text, text)
        faults += _errors(schemas[name], value) if name in schemas else [f"Unknown: {name}"]
    if {} not in operation["security"] and "Authorization" not in request.headers:
        faults.append("The bot's token is missing")
    if "requestBody" in operation:
        content = operation["requestBody"]["content"][request.headers["Content-Type"]]
        faults += _errors(content["schema"], request.body)
    return faults


class StandIn(ThreadingHTTPServer):
    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.faults = []
        self.posts = {}  # What channels show now, by message id.
        self.direct_messages = []  # Pairs of a user's id and a message.
        self.slack_posts = []
        self.application = {"id": APPLICATION_ID, "verify_key": "", "name": "Ladder"}
        self.commands = []
        self.mishaps = deque()
        self.closing = threading.Event()
        self.ids = count(1000)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def refuse(self, status, code=0, message="Refused"):
        """Like the two below, this befalls the next request that has no mishap yet."""
        self.mishaps.append((status, {"code": code, "message": message}))

    def rate_limit(self, seconds):
        answer = {"code": 0, "message": "Rate limited", "retry_after": seconds, "global": False}
        self.mishaps.append((429, answer))

    def stall(self):
        self.mishaps.append(STALL)

    def answer_as_slack(self, request):
        self.slack_posts.append(request.body)
        return 200, "ok"

    def answer_as_discord(self, request):
        is_bot = request.headers.get("Authorization") == f"Bot {BOT_TOKEN}"
        body = request.body
        match request.method, request.path.split("/")[1:]:
            case "POST", ["webhooks", _, _]:
                self.posts[pk := str(next(self.ids))] = body
                return (200, {"id": pk}) if request.query.get("wait") == "true" else (204, "")
            case "PATCH" | "DELETE", ["webhooks", _, _, "messages", "@original"]:
                return (200, {"id": "1"}) if body else (204, "")
            case "PATCH", ["webhooks", _, _, "messages", pk] if pk in self.posts:
                self.posts[pk] |= body
                return 200, {"id": pk}
            case _, ["webhooks", *_]:
                return 404, {"code": 10008, "message": "Unknown Message"}
            case _ if not is_bot:
                return 401, {"code": 0, "message": "401: Unauthorized"}
            case "POST", ["users", "@me", "channels"]:
                return 200, {"id": body["recipient_id"]}
            case "POST", ["channels", user, "messages"]:
                self.direct_messages.append((user, body))
                return 200, {"id": str(next(self.ids))}
            case "GET" | "PATCH", ["applications", "@me"]:
                self.application |= body or {}
                return 200, self.application
            case "PUT", ["applications", pk, "commands"] if pk == APPLICATION_ID:
                self.commands = body
                return 200, body
        return 404, {"code": 0, "message": "404: Not Found"}


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        server, address = self.server, urlsplit(self.path)
        _, service, path = address.path.split("/", 2)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query, body = dict(parse_qsl(address.query)), json.loads(sent or "null")
        request = Request(self.command, f"/{path}", query, dict(self.headers), body)
        if service == "discord":
            server.faults += faults_of(request)
        mishap = server.mishaps.popleft() if server.mishaps else None
        if mishap is STALL:
            server.requests.append(request)
            server.closing.wait()
            return
        status, answer = mishap or getattr(server, f"answer_as_{service}")(request)
        server.requests.append(request)
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", str(round(answer["retry_after"])))
        self.end_headers()
        self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def log_message(self, *args):
        pass
