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


@schemathesis.hook
def map_body(context, body):
    if not isinstance(body, dict):
        return body
    body = dict(body)
    # Most folders become the one that is allowed; the rest are there to be refused.
    if is_text(body.get("dir"), 4096) and len(body["dir"]) % 4 != 1:
        body["dir"] = os.environ["CHI_DIR"]
    if context.operation.path == "/v1/sessions" and body and not {"dir", "continues"} & body.keys():
        body["dir"] = os.environ["CHI_DIR"]
    # Schemathesis reuses names that it has seen, and the built-in demo model calls tools.
    if is_text(body.get("model"), 500) and "demo" in body["model"].lower():
        body["model"] = "fake:script"
    return body


@schemathesis.hook
def filter_query(context, query):
    return not isinstance(query, dict) or len(urlencode(query, errors="replace")) < 12_000


@schemathesis.hook
def before_call(context, case, kwargs):
    query = dict(case.query or {})
    # Only the server can make a page token.
    if is_text(query.get("page_token"), 200):
        del query["page_token"]
    if case.operation.path.endswith("/wait") and is_long_wait(query.get("timeout", 25)):
        query["timeout"] = SHORT_WAIT
    if query != (case.query or {}):
        case.query = query
