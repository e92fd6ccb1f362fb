"""Drives chi through the generated client. docs/other-languages.md shows how to generate it.

Usage: CHI_TOKEN=$(chi token) python tour.py REPOSITORY IMAGE
"""

import os
import sys
from io import BytesIO

from chi_client import AuthenticatedClient
from chi_client.api.files import download_file, get_patch, upload_file
from chi_client.api.messages import upload_image
from chi_client.api.questions import answer_question
from chi_client.api.sessions import create_session, restart_session
from chi_client.api.turns import prepare_wait, send_turn, wait_for_outcome
from chi_client.models import (
    Answer,
    Budget,
    ClientTool,
    ClientToolParameters,
    CreateSessionRequest,
    OnAsk,
    OutcomeStatus,
    PrepareWaitRequest,
    Problem,
    RestartRequest,
    SandboxMode,
    SendTurnRequest,
    WorktreeRequest,
)
from chi_client.types import File

# `demo` is a built-in script. Leave the model out to use the server's default.
MODEL = "demo"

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


def outcome_of(session, turn):
    """Waits until the turn ends or asks. A wait that runs out says `running`."""
    body = PrepareWaitRequest(turn_id=turn.turn_id)
    point = ok(prepare_wait.sync(session.id, client=client, body=body))
    while True:
        start = {"cursor": point.cursor, "turn_id": turn.turn_id}
        outcome = ok(wait_for_outcome.sync(session.id, client=client, **start))
        if outcome.status != OutcomeStatus.RUNNING:
            return outcome


def converse():
    """Sends an image, answers the model's question, and restarts the session's worker."""
    request = CreateSessionRequest(dir_=os.path.abspath(folder), model=MODEL)
    session = ok(create_session.sync(client=client, body=request)).session

    with open(image_path, "rb") as file:
        name = os.path.basename(image_path)
        image = ok(upload_image.sync(session.id, client=client, body=File(file), name=name))
    print(f"uploaded: {image.name}, {image.width}x{image.height}")

    message = SendTurnRequest(prompt="Ask me a question about this.", images=[image.id])
    turn = ok(send_turn.sync(session.id, client=client, body=message))
    outcome = outcome_of(session, turn)

    second = SendTurnRequest(prompt="Hello?", unless_busy=True)
    refusal = send_turn.sync(session.id, client=client, body=second)
    if isinstance(refusal, Problem):
        print(f"{refusal.code}: {refusal.reason}")

    while outcome.status == OutcomeStatus.QUESTION:
        question = outcome.question
        print(f"question: {question.text}")
        # The last option, which for an approval is the one that denies.
        answer = Answer(options=question.options[-1:])
        ok(answer_question.sync(session.id, question.id, client=client, body=answer))
        outcome = outcome_of(session, turn)
    print(f"{outcome.status}: {outcome.text or outcome.detail}")

    restarted = ok(restart_session.sync(session.id, client=client, body=RestartRequest()))
    print(f"restarted: on {restarted.version}")


def get_weather(city):
    """The client tool. chi has checked the arguments against the schema below."""
    if city == "Oslo":
        return Answer(text="Rain in Oslo")
    return Answer(text=f"No station in {city}", is_error=True)


def run_job():
    """Leaves a turn to work alone in a worktree, runs its tool calls, and fetches its work."""
    schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    tool = ClientTool(
        name="get_weather",
        description="Tell a city's weather.",
        parameters=ClientToolParameters.from_dict(schema),
    )
    request = CreateSessionRequest(
        dir_=os.path.abspath(folder),
        model=MODEL,
        instructions="Write each city's weather to CITY.txt.",
        client_tools=[tool],
        worktree=WorktreeRequest(),
        sandbox=SandboxMode.WORKSPACE,
        on_ask=OnAsk.DENY,
        budget=Budget(steps=10),
    )
    session = ok(create_session.sync(client=client, body=request)).session
    print(f"worktree: on {session.worktree.branch}")

    cities = File(BytesIO(b"Oslo\n"))
    ok(upload_file.sync(session.id, client=client, path="cities.txt", body=cities))

    message = SendTurnRequest(prompt="Call get_weather for Oslo.")
    turn = ok(send_turn.sync(session.id, client=client, body=message))

    # With `on_ask: deny`, the only questions are the calls of client tools.
    while (outcome := outcome_of(session, turn)).status == OutcomeStatus.QUESTION:
        call = outcome.question.call
        print(f"tool call: {call.name} {call.arguments['city']}")
        result = get_weather(call.arguments["city"])
        ok(answer_question.sync(session.id, outcome.question.id, client=client, body=result))
    print(f"{outcome.status}: {outcome.text or outcome.detail}")

    report = ok(download_file.sync(session.id, client=client, path="Oslo.txt"))
    print(f"downloaded: {report.payload.read().decode()}")

    patch = ok(get_patch.sync(session.id, client=client, turn_id=turn.turn_id))
    print(patch.payload.read().decode(), end="")


converse()
run_job()
