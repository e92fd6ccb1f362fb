# Generated from api/contract by `npm run generate`. Do not edit.
openapi: 3.0.3
info:
  title: chi
  version: 0.2.0
  description: |-
    Runs long-lived coding-agent sessions on the machine where the code and the model are.

    Send `Authorization: Bearer TOKEN` (`chi token` prints one). Each operation's `x-scope` is the least scope that
    may call it; scopes are cumulative: `read` < `send` < `approve` < `admin`. A confined token
    may call only the operations whose `x-confined` is true, and only on its own sessions.

    A JSON body is parsed whatever its content type says, an absent one is `{}`, and an unknown field is a 400.
    A URL and its headers may have 16 KiB; more is a 431 with no body.
    Only `OutcomeStatus` and `SessionStatus` are closed sets: expect new fields, codes, reasons and event types.
  license:
    name: MIT
servers:
  - url: http://127.0.0.1:4567
tags:
  - name: server
    description: The server, its configuration and its models.
  - name: sessions
    description: A session is one conversation with an agent, in one folder.
  - name: turns
    description: A turn is a message and all that the agent does about it.
  - name: questions
    description: Where the agent stops and asks.
  - name: messages
    description: The conversation, and what can be added to it.
  - name: events
    description: Everything that happens is an event in the session's log.
  - name: files
    description: The files of a session's folder, and the work that it has done on them.
  - name: background
    description: Work that goes on between turns.
  - name: schedules
    description: Jobs that run at set times.
  - name: mcp
    description: Signing in to the MCP servers whose tools sessions use.
  - name: memories
    description: What the agent remembers across sessions.
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
  schemas:
    SessionCreatedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - session.created
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        format:
          type: integer
          format: int64
        session_id:
          type: string
        dir:
          type: string
        setup:
          $ref: "#/components/schemas/SessionSetup"
        parent_id:
          type: string
        continues:
          type: string
        forked_from:
          type: string
      required:
        - type
        - seq
        - at
        - format
        - session_id
        - dir
        - setup
    Sender:
      type: object
      properties:
        token:
          type: string
          description: The name of the token that acted; `local` for a command on the server's machine.
        scope:
          type: string
        parent:
          type: boolean
          description: It acted as another agent, not as the person.
        confined:
          type: string
          description: The token's id, if it is a confined token.
      required:
        - token
        - scope
        - parent
    Receipt:
      type: object
      properties:
        key:
          type: string
        request:
          type: string
      required:
        - key
        - request
      description: Hashes of an idempotency key and of its request.
    SessionSetup:
      type: object
      properties:
        title:
          type: string
        auto_title:
          type: string
          description: Written by the model; shown while there is no `title`.
        model:
          type: string
        model_alias:
          type: string
          description: The alias by which the model was chosen; empty for none.
        thinking:
          type: string
          description: "The thinking level. Known values: `default`, `off`, `low`, `medium`, `high`."
        archived:
          type: boolean
        metadata:
          type: object
          additionalProperties: {}
        parent_answers:
          type: string
          description: "The session's own level. Known values: `hard`, `standard`, `soft`."
        llm_context:
          type: string
          description: "How old tool outputs are dropped. Known values: `none`, `stale`, `forget`."
        llm_context_apply:
          type: string
          description: "When dropping them reaches the prompt. Known values: `payoff`, `next_request`, `turn_end`."
        llm_context_budget_tokens:
          type: integer
          format: int64
          description: A context size to stay under. 0 is the window.
        pins:
          type: array
          items:
            type: string
          description: What must stay in the model's context.
        toolkit:
          type: string
        tools:
          type: array
          items:
            type: string
        no_tools:
          type: array
          items:
            type: string
        instructions:
          type: string
          description: Text that is added to the session's system prompt.
        client_tools:
          type: array
          items:
            $ref: "#/components/schemas/ClientTool"
          maxItems: 100
          description: Tools that the caller runs. A call is a question of the kind `tool_call`.
        settings:
          type: object
          additionalProperties: {}
        memories:
          type: array
          items:
            type: string
        muted_memories:
          type: array
          items:
            type: string
        used_memories:
          type: array
          items:
            type: string
        recap:
          type: string
        continued_by:
          type: string
        plugin_commands:
          type: array
          items:
            $ref: "#/components/schemas/SlashCommand"
        wait_out:
          type: integer
          format: int64
          description: The seconds for which a turn may pause. Absent means 0.
        on_ask:
          type: string
          description: "What becomes of a question. Absent means `wait`. Known values: `wait`, `deny`."
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        sandbox:
          type: string
          description: "Absent when the session has no sandbox. Known values: `off`, `workspace`, `read_only`."
        sandbox_hosts:
          type: array
          items:
            type: string
          description: The hosts that its sandbox may reach.
        worktree:
          $ref: "#/components/schemas/Worktree"
        mcp_servers:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/McpServerSummary"
          description: Its own MCP servers, by name.
        schedule:
          $ref: "#/components/schemas/ScheduleMark"
        token_limits:
          $ref: "#/components/schemas/TokenLimits"
        owner_token_id:
          type: string
          description: The confined token that made it, and may reach it.
    ClientTool:
      type: object
      properties:
        name:
          type: string
          pattern: ^[A-Za-z0-9_-]{1,64}$
        description:
          type: string
          description: Tells the model what it does, and when to call it.
        parameters:
          type: object
          additionalProperties: {}
          description: A JSON Schema of type `object`, which a call's arguments must meet.
      required:
        - name
        - description
      additionalProperties: false
    SlashCommand:
      type: object
      properties:
        name:
          type: string
          description: Without the slash.
        usage:
          type: string
        summary:
          type: string
      required:
        - name
        - usage
        - summary
      example:
        name: title
        usage: /title [TEXT]
        summary: Show or set the title
    Budget:
      type: object
      properties:
        cost:
          type: number
          minimum: 0.000001
          format: double
          description: In the currency of the model's configured price.
        tokens:
          type: integer
          minimum: 1
          format: int64
          description: Input and output tokens, summed over all requests.
        steps:
          type: integer
          minimum: 1
          format: int64
          description: Replies from the model.
        seconds:
          type: number
          minimum: 0.001
          format: double
          description: From the turn's start, pauses included.
      additionalProperties: false
      description: What one turn may spend, together with its delegates. It then ends as `limit`.
    Worktree:
      type: object
      properties:
        path:
          type: string
          description: The top of the worktree, on the server's machine.
        branch:
          type: string
          description: The branch that was checked out when it was made.
        base:
          type: string
          description: The id of the commit that the session's work starts from.
        repository:
          type: string
          description: The top of the checkout that it was made from.
      required:
        - path
        - branch
        - base
        - repository
      description: A git worktree that chi made for a session.
    McpServerSummary:
      type: object
      properties:
        type:
          type: string
          description: "`stdio` or `http`."
      required:
        - type
      example:
        type: http
    ScheduleMark:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        run:
          type: integer
          format: int64
          description: The run's number.
        condition:
          type: boolean
          description: It only runs the schedule's `if`, in a session that is deleted afterwards.
      required:
        - id
        - name
        - run
      description: The run of a schedule that started this.
    TokenLimits:
      type: object
      properties:
        token:
          type: string
          description: The token's name.
        token_id:
          type: string
          pattern: ^[0-9a-f]{16}$
          description: Tells the token from a later one of the same name. It is no secret.
        dirs:
          type: array
          items:
            type: string
          description: The folders in which its sessions may work.
        hosts:
          type: array
          items:
            type: string
          description: The hosts that their sandboxes may reach.
        daily_cost:
          type: number
          format: double
          description: What they may spend together in one day, in UTC.
        mcp_servers:
          type: array
          items:
            type: string
          description: The config's MCP servers that they may use.
      required:
        - token
        - token_id
        - dirs
        - hosts
        - mcp_servers
      description: What the sessions of a confined token are held to.
    SessionUpdatedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - session.updated
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        setup:
          $ref: "#/components/schemas/SessionSetup"
      required:
        - type
        - seq
        - at
        - setup
    SessionStoppedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - session.stopped
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
      required:
        - type
        - seq
        - at
    RestartRequestedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - restart.requested
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
      required:
        - type
        - seq
        - at
    RestartFinishedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - restart.finished
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        from_version:
          type: string
        version:
          type: string
        detail:
          type: string
          description: Why there is no answer.
      required:
        - type
        - seq
        - at
        - from_version
        - version
    TurnQueuedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - turn.queued
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        schedule:
          $ref: "#/components/schemas/ScheduleMark"
        output_schema:
          type: object
          additionalProperties: {}
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        is_command:
          type: boolean
          description: The message is a slash command or `!CMD`, not text for the model.
        message:
          $ref: "#/components/schemas/Message"
      required:
        - type
        - seq
        - at
        - turn_id
        - message
    Message:
      type: object
      properties:
        id:
          type: string
        role:
          type: string
          description: "Who speaks. Known values: `user`, `assistant`, `tool`."
        kind:
          type: string
          description: "Set on a user message that is not a turn's prompt. Known values: `steer`, `note`, `turn_note`, `summary`,
            `shell`, `report`, `reminder`."
        text:
          type: string
        source:
          type: string
          description: Where a note came from, or the sender's `client_id`.
        images:
          type: array
          items:
            $ref: "#/components/schemas/Image"
        files:
          type: array
          items:
            $ref: "#/components/schemas/AttachedFile"
        reasoning:
          type: string
        tool_calls:
          type: array
          items:
            $ref: "#/components/schemas/ToolCall"
        interrupted:
          type: boolean
          description: The model was stopped before it finished this message.
        model:
          type: string
          description: The model that wrote it, as `host:model`.
        served_model:
          type: string
          description: The model that the host says it used, where that is not the name asked for.
        settings_hash:
          type: string
          description: Changes with the config's settings that shape a request's prefix.
        usage:
          $ref: "#/components/schemas/Usage"
        timing:
          $ref: "#/components/schemas/Timing"
        host_data:
          type: object
          additionalProperties: {}
          description: Opaque data that the host wants back, such as signed thinking.
        tool_call_id:
          type: string
        tool_name:
          type: string
        tool_status:
          type: string
          description: "How the call ended. Known values: `ok`, `error`, `denied`, `canceled`, `unknown`."
        diff:
          type: string
          description: What a file tool changed, as a unified diff. The model is not sent it.
        output_id:
          type: string
          description: Names the whole output, when `text` is a cut of it.
      required:
        - id
        - role
        - text
    Image:
      type: object
      properties:
        id:
          type: string
          description: The SHA-256 of the stored bytes.
        mime:
          type: string
        width:
          type: integer
          format: int64
        height:
          type: integer
          format: int64
        bytes:
          type: integer
          format: int64
        name:
          type: string
      required:
        - id
        - mime
        - width
        - height
        - bytes
        - name
      example:
        id: 9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c
        mime: image/png
        width: 800
        height: 600
        bytes: 48211
        name: shot.png
    AttachedFile:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        bytes:
          type: integer
          format: int64
        sha256:
          type: string
        path:
          type: string
          description: Where the model is told to read it, on the server's machine.
      required:
        - id
        - name
        - bytes
        - sha256
        - path
      description: An attachment, as a message holds it.
    ToolCall:
      type: object
      properties:
        id:
          type: string
          description: Unique within the session.
        name:
          type: string
        arguments:
          type: object
          additionalProperties: {}
        error:
          type: string
          description: Why the arguments could not be read. Such a call is never run.
      required:
        - id
        - name
        - arguments
    Usage:
      type: object
      properties:
        input_tokens:
          type: integer
          format: int64
          description: The whole prompt, cached tokens included.
        output_tokens:
          type: integer
          format: int64
        cached_tokens:
          type: integer
          format: int64
          description: The part of the prompt that the host read from its cache.
        cost:
          type: number
          format: double
          description: In the currency of the configured prices, where there are any.
      required:
        - input_tokens
        - output_tokens
        - cached_tokens
    Timing:
      type: object
      properties:
        first_token_ms:
          type: integer
          format: int64
        total_ms:
          type: integer
          format: int64
      required:
        - first_token_ms
        - total_ms
      description: Measured from the start of the request that succeeded.
    TurnStartedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - turn.started
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        schedule:
          $ref: "#/components/schemas/ScheduleMark"
        output_schema:
          type: object
          additionalProperties: {}
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        is_command:
          type: boolean
          description: The message is a slash command or `!CMD`, not text for the model.
        message_id:
          type: string
      required:
        - type
        - seq
        - at
        - turn_id
        - message_id
    TurnResumedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - turn.resumed
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
      required:
        - type
        - seq
        - at
        - turn_id
    TurnChangedFilesEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - turn.changed_files
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        snapshot:
          type: object
          additionalProperties: {}
      required:
        - type
        - seq
        - at
        - turn_id
        - snapshot
    TurnEndedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - turn.ended
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        status:
          type: string
          description: "How the turn ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`,
            `stopped`, `command`."
        text:
          type: string
          description: The answer, or a command's output.
        output:
          description: "With an `output_schema`: the answer as a value that is valid against it."
        detail:
          type: string
          description: Why there is no answer.
        error:
          $ref: "#/components/schemas/TurnError"
        denied:
          type: array
          items:
            $ref: "#/components/schemas/Denial"
          description: What was refused for want of a person.
        check:
          $ref: "#/components/schemas/Check"
        usage:
          $ref: "#/components/schemas/Usage"
        warnings:
          type: array
          items:
            type: string
          description: What went wrong on the way, such as a plugin that did not load.
        schedule:
          $ref: "#/components/schemas/ScheduleMark"
      required:
        - type
        - seq
        - at
        - turn_id
        - status
    TurnError:
      type: object
      properties:
        code:
          type: string
          description: "What went wrong. It may also be a problem's code. Known values: `rate_limited`, `quota`, `auth`,
            `host_down`, `host_misconfigured`, `timeout`, `context_overflow`, `bad_request`, `bad_reply`, `budget`,
            `check_failed`, `step_limit`, `invalid_output`, `output_limit`, `repetition`, `no_answer`, `canceled`,
            `stopped`, `worker_gone`, `internal`, `unknown`."
        retryable:
          type: boolean
          description: Whether the same message may work later, with no change.
        host:
          type: string
          description: The model's host, when the failure was there.
      required:
        - code
        - retryable
      description: Set on every ending but `answered` and `command`.
    Denial:
      type: object
      properties:
        kind:
          type: string
          description: "What would have been asked. Known values: `question`, `approval`, `continue`."
        text:
          type: string
          description: The question in words, cut if it is long.
        tool:
          type: string
        command:
          type: string
        paths:
          type: array
          items:
            type: string
        rule:
          type: string
        session_id:
          type: string
          description: The delegate that would have asked.
      required:
        - kind
        - text
      description: "A question that `on_ask: deny` refused."
    Check:
      type: object
      properties:
        passed:
          type: boolean
        rounds:
          type: integer
          format: int64
          description: How many times it has run in this turn.
        output:
          type: string
          description: What it printed the last time, cut as a tool's output is.
      required:
        - passed
        - rounds
        - output
      description: The last result of a turn's `until` command.
    CommandStartedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - command.started
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        message:
          $ref: "#/components/schemas/Message"
      required:
        - type
        - seq
        - at
        - turn_id
        - message
    MessageQueuedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - message.queued
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        message:
          $ref: "#/components/schemas/Message"
        cut:
          type: boolean
      required:
        - type
        - seq
        - at
        - message
    MessageAddedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - message.added
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        message:
          $ref: "#/components/schemas/Message"
        window_tokens:
          type: integer
          format: int64
      required:
        - type
        - seq
        - at
        - message
    ToolStartedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - tool.started
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        call:
          $ref: "#/components/schemas/ToolCall"
      required:
        - type
        - seq
        - at
        - turn_id
        - call
    ToolFinishedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - tool.finished
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        message:
          $ref: "#/components/schemas/Message"
        seen:
          $ref: "#/components/schemas/FileSighting"
      required:
        - type
        - seq
        - at
        - turn_id
        - message
    FileSighting:
      type: object
      properties:
        path:
          type: string
          description: Relative to the session's folder, when it is inside it.
        version:
          type: string
          description: The SHA-256 of the file after the call.
        by:
          type: string
          description: "How the model came to know it. Known values: `read`, `write`, `edit`."
        first_line:
          type: integer
          format: int64
          description: The first line that a read showed.
        last_line:
          type: integer
          format: int64
          description: The last, unless the read reached the end.
        previous_version:
          type: string
          description: The SHA-256 before an edit.
        moved_from:
          type: integer
          format: int64
          description: The first line whose number an edit changed.
      required:
        - path
        - version
        - by
      description: A file as a tool showed it or left it.
    QuestionAskedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - question.asked
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        question:
          $ref: "#/components/schemas/Question"
        asked_by:
          type: string
      required:
        - type
        - seq
        - at
        - turn_id
        - question
        - asked_by
    Question:
      type: object
      properties:
        id:
          type: string
        turn_id:
          type: string
        kind:
          type: string
          description: "What is asked. Known values: `question`, `approval`, `continue`, `tool_call`."
        text:
          type: string
        header:
          type: string
        options:
          type: array
          items:
            type: string
          description: Labels. An approval's first option allows once and its last denies.
        effects:
          type: array
          items:
            type: string
            description: "What the option at the same index does. Known values: `answer`, `deny`, `spend`, `permit`, `permit_wide`."
        scopes:
          type: array
          items:
            type: string
            description: "How far the option allows the call. Known values: `once`, `session`, `repo`, `rule`."
          description: For a guardrail's approval, the scope of each option that allows, by its index.
        allowed_options:
          type: array
          items:
            type: string
          description: The options that this caller may choose.
        multi_select:
          type: boolean
        allow_freeform:
          type: boolean
        person_only:
          type: boolean
          description: No parent may allow this, at any `parent_answers` level.
        approval:
          $ref: "#/components/schemas/Approval"
        call:
          $ref: "#/components/schemas/ClientToolCall"
        relayed_from:
          type: string
          description: The delegate session that asks.
      required:
        - id
        - turn_id
        - kind
        - text
        - options
        - effects
        - allowed_options
        - multi_select
        - allow_freeform
    Approval:
      type: object
      properties:
        tool:
          type: string
        command:
          type: string
        cwd:
          type: string
          description: Where the command would run, if not in the session's folder.
        paths:
          type: array
          items:
            type: string
        preview:
          type: string
          description: The diff of a file change, or the arguments of another tool.
        rule:
          type: string
        reason:
          type: string
      required:
        - tool
        - rule
        - reason
      description: What an approval is about. The question's `text` says the same in words.
    ClientToolCall:
      type: object
      properties:
        name:
          type: string
        arguments:
          type: object
          additionalProperties: {}
      required:
        - name
        - arguments
      description: The call that a `tool_call` asks for. Its arguments meet the tool's schema.
    QuestionAnsweredEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - question.answered
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        question_id:
          type: string
        answer:
          $ref: "#/components/schemas/Answer"
      required:
        - type
        - seq
        - at
        - turn_id
        - question_id
        - answer
    Answer:
      type: object
      properties:
        options:
          type: array
          items:
            type: string
          maxItems: 32
          description: Labels of the chosen options.
        text:
          type: string
          description: A free answer, a tool call's result, or the reason for a denial or a stop.
        is_error:
          type: boolean
          description: The tool call failed, and `text` says why.
        dismiss:
          type: boolean
          description: Decline to answer. An approval is then denied.
      additionalProperties: false
      example:
        options:
          - Allow once
    QuestionWithdrawnEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - question.withdrawn
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        question_id:
          type: string
      required:
        - type
        - seq
        - at
        - turn_id
        - question_id
    NoticeEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - notice
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        code:
          type: string
        text:
          type: string
        level:
          type: string
          description: "How urgent it is. Known values: `info`, `warn`."
      required:
        - type
        - seq
        - at
        - code
        - text
        - level
    CardEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - card
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        card:
          $ref: "#/components/schemas/Card"
      required:
        - type
        - seq
        - at
        - card
    Card:
      type: object
      properties:
        id:
          type: string
          description: A later card with the same id replaces this one.
        title:
          type: string
          description: Empty when the card only takes its namesake away.
        body:
          type: string
          description: Markdown.
        level:
          type: string
          description: "How urgent it is. Known values: `info`, `warn`."
        actions:
          type: array
          items:
            $ref: "#/components/schemas/CardAction"
          description: "Each `command` is a prompt to send with `commands: true`."
      required:
        - id
        - title
        - body
        - level
        - actions
    CardAction:
      type: object
      properties:
        label:
          type: string
        command:
          type: string
      required:
        - label
        - command
    UsageAddedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - usage.added
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        reason:
          type: string
          description: "What the model was asked for. Known values: `recap`, `plugin`."
        usage:
          $ref: "#/components/schemas/Usage"
        model:
          type: string
          description: The model that was asked, as `host:model`.
      required:
        - type
        - seq
        - at
        - reason
        - usage
    TurnPausedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - turn.paused
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        paused_until:
          type: string
          format: date-time
          description: When the model will be asked again.
        code:
          type: string
          description: What the turn waits out, as in an Outcome's `error`.
        host:
          type: string
      required:
        - type
        - seq
        - at
        - turn_id
        - paused_until
        - code
    TurnUnpausedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - turn.unpaused
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
      required:
        - type
        - seq
        - at
        - turn_id
    ContextPreparedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - context.prepared
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        system:
          type: string
        tools:
          type: array
          items:
            $ref: "#/components/schemas/ToolSpec"
      required:
        - type
        - seq
        - at
        - system
        - tools
    ToolSpec:
      type: object
      properties:
        name:
          type: string
        description:
          type: string
        parameters:
          type: object
          additionalProperties: {}
      required:
        - name
        - description
        - parameters
      description: A tool as the model is told of it; `parameters` is a JSON Schema.
    ContextRewrittenEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - context.rewritten
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        reason:
          type: string
          description: "Why the next request does not extend the last. Known values: `model`, `thinking`, `tools`, `images`,
            `stale`, `forget`, `compaction`, `rollback`, `redo`, `folder`, `repair`, `host`, `config`."
        stubs:
          type: array
          items:
            $ref: "#/components/schemas/Stub"
        summary:
          description: Stands for the messages before `keep_from`.
          allOf:
            - $ref: "#/components/schemas/Message"
        keep_from:
          type: string
          description: The first message that stays; with none, only the summary does.
        before_turn:
          type: string
          description: The conversation is again as it was before this turn.
        redone_turn:
          type: string
          description: The messages of this turn, which was rolled back, are at the end again.
        used_tokens:
          type: integer
          format: int64
          description: An estimate of the context's new size.
      required:
        - type
        - seq
        - at
        - reason
    Stub:
      type: object
      properties:
        message_id:
          type: string
        text:
          type: string
      required:
        - message_id
        - text
      description: What the model sees in place of a message's text, reasoning and images.
    PlanUpdatedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - plan.updated
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        plan:
          type: array
          items:
            $ref: "#/components/schemas/PlanStep"
          description: The whole plan. Empty clears it.
      required:
        - type
        - seq
        - at
        - plan
    PlanStep:
      type: object
      properties:
        step:
          type: string
        status:
          type: string
          description: "How far the step is. Known values: `pending`, `in_progress`, `completed`."
      required:
        - step
        - status
      description: One step of the plan that the model keeps.
      example:
        step: Write a failing test
        status: in_progress
    TaskStartedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - task.started
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        task:
          $ref: "#/components/schemas/Task"
      required:
        - type
        - seq
        - at
        - task
    Task:
      type: object
      properties:
        id:
          type: string
        command:
          type: string
        cwd:
          type: string
        status:
          type: string
          description: "`lost` means that its worker died. Known values: `running`, `exited`, `stopped`, `lost`."
        exit_code:
          type: integer
        signal:
          type: string
          description: The signal that ended it, when it has no exit code.
        output_path:
          type: string
          description: On the server's machine.
        started_at:
          type: string
          format: date-time
        ended_at:
          type: string
          format: date-time
        reported:
          type: boolean
          description: Its ending has been passed on to the model, or needs not be.
      required:
        - id
        - command
        - cwd
        - status
        - output_path
        - started_at
      example:
        id: k_1
        command: make
        cwd: /srv/app
        status: running
        output_path: /…/k_1
        started_at: "2026-01-15T09:30:00.000Z"
    TaskEndedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - task.ended
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        task:
          $ref: "#/components/schemas/Task"
      required:
        - type
        - seq
        - at
        - task
    TaskReportedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - task.reported
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        task_id:
          type: string
      required:
        - type
        - seq
        - at
        - task_id
    ReminderSetEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - reminder.set
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        reminder:
          $ref: "#/components/schemas/Reminder"
      required:
        - type
        - seq
        - at
        - reminder
    Reminder:
      type: object
      properties:
        name:
          type: string
        description:
          type: string
        interval_minutes:
          type: integer
          format: int64
        due_at:
          type: string
          format: date-time
      required:
        - name
        - description
        - interval_minutes
        - due_at
      example:
        name: ci
        description: Check the build
        interval_minutes: 10
        due_at: "2026-01-15T09:30:00.000Z"
    ReminderCanceledEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - reminder.canceled
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        name:
          type: string
      required:
        - type
        - seq
        - at
        - name
    DelegateStartedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - delegate.started
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        delegation:
          $ref: "#/components/schemas/Delegation"
      required:
        - type
        - seq
        - at
        - delegation
    Delegation:
      type: object
      properties:
        session_id:
          type: string
          description: The child session.
        turn_id:
          type: string
          description: The child's turn that does the job.
        call_id:
          type: string
          description: The parent's tool call that asked for it.
        collected_by:
          type: string
          description: The parent's tool call whose result carries the reply.
      required:
        - session_id
        - turn_id
        - call_id
      example:
        session_id: 7d1e…
        turn_id: t_9b1f4c27a6d03e58
        call_id: a1b2c3d4e
    DelegateAskedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - delegate.asked
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        delegation:
          $ref: "#/components/schemas/Delegation"
      required:
        - type
        - seq
        - at
        - turn_id
        - delegation
    DelegateReportedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - delegate.reported
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        delegation:
          $ref: "#/components/schemas/Delegation"
      required:
        - type
        - seq
        - at
        - delegation
    QuestionDeniedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - question.denied
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        denial:
          $ref: "#/components/schemas/Denial"
        asked_by:
          type: string
      required:
        - type
        - seq
        - at
        - denial
        - asked_by
    CheckStartedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - check.started
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        until:
          type: string
          maxLength: 10000
          pattern: \S
        text:
          type: string
        output: {}
      required:
        - type
        - seq
        - at
        - turn_id
        - until
    CheckFinishedEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - check.finished
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        check:
          $ref: "#/components/schemas/Check"
      required:
        - type
        - seq
        - at
        - turn_id
        - check
    MessageDeltaEvent:
      type: object
      properties:
        type:
          type: string
          enum:
            - message.delta
        turn_id:
          type: string
        message_id:
          type: string
        channel:
          type: string
          description: "Which part of the message grows. Known values: `text`, `reasoning`."
        offset:
          type: integer
          format: int64
          description: UTF-16 code units already sent on this channel. 0 replaces the text so far.
        text:
          type: string
      required:
        - type
        - turn_id
        - message_id
        - channel
        - offset
        - text
    Event:
      type: object
      properties:
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
        by:
          $ref: "#/components/schemas/Sender"
        receipt:
          $ref: "#/components/schemas/Receipt"
        format:
          type: integer
          format: int64
        session_id:
          type: string
        dir:
          type: string
        setup:
          $ref: "#/components/schemas/SessionSetup"
        parent_id:
          type: string
        continues:
          type: string
        forked_from:
          type: string
        from_version:
          type: string
        version:
          type: string
        detail:
          type: string
          description: Why there is no answer.
        schedule:
          $ref: "#/components/schemas/ScheduleMark"
        output_schema:
          type: object
          additionalProperties: {}
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        is_command:
          type: boolean
          description: The message is a slash command or `!CMD`, not text for the model.
        message:
          $ref: "#/components/schemas/Message"
        message_id:
          type: string
        snapshot:
          type: object
          additionalProperties: {}
        status:
          type: string
          description: "How the turn ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`,
            `stopped`, `command`."
        text:
          type: string
        output: {}
        error:
          $ref: "#/components/schemas/TurnError"
        denied:
          type: array
          items:
            $ref: "#/components/schemas/Denial"
          description: What was refused for want of a person.
        check:
          $ref: "#/components/schemas/Check"
        usage:
          $ref: "#/components/schemas/Usage"
        warnings:
          type: array
          items:
            type: string
          description: What went wrong on the way, such as a plugin that did not load.
        cut:
          type: boolean
        window_tokens:
          type: integer
          format: int64
        call:
          $ref: "#/components/schemas/ToolCall"
        seen:
          $ref: "#/components/schemas/FileSighting"
        question:
          $ref: "#/components/schemas/Question"
        asked_by:
          type: string
        question_id:
          type: string
        answer:
          $ref: "#/components/schemas/Answer"
        code:
          type: string
          description: What the turn waits out, as in an Outcome's `error`.
        level:
          type: string
          description: "How urgent it is. Known values: `info`, `warn`."
        card:
          $ref: "#/components/schemas/Card"
        reason:
          type: string
          description: "Why the next request does not extend the last. Known values: `model`, `thinking`, `tools`, `images`,
            `stale`, `forget`, `compaction`, `rollback`, `redo`, `folder`, `repair`, `host`, `config`."
        model:
          type: string
          description: The model that was asked, as `host:model`.
        paused_until:
          type: string
          format: date-time
          description: When the model will be asked again.
        host:
          type: string
        system:
          type: string
        tools:
          type: array
          items:
            $ref: "#/components/schemas/ToolSpec"
        stubs:
          type: array
          items:
            $ref: "#/components/schemas/Stub"
        summary:
          description: Stands for the messages before `keep_from`.
          allOf:
            - $ref: "#/components/schemas/Message"
        keep_from:
          type: string
          description: The first message that stays; with none, only the summary does.
        before_turn:
          type: string
          description: The conversation is again as it was before this turn.
        redone_turn:
          type: string
          description: The messages of this turn, which was rolled back, are at the end again.
        used_tokens:
          type: integer
          format: int64
          description: An estimate of the context's new size.
        plan:
          type: array
          items:
            $ref: "#/components/schemas/PlanStep"
          description: The whole plan. Empty clears it.
        task:
          $ref: "#/components/schemas/Task"
        task_id:
          type: string
        reminder:
          $ref: "#/components/schemas/Reminder"
        name:
          type: string
        delegation:
          $ref: "#/components/schemas/Delegation"
        denial:
          $ref: "#/components/schemas/Denial"
        channel:
          type: string
          description: "Which part of the message grows. Known values: `text`, `reasoning`."
        offset:
          type: integer
          format: int64
          description: UTF-16 code units already sent on this channel. 0 replaces the text so far.
        type:
          type: string
          description: "Skip a type that you do not know. Known values: `session.created`, `session.updated`, `session.stopped`,
            `restart.requested`, `restart.finished`, `turn.queued`, `turn.started`, `turn.resumed`,
            `turn.changed_files`, `turn.ended`, `command.started`, `message.queued`, `message.added`, `tool.started`,
            `tool.finished`, `question.asked`, `question.answered`, `question.withdrawn`, `notice`, `card`,
            `usage.added`, `turn.paused`, `turn.unpaused`, `context.prepared`, `context.rewritten`, `plan.updated`,
            `task.started`, `task.ended`, `task.reported`, `reminder.set`, `reminder.canceled`, `delegate.started`,
            `delegate.asked`, `delegate.reported`, `question.denied`, `check.started`, `check.finished`,
            `message.delta`."
      required:
        - type
      description: "`x-variants` lists each type's own fields. Only `message.delta` has no `seq` and no `at`."
      example:
        seq: 9
        type: turn.ended
        at: "2026-01-15T09:30:00.000Z"
        turn_id: t_9b1f4c27a6d03e58
        status: answered
        text: All 12 tests pass.
      x-variants:
        session.created:
          $ref: "#/components/schemas/SessionCreatedEvent"
        session.updated:
          $ref: "#/components/schemas/SessionUpdatedEvent"
        session.stopped:
          $ref: "#/components/schemas/SessionStoppedEvent"
        restart.requested:
          $ref: "#/components/schemas/RestartRequestedEvent"
        restart.finished:
          $ref: "#/components/schemas/RestartFinishedEvent"
        turn.queued:
          $ref: "#/components/schemas/TurnQueuedEvent"
        turn.started:
          $ref: "#/components/schemas/TurnStartedEvent"
        turn.resumed:
          $ref: "#/components/schemas/TurnResumedEvent"
        turn.changed_files:
          $ref: "#/components/schemas/TurnChangedFilesEvent"
        turn.ended:
          $ref: "#/components/schemas/TurnEndedEvent"
        command.started:
          $ref: "#/components/schemas/CommandStartedEvent"
        message.queued:
          $ref: "#/components/schemas/MessageQueuedEvent"
        message.added:
          $ref: "#/components/schemas/MessageAddedEvent"
        tool.started:
          $ref: "#/components/schemas/ToolStartedEvent"
        tool.finished:
          $ref: "#/components/schemas/ToolFinishedEvent"
        question.asked:
          $ref: "#/components/schemas/QuestionAskedEvent"
        question.answered:
          $ref: "#/components/schemas/QuestionAnsweredEvent"
        question.withdrawn:
          $ref: "#/components/schemas/QuestionWithdrawnEvent"
        notice:
          $ref: "#/components/schemas/NoticeEvent"
        card:
          $ref: "#/components/schemas/CardEvent"
        usage.added:
          $ref: "#/components/schemas/UsageAddedEvent"
        turn.paused:
          $ref: "#/components/schemas/TurnPausedEvent"
        turn.unpaused:
          $ref: "#/components/schemas/TurnUnpausedEvent"
        context.prepared:
          $ref: "#/components/schemas/ContextPreparedEvent"
        context.rewritten:
          $ref: "#/components/schemas/ContextRewrittenEvent"
        plan.updated:
          $ref: "#/components/schemas/PlanUpdatedEvent"
        task.started:
          $ref: "#/components/schemas/TaskStartedEvent"
        task.ended:
          $ref: "#/components/schemas/TaskEndedEvent"
        task.reported:
          $ref: "#/components/schemas/TaskReportedEvent"
        reminder.set:
          $ref: "#/components/schemas/ReminderSetEvent"
        reminder.canceled:
          $ref: "#/components/schemas/ReminderCanceledEvent"
        delegate.started:
          $ref: "#/components/schemas/DelegateStartedEvent"
        delegate.asked:
          $ref: "#/components/schemas/DelegateAskedEvent"
        delegate.reported:
          $ref: "#/components/schemas/DelegateReportedEvent"
        question.denied:
          $ref: "#/components/schemas/QuestionDeniedEvent"
        check.started:
          $ref: "#/components/schemas/CheckStartedEvent"
        check.finished:
          $ref: "#/components/schemas/CheckFinishedEvent"
        message.delta:
          $ref: "#/components/schemas/MessageDeltaEvent"
    SessionChange:
      type: object
      properties:
        type:
          type: string
          description: "What happened. Known values: `session.changed`, `session.deleted`."
        session_id:
          type: string
        session:
          $ref: "#/components/schemas/Session"
      required:
        - type
        - session_id
    Session:
      type: object
      properties:
        id:
          type: string
        title:
          type: string
          nullable: true
        preview:
          type: string
          description: The first message on one line, cut at 80 characters.
        dir:
          type: string
        model:
          type: string
          nullable: true
          description: Null until a model is available.
        status:
          $ref: "#/components/schemas/SessionStatus"
        worker:
          $ref: "#/components/schemas/Worker"
        question:
          $ref: "#/components/schemas/OpenQuestion"
        turn_id:
          type: string
          description: The turn that is running or waiting.
        paused_until:
          type: string
          format: date-time
          description: When a turn that waits out a rate limit or an outage will ask its model again.
        queued:
          type: integer
          format: int64
          description: How many turns wait in the queue.
        last_turn:
          $ref: "#/components/schemas/LastTurn"
        plan:
          type: array
          items:
            $ref: "#/components/schemas/PlanStep"
          description: The plan that the model keeps, if it has one.
        usage:
          $ref: "#/components/schemas/Usage"
        context:
          $ref: "#/components/schemas/ContextUse"
        parent_id:
          type: string
          nullable: true
          description: The session that delegated to this one.
        continues:
          type: string
          nullable: true
        forked_from:
          type: string
        archived:
          type: boolean
        metadata:
          type: object
          additionalProperties: {}
        thinking:
          type: string
          description: "The thinking level. Known values: `default`, `off`, `low`, `medium`, `high`."
        llm_context:
          type: string
          description: "How old tool outputs are dropped. Known values: `none`, `stale`, `forget`."
        llm_context_apply:
          type: string
          description: "When dropping them reaches the prompt. Known values: `payoff`, `next_request`, `turn_end`."
        llm_context_budget_tokens:
          type: integer
          format: int64
          description: A context size to stay under. 0 is the window.
        wait_out:
          type: integer
          format: int64
          description: The seconds for which a turn may pause. Absent means 0.
        pins:
          type: array
          items:
            type: string
          description: What must stay in the model's context.
        toolkit:
          type: string
        tools:
          type: array
          items:
            type: string
        no_tools:
          type: array
          items:
            type: string
        instructions:
          type: string
          description: Text that is added to the session's system prompt.
        client_tools:
          type: array
          items:
            $ref: "#/components/schemas/ClientTool"
          maxItems: 100
          description: Tools that the caller runs. A call is a question of the kind `tool_call`.
        settings:
          type: object
          additionalProperties: {}
        memories:
          type: array
          items:
            type: string
        muted_memories:
          type: array
          items:
            type: string
        used_memories:
          type: array
          items:
            type: string
        recap:
          type: string
        continued_by:
          type: string
        on_ask:
          type: string
          description: "What becomes of a question. Absent means `wait`. Known values: `wait`, `deny`."
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        sandbox:
          type: string
          description: "Absent when the session has no sandbox. Known values: `off`, `workspace`, `read_only`."
        sandbox_hosts:
          type: array
          items:
            type: string
          description: The hosts that its sandbox may reach.
        worktree:
          $ref: "#/components/schemas/Worktree"
        mcp_servers:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/McpServerSummary"
          description: Its own MCP servers, by name.
        schedule:
          $ref: "#/components/schemas/ScheduleMark"
        token_limits:
          $ref: "#/components/schemas/TokenLimits"
        owner_token_id:
          type: string
          description: The confined token that made it, and may reach it.
        parent_answers:
          type: string
          description: "The level in force. Known values: `hard`, `standard`, `soft`."
        problem:
          type: string
          description: "Why it cannot run: its folder is gone, or its log is damaged."
        match:
          $ref: "#/components/schemas/SearchMatch"
        cursor:
          type: integer
          format: int64
          description: The `seq` of its last event.
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
      required:
        - id
        - title
        - preview
        - dir
        - model
        - status
        - worker
        - question
        - queued
        - last_turn
        - usage
        - context
        - parent_id
        - continues
        - archived
        - metadata
        - cursor
        - created_at
        - updated_at
      example:
        id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        title: null
        preview: Run the tests and fix what fails.
        dir: /srv/app
        model: box:qwen3
        status: idle
        worker:
          pid: 4120
          version: 0.1.0
        question: null
        queued: 0
        last_turn:
          id: t_9b1f4c27a6d03e58
          status: answered
          ended_at: "2026-01-15T09:30:00.000Z"
        usage:
          input_tokens: 1840
          output_tokens: 62
          cached_tokens: 1710
        context:
          used_tokens: 1902
          window_tokens: 32768
          cache_hit_share: 0.93
        parent_id: null
        continues: null
        archived: false
        metadata: {}
        cursor: 9
        created_at: "2026-01-15T09:30:00.000Z"
        updated_at: "2026-01-15T09:30:00.000Z"
    SessionStatus:
      type: string
      enum:
        - idle
        - running
        - waiting
        - stopped
    Worker:
      type: object
      nullable: true
      properties:
        pid:
          type: integer
        version:
          type: string
      required:
        - pid
        - version
      description: Null while the session sleeps.
      title: Worker
    OpenQuestion:
      type: object
      nullable: true
      properties:
        id:
          type: string
        turn_id:
          type: string
        kind:
          type: string
          description: "What is asked. Known values: `question`, `approval`, `continue`, `tool_call`."
        text:
          type: string
        header:
          type: string
        options:
          type: array
          items:
            type: string
          description: Labels. An approval's first option allows once and its last denies.
        effects:
          type: array
          items:
            type: string
            description: "What the option at the same index does. Known values: `answer`, `deny`, `spend`, `permit`, `permit_wide`."
        scopes:
          type: array
          items:
            type: string
            description: "How far the option allows the call. Known values: `once`, `session`, `repo`, `rule`."
          description: For a guardrail's approval, the scope of each option that allows, by its index.
        allowed_options:
          type: array
          items:
            type: string
          description: The options that this caller may choose.
        multi_select:
          type: boolean
        allow_freeform:
          type: boolean
        person_only:
          type: boolean
          description: No parent may allow this, at any `parent_answers` level.
        approval:
          $ref: "#/components/schemas/Approval"
        call:
          $ref: "#/components/schemas/ClientToolCall"
        relayed_from:
          type: string
          description: The delegate session that asks.
      required:
        - id
        - turn_id
        - kind
        - text
        - options
        - effects
        - allowed_options
        - multi_select
        - allow_freeform
      title: OpenQuestion
    LastTurn:
      type: object
      nullable: true
      properties:
        id:
          type: string
        status:
          type: string
          description: "How it ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`,
            `stopped`, `command`."
        ended_at:
          type: string
          format: date-time
      required:
        - id
        - status
        - ended_at
      title: LastTurn
    ContextUse:
      type: object
      properties:
        used_tokens:
          type: integer
          format: int64
        window_tokens:
          type: integer
          format: int64
        cache_hit_share:
          type: number
          format: double
          description: Of all prompt tokens so far, from 0 to 1.
      required:
        - used_tokens
    SearchMatch:
      type: object
      properties:
        line:
          type: string
          description: Plain text. A long line is cut around the word, with `…`.
        role:
          type: string
          description: "Who said it. Known values: `user`, `assistant`."
        seq:
          type: integer
          format: int64
          description: The place in the session's log of the event that has it.
        turn_id:
          type: string
        message_id:
          type: string
          description: The message that has it.
        question_id:
          type: string
          description: Or the question, or its answer, that has it.
      required:
        - line
        - role
        - seq
      description: "In a list made with `text`: the first line that has the most of the words."
    WaitResult:
      type: object
      properties:
        type:
          type: string
          enum:
            - outcome
        outcome:
          $ref: "#/components/schemas/Outcome"
      required:
        - type
        - outcome
      description: What a streamed wait ends with.
    Outcome:
      type: object
      properties:
        status:
          $ref: "#/components/schemas/OutcomeStatus"
        session_id:
          type: string
        turn_id:
          type: string
          description: Absent only when a wait ran out with no turn to wait for.
        cursor:
          type: integer
          format: int64
          description: The point to wait from next.
        text:
          type: string
          description: The answer, or a command's output.
        output:
          description: "With an `output_schema`: the answer as a value that is valid against it."
        detail:
          type: string
          description: Why there is no answer.
        error:
          $ref: "#/components/schemas/TurnError"
        denied:
          type: array
          items:
            $ref: "#/components/schemas/Denial"
          description: What was refused for want of a person.
        check:
          $ref: "#/components/schemas/Check"
        usage:
          $ref: "#/components/schemas/Usage"
        warnings:
          type: array
          items:
            type: string
          description: What went wrong on the way, such as a plugin that did not load.
        question:
          $ref: "#/components/schemas/Question"
        paused_until:
          type: string
          format: date-time
          description: "With `running`: the turn is paused until then."
      required:
        - status
        - session_id
        - cursor
      example:
        status: answered
        session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        turn_id: t_9b1f4c27a6d03e58
        cursor: 9
        text: All 12 tests pass.
        usage:
          input_tokens: 1840
          output_tokens: 62
          cached_tokens: 1710
    OutcomeStatus:
      type: string
      enum:
        - answered
        - failed
        - canceled
        - limit
        - no_answer
        - worker_gone
        - stopped
        - command
        - question
        - running
    WebhookPayload:
      type: object
      properties:
        type:
          type: string
          description: "What happened. Known values: `turn.ended`, `question.asked`."
        timestamp:
          type: string
          format: date-time
          description: When it happened.
        data:
          $ref: "#/components/schemas/WebhookData"
      required:
        - type
        - timestamp
        - data
      example:
        type: turn.ended
        timestamp: "2026-01-15T09:30:00.000Z"
        data:
          session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
          turn_id: t_9b1f4c27a6d03e58
          seq: 9
          metadata: {}
          status: answered
          text: All pass.
    WebhookData:
      type: object
      properties:
        session_id:
          type: string
        turn_id:
          type: string
        seq:
          type: integer
          format: int64
          description: The event's place in the session's log.
        metadata:
          type: object
          additionalProperties: {}
          description: The session's.
        title:
          type: string
          description: The session's title, or else its preview.
        url:
          type: string
          description: Its place on the web page, given `server.public_url`.
        attention:
          type: string
          description: "Why it needs a person, if it does. Known values: `question`, `failure`, `long_turn`, `scheduled_turn`."
        schedule:
          $ref: "#/components/schemas/ScheduleMark"
        status:
          type: string
          description: "With `turn.ended`: how it ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`,
            `worker_gone`, `stopped`, `command`."
        text:
          type: string
          description: The answer, or a command's output.
        output:
          description: "With an `output_schema`: the answer as a value that is valid against it."
        detail:
          type: string
          description: Why there is no answer.
        error:
          $ref: "#/components/schemas/TurnError"
        denied:
          type: array
          items:
            $ref: "#/components/schemas/Denial"
          description: What was refused for want of a person.
        check:
          $ref: "#/components/schemas/Check"
        usage:
          $ref: "#/components/schemas/Usage"
        warnings:
          type: array
          items:
            type: string
          description: What went wrong on the way, such as a plugin that did not load.
        question:
          $ref: "#/components/schemas/Question"
      required:
        - session_id
        - turn_id
        - seq
        - metadata
    ScheduleWebhookPayload:
      type: object
      properties:
        type:
          type: string
          description: "What happened. Known values: `schedule.disabled`."
        timestamp:
          type: string
          format: date-time
          description: When it happened.
        data:
          $ref: "#/components/schemas/ScheduleWebhookData"
      required:
        - type
        - timestamp
        - data
      example:
        type: schedule.disabled
        timestamp: "2026-01-15T09:30:00.000Z"
        data:
          schedule_id: 7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4
          title: nightly
          disabled:
            reason: failures
            detail: Three runs in a row failed.
            at: "2026-01-15T09:30:00.000Z"
    ScheduleWebhookData:
      type: object
      properties:
        schedule_id:
          type: string
        title:
          type: string
          description: The schedule's name.
        url:
          type: string
          description: Its place on the web page, given `server.public_url`.
        disabled:
          $ref: "#/components/schemas/ScheduleDisabled"
      required:
        - schedule_id
        - title
        - disabled
    ScheduleDisabled:
      type: object
      properties:
        reason:
          type: string
          description: "Why. Known values: `requested`, `failures`, `token_revoked`."
        detail:
          type: string
        at:
          type: string
          format: date-time
      required:
        - reason
        - detail
        - at
    TestWebhookPayload:
      type: object
      properties:
        type:
          type: string
          description: "What happened. Known values: `test`."
        timestamp:
          type: string
          format: date-time
        data:
          $ref: "#/components/schemas/TestWebhookData"
      required:
        - type
        - timestamp
        - data
      example:
        type: test
        timestamp: "2026-01-15T09:30:00.000Z"
        data:
          title: A message from chi
          text: This receiver works.
    TestWebhookData:
      type: object
      properties:
        title:
          type: string
        text:
          type: string
        url:
          type: string
          description: Its place on the web page, given `server.public_url`.
      required:
        - title
        - text
    Health:
      type: object
      properties:
        status:
          type: string
      required:
        - status
      example:
        status: ok
    Problem:
      type: object
      properties:
        status:
          type: integer
        title:
          type: string
        code:
          type: string
          description: "Stable, for programs. Known values: `invalid_request`, `unauthorized`, `forbidden`,
            `parent_answers_refused`, `parent_continue_refused`, `not_found`, `method_not_allowed`, `request_timeout`,
            `ambiguous_id`, `busy`, `already_answered`, `conflict`, `unsaved_work`, `restart_refused`, `damaged`,
            `newer_format`, `file_changed`, `too_large`, `bad_range`, `bad_path`, `bad_attachment`, `bad_image`,
            `no_vision`, `no_model`, `bad_dir`, `bad_config`, `sandbox_unavailable`, `mcp_login_failed`,
            `idempotency_mismatch`, `queue_full`, `internal`, `unavailable`, `storage_full`."
        detail:
          type: string
          description: The cause, and what to do.
        reason:
          type: string
          description: "With `busy` and `restart_refused`. Known values: `not_running`, `unsupported`, `starting`, `turn_running`,
            `input_queued`, `continue_offered`, `question_pending`, `command_running`, `relays_open`,
            `background_tasks`, `failed`, `approval_pending`."
        ids:
          type: array
          items:
            type: string
          description: "With `ambiguous_id`: sessions that match."
        session_id:
          type: string
          description: "With a `reason`: the session that it is about."
        turn_id:
          type: string
          description: "With `busy`: the turn that is in the way."
        options:
          type: array
          items:
            type: string
          description: "With a refused answer: the options that would be taken."
        obstacles:
          type: array
          items:
            type: string
            description: "What keeps the server from being ready. Known values: `frozen_worker`, `storage_full`, `missing_node`."
          description: From the readiness check.
        request_id:
          type: string
          description: Finds the request in the server's log.
      required:
        - status
        - title
        - code
        - detail
    Info:
      type: object
      properties:
        version:
          type: string
        features:
          type: array
          items:
            type: string
          description: The `operationId` of each operation that this server has.
        limits:
          $ref: "#/components/schemas/Limits"
        default_model:
          type: string
          nullable: true
        scope:
          type: string
          description: The caller's own scope.
        token:
          type: string
          description: The name of the caller's token.
      required:
        - version
        - features
        - limits
        - default_model
        - scope
      example:
        version: 0.1.0
        features:
          - sendTurn
        limits:
          prompt_bytes: 4194304
          json_body_bytes: 8388608
          json_depth: 64
          metadata_bytes: 16384
          note_bytes: 16384
          instructions_bytes: 262144
          client_tools_bytes: 262144
          queued_turns: 1000
          images_per_turn: 20
          image_bytes: 50000000
          image_pixels: 100000000
          stored_image_side: 1568
          stored_image_bytes: 3750000
          files_per_turn: 20
          file_bytes: 4294967296
          import_bytes: 134217728
          wait_seconds: 300
        default_model: box:qwen3
        scope: admin
        token: main
    Limits:
      type: object
      properties:
        prompt_bytes:
          type: integer
          format: int64
        json_body_bytes:
          type: integer
          format: int64
        json_depth:
          type: integer
          format: int64
        metadata_bytes:
          type: integer
          format: int64
        note_bytes:
          type: integer
          format: int64
        instructions_bytes:
          type: integer
          format: int64
        client_tools_bytes:
          type: integer
          format: int64
        queued_turns:
          type: integer
          format: int64
        images_per_turn:
          type: integer
          format: int64
        image_bytes:
          type: integer
          format: int64
        image_pixels:
          type: integer
          format: int64
        stored_image_side:
          type: integer
          format: int64
        stored_image_bytes:
          type: integer
          format: int64
        files_per_turn:
          type: integer
          format: int64
        file_bytes:
          type: integer
          format: int64
        import_bytes:
          type: integer
          format: int64
        wait_seconds:
          type: integer
          format: int64
      required:
        - prompt_bytes
        - json_body_bytes
        - json_depth
        - metadata_bytes
        - note_bytes
        - instructions_bytes
        - client_tools_bytes
        - queued_turns
        - images_per_turn
        - image_bytes
        - image_pixels
        - stored_image_side
        - stored_image_bytes
        - files_per_turn
        - file_bytes
        - import_bytes
        - wait_seconds
    Readiness:
      type: object
      properties:
        status:
          type: string
      required:
        - status
      example:
        status: ready
    SelfReport:
      type: object
      properties:
        version:
          type: string
        install_dir:
          type: string
        config_file:
          type: string
        config_exists:
          type: boolean
        state_dir:
          type: string
        model:
          type: string
          nullable: true
        model_detail:
          type: string
          description: How the default model was chosen, or why there is none.
        context_window:
          type: integer
          format: int64
        settings:
          type: array
          items:
            $ref: "#/components/schemas/Setting"
        hosts:
          type: array
          items:
            $ref: "#/components/schemas/Host"
        project_files:
          type: array
          items:
            $ref: "#/components/schemas/ProjectResource"
          description: "With `dir`: what a new session there loads, and what it passes over."
        warnings:
          type: array
          items:
            type: string
      required:
        - version
        - install_dir
        - config_file
        - config_exists
        - state_dir
        - model
        - settings
        - hosts
        - warnings
      example:
        version: 0.1.0
        install_dir: /usr/lib/node_modules/chi
        config_file: /home/me/.config/samagotchi/config.yml
        config_exists: true
        state_dir: /home/me/.local/state/chi
        model: box:qwen3
        settings:
          - key: default.model
            value: box:qwen3
            source: file
        hosts:
          - name: box
            url: http://127.0.0.1:8080/v1
            api: openai
            source: config
            models:
              - qwen3
        warnings: []
    Setting:
      type: object
      properties:
        key:
          type: string
        value:
          type: string
        source:
          type: string
          description: "Where it comes from. Known values: `file`, `env`, `default`."
      required:
        - key
        - value
        - source
    Host:
      type: object
      properties:
        name:
          type: string
        url:
          type: string
        api:
          type: string
          description: "The wire format. Known values: `llama_cpp`, `openai`, `anthropic`, `script`."
        source:
          type: string
          description: "How chi knows of it. Known values: `config`, `discovered`, `built_in`."
        api_key_env:
          type: string
          description: The name of the variable that holds its key.
        reachable:
          type: boolean
        detail:
          type: string
          description: Why it cannot be reached.
        models:
          type: array
          items:
            type: string
      required:
        - name
        - api
        - source
        - models
    ProjectResource:
      type: object
      properties:
        kind:
          type: string
          description: "What the file holds. Known values: `instructions`, `skill`, `command`, `mcp`."
        path:
          type: string
        name:
          type: string
          description: A skill's or a command's name.
        status:
          type: string
          description: "Whether sessions use it. Known values: `loaded`, `passed_over`."
        detail:
          type: string
          description: Why it was passed over, or what of it is not used.
      required:
        - kind
        - path
        - status
      description: A file of the project's or the user's set-up.
    ModelList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Model"
        next_page_token:
          type: string
          nullable: true
        hosts:
          type: array
          items:
            $ref: "#/components/schemas/Host"
      required:
        - items
        - next_page_token
        - hosts
      example:
        items:
          - id: box:qwen3
            host: box
            name: qwen3
            default: true
            aliases: []
            context_window: 32768
        next_page_token: null
        hosts:
          - name: box
            url: http://127.0.0.1:8080/v1
            api: openai
            source: config
            models:
              - qwen3
    Model:
      type: object
      properties:
        id:
          type: string
          description: "`host:model`, as `model` takes it."
        host:
          type: string
        name:
          type: string
        default:
          type: boolean
        aliases:
          type: array
          items:
            type: string
        context_window:
          type: integer
          format: int64
        vision:
          type: boolean
        reachable:
          type: boolean
      required:
        - id
        - host
        - name
        - default
        - aliases
    CreatedSession:
      type: object
      properties:
        session:
          $ref: "#/components/schemas/Session"
        turn_id:
          type: string
        outcome:
          $ref: "#/components/schemas/Outcome"
        warnings:
          type: array
          items:
            type: string
      required:
        - session
        - warnings
      example:
        session:
          id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
          title: null
          preview: Run the tests and fix what fails.
          dir: /srv/app
          model: box:qwen3
          status: idle
          worker:
            pid: 4120
            version: 0.1.0
          question: null
          queued: 0
          last_turn:
            id: t_9b1f4c27a6d03e58
            status: answered
            ended_at: "2026-01-15T09:30:00.000Z"
          usage:
            input_tokens: 1840
            output_tokens: 62
            cached_tokens: 1710
          context:
            used_tokens: 1902
            window_tokens: 32768
            cache_hit_share: 0.93
          parent_id: null
          continues: null
          archived: false
          metadata: {}
          cursor: 9
          created_at: "2026-01-15T09:30:00.000Z"
          updated_at: "2026-01-15T09:30:00.000Z"
        turn_id: t_9b1f4c27a6d03e58
        warnings: []
    CreateSessionRequest:
      type: object
      properties:
        dir:
          type: string
          maxLength: 4096
          description: An absolute path on the server's machine, or `~/…`. Give this or `continues`.
        continues:
          type: string
          maxLength: 100
          description: The session that this one follows in a chain, or `last:ID`.
        prompt:
          type: string
          minLength: 1
          pattern: \S
          description: The message.
        commands:
          type: boolean
          description: Run a prompt that is a slash command or `!CMD`. Off, it is only text.
        files:
          type: array
          items:
            type: string
            maxLength: 100
          maxItems: 20
          description: Ids of this session's attachments. A new session takes those of any other.
        output_schema:
          type: object
          additionalProperties: {}
          description: A JSON Schema that the outcome's `output` will be valid against.
        on_ask:
          $ref: "#/components/schemas/OnAsk"
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        model:
          type: string
          minLength: 1
          maxLength: 500
          description: "`host:model`, a bare model id or an alias."
        title:
          type: string
          maxLength: 500
        thinking:
          $ref: "#/components/schemas/Thinking"
        toolkit:
          type: string
          maxLength: 200
        tools:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Tools to add to the toolkit.
        no_tools:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Tools to remove from it.
        instructions:
          type: string
          description: Text that is added to the session's system prompt.
        client_tools:
          type: array
          items:
            $ref: "#/components/schemas/ClientTool"
          maxItems: 100
          description: Tools that the caller runs. A call is a question of the kind `tool_call`.
        settings:
          type: object
          additionalProperties: {}
          description: "`recap.enabled`, `recap.sentences`, or a bundle's session setting."
        llm_context:
          $ref: "#/components/schemas/ContextStrategy"
        llm_context_apply:
          $ref: "#/components/schemas/ContextApply"
        llm_context_budget_tokens:
          type: integer
          minimum: 0
          maximum: 10000000
          description: A context size to stay under, from 4000. 0 is the model's whole window.
        wait_out:
          type: integer
          minimum: 0
          maximum: 2678400
          description: The seconds for which a turn may pause, in all, when its model's host limits requests or is down. With 0,
            the turn fails instead.
        parent_answers:
          $ref: "#/components/schemas/ParentAnswers"
        memories:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Memories to preload.
        muted_memories:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
        metadata:
          type: object
          additionalProperties: {}
          description: Yours; chi only stores it.
        sandbox:
          $ref: "#/components/schemas/SandboxMode"
        sandbox_hosts:
          type: array
          items:
            type: string
            maxLength: 300
          maxItems: 200
          description: Hosts, as globs with an optional port, that its sandbox may reach.
        worktree:
          $ref: "#/components/schemas/WorktreeRequest"
        mcp_servers:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/McpServerRequest"
          description: MCP servers for this session alone, by name. They are stored apart from its events, and variables in them
            are not expanded.
        expects_images:
          type: boolean
          description: Refuse with `no_vision` if the model is known not to see images.
      additionalProperties: false
      example:
        dir: /srv/app
        prompt: Run the tests and fix what fails.
    OnAsk:
      type: string
      enum:
        - wait
        - deny
      description: With `deny`, whatever would wait for a person is refused, and the model is told.
    Thinking:
      type: string
      enum:
        - default
        - "off"
        - low
        - medium
        - high
    ContextStrategy:
      type: string
      enum:
        - none
        - stale
        - forget
    ContextApply:
      type: string
      enum:
        - payoff
        - next_request
        - turn_end
    ParentAnswers:
      type: string
      enum:
        - hard
        - standard
        - soft
    SandboxMode:
      type: string
      enum:
        - "off"
        - workspace
        - read_only
    WorktreeRequest:
      type: object
      nullable: true
      properties:
        branch:
          type: string
          minLength: 1
          maxLength: 200
          description: A new branch, or one that is not checked out. By default `chi/` and a short id.
        base:
          type: string
          minLength: 1
          maxLength: 500
          description: Where a new branch starts; by default `HEAD`.
        setup:
          type: string
          maxLength: 10000
          description: A command to run before the first turn, as a model's would be. Empty for none.
      additionalProperties: false
      x-omitempty: true
      description: Work in a new git worktree of `dir`'s repository. `{}` takes the defaults, and null turns off the config's
        `session.worktree`.
      title: WorktreeRequest
    McpServerRequest:
      type: object
      properties:
        command:
          type: string
          description: A program that speaks over stdio. Needs the scope `approve`.
        args:
          type: array
          items:
            type: string
        env:
          type: object
          additionalProperties:
            type: string
          description: Variables to add to the program's environment.
        cwd:
          type: string
          description: Where the program runs. By default, the session's folder.
        url:
          type: string
          description: Without the scope `approve`, its address must be public.
        headers:
          type: object
          additionalProperties:
            type: string
        type:
          type: string
          description: "`stdio`, `http` or `sse`. Only `sse` needs to be stated."
        tools:
          type: array
          items:
            type: string
          description: Globs for the tools to use.
        description:
          type: string
          description: Tells the model what the server is for.
      additionalProperties: {}
      description: An entry of an `mcpServers` block, with a `command` or a `url`.
      example:
        url: https://tracker.example.com/mcp
    ForkRequest:
      type: object
      properties:
        turn_id:
          type: string
          description: The last turn to copy; by default the last that ended.
      additionalProperties: false
      example: {}
    SessionStats:
      type: object
      properties:
        turns:
          type: integer
          format: int64
        steps:
          type: integer
          format: int64
          description: Replies from the model.
        tool_calls:
          type: integer
          format: int64
        usage:
          $ref: "#/components/schemas/Usage"
        context:
          $ref: "#/components/schemas/ContextUse"
        first_token_ms:
          type: integer
          format: int64
          description: The mean time to a reply's first token.
        tokens_per_second:
          type: number
          format: double
          description: Output speed after the first token.
      required:
        - turns
        - steps
        - tool_calls
        - usage
        - context
      example:
        turns: 1
        steps: 3
        tool_calls: 2
        usage:
          input_tokens: 1840
          output_tokens: 62
          cached_tokens: 1710
        context:
          used_tokens: 1902
          window_tokens: 32768
          cache_hit_share: 0.93
        first_token_ms: 410
    SlashCommandList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SlashCommand"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - name: title
            usage: /title [TEXT]
            summary: Show or set the title
        next_page_token: null
    SessionList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Session"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
        archived_matches:
          type: integer
          format: int64
          description: "On the first page of a search by `q` or `text`: how many archived sessions match too, counted up to 100."
      required:
        - items
        - next_page_token
      example:
        items:
          - id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
            title: null
            preview: Run the tests and fix what fails.
            dir: /srv/app
            model: box:qwen3
            status: idle
            worker:
              pid: 4120
              version: 0.1.0
            question: null
            queued: 0
            last_turn:
              id: t_9b1f4c27a6d03e58
              status: answered
              ended_at: "2026-01-15T09:30:00.000Z"
            usage:
              input_tokens: 1840
              output_tokens: 62
              cached_tokens: 1710
            context:
              used_tokens: 1902
              window_tokens: 32768
              cache_hit_share: 0.93
            parent_id: null
            continues: null
            archived: false
            metadata: {}
            cursor: 9
            created_at: "2026-01-15T09:30:00.000Z"
            updated_at: "2026-01-15T09:30:00.000Z"
        next_page_token: null
    Pruned:
      type: object
      properties:
        ids:
          type: array
          items:
            type: string
        dry_run:
          type: boolean
        unsaved_work:
          type: array
          items:
            type: string
          description: Sessions that were kept for the work in their worktrees.
      required:
        - ids
        - dry_run
      example:
        ids:
          - 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        dry_run: true
    PruneRequest:
      type: object
      properties:
        older_than_days:
          type: number
          minimum: 0
          format: double
          description: By default `session.retention_days`.
        keep:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          format: int64
          description: Delete all but this many, however new. By default `session.max_count`.
        dry_run:
          type: boolean
      additionalProperties: false
      example:
        older_than_days: 30
        dry_run: true
    Restarted:
      type: object
      properties:
        session_id:
          type: string
        from_version:
          type: string
        version:
          type: string
          description: When deferred, the version that is installed now.
        deferred:
          type: boolean
      required:
        - session_id
        - from_version
        - version
        - deferred
      example:
        session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        from_version: 0.1.0
        version: 0.2.0
        deferred: false
    RestartRequest:
      type: object
      properties:
        when_idle:
          type: boolean
          description: If it cannot be now, do it at the next safe moment.
      additionalProperties: false
      example:
        when_idle: true
    UpdateSessionRequest:
      type: object
      properties:
        title:
          type: string
          maxLength: 500
          description: Empty removes it.
        model:
          type: string
          minLength: 1
          maxLength: 500
          description: "`host:model`, a bare model id or an alias."
        thinking:
          $ref: "#/components/schemas/Thinking"
        archived:
          type: boolean
        parent_answers:
          $ref: "#/components/schemas/ParentAnswers"
        llm_context:
          $ref: "#/components/schemas/ContextStrategy"
        metadata:
          type: object
          additionalProperties: {}
          description: Merged into the session's; null removes a key.
      additionalProperties: false
      example:
        title: Flaky test hunt
    Answered:
      type: object
      properties:
        turn_id:
          type: string
        outcome:
          $ref: "#/components/schemas/Outcome"
      required:
        - turn_id
      example:
        turn_id: t_9b1f4c27a6d03e58
    Turn:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          description: "Where it stands. Known values: `queued`, `running`, `question`, `answered`, `failed`, `canceled`, `limit`,
            `no_answer`, `worker_gone`, `stopped`, `command`."
        prompt:
          type: string
        images:
          type: array
          items:
            $ref: "#/components/schemas/Image"
        files:
          type: array
          items:
            $ref: "#/components/schemas/AttachedFile"
        client_id:
          type: string
        text:
          type: string
          description: The answer, or a command's output.
        output:
          description: "With an `output_schema`: the answer as a value that is valid against it."
        detail:
          type: string
          description: Why there is no answer.
        error:
          $ref: "#/components/schemas/TurnError"
        denied:
          type: array
          items:
            $ref: "#/components/schemas/Denial"
          description: What was refused for want of a person.
        check:
          $ref: "#/components/schemas/Check"
        usage:
          $ref: "#/components/schemas/Usage"
        warnings:
          type: array
          items:
            type: string
          description: What went wrong on the way, such as a plugin that did not load.
        created_at:
          type: string
          format: date-time
        ended_at:
          type: string
          format: date-time
      required:
        - id
        - status
        - prompt
        - created_at
      example:
        id: t_9b1f4c27a6d03e58
        status: answered
        prompt: Run the tests
        text: All pass.
        created_at: "2026-01-15T09:30:00.000Z"
    Busy:
      type: object
      properties:
        busy:
          type: boolean
        reason:
          type: string
          description: "Why. Known values: `turn_running`, `question_pending`, `approval_pending`."
        detail:
          type: string
        turn_id:
          type: string
        question:
          $ref: "#/components/schemas/Question"
      required:
        - busy
      example:
        busy: true
        reason: turn_running
        detail: A turn is running.
        turn_id: t_9b1f4c27a6d03e58
    TurnList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Turn"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - id: t_9b1f4c27a6d03e58
            status: answered
            prompt: Run the tests
            text: All pass.
            created_at: "2026-01-15T09:30:00.000Z"
        next_page_token: null
    Order:
      type: string
      enum:
        - asc
        - desc
      description: "`desc` starts from the newest."
    WaitPoint:
      type: object
      properties:
        session_id:
          type: string
        cursor:
          type: integer
          format: int64
        live:
          type: boolean
          description: A worker holds the session.
        running:
          type: boolean
          description: A turn is running, waiting for an answer or queued.
        turn_id:
          type: string
          description: The named turn if it is known, else the running one.
        known_turn:
          type: boolean
          description: False only when a `turn_id` was named that this session does not have.
      required:
        - session_id
        - cursor
        - live
        - running
        - known_turn
      example:
        session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        cursor: 4
        live: true
        running: true
        turn_id: t_9b1f4c27a6d03e58
        known_turn: true
    PrepareWaitRequest:
      type: object
      properties:
        turn_id:
          type: string
      additionalProperties: false
      example:
        turn_id: t_9b1f4c27a6d03e58
    SentTurn:
      type: object
      properties:
        session_id:
          type: string
        turn_id:
          type: string
        delivery:
          type: string
          description: "What happened. Known values: `started`, `steered`, `cut`, `queued`."
        outcome:
          $ref: "#/components/schemas/Outcome"
      required:
        - session_id
        - turn_id
        - delivery
      example:
        session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        turn_id: t_9b1f4c27a6d03e58
        delivery: started
        outcome:
          status: answered
          session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
          turn_id: t_9b1f4c27a6d03e58
          cursor: 9
          text: All 12 tests pass.
          usage:
            input_tokens: 1840
            output_tokens: 62
            cached_tokens: 1710
    SendTurnRequest:
      type: object
      properties:
        prompt:
          type: string
          minLength: 1
          pattern: \S
          description: The message.
        commands:
          type: boolean
          description: Run a prompt that is a slash command or `!CMD`. Off, it is only text.
        files:
          type: array
          items:
            type: string
            maxLength: 100
          maxItems: 20
          description: Ids of this session's attachments. A new session takes those of any other.
        output_schema:
          type: object
          additionalProperties: {}
          description: A JSON Schema that the outcome's `output` will be valid against.
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        images:
          type: array
          items:
            type: string
          maxItems: 20
          description: Ids of uploaded images.
        delivery:
          $ref: "#/components/schemas/Delivery"
        unless_busy:
          type: boolean
          description: Refuse with `busy` where `getBusy` would say so.
        client_id:
          type: string
          maxLength: 200
          description: A label for the sender. It carries no authority.
      required:
        - prompt
      additionalProperties: false
      example:
        prompt: Run the tests and fix what fails.
    Delivery:
      type: string
      enum:
        - steer
        - queue
        - cut
    Note:
      type: object
      properties:
        id:
          type: string
        session_id:
          type: string
      required:
        - id
        - session_id
      example:
        id: m_41d7
        session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
    NoteRequest:
      type: object
      properties:
        text:
          type: string
          minLength: 1
          pattern: \S
        source:
          type: string
          maxLength: 200
          description: Told to the model, such as `ci`.
      required:
        - text
      additionalProperties: false
      example:
        text: The deploy finished.
        source: ci
    MessageList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SessionMessage"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - id: m_41d7
            role: assistant
            text: All 12 tests pass.
            seq: 8
            at: "2026-01-15T09:30:00.000Z"
            turn_id: t_9b1f4c27a6d03e58
        next_page_token: null
    SessionMessage:
      type: object
      properties:
        id:
          type: string
        role:
          type: string
          description: "Who speaks. Known values: `user`, `assistant`, `tool`."
        kind:
          type: string
          description: "Set on a user message that is not a turn's prompt. Known values: `steer`, `note`, `turn_note`, `summary`,
            `shell`, `report`, `reminder`."
        text:
          type: string
        source:
          type: string
          description: Where a note came from, or the sender's `client_id`.
        images:
          type: array
          items:
            $ref: "#/components/schemas/Image"
        files:
          type: array
          items:
            $ref: "#/components/schemas/AttachedFile"
        reasoning:
          type: string
        tool_calls:
          type: array
          items:
            $ref: "#/components/schemas/ToolCall"
        interrupted:
          type: boolean
          description: The model was stopped before it finished this message.
        model:
          type: string
          description: The model that wrote it, as `host:model`.
        served_model:
          type: string
          description: The model that the host says it used, where that is not the name asked for.
        usage:
          $ref: "#/components/schemas/Usage"
        timing:
          $ref: "#/components/schemas/Timing"
        tool_call_id:
          type: string
        tool_name:
          type: string
        tool_status:
          type: string
          description: "How the call ended. Known values: `ok`, `error`, `denied`, `canceled`, `unknown`."
        diff:
          type: string
          description: What a file tool changed, as a unified diff. The model is not sent it.
        output_id:
          type: string
          description: Names the whole output, when `text` is a cut of it.
        seq:
          type: integer
          format: int64
        at:
          type: string
          format: date-time
        turn_id:
          type: string
      required:
        - id
        - role
        - text
        - seq
        - at
      example:
        id: m_41d7
        role: assistant
        text: All 12 tests pass.
        seq: 8
        at: "2026-01-15T09:30:00.000Z"
        turn_id: t_9b1f4c27a6d03e58
    EventList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Event"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - seq: 9
            type: turn.ended
            at: "2026-01-15T09:30:00.000Z"
            turn_id: t_9b1f4c27a6d03e58
            status: answered
            text: All 12 tests pass.
        next_page_token: null
    WebhookTestResultList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/WebhookTestResult"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - index: 0
            host: ntfy.sh
            delivered: true
        next_page_token: null
    WebhookTestResult:
      type: object
      properties:
        index:
          type: integer
          format: int64
          description: The receiver's place in the config's `webhooks`.
        host:
          type: string
        delivered:
          type: boolean
        detail:
          type: string
          description: Why it was not.
      required:
        - index
        - host
        - delivered
      example:
        index: 0
        host: ntfy.sh
        delivered: true
    TestWebhooksRequest:
      type: object
      properties:
        index:
          type: integer
          minimum: 0
          description: Only this receiver. The first is 0.
      additionalProperties: false
      example:
        index: 0
    Verdict:
      type: object
      properties:
        verdict:
          type: string
          description: "What would happen. Known values: `allow`, `ask`, `deny`."
        rule:
          type: string
        reason:
          type: string
        source:
          type: string
          description: Where the rule is written.
        parts:
          type: array
          items:
            $ref: "#/components/schemas/PartVerdict"
      required:
        - verdict
        - parts
      example:
        verdict: ask
        rule: git-push
        parts:
          - text: git push
            verdict: ask
            rule: git-push
    PartVerdict:
      type: object
      properties:
        text:
          type: string
        verdict:
          type: string
          description: "What would happen. Known values: `allow`, `ask`, `deny`."
        rule:
          type: string
        reason:
          type: string
      required:
        - text
        - verdict
    CheckCommandRequest:
      type: object
      properties:
        command:
          type: string
          minLength: 1
          maxLength: 100000
        dir:
          type: string
          maxLength: 4096
          description: The folder that it would run in; the home folder by default.
      required:
        - command
      additionalProperties: false
      example:
        command: npm test && git push
        dir: /srv/app
    ProjectTrust:
      type: object
      properties:
        project:
          type: string
          description: The top of the repository, which stands for its worktrees too.
        trusted:
          type: boolean
          description: Whether a person has trusted all that is listed here.
        digest:
          type: string
          description: Changes whenever what is listed here does.
        mcp_file:
          type: string
        mcp_servers:
          type: array
          items:
            $ref: "#/components/schemas/ProjectServer"
          description: The servers of `mcp_file`.
        outside_files:
          type: array
          items:
            type: string
          description: Files outside the project that its set-up imports or links to.
      required:
        - project
        - trusted
        - digest
        - mcp_servers
        - outside_files
      description: What a project asks for that chi does only once a person trusts it.
      example:
        project: /srv/app
        trusted: false
        digest: 5f1d3a9c0b7e4d26
        mcp_file: /srv/app/.mcp.json
        mcp_servers:
          - name: docs
            entry: '{"command":"node","args":["docs-server.js"]}'
        outside_files: []
    ProjectServer:
      type: object
      properties:
        name:
          type: string
        entry:
          type: string
          description: As JSON, with what looks like a key hidden.
      required:
        - name
        - entry
    TrustRequest:
      type: object
      properties:
        dir:
          type: string
          maxLength: 4096
          description: A folder of the project, on the server's machine.
        digest:
          type: string
          maxLength: 100
          description: The `digest` that the person saw. If it has changed, nothing is trusted.
      required:
        - dir
      additionalProperties: false
      example:
        dir: /srv/app
    ReminderPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Reminder"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - name: ci
            description: Check the build
            interval_minutes: 10
            due_at: "2026-01-15T09:30:00.000Z"
        next_page_token: null
    TaskPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Task"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - id: k_1
            command: make
            cwd: /srv/app
            status: running
            output_path: /…/k_1
            started_at: "2026-01-15T09:30:00.000Z"
        next_page_token: null
    Schedule:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
          pattern: ^[A-Za-z0-9][\w.-]{0,63}$
          description: A route takes it in place of the id, in upper or lower case.
        cron:
          type: string
          maxLength: 200
          description: Minute, hour, day, month and weekday. With six fields, the first is the second.
        at:
          type: string
          format: date-time
        timezone:
          type: string
          minLength: 1
          maxLength: 100
          description: An IANA name, such as `Europe/Berlin`.
        prompt:
          type: string
        if:
          type: string
        session:
          $ref: "#/components/schemas/ScheduleSession"
        session_id:
          type: string
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        enabled:
          type: boolean
        disabled:
          $ref: "#/components/schemas/ScheduleDisabled"
        next_times:
          type: array
          items:
            type: string
            format: date-time
          description: The next three due times. One that is past waits for a server to start.
        failures:
          type: integer
          format: int64
          description: How many runs in a row have failed.
        last_run:
          type: object
          properties:
            number:
              type: integer
              format: int64
              description: Counts the schedule's runs from 1.
            trigger:
              type: string
              description: "What started it. Known values: `due`, `catch_up`, `manual`."
            due_at:
              type: string
              format: date-time
              description: The due time that it stands for, or the first of several.
            merged_until:
              type: string
              format: date-time
              description: It stands for every due time from `due_at` to this.
            due_count:
              type: integer
              format: int64
              description: How many due times those are. Absent past 1,000.
            status:
              type: string
              description: "`checking` runs the `if`, and `waiting` has a question open. Known values: `starting`, `checking`,
                `running`, `waiting`, `succeeded`, `failed`, `canceled`, `skipped`."
            reason:
              type: string
              description: "Why it was skipped. Known values: `overlap`, `condition`, `disabled`."
            detail:
              type: string
              description: Why it did not succeed, or that its worktree's set-up failed, in words.
            condition:
              $ref: "#/components/schemas/ScheduleCondition"
            session_id:
              type: string
              description: While it is checking, the session of the `if`.
            turn_id:
              type: string
            outcome:
              description: With long texts cut, and no `output`. The turn has all.
              allOf:
                - $ref: "#/components/schemas/Outcome"
            created_at:
              type: string
              format: date-time
            ended_at:
              type: string
              format: date-time
          required:
            - number
            - trigger
            - status
            - created_at
          example:
            number: 1
            trigger: due
            due_at: "2026-01-15T09:30:00.000Z"
            due_count: 1
            status: running
            session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
            turn_id: t_9b1f4c27a6d03e58
            created_at: "2026-01-15T09:30:00.000Z"
          description: The last one that was started, or is about to be.
        token:
          type: string
          description: The name of the token whose rights it has.
        warnings:
          type: array
          items:
            type: string
          description: In the answer to a creation or a change, such as that no server is running.
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
      required:
        - id
        - name
        - timezone
        - prompt
        - enabled
        - next_times
        - failures
        - token
        - created_at
        - updated_at
      example:
        id: 7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4
        name: nightly
        cron: 0 3 * * *
        timezone: Europe/Berlin
        prompt: Update the dependencies, and commit.
        session:
          dir: /srv/app
        enabled: true
        next_times:
          - "2026-01-16T02:00:00.000Z"
          - "2026-01-17T02:00:00.000Z"
          - "2026-01-18T02:00:00.000Z"
        failures: 0
        token: main
        created_at: "2026-01-15T09:30:00.000Z"
        updated_at: "2026-01-15T09:30:00.000Z"
    ScheduleSession:
      type: object
      properties:
        dir:
          type: string
          maxLength: 4096
          description: An absolute path on the server's machine, or `~/…`.
        output_schema:
          type: object
          additionalProperties: {}
          description: A JSON Schema that the outcome's `output` will be valid against.
        on_ask:
          $ref: "#/components/schemas/OnAsk"
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        model:
          type: string
          minLength: 1
          maxLength: 500
          description: "`host:model`, a bare model id or an alias."
        title:
          type: string
          maxLength: 500
        thinking:
          $ref: "#/components/schemas/Thinking"
        toolkit:
          type: string
          maxLength: 200
        tools:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Tools to add to the toolkit.
        no_tools:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Tools to remove from it.
        instructions:
          type: string
          description: Text that is added to the session's system prompt.
        client_tools:
          type: array
          items:
            $ref: "#/components/schemas/ClientTool"
          maxItems: 100
          description: Tools that the caller runs. A call is a question of the kind `tool_call`.
        settings:
          type: object
          additionalProperties: {}
          description: "`recap.enabled`, `recap.sentences`, or a bundle's session setting."
        llm_context:
          $ref: "#/components/schemas/ContextStrategy"
        llm_context_apply:
          $ref: "#/components/schemas/ContextApply"
        llm_context_budget_tokens:
          type: integer
          minimum: 0
          maximum: 10000000
          description: A context size to stay under, from 4000. 0 is the model's whole window.
        wait_out:
          type: integer
          minimum: 0
          maximum: 2678400
          description: The seconds for which a turn may pause, in all, when its model's host limits requests or is down. With 0,
            the turn fails instead.
        parent_answers:
          $ref: "#/components/schemas/ParentAnswers"
        memories:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Memories to preload.
        muted_memories:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
        metadata:
          type: object
          additionalProperties: {}
          description: Yours; chi only stores it.
        sandbox:
          $ref: "#/components/schemas/SandboxMode"
        sandbox_hosts:
          type: array
          items:
            type: string
            maxLength: 300
          maxItems: 200
          description: Hosts, as globs with an optional port, that its sandbox may reach.
        worktree:
          $ref: "#/components/schemas/WorktreeRequest"
        mcp_servers:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/McpServerSummary"
          description: Its own MCP servers, by name.
        expects_images:
          type: boolean
          description: Refuse with `no_vision` if the model is known not to see images.
      required:
        - dir
      description: The session that each run starts. Of its MCP servers, only the types are shown.
    ScheduleCondition:
      type: object
      properties:
        command:
          type: string
        passed:
          type: boolean
        output:
          type: string
      required:
        - command
      description: The `if`, and its result once it has run.
    CreateScheduleRequest:
      type: object
      properties:
        name:
          type: string
          pattern: ^[A-Za-z0-9][\w.-]{0,63}$
          description: A route takes it in place of the id, in upper or lower case.
        cron:
          type: string
          maxLength: 200
          description: Minute, hour, day, month and weekday. With six fields, the first is the second.
        at:
          type: string
          maxLength: 100
          description: "In place of `cron`, run once: at a time in ISO 8601, or at the next `HH:MM`."
        timezone:
          type: string
          minLength: 1
          maxLength: 100
          description: For `cron`, and for an `at` with no offset. UTC if none.
        prompt:
          type: string
          minLength: 1
          pattern: \S
          description: The message.
        if:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command. The job runs only if it exits 0, and the model is given its output.
        session:
          $ref: "#/components/schemas/ScheduleSessionRequest"
        session_id:
          type: string
          maxLength: 100
          description: "In place of `session`: each run queues a turn in this one."
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        enabled:
          type: boolean
      required:
        - name
        - prompt
      additionalProperties: false
      example:
        name: nightly
        cron: 0 3 * * *
        timezone: Europe/Berlin
        prompt: Update the dependencies, and commit.
        session:
          dir: /srv/app
    ScheduleSessionRequest:
      type: object
      properties:
        dir:
          type: string
          maxLength: 4096
          description: An absolute path on the server's machine, or `~/…`.
        output_schema:
          type: object
          additionalProperties: {}
          description: A JSON Schema that the outcome's `output` will be valid against.
        on_ask:
          $ref: "#/components/schemas/OnAsk"
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          pattern: \S
          description: A shell command that must exit 0 before the turn ends. On a session, for its first turn.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        model:
          type: string
          minLength: 1
          maxLength: 500
          description: "`host:model`, a bare model id or an alias."
        title:
          type: string
          maxLength: 500
        thinking:
          $ref: "#/components/schemas/Thinking"
        toolkit:
          type: string
          maxLength: 200
        tools:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Tools to add to the toolkit.
        no_tools:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Tools to remove from it.
        instructions:
          type: string
          description: Text that is added to the session's system prompt.
        client_tools:
          type: array
          items:
            $ref: "#/components/schemas/ClientTool"
          maxItems: 100
          description: Tools that the caller runs. A call is a question of the kind `tool_call`.
        settings:
          type: object
          additionalProperties: {}
          description: "`recap.enabled`, `recap.sentences`, or a bundle's session setting."
        llm_context:
          $ref: "#/components/schemas/ContextStrategy"
        llm_context_apply:
          $ref: "#/components/schemas/ContextApply"
        llm_context_budget_tokens:
          type: integer
          minimum: 0
          maximum: 10000000
          description: A context size to stay under, from 4000. 0 is the model's whole window.
        wait_out:
          type: integer
          minimum: 0
          maximum: 2678400
          description: The seconds for which a turn may pause, in all, when its model's host limits requests or is down. With 0,
            the turn fails instead.
        parent_answers:
          $ref: "#/components/schemas/ParentAnswers"
        memories:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
          description: Memories to preload.
        muted_memories:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 200
        metadata:
          type: object
          additionalProperties: {}
          description: Yours; chi only stores it.
        sandbox:
          $ref: "#/components/schemas/SandboxMode"
        sandbox_hosts:
          type: array
          items:
            type: string
            maxLength: 300
          maxItems: 200
          description: Hosts, as globs with an optional port, that its sandbox may reach.
        worktree:
          $ref: "#/components/schemas/WorktreeRequest"
        mcp_servers:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/McpServerRequest"
          description: MCP servers for this session alone, by name. They are stored apart from its events, and variables in them
            are not expanded.
        expects_images:
          type: boolean
          description: Refuse with `no_vision` if the model is known not to see images.
      required:
        - dir
      additionalProperties: false
      description: The session that each run starts.
    ScheduleRun:
      type: object
      properties:
        number:
          type: integer
          format: int64
          description: Counts the schedule's runs from 1.
        trigger:
          type: string
          description: "What started it. Known values: `due`, `catch_up`, `manual`."
        due_at:
          type: string
          format: date-time
          description: The due time that it stands for, or the first of several.
        merged_until:
          type: string
          format: date-time
          description: It stands for every due time from `due_at` to this.
        due_count:
          type: integer
          format: int64
          description: How many due times those are. Absent past 1,000.
        status:
          type: string
          description: "`checking` runs the `if`, and `waiting` has a question open. Known values: `starting`, `checking`,
            `running`, `waiting`, `succeeded`, `failed`, `canceled`, `skipped`."
        reason:
          type: string
          description: "Why it was skipped. Known values: `overlap`, `condition`, `disabled`."
        detail:
          type: string
          description: Why it did not succeed, or that its worktree's set-up failed, in words.
        condition:
          $ref: "#/components/schemas/ScheduleCondition"
        session_id:
          type: string
          description: While it is checking, the session of the `if`.
        turn_id:
          type: string
        outcome:
          description: With long texts cut, and no `output`. The turn has all.
          allOf:
            - $ref: "#/components/schemas/Outcome"
        created_at:
          type: string
          format: date-time
        ended_at:
          type: string
          format: date-time
      required:
        - number
        - trigger
        - status
        - created_at
      example:
        number: 1
        trigger: due
        due_at: "2026-01-15T09:30:00.000Z"
        due_count: 1
        status: running
        session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        turn_id: t_9b1f4c27a6d03e58
        created_at: "2026-01-15T09:30:00.000Z"
    ScheduleRunPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ScheduleRun"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - number: 1
            trigger: due
            due_at: "2026-01-15T09:30:00.000Z"
            due_count: 1
            status: running
            session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
            turn_id: t_9b1f4c27a6d03e58
            created_at: "2026-01-15T09:30:00.000Z"
        next_page_token: null
    SchedulePage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Schedule"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - id: 7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4
            name: nightly
            cron: 0 3 * * *
            timezone: Europe/Berlin
            prompt: Update the dependencies, and commit.
            session:
              dir: /srv/app
            enabled: true
            next_times:
              - "2026-01-16T02:00:00.000Z"
              - "2026-01-17T02:00:00.000Z"
              - "2026-01-18T02:00:00.000Z"
            failures: 0
            token: main
            created_at: "2026-01-15T09:30:00.000Z"
            updated_at: "2026-01-15T09:30:00.000Z"
        next_page_token: null
    UpdateScheduleRequest:
      type: object
      properties:
        name:
          type: string
          pattern: ^[A-Za-z0-9][\w.-]{0,63}$
          description: A route takes it in place of the id, in upper or lower case.
        cron:
          type: string
          maxLength: 200
          description: Minute, hour, day, month and weekday. With six fields, the first is the second.
        at:
          type: string
          maxLength: 100
          description: "In place of `cron`, run once: at a time in ISO 8601, or at the next `HH:MM`."
        timezone:
          type: string
          minLength: 1
          maxLength: 100
          description: For `cron`, and for an `at` with no offset. UTC if none.
        prompt:
          type: string
          minLength: 1
          pattern: \S
          description: The message.
        if:
          type: string
          maxLength: 10000
          description: Empty removes it.
        session:
          $ref: "#/components/schemas/ScheduleSessionRequest"
        session_id:
          type: string
          maxLength: 100
          description: "In place of `session`: each run queues a turn in this one."
        budget:
          $ref: "#/components/schemas/Budget"
        until:
          type: string
          maxLength: 10000
          description: Empty removes it.
        until_rounds:
          type: integer
          minimum: 1
          maximum: 100
          format: int64
          description: How many times `until` is run at most.
        enabled:
          type: boolean
      additionalProperties: false
      description: Each field replaces the schedule's whole, and `cron` replaces an `at` too.
      example:
        enabled: false
    Memory:
      type: object
      properties:
        name:
          type: string
        scope:
          type: string
          description: "`system` is seen in every project. Known values: `project`, `system`."
        path:
          type: string
          description: Its file, on the server's machine.
        text:
          type: string
      required:
        - name
        - scope
        - path
        - text
      example:
        name: release
        scope: system
        path: /home/me/.config/samagotchi/memories/release.md
        text: |
          Tag, then publish.
    MemoryScope:
      type: string
      enum:
        - project
        - system
    MemoryPage:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/MemoryEntry"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - name: release
            scope: system
            path: /home/me/.config/samagotchi/memories/release.md
            bytes: 19
            description: How to release
            overlays: []
            indexed: true
            file: true
        next_page_token: null
    MemoryEntry:
      type: object
      properties:
        name:
          type: string
        scope:
          type: string
          description: "`system` is seen in every project. Known values: `project`, `system`."
        path:
          type: string
          description: Its file, on the server's machine.
        bytes:
          type: integer
          format: int64
        date:
          type: string
          description: The day of its last change.
        description:
          type: string
        bundle:
          type: string
          description: The bundle that installed it.
        overlays:
          type: array
          items:
            type: string
          description: The model keys that it has an overlay for.
        indexed:
          type: boolean
          description: False for a file without an index line, which the model is not told of.
        file:
          type: boolean
          description: False for an index line without a file.
      required:
        - name
        - scope
        - path
        - bytes
        - description
        - overlays
        - indexed
        - file
      example:
        name: release
        scope: system
        path: /home/me/.config/samagotchi/memories/release.md
        bytes: 19
        description: How to release
        overlays: []
        indexed: true
        file: true
    MemoryChange:
      type: object
      properties:
        name:
          type: string
        scope:
          type: string
          description: "`system` is seen in every project. Known values: `project`, `system`."
        path:
          type: string
          description: Its file, on the server's machine.
        message:
          type: string
          description: What was done, with any warning.
      required:
        - name
        - scope
        - path
        - message
      example:
        name: release
        scope: system
        path: /home/me/.config/samagotchi/memories/release.md
        message: Saved the system memory release.
    WriteMemoryRequest:
      type: object
      properties:
        name:
          type: string
          maxLength: 1000
        scope:
          $ref: "#/components/schemas/MemoryScope"
        dir:
          type: string
          maxLength: 4096
          description: A folder of the project. Without it, only `system` is in reach.
        content:
          type: string
          minLength: 1
          description: Markdown, at most 1 MiB.
        description:
          type: string
          description: Its line in the index, at most 200 characters.
        model:
          type: string
          minLength: 1
          maxLength: 500
          description: Saves `content` as this model's overlay.
      required:
        - name
        - scope
      additionalProperties: false
      example:
        name: release
        scope: system
        content: |
          Tag, then publish.
        description: How to release
    McpSignIn:
      type: object
      properties:
        server:
          type: string
        url:
          type: string
          description: The URL that the sign-in is for.
      required:
        - server
        - url
      example:
        server: tracker
        url: https://tracker.example.com/mcp
    FinishMcpLoginRequest:
      type: object
      properties:
        redirect_url:
          type: string
          maxLength: 16384
          description: The whole address that the browser ended at.
      required:
        - redirect_url
      additionalProperties: false
      example:
        redirect_url: http://127.0.0.1:33418/callback?code=c0de&state=5e1f
    LogoutMcpRequest:
      type: object
      properties:
        server:
          type: string
          minLength: 1
          maxLength: 2000
          description: Its name in the config, or its URL.
      required:
        - server
      additionalProperties: false
      example:
        server: tracker
    McpLogin:
      type: object
      properties:
        authorization_url:
          type: string
          description: The link that the user opens in a browser.
        redirect_uri:
          type: string
          description: Where the browser is sent afterwards, with a query added.
        expires_in:
          type: integer
          format: int64
          description: The seconds for which the link works.
      required:
        - authorization_url
        - redirect_uri
        - expires_in
      example:
        authorization_url: https://tracker.example.com/authorize?state=…
        redirect_uri: http://127.0.0.1:33418/callback
        expires_in: 900
    StartMcpLoginRequest:
      type: object
      properties:
        server:
          type: string
          minLength: 1
          maxLength: 2000
          description: Its name in the config, or its URL.
        port:
          type: integer
          minimum: 1
          maximum: 65535
          description: The loopback port to send the browser to, unless the config names one.
      required:
        - server
      additionalProperties: false
      example:
        server: tracker
    SessionDiff:
      type: object
      properties:
        session_id:
          type: string
        files:
          type: array
          items:
            $ref: "#/components/schemas/ChangedFile"
        patch:
          type: string
          description: A unified diff, as `git apply` reads it. Binary files are only named.
        truncated:
          type: boolean
          description: "`patch` stops at 1 MiB. `files` is always whole."
        skipped:
          type: array
          items:
            $ref: "#/components/schemas/SkippedFile"
          description: Some of the paths whose changes are not known or, as for a secret, not shown.
        others:
          type: array
          items:
            type: string
          description: Files that someone else changed meanwhile. Their changes are left out.
        final:
          type: boolean
          description: "False while the turn runs, or if its end was not recorded: it is then up to now."
      required:
        - session_id
        - files
        - patch
        - truncated
        - skipped
        - final
      example:
        session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
        files:
          - path: a.txt
            status: modified
            additions: 1
            deletions: 1
            binary: false
        patch: |
          diff --git a/a.txt b/a.txt
          --- a/a.txt
          +++ b/a.txt
          @@ -1 +1 @@
          -helo
          +hello
        truncated: false
        skipped: []
        final: true
    ChangedFile:
      type: object
      properties:
        path:
          type: string
          description: From the top of the repository.
        status:
          type: string
          description: "What happened to it. Known values: `added`, `modified`, `deleted`."
        additions:
          type: integer
          format: int64
        deletions:
          type: integer
          format: int64
        binary:
          type: boolean
        renamed_from:
          type: string
          description: On an added file, the deleted one that it was.
      required:
        - path
        - status
        - additions
        - deletions
        - binary
    SkippedFile:
      type: object
      properties:
        path:
          type: string
        reason:
          type: string
          description: "Why. Known values: `too_large`, `too_many_files`, `unreadable`, `nested_repository`, `filtered`,
            `outside_folder`, `not_a_repository`, `unrecorded_turn`, `secret`, `content_gone`."
      required:
        - path
        - reason
    TurnDiff:
      type: object
      properties:
        turn_id:
          type: string
        files:
          type: array
          items:
            $ref: "#/components/schemas/ChangedFile"
        patch:
          type: string
          description: A unified diff, as `git apply` reads it. Binary files are only named.
        truncated:
          type: boolean
          description: "`patch` stops at 1 MiB. `files` is always whole."
        skipped:
          type: array
          items:
            $ref: "#/components/schemas/SkippedFile"
          description: Some of the paths whose changes are not known or, as for a secret, not shown.
        others:
          type: array
          items:
            type: string
          description: Files that someone else changed meanwhile. Their changes are left out.
        final:
          type: boolean
          description: "False while the turn runs, or if its end was not recorded: it is then up to now."
      required:
        - turn_id
        - files
        - patch
        - truncated
        - skipped
        - final
      example:
        turn_id: t_9b1f4c27a6d03e58
        files:
          - path: a.txt
            status: modified
            additions: 1
            deletions: 1
            binary: false
        patch: |
          diff --git a/a.txt b/a.txt
          --- a/a.txt
          +++ b/a.txt
          @@ -1 +1 @@
          -helo
          +hello
        truncated: false
        skipped: []
        final: true
    Branch:
      type: object
      properties:
        branch:
          type: string
          nullable: true
          description: Null outside git, or when HEAD is detached.
      required:
        - branch
      example:
        branch: main
    FileList:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/FileEntry"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        items:
          - name: report.md
            path: out/report.md
            type: file
            bytes: 1840
            modified_at: "2026-01-15T09:30:00.000Z"
            etag: '"5d0b7a9c4e103f6c2a1e8b4d"'
        next_page_token: null
    FileEntry:
      type: object
      properties:
        name:
          type: string
        path:
          type: string
          description: From the session's folder.
        type:
          type: string
          description: "What it is. A link is not followed. Known values: `file`, `folder`, `link`, `other`."
        bytes:
          type: integer
          format: int64
          description: A file's size.
        modified_at:
          type: string
          format: date-time
        etag:
          type: string
          description: A file's `ETag`, which changes when it does.
      required:
        - name
        - path
        - type
        - modified_at
      example:
        name: report.md
        path: out/report.md
        type: file
        bytes: 1840
        modified_at: "2026-01-15T09:30:00.000Z"
        etag: '"5d0b7a9c4e103f6c2a1e8b4d"'
    FolderList:
      type: object
      properties:
        path:
          type: string
          description: The folder that was listed, with its links resolved.
        parent:
          type: string
          description: The folder above it, if the caller may work there.
        items:
          type: array
          items:
            $ref: "#/components/schemas/Folder"
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
      required:
        - items
        - next_page_token
      example:
        path: /srv
        parent: /
        items:
          - name: app
            path: /srv/app
            repository: true
        next_page_token: null
    Folder:
      type: object
      properties:
        name:
          type: string
        path:
          type: string
          description: What a new session takes as `dir`.
        repository:
          type: boolean
          description: Whether it is the top of a git repository.
      required:
        - name
        - path
        - repository
      example:
        name: app
        path: /srv/app
        repository: true
    Attachment:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        bytes:
          type: integer
          format: int64
      required:
        - id
        - name
        - bytes
      example:
        id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10_9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c
        name: build.log
        bytes: 48211
    ImportedSession:
      type: object
      properties:
        session:
          $ref: "#/components/schemas/Session"
        warnings:
          type: array
          items:
            type: string
      required:
        - session
        - warnings
      example:
        session:
          id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
          title: null
          preview: Run the tests and fix what fails.
          dir: /srv/app
          model: box:qwen3
          status: idle
          worker:
            pid: 4120
            version: 0.1.0
          question: null
          queued: 0
          last_turn:
            id: t_9b1f4c27a6d03e58
            status: answered
            ended_at: "2026-01-15T09:30:00.000Z"
          usage:
            input_tokens: 1840
            output_tokens: 62
            cached_tokens: 1710
          context:
            used_tokens: 1902
            window_tokens: 32768
            cache_hit_share: 0.93
          parent_id: null
          continues: null
          archived: false
          metadata: {}
          cursor: 9
          created_at: "2026-01-15T09:30:00.000Z"
          updated_at: "2026-01-15T09:30:00.000Z"
        warnings: []
    UsageReport:
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/UsageGroupTotal"
          description: Days in their order; anything else, the costliest first.
        next_page_token:
          type: string
          nullable: true
          description: Null on the last page.
        total:
          $ref: "#/components/schemas/UsageTotal"
      required:
        - items
        - next_page_token
        - total
      description: "`total` is the sum of the items of all pages."
      example:
        items:
          - key: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
            title: Flaky test hunt
            turns: 1
            input_tokens: 1840
            output_tokens: 62
            cached_tokens: 1710
            cost: 0.0031
            cache_hit_share: 0.929
        next_page_token: null
        total:
          turns: 1
          input_tokens: 1840
          output_tokens: 62
          cached_tokens: 1710
          cost: 0.0031
          cache_hit_share: 0.929
    UsageGroupTotal:
      type: object
      properties:
        key:
          type: string
          description: The session's id, the model, the folder, the day as `2026-01-15`, or the token's name. Empty where the log
            does not say.
        title:
          type: string
          description: "By session: its title, or else its preview."
        parent_id:
          type: string
          description: "By session: the one that delegated to it."
        turns:
          type: integer
          format: int64
          description: Turns that started, without slash commands.
        input_tokens:
          type: integer
          format: int64
          description: The whole prompt, cached tokens included.
        output_tokens:
          type: integer
          format: int64
        cached_tokens:
          type: integer
          format: int64
          description: The part of the prompt that the host read from its cache.
        cost:
          type: number
          format: double
          description: In the currency of the configured prices, where there are any.
        cache_hit_share:
          type: number
          format: double
          description: "`cached_tokens` over `input_tokens`, from 0 to 1."
      required:
        - key
        - turns
        - input_tokens
        - output_tokens
        - cached_tokens
    UsageTotal:
      type: object
      properties:
        turns:
          type: integer
          format: int64
          description: Turns that started, without slash commands.
        input_tokens:
          type: integer
          format: int64
          description: The whole prompt, cached tokens included.
        output_tokens:
          type: integer
          format: int64
        cached_tokens:
          type: integer
          format: int64
          description: The part of the prompt that the host read from its cache.
        cost:
          type: number
          format: double
          description: In the currency of the configured prices, where there are any.
        cache_hit_share:
          type: number
          format: double
          description: "`cached_tokens` over `input_tokens`, from 0 to 1."
      required:
        - turns
        - input_tokens
        - output_tokens
        - cached_tokens
    UsageGrouping:
      type: string
      enum:
        - session
        - model
        - dir
        - day
        - token
      default: session
    SignInCode:
      type: object
      properties:
        code:
          type: string
        expires_at:
          type: string
          format: date-time
      required:
        - code
        - expires_at
      example:
        code: code_5be1…
        expires_at: "2026-01-15T09:30:00.000Z"
    SignInCodeRequest:
      type: object
      properties:
        scope:
          $ref: "#/components/schemas/Scope"
      additionalProperties: false
      description: The scope is `admin` by default.
      example:
        scope: approve
    Scope:
      type: string
      enum:
        - read
        - send
        - approve
        - admin
    SignedIn:
      type: object
      properties:
        token:
          type: string
        name:
          type: string
        scope:
          type: string
      required:
        - token
        - name
        - scope
      example:
        token: chi_0c4e…
        name: web-7f3a9c
        scope: admin
  parameters: {}
