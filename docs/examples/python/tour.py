"""Drives a session through the generated client. docs/other-languages.md shows how to generate it.

Usage: CHI_TOKEN=$(chi token) python tour.py FOLDER IMAGE
"""

import os
import sys

from chi_client import AuthenticatedClient
from chi_client.api.messages import upload_image
from chi_client.api.questions import answer_question
from chi_client.api.sessions import create_session, restart_session
from chi_client.api.turns import prepare_wait, send_turn, wait_for_outcome
from chi_client.models import (
    Answer,
    CreateSessionRequest,
    OutcomeStatus,
    PrepareWaitRequest,
    Problem,
    RestartRequest,
    SendTurnRequest,
)
from chi_client.types import File

folder, image_path = sys.argv[1:]
client = AuthenticatedClient(
    base_url=os.environ.get("CHI_URL", "http://127.0.0.1:4567"),
    token=os.environ["CHI_TOKEN"],
    raise_on_unexpected_status=True,
)


def ok(answer):
    """A call returns either its result or a Problem."""
    if isinstance(answer, Problem):
        sys.exit(f"{answer.code}: {answer.detail}")
    return answer


def outcome_of(turn_id):
    """Waits until the turn ends or asks. A wait that runs out says `running`."""
    point = ok(prepare_wait.sync(session.id, client=client, body=PrepareWaitRequest(turn_id=turn_id)))
    while True:
        outcome = ok(wait_for_outcome.sync(session.id, client=client, cursor=point.cursor, turn_id=turn_id))
        if outcome.status != OutcomeStatus.RUNNING:
            return outcome


# `demo` is a built-in script. Leave the model out to use the server's default.
request = CreateSessionRequest(dir_=os.path.abspath(folder), model="demo")
session = ok(create_session.sync(client=client, body=request)).session

with open(image_path, "rb") as file:
    image = ok(upload_image.sync(session.id, client=client, body=File(file), name=os.path.basename(image_path)))
print(f"uploaded: {image.name}, {image.width}x{image.height}")

message = SendTurnRequest(prompt="Ask me a question about this.", images=[image.id])
turn = ok(send_turn.sync(session.id, client=client, body=message))
outcome = outcome_of(turn.turn_id)

refusal = send_turn.sync(session.id, client=client, body=SendTurnRequest(prompt="Hello?", unless_busy=True))
if isinstance(refusal, Problem):
    print(f"{refusal.code}: {refusal.reason}")

while outcome.status == OutcomeStatus.QUESTION:
    question = outcome.question
    print(f"question: {question.text}")
    # The last option, which for an approval is the one that denies.
    ok(answer_question.sync(session.id, question.id, client=client, body=Answer(options=question.options[-1:])))
    outcome = outcome_of(turn.turn_id)
print(f"{outcome.status}: {outcome.text or outcome.detail}")

restarted = ok(restart_session.sync(session.id, client=client, body=RestartRequest()))
print(f"restarted: on {restarted.version}")
