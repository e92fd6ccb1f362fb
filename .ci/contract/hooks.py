"""Steers Schemathesis's requests to where they do something. It changes only values that are valid, to valid ones."""

import os
from urllib.parse import urlencode

import schemathesis

SHORT_WAIT = 0.05


def is_text(value, longest):
    return isinstance(value, str) and len(value) <= longest


def is_long_wait(value):
    try:
        return SHORT_WAIT < float(value) <= 300
    except (TypeError, ValueError):
        return False


def is_command(value):
    return is_text(value, 10_000) and value.strip() != "" and "\0" not in value


def make_harmless(value):
    """Replaces each generated command and address in a body, so that none is run or reached."""
    if not isinstance(value, dict):
        return value

    value = {key: make_harmless(inner) for key, inner in value.items()}
    for key in {"until", "setup", "if"} & value.keys():
        if is_command(value[key]):
            value[key] = "true"
    if isinstance(value.get("url"), str):
        value["url"] = os.environ["CHI_URL"]
    # Schemathesis reuses names that it has seen, and the built-in demo model calls tools.
    if is_text(value.get("model"), 500) and "demo" in value["model"].lower():
        value["model"] = "fake:script"
    return value


def make_schedule_usable(body):
    """Gives most schedules a time and a folder that are accepted. The time never comes in a test."""
    if not is_text(body.get("name"), 64) or len(body["name"]) % 4 == 1:
        return body

    is_replaceable = {"cron": 200, "at": 100, "timezone": 100, "session_id": 100}
    body = {key: value for key, value in body.items() if not (value and is_text(value, is_replaceable.get(key, -1)))}
    session = body.get("session", {"dir": ""})
    if isinstance(session, dict) and is_text(session.get("dir"), 4096):
        body["session"] = {**session, "dir": os.environ["CHI_DIR"]}
    return {"at": "2099-01-01T00:00:00Z", **body}


@schemathesis.hook
def map_body(context, body):
    if not isinstance(body, dict):
        return body
    body = dict(body)
    # Most folders become the one that is allowed; the rest are there to be refused.
    if is_text(body.get("dir"), 4096) and len(body["dir"]) % 4 != 1:
        body["dir"] = os.environ["CHI_DIR"]
    if context.operation.label == "POST /v1/schedules":
        body = make_schedule_usable(body)
    if context.operation.path == "/v1/sessions" and body and not {"dir", "continues"} & body.keys():
        body["dir"] = os.environ["CHI_DIR"]
    return body


@schemathesis.hook
def filter_query(context, query):
    return not isinstance(query, dict) or len(urlencode(query, errors="replace")) < 12_000


@schemathesis.hook
def before_call(context, case, kwargs):
    if isinstance(case.body, dict) and make_harmless(case.body) != case.body:
        case.body = make_harmless(case.body)

    query = dict(case.query or {})
    # Most downloads are of a file that exists.
    is_download = case.operation.label == "GET /v1/sessions/{id}/files/content"
    if is_download and is_text(query.get("path"), 100) and len(query["path"]) % 4 != 0:
        query["path"] = "README.md"
    # A schema cannot say which texts are moments or time zones.
    for name, moment in {"since": "7d", "before": "1m"}.items():
        if is_text(query.get(name), 40) and case.operation.path in ("/v1/sessions", "/v1/usage"):
            query[name] = moment
    if is_text(query.get("timezone"), 100):
        query["timezone"] = "Europe/Berlin"
    # Only the server can make a page token.
    if is_text(query.get("page_token"), 200):
        del query["page_token"]
    if case.operation.path.endswith("/wait") and is_long_wait(query.get("timeout", 25)):
        query["timeout"] = SHORT_WAIT
    if query != (case.query or {}):
        case.query = query