paths:
  /v1/health:
    get:
      operationId: getHealth
      tags:
        - server
      summary: Check that the server is up
      description: Needs no token.
      security: []
      x-scope: public
      x-confined: true
      responses:
        "200":
          description: Check that the server is up
          content:
            application/json:
              example:
                status: ok
              schema:
                $ref: "#/components/schemas/Health"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/info:
    get:
      operationId: getInfo
      tags:
        - server
      summary: Get the version, features and limits
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      responses:
        "200":
          description: Get the version, features and limits
          content:
            application/json:
              example:
                version: 0.1.0
                features:
                  - sendTurn
                limits:
                  prompt_bytes: 4194304
                  json_body_bytes: 8388608
                  json_depth: 64
                  metadata_bytes: 16384
                  note_bytes: 16384
                  instructions_bytes: 262144
                  client_tools_bytes: 262144
                  queued_turns: 1000
                  images_per_turn: 20
                  image_bytes: 50000000
                  image_pixels: 100000000
                  stored_image_side: 1568
                  stored_image_bytes: 3750000
                  files_per_turn: 20
                  file_bytes: 4294967296
                  import_bytes: 134217728
                  wait_seconds: 300
                default_model: box:qwen3
                scope: admin
                token: main
              schema:
                $ref: "#/components/schemas/Info"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/ready:
    get:
      operationId: getReadiness
      tags:
        - server
      summary: Check that the server can do new work
      description: >-
        Answers `unavailable`, with `obstacles`, while a worker is frozen, the disk is full or there is no Node to start
        workers with. It takes about three seconds to find a frozen worker.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: false
      responses:
        "200":
          description: Check that the server can do new work
          content:
            application/json:
              example:
                status: ready
              schema:
                $ref: "#/components/schemas/Readiness"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/self:
    get:
      operationId: getSelf
      tags:
        - server
      summary: Get the configuration in force and the state of each host
      description: Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: Also report the set-up of this folder.
          required: false
          description: Also report the set-up of this folder.
          name: dir
          in: query
      responses:
        "200":
          description: Get the configuration in force and the state of each host
          content:
            application/json:
              example:
                version: 0.1.0
                install_dir: /usr/lib/node_modules/chi
                config_file: /home/me/.config/samagotchi/config.yml
                config_exists: true
                state_dir: /home/me/.local/state/chi
                model: box:qwen3
                settings:
                  - key: default.model
                    value: box:qwen3
                    source: file
                hosts:
                  - name: box
                    url: http://127.0.0.1:8080/v1
                    api: openai
                    source: config
                    models:
                      - qwen3
                warnings: []
              schema:
                $ref: "#/components/schemas/SelfReport"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/models:
    get:
      operationId: listModels
      tags:
        - server
      summary: List each host's models
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 1000
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
      responses:
        "200":
          description: List each host's models
          content:
            application/json:
              example:
                items:
                  - id: box:qwen3
                    host: box
                    name: qwen3
                    default: true
                    aliases: []
                    context_window: 32768
                next_page_token: null
                hosts:
                  - name: box
                    url: http://127.0.0.1:8080/v1
                    api: openai
                    source: config
                    models:
                      - qwen3
              schema:
                $ref: "#/components/schemas/ModelList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions:
    post:
      operationId: createSession
      tags:
        - sessions
      summary: Create a session
      description: |-
        With a `prompt` and `wait`, one request creates the session, runs a turn and returns the answer.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: number
            minimum: 0
            maximum: 300
            default: 0
            format: double
            description: Seconds to wait for the turn's outcome. Running out is no error.
          required: false
          description: Seconds to wait for the turn's outcome. Running out is no error.
          name: wait
          in: query
        - schema:
            type: string
            maxLength: 255
            description: A repeat with this key does nothing again, and answers the same.
          required: false
          description: A repeat with this key does nothing again, and answers the same.
          name: Idempotency-Key
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: false
        content:
          application/json:
            example:
              dir: /srv/app
              prompt: Run the tests and fix what fails.
            schema:
              $ref: "#/components/schemas/CreateSessionRequest"
      responses:
        "201":
          description: Create a session
          links:
            deleteSession:
              operationId: deleteSession
              parameters:
                id: $response.body#/session/id
            forkSession:
              operationId: forkSession
              parameters:
                id: $response.body#/session/id
            getSession:
              operationId: getSession
              parameters:
                id: $response.body#/session/id
            getSessionStats:
              operationId: getSessionStats
              parameters:
                id: $response.body#/session/id
            listCommands:
              operationId: listCommands
              parameters:
                id: $response.body#/session/id
            restartSession:
              operationId: restartSession
              parameters:
                id: $response.body#/session/id
            stopSession:
              operationId: stopSession
              parameters:
                id: $response.body#/session/id
            updateSession:
              operationId: updateSession
              parameters:
                id: $response.body#/session/id
            getBusy:
              operationId: getBusy
              parameters:
                id: $response.body#/session/id
            listTurns:
              operationId: listTurns
              parameters:
                id: $response.body#/session/id
            prepareWait:
              operationId: prepareWait
              parameters:
                id: $response.body#/session/id
            sendTurn:
              operationId: sendTurn
              parameters:
                id: $response.body#/session/id
            waitForOutcome:
              operationId: waitForOutcome
              parameters:
                id: $response.body#/session/id
            addNote:
              operationId: addNote
              parameters:
                id: $response.body#/session/id
            listMessages:
              operationId: listMessages
              parameters:
                id: $response.body#/session/id
            uploadImage:
              operationId: uploadImage
              parameters:
                id: $response.body#/session/id
            listEvents:
              operationId: listEvents
              parameters:
                id: $response.body#/session/id
            streamEvents:
              operationId: streamEvents
              parameters:
                id: $response.body#/session/id
            streamWait:
              operationId: streamWait
              parameters:
                id: $response.body#/session/id
            listReminders:
              operationId: listReminders
              parameters:
                id: $response.body#/session/id
            listTasks:
              operationId: listTasks
              parameters:
                id: $response.body#/session/id
            getSessionDiff:
              operationId: getSessionDiff
              parameters:
                id: $response.body#/session/id
            downloadFile:
              operationId: downloadFile
              parameters:
                id: $response.body#/session/id
            listFiles:
              operationId: listFiles
              parameters:
                id: $response.body#/session/id
            uploadAttachment:
              operationId: uploadAttachment
              parameters:
                id: $response.body#/session/id
            uploadFile:
              operationId: uploadFile
              parameters:
                id: $response.body#/session/id
            getBundle:
              operationId: getBundle
              parameters:
                id: $response.body#/session/id
            getMergeBundle:
              operationId: getMergeBundle
              parameters:
                id: $response.body#/session/id
            getPatch:
              operationId: getPatch
              parameters:
                id: $response.body#/session/id
            exportSession:
              operationId: exportSession
              parameters:
                id: $response.body#/session/id
            getTranscript:
              operationId: getTranscript
              parameters:
                id: $response.body#/session/id
          content:
            application/json:
              example:
                session:
                  id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                  title: null
                  preview: Run the tests and fix what fails.
                  dir: /srv/app
                  model: box:qwen3
                  status: idle
                  worker:
                    pid: 4120
                    version: 0.1.0
                  question: null
                  queued: 0
                  last_turn:
                    id: t_9b1f4c27a6d03e58
                    status: answered
                    ended_at: "2026-01-15T09:30:00.000Z"
                  usage:
                    input_tokens: 1840
                    output_tokens: 62
                    cached_tokens: 1710
                  context:
                    used_tokens: 1902
                    window_tokens: 32768
                    cache_hit_share: 0.93
                  parent_id: null
                  continues: null
                  archived: false
                  metadata: {}
                  cursor: 9
                  created_at: "2026-01-15T09:30:00.000Z"
                  updated_at: "2026-01-15T09:30:00.000Z"
                turn_id: t_9b1f4c27a6d03e58
                warnings: []
              schema:
                $ref: "#/components/schemas/CreatedSession"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`busy`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Session is busy
                code: busy
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `idempotency_mismatch`, `bad_dir`, `sandbox_unavailable`, `no_model`, `no_vision`,
            `bad_attachment`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listSessions
      tags:
        - sessions
      summary: List sessions, last updated first
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: boolean
            description: "True: only those that a worker holds. False: only those that sleep."
          required: false
          description: "True: only those that a worker holds. False: only those that sleep."
          name: live
          in: query
        - schema:
            type: string
            pattern: ^(\/|$)
            description: Only those in this absolute path or below it, or in worktrees of it.
          required: false
          description: Only those in this absolute path or below it, or in worktrees of it.
          name: dir
          in: query
        - schema:
            type: boolean
            default: false
            description: List the archived ones instead.
          required: false
          description: List the archived ones instead.
          name: archived
          in: query
        - schema:
            $ref: "#/components/schemas/SessionStatus"
          required: false
          name: status
          in: query
        - schema:
            type: string
            description: Only this session's delegates.
          required: false
          description: Only this session's delegates.
          name: parent_id
          in: query
        - schema:
            type: string
            description: Words that must all be in the id, title, folder, recap or first message, of which 20000 characters are
              searched.
          required: false
          description: Words that must all be in the id, title, folder, recap or first message, of which 20000 characters are
            searched.
          name: q
          in: query
        - schema:
            type: string
            maxLength: 500
            description: Words that must all be in what a person or the model said, in any case and also as parts of longer words.
              Each session then has a `match`.
          required: false
          description: Words that must all be in what a person or the model said, in any case and also as parts of longer words.
            Each session then has a `match`.
          name: text
          in: query
        - schema:
            type: string
            description: Only those updated since an age such as `30m`, `24h`, `7d` or `2w`, a date in UTC such as `2026-01-15`, or
              a time such as `2026-01-15T09:30:00Z`.
          required: false
          description: Only those updated since an age such as `30m`, `24h`, `7d` or `2w`, a date in UTC such as `2026-01-15`, or
            a time such as `2026-01-15T09:30:00Z`.
          name: since
          in: query
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
      responses:
        "200":
          description: List sessions, last updated first
          content:
            application/json:
              example:
                items:
                  - id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                    title: null
                    preview: Run the tests and fix what fails.
                    dir: /srv/app
                    model: box:qwen3
                    status: idle
                    worker:
                      pid: 4120
                      version: 0.1.0
                    question: null
                    queued: 0
                    last_turn:
                      id: t_9b1f4c27a6d03e58
                      status: answered
                      ended_at: "2026-01-15T09:30:00.000Z"
                    usage:
                      input_tokens: 1840
                      output_tokens: 62
                      cached_tokens: 1710
                    context:
                      used_tokens: 1902
                      window_tokens: 32768
                      cache_hit_share: 0.93
                    parent_id: null
                    continues: null
                    archived: false
                    metadata: {}
                    cursor: 9
                    created_at: "2026-01-15T09:30:00.000Z"
                    updated_at: "2026-01-15T09:30:00.000Z"
                next_page_token: null
              schema:
                $ref: "#/components/schemas/SessionList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}:
    delete:
      operationId: deleteSession
      tags:
        - sessions
      summary: Delete a session for good
      description: |-
        Its worktree goes with it, unless another session works there.

        Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: boolean
            description: Delete it even if its worktree holds work that is nowhere else.
          required: false
          description: Delete it even if its worktree holds work that is nowhere else.
          name: discard_work
          in: query
      responses:
        "204":
          description: Done.
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `busy`, `unsaved_work`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getSession
      tags:
        - sessions
      summary: Get a session
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
      responses:
        "200":
          description: Get a session
          content:
            application/json:
              example:
                id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                title: null
                preview: Run the tests and fix what fails.
                dir: /srv/app
                model: box:qwen3
                status: idle
                worker:
                  pid: 4120
                  version: 0.1.0
                question: null
                queued: 0
                last_turn:
                  id: t_9b1f4c27a6d03e58
                  status: answered
                  ended_at: "2026-01-15T09:30:00.000Z"
                usage:
                  input_tokens: 1840
                  output_tokens: 62
                  cached_tokens: 1710
                context:
                  used_tokens: 1902
                  window_tokens: 32768
                  cache_hit_share: 0.93
                parent_id: null
                continues: null
                archived: false
                metadata: {}
                cursor: 9
                created_at: "2026-01-15T09:30:00.000Z"
                updated_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Session"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    patch:
      operationId: updateSession
      tags:
        - sessions
      summary: Change a session's title, model or other settings
      description: |-
        A running turn uses the new settings from its next step. A parent can only tighten `parent_answers`.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: false
        content:
          application/json:
            example:
              title: Flaky test hunt
            schema:
              $ref: "#/components/schemas/UpdateSessionRequest"
      responses:
        "200":
          description: Change a session's title, model or other settings
          content:
            application/json:
              example:
                id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                title: null
                preview: Run the tests and fix what fails.
                dir: /srv/app
                model: box:qwen3
                status: idle
                worker:
                  pid: 4120
                  version: 0.1.0
                question: null
                queued: 0
                last_turn:
                  id: t_9b1f4c27a6d03e58
                  status: answered
                  ended_at: "2026-01-15T09:30:00.000Z"
                usage:
                  input_tokens: 1840
                  output_tokens: 62
                  cached_tokens: 1710
                context:
                  used_tokens: 1902
                  window_tokens: 32768
                  cache_hit_share: 0.93
                parent_id: null
                continues: null
                archived: false
                metadata: {}
                cursor: 9
                created_at: "2026-01-15T09:30:00.000Z"
                updated_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Session"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `parent_answers_refused`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `no_model`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/fork:
    post:
      operationId: forkSession
      tags:
        - sessions
      summary: Copy a session's finished turns into a new session
      description: Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: false
        content:
          application/json:
            example: {}
            schema:
              $ref: "#/components/schemas/ForkRequest"
      responses:
        "201":
          description: Copy a session's finished turns into a new session
          content:
            application/json:
              example:
                id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                title: null
                preview: Run the tests and fix what fails.
                dir: /srv/app
                model: box:qwen3
                status: idle
                worker:
                  pid: 4120
                  version: 0.1.0
                question: null
                queued: 0
                last_turn:
                  id: t_9b1f4c27a6d03e58
                  status: answered
                  ended_at: "2026-01-15T09:30:00.000Z"
                usage:
                  input_tokens: 1840
                  output_tokens: 62
                  cached_tokens: 1710
                context:
                  used_tokens: 1902
                  window_tokens: 32768
                  cache_hit_share: 0.93
                parent_id: null
                continues: null
                archived: false
                metadata: {}
                cursor: 9
                created_at: "2026-01-15T09:30:00.000Z"
                updated_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Session"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `busy`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `sandbox_unavailable`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/stats:
    get:
      operationId: getSessionStats
      tags:
        - sessions
      summary: Get a session's tokens, speed and cost
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
      responses:
        "200":
          description: Get a session's tokens, speed and cost
          content:
            application/json:
              example:
                turns: 1
                steps: 3
                tool_calls: 2
                usage:
                  input_tokens: 1840
                  output_tokens: 62
                  cached_tokens: 1710
                context:
                  used_tokens: 1902
                  window_tokens: 32768
                  cache_hit_share: 0.93
                first_token_ms: 410
              schema:
                $ref: "#/components/schemas/SessionStats"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/commands:
    get:
      operationId: listBuiltInCommands
      tags:
        - sessions
      summary: List the slash commands that every session takes
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            type: string
            maxLength: 4096
            description: Add the skills and command files that a session in this folder would have.
          required: false
          description: Add the skills and command files that a session in this folder would have.
          name: dir
          in: query
      responses:
        "200":
          description: List the slash commands that every session takes
          content:
            application/json:
              example:
                items:
                  - name: title
                    usage: /title [TEXT]
                    summary: Show or set the title
                next_page_token: null
              schema:
                $ref: "#/components/schemas/SlashCommandList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/commands:
    get:
      operationId: listCommands
      tags:
        - sessions
      summary: List the slash commands that a session takes
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
      responses:
        "200":
          description: List the slash commands that a session takes
          content:
            application/json:
              example:
                items:
                  - name: title
                    usage: /title [TEXT]
                    summary: Show or set the title
                next_page_token: null
              schema:
                $ref: "#/components/schemas/SlashCommandList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/prune:
    post:
      operationId: pruneSessions
      tags:
        - sessions
      summary: Delete old sessions
      description: |-
        Sessions that are live, archived, have work waiting or have unsaved work in a worktree are always kept.

        Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      requestBody:
        required: false
        content:
          application/json:
            example:
              older_than_days: 30
              dry_run: true
            schema:
              $ref: "#/components/schemas/PruneRequest"
      responses:
        "200":
          description: Delete old sessions
          content:
            application/json:
              example:
                ids:
                  - 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                dry_run: true
              schema:
                $ref: "#/components/schemas/Pruned"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/restart:
    post:
      operationId: restartSession
      tags:
        - sessions
      summary: Move a session to a fresh worker on the installed version
      description: |-
        Refused while anything would be lost. If the new version does not boot, the old worker stays.

        Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
      requestBody:
        required: false
        content:
          application/json:
            example:
              when_idle: true
            schema:
              $ref: "#/components/schemas/RestartRequest"
      responses:
        "200":
          description: Move a session to a fresh worker on the installed version
          content:
            application/json:
              example:
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                from_version: 0.1.0
                version: 0.2.0
                deferred: false
              schema:
                $ref: "#/components/schemas/Restarted"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `restart_refused`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/stop:
    post:
      operationId: stopSession
      tags:
        - sessions
      summary: Stop a session
      description: |-
        Running and queued turns end as `stopped`, as do its tasks and reminders. A later send wakes it.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Stop a session
          content:
            application/json:
              example:
                id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                title: null
                preview: Run the tests and fix what fails.
                dir: /srv/app
                model: box:qwen3
                status: idle
                worker:
                  pid: 4120
                  version: 0.1.0
                question: null
                queued: 0
                last_turn:
                  id: t_9b1f4c27a6d03e58
                  status: answered
                  ended_at: "2026-01-15T09:30:00.000Z"
                usage:
                  input_tokens: 1840
                  output_tokens: 62
                  cached_tokens: 1710
                context:
                  used_tokens: 1902
                  window_tokens: 32768
                  cache_hit_share: 0.93
                parent_id: null
                continues: null
                archived: false
                metadata: {}
                cursor: 9
                created_at: "2026-01-15T09:30:00.000Z"
                updated_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Session"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/questions/{question_id}/answer:
    post:
      operationId: answerQuestion
      tags:
        - questions
      summary: Answer a question, an approval or the offer to continue
      description: |-
        The first answer wins. Allowing an approval needs the scope `approve`.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The question's id.
          required: true
          description: The question's id.
          name: question_id
          in: path
        - schema:
            type: number
            minimum: 0
            maximum: 300
            default: 0
            format: double
            description: Seconds to wait for the turn's outcome. Running out is no error.
          required: false
          description: Seconds to wait for the turn's outcome. Running out is no error.
          name: wait
          in: query
        - schema:
            type: string
            maxLength: 255
            description: A repeat with this key does nothing again, and answers the same.
          required: false
          description: A repeat with this key does nothing again, and answers the same.
          name: Idempotency-Key
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: false
        content:
          application/json:
            example:
              options:
                - Allow once
            schema:
              $ref: "#/components/schemas/Answer"
      responses:
        "200":
          description: Answer a question, an approval or the offer to continue
          content:
            application/json:
              example:
                turn_id: t_9b1f4c27a6d03e58
              schema:
                $ref: "#/components/schemas/Answered"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `parent_answers_refused`, `parent_continue_refused`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `already_answered`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `idempotency_mismatch`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/turns/{turn_id}/cancel:
    post:
      operationId: cancelTurn
      tags:
        - turns
      summary: Cancel a running turn, or withdraw a queued one
      description: |-
        The queue goes on. A turn that has already ended is returned as it is.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The turn's id.
          required: true
          description: The turn's id.
          name: turn_id
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Cancel a running turn, or withdraw a queued one
          content:
            application/json:
              example:
                id: t_9b1f4c27a6d03e58
                status: answered
                prompt: Run the tests
                text: All pass.
                created_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Turn"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/busy:
    get:
      operationId: getBusy
      tags:
        - turns
      summary: Ask whether a message would have to wait
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: boolean
            default: false
            description: Count only an open question as busy.
          required: false
          description: Count only an open question as busy.
          name: queue
          in: query
      responses:
        "200":
          description: Ask whether a message would have to wait
          content:
            application/json:
              example:
                busy: true
                reason: turn_running
                detail: A turn is running.
                turn_id: t_9b1f4c27a6d03e58
              schema:
                $ref: "#/components/schemas/Busy"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/turns/{turn_id}:
    get:
      operationId: getTurn
      tags:
        - turns
      summary: Get a turn
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The turn's id.
          required: true
          description: The turn's id.
          name: turn_id
          in: path
      responses:
        "200":
          description: Get a turn
          content:
            application/json:
              example:
                id: t_9b1f4c27a6d03e58
                status: answered
                prompt: Run the tests
                text: All pass.
                created_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Turn"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/turns:
    get:
      operationId: listTurns
      tags:
        - turns
      summary: List a session's turns, queued ones too
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            $ref: "#/components/schemas/Order"
          required: false
          description: "`desc` starts from the newest."
          name: order
          in: query
      responses:
        "200":
          description: List a session's turns, queued ones too
          content:
            application/json:
              example:
                items:
                  - id: t_9b1f4c27a6d03e58
                    status: answered
                    prompt: Run the tests
                    text: All pass.
                    created_at: "2026-01-15T09:30:00.000Z"
                next_page_token: null
              schema:
                $ref: "#/components/schemas/TurnList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: sendTurn
      tags:
        - turns
      summary: Send a message
      description: >-
        To an idle session it starts a turn. Otherwise `steer` (the default) joins the running turn at its next step,
        `cut` stops the current generation first, and `queue` is a turn of its own afterwards. A message with images or
        an `output_schema` is always queued, as is one with a `budget` or `until`. `!CMD` needs the scope `approve`.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: number
            minimum: 0
            maximum: 300
            default: 0
            format: double
            description: Seconds to wait for the turn's outcome. Running out is no error.
          required: false
          description: Seconds to wait for the turn's outcome. Running out is no error.
          name: wait
          in: query
        - schema:
            type: string
            maxLength: 255
            description: A repeat with this key does nothing again, and answers the same.
          required: false
          description: A repeat with this key does nothing again, and answers the same.
          name: Idempotency-Key
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              prompt: Run the tests and fix what fails.
            schema:
              $ref: "#/components/schemas/SendTurnRequest"
      responses:
        "202":
          description: Send a message
          links:
            cancelTurn:
              operationId: cancelTurn
              parameters:
                id: $response.body#/session_id
                turn_id: $response.body#/turn_id
            getTurn:
              operationId: getTurn
              parameters:
                id: $response.body#/session_id
                turn_id: $response.body#/turn_id
            getTurnDiff:
              operationId: getTurnDiff
              parameters:
                id: $response.body#/session_id
                turn_id: $response.body#/turn_id
          content:
            application/json:
              example:
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                turn_id: t_9b1f4c27a6d03e58
                delivery: started
                outcome:
                  status: answered
                  session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                  turn_id: t_9b1f4c27a6d03e58
                  cursor: 9
                  text: All 12 tests pass.
                  usage:
                    input_tokens: 1840
                    output_tokens: 62
                    cached_tokens: 1710
              schema:
                $ref: "#/components/schemas/SentTurn"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`, `parent_answers_refused`, `parent_continue_refused`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `busy`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `idempotency_mismatch`, `bad_attachment`, `no_model`, `no_vision`, `bad_image`, `bad_dir`,
            `sandbox_unavailable`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "429":
          description: "`queue_full`"
          content:
            application/problem+json:
              example:
                status: 429
                title: Queue is full
                code: queue_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/wait/prepare:
    post:
      operationId: prepareWait
      tags:
        - turns
      summary: Get the point to wait from
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
      requestBody:
        required: false
        content:
          application/json:
            example:
              turn_id: t_9b1f4c27a6d03e58
            schema:
              $ref: "#/components/schemas/PrepareWaitRequest"
      responses:
        "200":
          description: Get the point to wait from
          content:
            application/json:
              example:
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                cursor: 4
                live: true
                running: true
                turn_id: t_9b1f4c27a6d03e58
                known_turn: true
              schema:
                $ref: "#/components/schemas/WaitPoint"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/wait:
    get:
      operationId: waitForOutcome
      tags:
        - turns
      summary: Wait for a turn's ending or a question
      description: >-
        Returns the named turn's ending, however old (with no `turn_id`, the first ending after `cursor`); else any
        question that is open; else it blocks. When time runs out the status is `running`. Hanging up cancels nothing.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 9007199254740991
            type: integer
            minimum: 0
            format: int64
            description: By default, now. One past the end of the log is refused.
          required: false
          description: By default, now. One past the end of the log is refused.
          name: cursor
          in: query
        - schema:
            type: string
            description: The turn to wait for.
          required: false
          description: The turn to wait for.
          name: turn_id
          in: query
        - schema:
            type: number
            minimum: 0
            maximum: 300
            default: 25
            format: double
            description: Seconds.
          required: false
          description: Seconds.
          name: timeout
          in: query
      responses:
        "200":
          description: Wait for a turn's ending or a question
          content:
            application/json:
              example:
                status: answered
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                turn_id: t_9b1f4c27a6d03e58
                cursor: 9
                text: All 12 tests pass.
                usage:
                  input_tokens: 1840
                  output_tokens: 62
                  cached_tokens: 1710
              schema:
                $ref: "#/components/schemas/Outcome"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/notes:
    post:
      operationId: addNote
      tags:
        - messages
      summary: Leave context for the next turn, without starting one
      description: Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            maxLength: 255
            description: A repeat with this key does nothing again, and answers the same.
          required: false
          description: A repeat with this key does nothing again, and answers the same.
          name: Idempotency-Key
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              text: The deploy finished.
              source: ci
            schema:
              $ref: "#/components/schemas/NoteRequest"
      responses:
        "201":
          description: Leave context for the next turn, without starting one
          content:
            application/json:
              example:
                id: m_41d7
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
              schema:
                $ref: "#/components/schemas/Note"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `idempotency_mismatch`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "429":
          description: "`queue_full`"
          content:
            application/problem+json:
              example:
                status: 429
                title: Queue is full
                code: queue_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/images/{image_id}:
    get:
      operationId: getImage
      tags:
        - messages
      summary: Download an image
      description: |-
        The content type is the image's own.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The id that the upload returned.
          required: true
          description: The id that the upload returned.
          name: image_id
          in: path
      responses:
        "200":
          description: Download an image
          content:
            application/octet-stream:
              example: (the image's bytes)
              schema:
                type: string
                format: binary
            image/*:
              example: (the image's bytes)
              schema:
                type: string
                format: binary
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/outputs/{output_id}:
    get:
      operationId: getOutput
      tags:
        - messages
      summary: Download the whole of a tool output that was cut
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The `output_id` of a tool message.
          required: true
          description: The `output_id` of a tool message.
          name: output_id
          in: path
      responses:
        "200":
          description: Download the whole of a tool output that was cut
          content:
            text/plain:
              example: |
                PASS test/app.test.js
              schema:
                type: string
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/messages:
    get:
      operationId: listMessages
      tags:
        - messages
      summary: List the conversation
      description: |-
        Messages that were compacted or forgotten are listed whole. Those of a rolled-back turn are not.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            $ref: "#/components/schemas/Order"
          required: false
          description: "`desc` starts from the newest."
          name: order
          in: query
      responses:
        "200":
          description: List the conversation
          content:
            application/json:
              example:
                items:
                  - id: m_41d7
                    role: assistant
                    text: All 12 tests pass.
                    seq: 8
                    at: "2026-01-15T09:30:00.000Z"
                    turn_id: t_9b1f4c27a6d03e58
                next_page_token: null
              schema:
                $ref: "#/components/schemas/MessageList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/images:
    post:
      operationId: uploadImage
      tags:
        - messages
      summary: Upload an image for a later message
      description: >-
        PNG, JPEG, GIF, WebP, BMP, TIFF or HEIC, told by content, under any content type or as a multipart file. It is
        turned upright, scaled and converted.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            maxLength: 255
            description: A name to show.
          required: false
          description: A name to show.
          name: name
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        "201":
          description: Upload an image for a later message
          links:
            getImage:
              operationId: getImage
              parameters:
                id: $request.path.id
                image_id: $response.body#/id
          content:
            application/json:
              example:
                id: 9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c
                mime: image/png
                width: 800
                height: 600
                bytes: 48211
                name: shot.png
              schema:
                $ref: "#/components/schemas/Image"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_image`, `no_vision`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/log:
    get:
      operationId: listEvents
      tags:
        - events
      summary: List a session's events
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 9007199254740991
            type: integer
            minimum: 0
            format: int64
            description: Only events with a higher `seq`.
          required: false
          description: Only events with a higher `seq`.
          name: after
          in: query
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            $ref: "#/components/schemas/Order"
          required: false
          description: "`desc` starts from the newest."
          name: order
          in: query
      responses:
        "200":
          description: List a session's events
          content:
            application/json:
              example:
                items:
                  - seq: 9
                    type: turn.ended
                    at: "2026-01-15T09:30:00.000Z"
                    turn_id: t_9b1f4c27a6d03e58
                    status: answered
                    text: All 12 tests pass.
                next_page_token: null
              schema:
                $ref: "#/components/schemas/EventList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/events:
    get:
      operationId: streamEvents
      tags:
        - events
      summary: Follow a session's events
      description: >-
        Server-sent events: the log after a point, then live. `id:` is the event's `seq` and `event:` its `type`. The
        header `Last-Event-ID` wins over `after`. The answer's `Chi-Cursor` header is the starting point.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 9007199254740991
            type: integer
            minimum: 0
            format: int64
            description: 0 replays the whole log. By default, only what happens from now.
          required: false
          description: 0 replays the whole log. By default, only what happens from now.
          name: after
          in: query
        - schema:
            type: string
            description: The `seq` of the last event received.
          required: false
          description: The `seq` of the last event received.
          name: Last-Event-ID
          in: header
      responses:
        "200":
          description: Follow a session's events
          content:
            text/event-stream:
              example: |+
                id: 9
                event: turn.ended
                data: {"seq":9,"type":"turn.ended","status":"answered"}

              x-event:
                $ref: "#/components/schemas/Event"
              schema:
                type: string
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/events:
    get:
      operationId: streamSessionChanges
      tags:
        - events
      summary: Follow the status of all sessions
      description: |-
        Server-sent events, with no replay: subscribe first, then list the sessions.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      responses:
        "200":
          description: Follow the status of all sessions
          content:
            text/event-stream:
              example: |+
                event: session.deleted
                data: {"type":"session.deleted","session_id":"3f6c2a1e-…"}

              x-event:
                $ref: "#/components/schemas/SessionChange"
              schema:
                type: string
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/wait/events:
    get:
      operationId: streamWait
      tags:
        - events
      summary: Follow a turn until its outcome
      description: >-
        `waitForOutcome` with no time limit, as server-sent events: those of `streamEvents`, then one `outcome`, and the
        stream ends. If it ends without one, ask again with `Last-Event-ID`, which wins over `after`.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The turn to wait for. By default, the first to end after `after`.
          required: false
          description: The turn to wait for. By default, the first to end after `after`.
          name: turn_id
          in: query
        - schema:
            maximum: 9007199254740991
            type: integer
            minimum: 0
            format: int64
            description: By default, from the named turn's first event on; with no `turn_id`, from now.
          required: false
          description: By default, from the named turn's first event on; with no `turn_id`, from now.
          name: after
          in: query
        - schema:
            type: string
            description: The `seq` of the last event received.
          required: false
          description: The `seq` of the last event received.
          name: Last-Event-ID
          in: header
      responses:
        "200":
          description: Follow a turn until its outcome
          content:
            text/event-stream:
              example: |+
                event: outcome
                data: {"type":"outcome","outcome":{"status":"answered","text":"Done.",…}}

              x-event:
                $ref: "#/components/schemas/Event"
              x-last-event:
                $ref: "#/components/schemas/WaitResult"
              schema:
                type: string
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/webhooks/test:
    post:
      operationId: testWebhooks
      tags:
        - events
      summary: Send a test message to the config's webhooks
      description: |-
        Each receiver gets one attempt, whatever its `events` are.

        Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      requestBody:
        required: false
        content:
          application/json:
            example:
              index: 0
            schema:
              $ref: "#/components/schemas/TestWebhooksRequest"
      responses:
        "200":
          description: Send a test message to the config's webhooks
          content:
            application/json:
              example:
                items:
                  - index: 0
                    host: ntfy.sh
                    delivered: true
                next_page_token: null
              schema:
                $ref: "#/components/schemas/WebhookTestResultList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/guardrails/check:
    post:
      operationId: checkCommand
      tags:
        - questions
      summary: Explain what the guardrails say to a shell command
      description: |-
        Runs nothing.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: false
      requestBody:
        required: true
        content:
          application/json:
            example:
              command: npm test && git push
              dir: /srv/app
            schema:
              $ref: "#/components/schemas/CheckCommandRequest"
      responses:
        "200":
          description: Explain what the guardrails say to a shell command
          content:
            application/json:
              example:
                verdict: ask
                rule: git-push
                parts:
                  - text: git push
                    verdict: ask
                    rule: git-push
              schema:
                $ref: "#/components/schemas/Verdict"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/trust:
    get:
      operationId: getTrust
      tags:
        - questions
      summary: Show what a project asks to be trusted with
      description: Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: A folder of the project, on the server's machine.
          required: true
          description: A folder of the project, on the server's machine.
          name: dir
          in: query
      responses:
        "200":
          description: Show what a project asks to be trusted with
          content:
            application/json:
              example:
                project: /srv/app
                trusted: false
                digest: 5f1d3a9c0b7e4d26
                mcp_file: /srv/app/.mcp.json
                mcp_servers:
                  - name: docs
                    entry: '{"command":"node","args":["docs-server.js"]}'
                outside_files: []
              schema:
                $ref: "#/components/schemas/ProjectTrust"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: revokeTrust
      tags:
        - questions
      summary: Take back all trust in a project
      description: Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: A folder of the project, on the server's machine.
          required: true
          description: A folder of the project, on the server's machine.
          name: dir
          in: query
      responses:
        "200":
          description: Take back all trust in a project
          content:
            application/json:
              example:
                project: /srv/app
                trusted: false
                digest: 5f1d3a9c0b7e4d26
                mcp_file: /srv/app/.mcp.json
                mcp_servers:
                  - name: docs
                    entry: '{"command":"node","args":["docs-server.js"]}'
                outside_files: []
              schema:
                $ref: "#/components/schemas/ProjectTrust"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    put:
      operationId: trustProject
      tags:
        - questions
      summary: Trust a project's MCP servers and outside files, as they are now
      description: |-
        Only a person may: a caller that acts as another agent is refused.

        Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      requestBody:
        required: true
        content:
          application/json:
            example:
              dir: /srv/app
            schema:
              $ref: "#/components/schemas/TrustRequest"
      responses:
        "200":
          description: Trust a project's MCP servers and outside files, as they are now
          content:
            application/json:
              example:
                project: /srv/app
                trusted: false
                digest: 5f1d3a9c0b7e4d26
                mcp_file: /srv/app/.mcp.json
                mcp_servers:
                  - name: docs
                    entry: '{"command":"node","args":["docs-server.js"]}'
                outside_files: []
              schema:
                $ref: "#/components/schemas/ProjectTrust"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Conflict
                code: conflict
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/reminders/{name}:
    delete:
      operationId: cancelReminder
      tags:
        - background
      summary: Cancel a reminder
      description: Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: Its name.
          required: true
          description: Its name.
          name: name
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "204":
          description: Done.
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/tasks/{task_id}:
    get:
      operationId: getTask
      tags:
        - background
      summary: Get a background task
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The task's id.
          required: true
          description: The task's id.
          name: task_id
          in: path
      responses:
        "200":
          description: Get a background task
          content:
            application/json:
              example:
                id: k_1
                command: make
                cwd: /srv/app
                status: running
                output_path: /…/k_1
                started_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Task"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/tasks/{task_id}/output:
    get:
      operationId: getTaskOutput
      tags:
        - background
      summary: Read what a background task has printed so far
      description: |-
        To follow a running task, add the bytes that you have received to `offset` and ask again.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The task's id.
          required: true
          description: The task's id.
          name: task_id
          in: path
        - schema:
            maximum: 9007199254740991
            type: integer
            minimum: 0
            default: 0
            description: Bytes to skip.
          required: false
          description: Bytes to skip.
          name: offset
          in: query
      responses:
        "200":
          description: Read what a background task has printed so far
          content:
            text/plain:
              example: |
                compiled 12 files
              schema:
                type: string
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/reminders:
    get:
      operationId: listReminders
      tags:
        - background
      summary: List a session's reminders
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
      responses:
        "200":
          description: List a session's reminders
          content:
            application/json:
              example:
                items:
                  - name: ci
                    description: Check the build
                    interval_minutes: 10
                    due_at: "2026-01-15T09:30:00.000Z"
                next_page_token: null
              schema:
                $ref: "#/components/schemas/ReminderPage"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/tasks:
    get:
      operationId: listTasks
      tags:
        - background
      summary: List a session's background tasks, oldest first
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            $ref: "#/components/schemas/Order"
          required: false
          description: "`desc` starts from the newest."
          name: order
          in: query
      responses:
        "200":
          description: List a session's background tasks, oldest first
          content:
            application/json:
              example:
                items:
                  - id: k_1
                    command: make
                    cwd: /srv/app
                    status: running
                    output_path: /…/k_1
                    started_at: "2026-01-15T09:30:00.000Z"
                next_page_token: null
              schema:
                $ref: "#/components/schemas/TaskPage"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/tasks/{task_id}/stop:
    post:
      operationId: stopTask
      tags:
        - background
      summary: Stop a background task
      description: |-
        Ends it and its children, and leaves the model a note. A task that has ended is returned as it is.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The task's id.
          required: true
          description: The task's id.
          name: task_id
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Stop a background task
          content:
            application/json:
              example:
                id: k_1
                command: make
                cwd: /srv/app
                status: running
                output_path: /…/k_1
                started_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Task"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/schedules:
    post:
      operationId: createSchedule
      tags:
        - schedules
      summary: Create a schedule
      description: >-
        Give `cron` or `at`, and `session` or `session_id`. It has the rights of the calling token, and ends when that
        is revoked.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            maxLength: 255
            description: A repeat with this key does nothing again, and answers the same.
          required: false
          description: A repeat with this key does nothing again, and answers the same.
          name: Idempotency-Key
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: true
        content:
          application/json:
            example:
              name: nightly
              cron: 0 3 * * *
              timezone: Europe/Berlin
              prompt: Update the dependencies, and commit.
              session:
                dir: /srv/app
            schema:
              $ref: "#/components/schemas/CreateScheduleRequest"
      responses:
        "201":
          description: Create a schedule
          links:
            deleteSchedule:
              operationId: deleteSchedule
              parameters:
                id: $response.body#/id
            getSchedule:
              operationId: getSchedule
              parameters:
                id: $response.body#/id
            listScheduleRuns:
              operationId: listScheduleRuns
              parameters:
                id: $response.body#/id
            runSchedule:
              operationId: runSchedule
              parameters:
                id: $response.body#/id
            updateSchedule:
              operationId: updateSchedule
              parameters:
                id: $response.body#/id
          content:
            application/json:
              example:
                id: 7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4
                name: nightly
                cron: 0 3 * * *
                timezone: Europe/Berlin
                prompt: Update the dependencies, and commit.
                session:
                  dir: /srv/app
                enabled: true
                next_times:
                  - "2026-01-16T02:00:00.000Z"
                  - "2026-01-17T02:00:00.000Z"
                  - "2026-01-18T02:00:00.000Z"
                failures: 0
                token: main
                created_at: "2026-01-15T09:30:00.000Z"
                updated_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Schedule"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`conflict`, `ambiguous_id`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Conflict
                code: conflict
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `idempotency_mismatch`, `bad_dir`, `no_model`, `no_vision`, `sandbox_unavailable`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listSchedules
      tags:
        - schedules
      summary: List schedules, oldest first
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
      responses:
        "200":
          description: List schedules, oldest first
          content:
            application/json:
              example:
                items:
                  - id: 7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4
                    name: nightly
                    cron: 0 3 * * *
                    timezone: Europe/Berlin
                    prompt: Update the dependencies, and commit.
                    session:
                      dir: /srv/app
                    enabled: true
                    next_times:
                      - "2026-01-16T02:00:00.000Z"
                      - "2026-01-17T02:00:00.000Z"
                      - "2026-01-18T02:00:00.000Z"
                    failures: 0
                    token: main
                    created_at: "2026-01-15T09:30:00.000Z"
                    updated_at: "2026-01-15T09:30:00.000Z"
                next_page_token: null
              schema:
                $ref: "#/components/schemas/SchedulePage"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/schedules/{id}:
    delete:
      operationId: deleteSchedule
      tags:
        - schedules
      summary: Delete a schedule and its list of runs
      description: |-
        The sessions that it started stay, and a job that is running goes on.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The schedule's id or name.
          required: true
          description: The schedule's id or name.
          name: id
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "204":
          description: Done.
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: getSchedule
      tags:
        - schedules
      summary: Get a schedule
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The schedule's id or name.
          required: true
          description: The schedule's id or name.
          name: id
          in: path
      responses:
        "200":
          description: Get a schedule
          content:
            application/json:
              example:
                id: 7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4
                name: nightly
                cron: 0 3 * * *
                timezone: Europe/Berlin
                prompt: Update the dependencies, and commit.
                session:
                  dir: /srv/app
                enabled: true
                next_times:
                  - "2026-01-16T02:00:00.000Z"
                  - "2026-01-17T02:00:00.000Z"
                  - "2026-01-18T02:00:00.000Z"
                failures: 0
                token: main
                created_at: "2026-01-15T09:30:00.000Z"
                updated_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Schedule"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    patch:
      operationId: updateSchedule
      tags:
        - schedules
      summary: Change, enable or disable a schedule
      description: |-
        To change what it runs, a token needs at least the scope of the one that made it.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The schedule's id or name.
          required: true
          description: The schedule's id or name.
          name: id
          in: path
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: false
        content:
          application/json:
            example:
              enabled: false
            schema:
              $ref: "#/components/schemas/UpdateScheduleRequest"
      responses:
        "200":
          description: Change, enable or disable a schedule
          content:
            application/json:
              example:
                id: 7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4
                name: nightly
                cron: 0 3 * * *
                timezone: Europe/Berlin
                prompt: Update the dependencies, and commit.
                session:
                  dir: /srv/app
                enabled: true
                next_times:
                  - "2026-01-16T02:00:00.000Z"
                  - "2026-01-17T02:00:00.000Z"
                  - "2026-01-18T02:00:00.000Z"
                failures: 0
                token: main
                created_at: "2026-01-15T09:30:00.000Z"
                updated_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/Schedule"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `no_model`, `no_vision`, `sandbox_unavailable`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/schedules/{id}/runs/{number}:
    get:
      operationId: getScheduleRun
      tags:
        - schedules
      summary: Get a run, or wait for it
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The schedule's id or name.
          required: true
          description: The schedule's id or name.
          name: id
          in: path
        - schema:
            type: string
            description: The run's number.
          required: true
          description: The run's number.
          name: number
          in: path
        - schema:
            type: number
            minimum: 0
            maximum: 300
            default: 0
            format: double
            description: Seconds to wait for the run to end, or to ask a question.
          required: false
          description: Seconds to wait for the run to end, or to ask a question.
          name: wait
          in: query
      responses:
        "200":
          description: Get a run, or wait for it
          content:
            application/json:
              example:
                number: 1
                trigger: due
                due_at: "2026-01-15T09:30:00.000Z"
                due_count: 1
                status: running
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                turn_id: t_9b1f4c27a6d03e58
                created_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/ScheduleRun"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/schedules/{id}/runs:
    get:
      operationId: listScheduleRuns
      tags:
        - schedules
      summary: List a schedule's runs
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The schedule's id or name.
          required: true
          description: The schedule's id or name.
          name: id
          in: path
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            $ref: "#/components/schemas/Order"
          required: false
          description: "`desc` starts from the newest."
          name: order
          in: query
      responses:
        "200":
          description: List a schedule's runs
          content:
            application/json:
              example:
                items:
                  - number: 1
                    trigger: due
                    due_at: "2026-01-15T09:30:00.000Z"
                    due_count: 1
                    status: running
                    session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                    turn_id: t_9b1f4c27a6d03e58
                    created_at: "2026-01-15T09:30:00.000Z"
                next_page_token: null
              schema:
                $ref: "#/components/schemas/ScheduleRunPage"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: runSchedule
      tags:
        - schedules
      summary: Run a schedule now
      description: |-
        Its `if` applies. It may be disabled, and its due times stay as they are.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The schedule's id or name.
          required: true
          description: The schedule's id or name.
          name: id
          in: path
        - schema:
            type: number
            minimum: 0
            maximum: 300
            default: 0
            format: double
            description: Seconds to wait for the run to end, or to ask a question.
          required: false
          description: Seconds to wait for the run to end, or to ask a question.
          name: wait
          in: query
        - schema:
            type: string
            maxLength: 255
            description: A repeat with this key does nothing again, and answers the same.
          required: false
          description: A repeat with this key does nothing again, and answers the same.
          name: Idempotency-Key
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "201":
          description: Run a schedule now
          links:
            getScheduleRun:
              operationId: getScheduleRun
              parameters:
                id: $request.path.id
                number: $response.body#/number
          content:
            application/json:
              example:
                number: 1
                trigger: due
                due_at: "2026-01-15T09:30:00.000Z"
                due_count: 1
                status: running
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                turn_id: t_9b1f4c27a6d03e58
                created_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/ScheduleRun"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `busy`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `idempotency_mismatch`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/memories/{name}:
    get:
      operationId: getMemory
      tags:
        - memories
      summary: Read a memory
      description: |-
        Without a `scope`, the project's comes first.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: false
      parameters:
        - schema:
            type: string
            description: Its name.
          required: true
          description: Its name.
          name: name
          in: path
        - schema:
            type: string
            maxLength: 4096
            description: A folder of the project. Without it, only `system` is in reach.
          required: false
          description: A folder of the project. Without it, only `system` is in reach.
          name: dir
          in: query
        - schema:
            $ref: "#/components/schemas/MemoryScope"
          required: false
          name: scope
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 500
            description: Adds this model's overlay.
          required: false
          description: Adds this model's overlay.
          name: model
          in: query
      responses:
        "200":
          description: Read a memory
          content:
            application/json:
              example:
                name: release
                scope: system
                path: /home/me/.config/samagotchi/memories/release.md
                text: |
                  Tag, then publish.
              schema:
                $ref: "#/components/schemas/Memory"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `no_model`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: removeMemory
      tags:
        - memories
      summary: Move a memory and its overlays to the trash
      description: |-
        A name that is in both scopes needs a `scope`. A bundle's memory is refused.

        Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      parameters:
        - schema:
            type: string
            description: Its name.
          required: true
          description: Its name.
          name: name
          in: path
        - schema:
            type: string
            maxLength: 4096
            description: A folder of the project. Without it, only `system` is in reach.
          required: false
          description: A folder of the project. Without it, only `system` is in reach.
          name: dir
          in: query
        - schema:
            $ref: "#/components/schemas/MemoryScope"
          required: false
          name: scope
          in: query
      responses:
        "200":
          description: Move a memory and its overlays to the trash
          content:
            application/json:
              example:
                name: release
                scope: system
                path: /home/me/.config/samagotchi/memories/release.md
                message: Saved the system memory release.
              schema:
                $ref: "#/components/schemas/MemoryChange"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/memories:
    get:
      operationId: listMemories
      tags:
        - memories
      summary: List memories
      description: |-
        The project's first, each scope by name.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: false
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: A folder of the project. Without it, only `system` is in reach.
          required: false
          description: A folder of the project. Without it, only `system` is in reach.
          name: dir
          in: query
        - schema:
            $ref: "#/components/schemas/MemoryScope"
          required: false
          name: scope
          in: query
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
      responses:
        "200":
          description: List memories
          content:
            application/json:
              example:
                items:
                  - name: release
                    scope: system
                    path: /home/me/.config/samagotchi/memories/release.md
                    bytes: 19
                    description: How to release
                    overlays: []
                    indexed: true
                    file: true
                next_page_token: null
              schema:
                $ref: "#/components/schemas/MemoryPage"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: writeMemory
      tags:
        - memories
      summary: Save a memory, or its description
      description: |-
        Replaces one of the same name and scope. Sessions that start afterwards have it in their index.

        Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      requestBody:
        required: true
        content:
          application/json:
            example:
              name: release
              scope: system
              content: |
                Tag, then publish.
              description: How to release
            schema:
              $ref: "#/components/schemas/WriteMemoryRequest"
      responses:
        "200":
          description: Save a memory, or its description
          content:
            application/json:
              example:
                name: release
                scope: system
                path: /home/me/.config/samagotchi/memories/release.md
                message: Saved the system memory release.
              schema:
                $ref: "#/components/schemas/MemoryChange"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `no_model`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/mcp/login/finish:
    post:
      operationId: finishMcpLogin
      tags:
        - mcp
      summary: Finish signing in to an MCP server
      description: |-
        The tokens stay on the server's machine, and no route shows them.

        Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      requestBody:
        required: true
        content:
          application/json:
            example:
              redirect_url: http://127.0.0.1:33418/callback?code=c0de&state=5e1f
            schema:
              $ref: "#/components/schemas/FinishMcpLoginRequest"
      responses:
        "200":
          description: Finish signing in to an MCP server
          content:
            application/json:
              example:
                server: tracker
                url: https://tracker.example.com/mcp
              schema:
                $ref: "#/components/schemas/McpSignIn"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `mcp_login_failed`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/mcp/logout:
    post:
      operationId: logoutMcp
      tags:
        - mcp
      summary: Forget the sign-in to an MCP server
      description: Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      requestBody:
        required: true
        content:
          application/json:
            example:
              server: tracker
            schema:
              $ref: "#/components/schemas/LogoutMcpRequest"
      responses:
        "200":
          description: Forget the sign-in to an MCP server
          content:
            application/json:
              example:
                server: tracker
                url: https://tracker.example.com/mcp
              schema:
                $ref: "#/components/schemas/McpSignIn"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/mcp/login:
    post:
      operationId: startMcpLogin
      tags:
        - mcp
      summary: Get the link that signs in to an MCP server
      description: |-
        It replaces any earlier link for that server. `finishMcpLogin` comes next.

        Needs the scope `approve`.
      security:
        - bearer: []
      x-scope: approve
      x-confined: false
      requestBody:
        required: true
        content:
          application/json:
            example:
              server: tracker
            schema:
              $ref: "#/components/schemas/StartMcpLoginRequest"
      responses:
        "200":
          description: Get the link that signs in to an MCP server
          content:
            application/json:
              example:
                authorization_url: https://tracker.example.com/authorize?state=…
                redirect_uri: http://127.0.0.1:33418/callback
                expires_in: 900
              schema:
                $ref: "#/components/schemas/McpLogin"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `mcp_login_failed`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/diff:
    get:
      operationId: getSessionDiff
      tags:
        - files
      summary: Show all that a session has changed
      description: >-
        With a worktree, that is its base commit against its files as they are. Without, it is the sum of its turns' own
        changes, less what was rolled back.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
            description: Only this file, as `files` names it. So a file past the cut can be read.
          required: false
          description: Only this file, as `files` names it. So a file past the cut can be read.
          name: path
          in: query
      responses:
        "200":
          description: Show all that a session has changed
          content:
            application/json:
              example:
                session_id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                files:
                  - path: a.txt
                    status: modified
                    additions: 1
                    deletions: 1
                    binary: false
                patch: |
                  diff --git a/a.txt b/a.txt
                  --- a/a.txt
                  +++ b/a.txt
                  @@ -1 +1 @@
                  -helo
                  +hello
                truncated: false
                skipped: []
                final: true
              schema:
                $ref: "#/components/schemas/SessionDiff"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/turns/{turn_id}/diff:
    get:
      operationId: getTurnDiff
      tags:
        - turns
      summary: Show what a turn changed in its repository
      description: >-
        By tool or by command, and so far if the turn still runs. A turn that may have changed files which were not
        recorded, as by a command outside git, is a `conflict` with the reason `no_snapshot`.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            description: The turn's id.
          required: true
          description: The turn's id.
          name: turn_id
          in: path
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
            description: Only this file, as `files` names it. So a file past the cut can be read.
          required: false
          description: Only this file, as `files` names it. So a file past the cut can be read.
          name: path
          in: query
      responses:
        "200":
          description: Show what a turn changed in its repository
          content:
            application/json:
              example:
                turn_id: t_9b1f4c27a6d03e58
                files:
                  - path: a.txt
                    status: modified
                    additions: 1
                    deletions: 1
                    binary: false
                patch: |
                  diff --git a/a.txt b/a.txt
                  --- a/a.txt
                  +++ b/a.txt
                  @@ -1 +1 @@
                  -helo
                  +hello
                truncated: false
                skipped: []
                final: true
              schema:
                $ref: "#/components/schemas/TurnDiff"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/files/content:
    get:
      operationId: downloadFile
      tags:
        - files
      summary: Download a file from the session's folder
      description: >-
        The file must be inside the session's folder, outside `.git`, no secret file, and one that the guardrails and
        the session's sandbox would allow unasked. Any other is `forbidden`.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
            description: From the session's folder, or an absolute path inside it.
          required: true
          description: From the session's folder, or an absolute path inside it.
          name: path
          in: query
        - schema:
            type: string
            description: One range of bytes, such as `bytes=0-1023`. The answer is then a 206.
          required: false
          description: One range of bytes, such as `bytes=0-1023`. The answer is then a 206.
          name: Range
          in: header
        - schema:
            type: string
            description: An `ETag`. If the file has another, `Range` is ignored.
          required: false
          description: An `ETag`. If the file has another, `Range` is ignored.
          name: If-Range
          in: header
        - schema:
            type: string
            description: Refuse with `file_changed` unless the file has this `ETag`.
          required: false
          description: Refuse with `file_changed` unless the file has this `ETag`.
          name: If-Match
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Download a file from the session's folder
          headers:
            ETag:
              description: Changes when the file does.
              schema:
                type: string
          content:
            application/octet-stream:
              example: (the file's bytes)
              schema:
                type: string
                format: binary
        "206":
          description: The range that was asked for.
          headers:
            ETag:
              description: Changes when the file does.
              schema:
                type: string
          content:
            application/octet-stream:
              example: (the file's bytes)
              schema:
                type: string
                format: binary
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "412":
          description: "`file_changed`"
          content:
            application/problem+json:
              example:
                status: 412
                title: File is not as expected
                code: file_changed
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "416":
          description: "`bad_range`"
          content:
            application/problem+json:
              example:
                status: 416
                title: Range not satisfiable
                code: bad_range
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `bad_path`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    put:
      operationId: uploadFile
      tags:
        - files
      summary: Create or replace a file in the session's folder
      description: >-
        The body is the file itself, of at most 4 GiB. It appears whole or not at all, with any missing folders, and a
        file that it replaces keeps its permissions. The file must be inside the session's folder, outside `.git`, no
        secret file, and one that the guardrails and the session's sandbox would allow unasked. Any other is
        `forbidden`.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
            description: From the session's folder, or an absolute path inside it.
          required: true
          description: From the session's folder, or an absolute path inside it.
          name: path
          in: query
        - schema:
            type: string
            description: Refuse with `file_changed` unless the file has this `ETag`.
          required: false
          description: Refuse with `file_changed` unless the file has this `ETag`.
          name: If-Match
          in: header
        - schema:
            type: string
            description: "`*` refuses with `file_changed` if the file exists."
          required: false
          description: "`*` refuses with `file_changed` if the file exists."
          name: If-None-Match
          in: header
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        "200":
          description: Create or replace a file in the session's folder
          headers:
            ETag:
              description: That of the file as it was written.
              schema:
                type: string
          content:
            application/json:
              example:
                name: report.md
                path: out/report.md
                type: file
                bytes: 1840
                modified_at: "2026-01-15T09:30:00.000Z"
                etag: '"5d0b7a9c4e103f6c2a1e8b4d"'
              schema:
                $ref: "#/components/schemas/FileEntry"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "412":
          description: "`file_changed`"
          content:
            application/problem+json:
              example:
                status: 412
                title: File is not as expected
                code: file_changed
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `bad_path`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/branch:
    get:
      operationId: getBranch
      tags:
        - files
      summary: Name the git branch that is checked out in a folder
      description: |-
        A session with a worktree has its branch in `worktree`.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: A folder in which the caller may start a session.
          required: true
          description: A folder in which the caller may start a session.
          name: dir
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Name the git branch that is checked out in a folder
          content:
            application/json:
              example:
                branch: main
              schema:
                $ref: "#/components/schemas/Branch"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/files:
    get:
      operationId: listFiles
      tags:
        - files
      summary: List a folder of the session's, or search it for a file
      description: |-
        Entries come in the order of their names, and matches with the best first.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            maxLength: 4096
            description: From the session's folder, or an absolute path inside it.
          required: false
          description: From the session's folder, or an absolute path inside it.
          name: path
          in: query
        - schema:
            type: string
            maxLength: 200
            description: Fuzzily matches the paths of all files below the folder that git does not ignore.
          required: false
          description: Fuzzily matches the paths of all files below the folder that git does not ignore.
          name: q
          in: query
        - schema:
            type: string
            maxLength: 4096
            description: Only what starts so, in any letter case.
          required: false
          description: Only what starts so, in any letter case.
          name: prefix
          in: query
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: List a folder of the session's, or search it for a file
          content:
            application/json:
              example:
                items:
                  - name: report.md
                    path: out/report.md
                    type: file
                    bytes: 1840
                    modified_at: "2026-01-15T09:30:00.000Z"
                    etag: '"5d0b7a9c4e103f6c2a1e8b4d"'
                next_page_token: null
              schema:
                $ref: "#/components/schemas/FileList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `bad_path`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/files:
    get:
      operationId: listFolderFiles
      tags:
        - files
      summary: List or search a folder that has no session yet
      description: |-
        It gives what the caller's new session in `dir` would.

        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: A folder in which the caller may start a session.
          required: true
          description: A folder in which the caller may start a session.
          name: dir
          in: query
        - schema:
            type: string
            maxLength: 4096
            description: From the session's folder, or an absolute path inside it.
          required: false
          description: From the session's folder, or an absolute path inside it.
          name: path
          in: query
        - schema:
            type: string
            maxLength: 200
            description: Fuzzily matches the paths of all files below the folder that git does not ignore.
          required: false
          description: Fuzzily matches the paths of all files below the folder that git does not ignore.
          name: q
          in: query
        - schema:
            type: string
            maxLength: 4096
            description: Only what starts so, in any letter case.
          required: false
          description: Only what starts so, in any letter case.
          name: prefix
          in: query
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: List or search a folder that has no session yet
          content:
            application/json:
              example:
                items:
                  - name: report.md
                    path: out/report.md
                    type: file
                    bytes: 1840
                    modified_at: "2026-01-15T09:30:00.000Z"
                    etag: '"5d0b7a9c4e103f6c2a1e8b4d"'
                next_page_token: null
              schema:
                $ref: "#/components/schemas/FileList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Conflict
                code: conflict
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `bad_path`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/folders:
    get:
      operationId: listFolders
      tags:
        - files
      summary: List the folders in which a session may start
      description: >-
        Hidden folders are left out. Without `path`, it gives the places to start from: a confined token's folders, else
        `server.allowed_dirs`, else the home folder and `/`.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: "The folder to look into: an absolute path, or one that starts with `~/`."
          required: false
          description: "The folder to look into: an absolute path, or one that starts with `~/`."
          name: path
          in: query
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 100
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: List the folders in which a session may start
          content:
            application/json:
              example:
                path: /srv
                parent: /
                items:
                  - name: app
                    path: /srv/app
                    repository: true
                next_page_token: null
              schema:
                $ref: "#/components/schemas/FolderList"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/attachments:
    post:
      operationId: uploadAttachment
      tags:
        - files
      summary: Upload a file for a later message
      description: >-
        The body is the file itself, of at most 4 GiB. It is kept with the session, outside its folder. A message takes
        its id in `files`. The same name and content give the same id, so a repeat is harmless.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            maxLength: 255
            description: The name that the model is told.
          required: false
          description: The name that the model is told.
          name: name
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        "201":
          description: Upload a file for a later message
          content:
            application/json:
              example:
                id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10_9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c
                name: build.log
                bytes: 48211
              schema:
                $ref: "#/components/schemas/Attachment"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/bundle:
    get:
      operationId: getBundle
      tags:
        - files
      summary: Download a session's commits as a git bundle
      description: >-
        Uncommitted work is one last commit, without any untracked secret file. The bundle's `HEAD` is the newest
        commit. Nothing changes in the session's repository.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            maxLength: 13000
            pattern: ^([0-9a-f]{40}([0-9a-f]{24})?(,[0-9a-f]{40}([0-9a-f]{24})?)*)?$
            description: Commits that the caller has, with commas between. Their history is left out.
          required: false
          description: Commits that the caller has, with commas between. Their history is left out.
          name: have
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Download a session's commits as a git bundle
          headers:
            Chi-Left-Out:
              description: The first few files that are left out, as a query string of `REASON=PATH`. The reason is `secret`, or that
                of a `SkippedFile`. `more=N` counts the rest.
              schema:
                type: string
            Chi-Final:
              description: "`false` while a turn runs, and may change more."
              schema:
                type: string
          content:
            application/octet-stream:
              example: |-
                # v2 git bundle
                …
              schema:
                type: string
                format: binary
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/merge-bundle:
    get:
      operationId: getMergeBundle
      tags:
        - files
      summary: Download the changed files, before and after, for a three-way merge
      description: >-
        A git bundle that needs no other commit. Its `HEAD` holds the files that the patch touches as the patch leaves
        them, and the parent of that holds them as they were.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            maxLength: 200
            description: Only this turn's changes.
          required: false
          description: Only this turn's changes.
          name: turn_id
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Download the changed files, before and after, for a three-way merge
          headers:
            Chi-Left-Out:
              description: The first few files that are left out, as a query string of `REASON=PATH`. The reason is `secret`, or that
                of a `SkippedFile`. `more=N` counts the rest.
              schema:
                type: string
            Chi-Final:
              description: "`false` while a turn runs, and may change more."
              schema:
                type: string
          content:
            application/octet-stream:
              example: |-
                # v2 git bundle
                …
              schema:
                type: string
                format: binary
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/patch:
    get:
      operationId: getPatch
      tags:
        - files
      summary: Download all that a session has changed, as a patch for `git apply`
      description: >-
        It is exact, holds binary files, and is never cut. Its paths start at the top of the repository. An untracked
        secret file is left out.


        Needs the scope `send`.
      security:
        - bearer: []
      x-scope: send
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
        - schema:
            type: string
            maxLength: 200
            description: Only this turn's changes.
          required: false
          description: Only this turn's changes.
          name: turn_id
          in: query
        - schema:
            type: string
            pattern: ^(parent|person)?$
            description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          required: false
          description: "`parent` lowers the caller to another agent's rights. `person` changes nothing."
          name: Chi-Actor
          in: header
      responses:
        "200":
          description: Download all that a session has changed, as a patch for `git apply`
          headers:
            Chi-Left-Out:
              description: The first few files that are left out, as a query string of `REASON=PATH`. The reason is `secret`, or that
                of a `SkippedFile`. `more=N` counts the rest.
              schema:
                type: string
            Chi-Final:
              description: "`false` while a turn runs, and may change more."
              schema:
                type: string
          content:
            application/octet-stream:
              example: |-
                diff --git a/a.txt b/a.txt
                …
              schema:
                type: string
                format: binary
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`, `conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/export:
    get:
      operationId: exportSession
      tags:
        - sessions
      summary: Download a session as a file that can be imported
      description: >-
        One JSON document, with every event, image and long output. It is declared as bytes, so that a generated client
        passes it on without dropping fields that it does not know.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
      responses:
        "200":
          description: Download a session as a file that can be imported
          content:
            application/octet-stream:
              example: '{"format":"chi-session","events":[…],"blobs":[…]}'
              schema:
                type: string
                format: binary
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sessions/{id}/transcript:
    get:
      operationId: getTranscript
      tags:
        - sessions
      summary: Download the conversation as Markdown
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: The session's UUID, or a unique prefix of it.
          required: true
          description: The session's UUID, or a unique prefix of it.
          name: id
          in: path
      responses:
        "200":
          description: Download the conversation as Markdown
          content:
            text/markdown:
              example: |
                # Flaky test hunt

                ## User

                Run the tests.
              schema:
                type: string
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "404":
          description: "`not_found`"
          content:
            application/problem+json:
              example:
                status: 404
                title: Not found
                code: not_found
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`ambiguous_id`, `damaged`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Ambiguous id
                code: ambiguous_id
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/import:
    post:
      operationId: importSession
      tags:
        - sessions
      summary: Import an exported session, or a session file of the samagotchi gem
      description: >-
        The body is the file, of at most 128 MiB. The session keeps its id. Nothing runs: turns, tasks and reminders
        that were under way are ended.


        Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      parameters:
        - schema:
            type: string
            maxLength: 4096
            description: The session's folder on this machine, if it is another path.
          required: false
          description: The session's folder on this machine, if it is another path.
          name: dir
          in: query
        - schema:
            type: string
            minLength: 1
            maxLength: 500
            description: The model to go on with, if not the file's.
          required: false
          description: The model to go on with, if not the file's.
          name: model
          in: query
        - schema:
            type: boolean
            default: false
            description: Give it a new id, so that it can stand beside the original.
          required: false
          description: Give it a new id, so that it can stand beside the original.
          name: new_id
          in: query
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        "201":
          description: Import an exported session, or a session file of the samagotchi gem
          content:
            application/json:
              example:
                session:
                  id: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                  title: null
                  preview: Run the tests and fix what fails.
                  dir: /srv/app
                  model: box:qwen3
                  status: idle
                  worker:
                    pid: 4120
                    version: 0.1.0
                  question: null
                  queued: 0
                  last_turn:
                    id: t_9b1f4c27a6d03e58
                    status: answered
                    ended_at: "2026-01-15T09:30:00.000Z"
                  usage:
                    input_tokens: 1840
                    output_tokens: 62
                    cached_tokens: 1710
                  context:
                    used_tokens: 1902
                    window_tokens: 32768
                    cache_hit_share: 0.93
                  parent_id: null
                  continues: null
                  archived: false
                  metadata: {}
                  cursor: 9
                  created_at: "2026-01-15T09:30:00.000Z"
                  updated_at: "2026-01-15T09:30:00.000Z"
                warnings: []
              schema:
                $ref: "#/components/schemas/ImportedSession"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`conflict`, `newer_format`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Conflict
                code: conflict
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`, `bad_dir`, `sandbox_unavailable`, `no_model`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/usage:
    get:
      operationId: getUsage
      tags:
        - server
      summary: Add up turns, tokens and cost for a period
      description: >-
        Each request to a model counts once, in the session that made it: delegates, recaps and compactions too. What a
        fork or an import copied does not count, nor does a deleted session.


        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      parameters:
        - schema:
            type: string
            description: "The start of the period: an age such as `30m`, `24h`, `7d` or `2w`, a date in UTC such as `2026-01-15`, or
              a time such as `2026-01-15T09:30:00Z`."
          required: false
          description: "The start of the period: an age such as `30m`, `24h`, `7d` or `2w`, a date in UTC such as `2026-01-15`, or
            a time such as `2026-01-15T09:30:00Z`."
          name: since
          in: query
        - schema:
            type: string
            description: Its end, in the same forms.
          required: false
          description: Its end, in the same forms.
          name: before
          in: query
        - schema:
            $ref: "#/components/schemas/UsageGrouping"
          required: false
          name: by
          in: query
        - schema:
            type: string
            maxLength: 100
            default: UTC
            description: Where the days of `by=day` begin and end, such as `Europe/Berlin`.
          required: false
          description: Where the days of `by=day` begin and end, such as `Europe/Berlin`.
          name: timezone
          in: query
        - schema:
            maximum: 1000
            type: integer
            minimum: 1
            default: 1000
            description: The most items to return.
          required: false
          description: The most items to return.
          name: limit
          in: query
        - schema:
            type: string
            maxLength: 200
            description: The `next_page_token` of the page before.
          required: false
          description: The `next_page_token` of the page before.
          name: page_token
          in: query
      responses:
        "200":
          description: Add up turns, tokens and cost for a period
          content:
            application/json:
              example:
                items:
                  - key: 3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10
                    title: Flaky test hunt
                    turns: 1
                    input_tokens: 1840
                    output_tokens: 62
                    cached_tokens: 1710
                    cost: 0.0031
                    cache_hit_share: 0.929
                next_page_token: null
                total:
                  turns: 1
                  input_tokens: 1840
                  output_tokens: 62
                  cached_tokens: 1710
                  cost: 0.0031
                  cache_hit_share: 0.929
              schema:
                $ref: "#/components/schemas/UsageReport"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/metrics:
    get:
      operationId: getMetrics
      tags:
        - server
      summary: Get metrics in Prometheus's text format
      description: Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      responses:
        "200":
          description: Get metrics in Prometheus's text format
          content:
            text/plain:
              example: |
                # TYPE chi_sessions gauge
                chi_sessions{status="running"} 2
              schema:
                type: string
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sign-in/codes:
    post:
      operationId: createSignInCode
      tags:
        - server
      summary: Make a code that signs one browser in
      description: |-
        The link is the web page's address followed by `#code=CODE`. It works once, for ten minutes.

        Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      requestBody:
        required: false
        content:
          application/json:
            example:
              scope: approve
            schema:
              $ref: "#/components/schemas/SignInCodeRequest"
      responses:
        "201":
          description: Make a code that signs one browser in
          content:
            application/json:
              example:
                code: code_5be1…
                expires_at: "2026-01-15T09:30:00.000Z"
              schema:
                $ref: "#/components/schemas/SignInCode"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "408":
          description: "`request_timeout`"
          content:
            application/problem+json:
              example:
                status: 408
                title: Request timeout
                code: request_timeout
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "413":
          description: "`too_large`"
          content:
            application/problem+json:
              example:
                status: 413
                title: Too large
                code: too_large
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/sign-in:
    post:
      operationId: signIn
      tags:
        - server
      summary: Trade a sign-in code for a token
      description: >-
        Send the code as the bearer token: it is good for this route alone, and stands in for the scope. `chi token ls`
        lists the new token and `chi token revoke` ends it.


        Needs the scope `admin`.
      security:
        - bearer: []
      x-scope: admin
      x-confined: false
      responses:
        "201":
          description: Trade a sign-in code for a token
          content:
            application/json:
              example:
                token: chi_0c4e…
                name: web-7f3a9c
                scope: admin
              schema:
                $ref: "#/components/schemas/SignedIn"
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "409":
          description: "`conflict`"
          content:
            application/problem+json:
              example:
                status: 409
                title: Conflict
                code: conflict
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: signOut
      tags:
        - server
      summary: Revoke the calling token, if signing in made it
      description: |-
        Any other token stays as it is.

        Needs the scope `read`.
      security:
        - bearer: []
      x-scope: read
      x-confined: true
      responses:
        "204":
          description: Done.
        "400":
          description: "`invalid_request`"
          content:
            application/problem+json:
              example:
                status: 400
                title: Invalid request
                code: invalid_request
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "401":
          description: "`unauthorized`"
          content:
            application/problem+json:
              example:
                status: 401
                title: Unauthorized
                code: unauthorized
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "403":
          description: "`forbidden`"
          content:
            application/problem+json:
              example:
                status: 403
                title: Forbidden
                code: forbidden
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "422":
          description: "`bad_config`"
          content:
            application/problem+json:
              example:
                status: 422
                title: Mistake in the configuration
                code: bad_config
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "503":
          description: "`unavailable`"
          content:
            application/problem+json:
              example:
                status: 503
                title: Unavailable
                code: unavailable
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
        "507":
          description: "`storage_full`"
          content:
            application/problem+json:
              example:
                status: 507
                title: Storage is full
                code: storage_full
                detail: …
              schema:
                $ref: "#/components/schemas/Problem"
x-webhooks:
  turn.ended:
    post:
      operationId: turnEnded
      summary: A turn has ended
      tags:
        - events
      description: "Sent to each URL in the config's `webhooks`, signed as Standard Webhooks describes. A session's events
        come in order and at least once: until there is a 2xx answer within 15 seconds, one is sent again, for three
        days."
      security: []
      parameters:
        - name: webhook-id
          in: header
          required: true
          description: The same in each attempt to deliver one event. Use it to drop repeats.
          schema:
            type: string
        - name: webhook-timestamp
          in: header
          required: true
          description: The time of this attempt, in seconds since 1970.
          schema:
            type: string
        - name: webhook-signature
          in: header
          required: false
          description: "`v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY`. Absent for a receiver with no secret."
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WebhookPayload"
      responses:
        2XX:
          description: Delivered.
        4XX:
          description: It is sent again, as after a 5XX.
  question.asked:
    post:
      operationId: questionAsked
      summary: A turn waits for an answer
      tags:
        - events
      description: "Sent to each URL in the config's `webhooks`, signed as Standard Webhooks describes. A session's events
        come in order and at least once: until there is a 2xx answer within 15 seconds, one is sent again, for three
        days."
      security: []
      parameters:
        - name: webhook-id
          in: header
          required: true
          description: The same in each attempt to deliver one event. Use it to drop repeats.
          schema:
            type: string
        - name: webhook-timestamp
          in: header
          required: true
          description: The time of this attempt, in seconds since 1970.
          schema:
            type: string
        - name: webhook-signature
          in: header
          required: false
          description: "`v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY`. Absent for a receiver with no secret."
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WebhookPayload"
      responses:
        2XX:
          description: Delivered.
        4XX:
          description: It is sent again, as after a 5XX.
  schedule.disabled:
    post:
      operationId: scheduleDisabled
      summary: chi has disabled a schedule
      tags:
        - events
      description: "Sent to each URL in the config's `webhooks`, signed as Standard Webhooks describes. A session's events
        come in order and at least once: until there is a 2xx answer within 15 seconds, one is sent again, for three
        days."
      security: []
      parameters:
        - name: webhook-id
          in: header
          required: true
          description: The same in each attempt to deliver one event. Use it to drop repeats.
          schema:
            type: string
        - name: webhook-timestamp
          in: header
          required: true
          description: The time of this attempt, in seconds since 1970.
          schema:
            type: string
        - name: webhook-signature
          in: header
          required: false
          description: "`v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY`. Absent for a receiver with no secret."
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ScheduleWebhookPayload"
      responses:
        2XX:
          description: Delivered.
        4XX:
          description: It is sent again, as after a 5XX.
  test:
    post:
      operationId: webhookTested
      summary: Someone has asked for a test
      tags:
        - events
      description: "Sent to each URL in the config's `webhooks`, signed as Standard Webhooks describes. A session's events
        come in order and at least once: until there is a 2xx answer within 15 seconds, one is sent again, for three
        days."
      security: []
      parameters:
        - name: webhook-id
          in: header
          required: true
          description: The same in each attempt to deliver one event. Use it to drop repeats.
          schema:
            type: string
        - name: webhook-timestamp
          in: header
          required: true
          description: The time of this attempt, in seconds since 1970.
          schema:
            type: string
        - name: webhook-signature
          in: header
          required: false
          description: "`v1,` and the base64 HMAC-SHA256 of `ID.TIMESTAMP.BODY`. Absent for a receiver with no secret."
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TestWebhookPayload"
      responses:
        2XX:
          description: Delivered.
        4XX:
          description: It is sent again, as after a 5XX.
