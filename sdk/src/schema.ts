// Generated from api/contract by `npm run generate`. Do not edit.
export interface paths {
    "/v1/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the server is up
         * @description Needs no token.
         */
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/info": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the version, features and limits
         * @description Needs the scope `read`.
         */
        get: operations["getInfo"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/ready": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Check that the server can do new work
         * @description Answers `unavailable`, with `obstacles`, while a worker is frozen, the disk is full or there is no Node to start workers with. It takes about three seconds to find a frozen worker.
         *
         *     Needs the scope `read`.
         */
        get: operations["getReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/self": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the configuration in force and the state of each host
         * @description Needs the scope `admin`.
         */
        get: operations["getSelf"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/models": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List each host's models
         * @description Needs the scope `read`.
         */
        get: operations["listModels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List sessions, last updated first
         * @description Needs the scope `read`.
         */
        get: operations["listSessions"];
        put?: never;
        /**
         * Create a session
         * @description With a `prompt` and `wait`, one request creates the session, runs a turn and returns the answer.
         *
         *     Needs the scope `send`.
         */
        post: operations["createSession"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a session
         * @description Needs the scope `read`.
         */
        get: operations["getSession"];
        put?: never;
        post?: never;
        /**
         * Delete a session for good
         * @description Its worktree goes with it, unless another session works there.
         *
         *     Needs the scope `admin`.
         */
        delete: operations["deleteSession"];
        options?: never;
        head?: never;
        /**
         * Change a session's title, model or other settings
         * @description A running turn uses the new settings from its next step. A parent can only tighten `parent_answers`.
         *
         *     Needs the scope `send`.
         */
        patch: operations["updateSession"];
        trace?: never;
    };
    "/v1/sessions/{id}/fork": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Copy a session's finished turns into a new session
         * @description Needs the scope `send`.
         */
        post: operations["forkSession"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a session's tokens, speed and cost
         * @description Needs the scope `read`.
         */
        get: operations["getSessionStats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/commands": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the slash commands that every session takes
         * @description Needs the scope `read`.
         */
        get: operations["listBuiltInCommands"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/commands": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the slash commands that a session takes
         * @description Needs the scope `read`.
         */
        get: operations["listCommands"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/prune": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Delete old sessions
         * @description Sessions that are live, archived, have work waiting or have unsaved work in a worktree are always kept.
         *
         *     Needs the scope `admin`.
         */
        post: operations["pruneSessions"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/restart": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a session to a fresh worker on the installed version
         * @description Refused while anything would be lost. If the new version does not boot, the old worker stays.
         *
         *     Needs the scope `admin`.
         */
        post: operations["restartSession"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop a session
         * @description Running and queued turns end as `stopped`, as do its tasks and reminders. A later send wakes it.
         *
         *     Needs the scope `send`.
         */
        post: operations["stopSession"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/questions/{question_id}/answer": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer a question, an approval or the offer to continue
         * @description The first answer wins. Allowing an approval needs the scope `approve`.
         *
         *     Needs the scope `send`.
         */
        post: operations["answerQuestion"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/turns/{turn_id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cancel a running turn, or withdraw a queued one
         * @description The queue goes on. A turn that has already ended is returned as it is.
         *
         *     Needs the scope `send`.
         */
        post: operations["cancelTurn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/busy": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Ask whether a message would have to wait
         * @description Needs the scope `read`.
         */
        get: operations["getBusy"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/turns/{turn_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a turn
         * @description Needs the scope `read`.
         */
        get: operations["getTurn"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/turns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a session's turns, queued ones too
         * @description Needs the scope `read`.
         */
        get: operations["listTurns"];
        put?: never;
        /**
         * Send a message
         * @description To an idle session it starts a turn. Otherwise `steer` (the default) joins the running turn at its next step, `cut` stops the current generation first, and `queue` is a turn of its own afterwards. A message with images or an `output_schema` is always queued, as is one with a `budget` or `until`. `!CMD` needs the scope `approve`.
         *
         *     Needs the scope `send`.
         */
        post: operations["sendTurn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/wait/prepare": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Get the point to wait from
         * @description Needs the scope `read`.
         */
        post: operations["prepareWait"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/wait": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Wait for a turn's ending or a question
         * @description Returns the named turn's ending, however old (with no `turn_id`, the first ending after `cursor`); else any question that is open; else it blocks. When time runs out the status is `running`. Hanging up cancels nothing.
         *
         *     Needs the scope `read`.
         */
        get: operations["waitForOutcome"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/notes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Leave context for the next turn, without starting one
         * @description Needs the scope `send`.
         */
        post: operations["addNote"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/images/{image_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download an image
         * @description The content type is the image's own.
         *
         *     Needs the scope `read`.
         */
        get: operations["getImage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/outputs/{output_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download the whole of a tool output that was cut
         * @description Needs the scope `read`.
         */
        get: operations["getOutput"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the conversation
         * @description Messages that were compacted or forgotten are listed whole. Those of a rolled-back turn are not.
         *
         *     Needs the scope `read`.
         */
        get: operations["listMessages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/images": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Upload an image for a later message
         * @description PNG, JPEG, GIF, WebP, BMP, TIFF or HEIC, told by content, under any content type or as a multipart file. It is turned upright, scaled and converted.
         *
         *     Needs the scope `send`.
         */
        post: operations["uploadImage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a session's events
         * @description Needs the scope `read`.
         */
        get: operations["listEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow a session's events
         * @description Server-sent events: the log after a point, then live. `id:` is the event's `seq` and `event:` its `type`. The header `Last-Event-ID` wins over `after`. The answer's `Chi-Cursor` header is the starting point.
         *
         *     Needs the scope `read`.
         */
        get: operations["streamEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow the status of all sessions
         * @description Server-sent events, with no replay: subscribe first, then list the sessions.
         *
         *     Needs the scope `read`.
         */
        get: operations["streamSessionChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/wait/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow a turn until its outcome
         * @description `waitForOutcome` with no time limit, as server-sent events: those of `streamEvents`, then one `outcome`, and the stream ends. If it ends without one, ask again with `Last-Event-ID`, which wins over `after`.
         *
         *     Needs the scope `read`.
         */
        get: operations["streamWait"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a test message to the config's webhooks
         * @description Each receiver gets one attempt, whatever its `events` are.
         *
         *     Needs the scope `admin`.
         */
        post: operations["testWebhooks"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/guardrails/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Explain what the guardrails say to a shell command
         * @description Runs nothing.
         *
         *     Needs the scope `read`.
         */
        post: operations["checkCommand"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/trust": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Show what a project asks to be trusted with
         * @description Needs the scope `approve`.
         */
        get: operations["getTrust"];
        /**
         * Trust a project's MCP servers and outside files, as they are now
         * @description Only a person may: a caller that acts as another agent is refused.
         *
         *     Needs the scope `approve`.
         */
        put: operations["trustProject"];
        post?: never;
        /**
         * Take back all trust in a project
         * @description Needs the scope `approve`.
         */
        delete: operations["revokeTrust"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/reminders/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Cancel a reminder
         * @description Needs the scope `send`.
         */
        delete: operations["cancelReminder"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/tasks/{task_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a background task
         * @description Needs the scope `read`.
         */
        get: operations["getTask"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/tasks/{task_id}/output": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read what a background task has printed so far
         * @description To follow a running task, add the bytes that you have received to `offset` and ask again.
         *
         *     Needs the scope `read`.
         */
        get: operations["getTaskOutput"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/reminders": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a session's reminders
         * @description Needs the scope `read`.
         */
        get: operations["listReminders"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/tasks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a session's background tasks, oldest first
         * @description Needs the scope `read`.
         */
        get: operations["listTasks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/tasks/{task_id}/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop a background task
         * @description Ends it and its children, and leaves the model a note. A task that has ended is returned as it is.
         *
         *     Needs the scope `send`.
         */
        post: operations["stopTask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List schedules, oldest first
         * @description Needs the scope `read`.
         */
        get: operations["listSchedules"];
        put?: never;
        /**
         * Create a schedule
         * @description Give `cron` or `at`, and `session` or `session_id`. It has the rights of the calling token, and ends when that is revoked.
         *
         *     Needs the scope `send`.
         */
        post: operations["createSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a schedule
         * @description Needs the scope `read`.
         */
        get: operations["getSchedule"];
        put?: never;
        post?: never;
        /**
         * Delete a schedule and its list of runs
         * @description The sessions that it started stay, and a job that is running goes on.
         *
         *     Needs the scope `send`.
         */
        delete: operations["deleteSchedule"];
        options?: never;
        head?: never;
        /**
         * Change, enable or disable a schedule
         * @description To change what it runs, a token needs at least the scope of the one that made it.
         *
         *     Needs the scope `send`.
         */
        patch: operations["updateSchedule"];
        trace?: never;
    };
    "/v1/schedules/{id}/runs/{number}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a run, or wait for it
         * @description Needs the scope `read`.
         */
        get: operations["getScheduleRun"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules/{id}/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a schedule's runs
         * @description Needs the scope `read`.
         */
        get: operations["listScheduleRuns"];
        put?: never;
        /**
         * Run a schedule now
         * @description Its `if` applies. It may be disabled, and its due times stay as they are.
         *
         *     Needs the scope `send`.
         */
        post: operations["runSchedule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a memory
         * @description Without a `scope`, the project's comes first.
         *
         *     Needs the scope `read`.
         */
        get: operations["getMemory"];
        put?: never;
        post?: never;
        /**
         * Move a memory and its overlays to the trash
         * @description A name that is in both scopes needs a `scope`. A bundle's memory is refused.
         *
         *     Needs the scope `approve`.
         */
        delete: operations["removeMemory"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List memories
         * @description The project's first, each scope by name.
         *
         *     Needs the scope `read`.
         */
        get: operations["listMemories"];
        put?: never;
        /**
         * Save a memory, or its description
         * @description Replaces one of the same name and scope. Sessions that start afterwards have it in their index.
         *
         *     Needs the scope `approve`.
         */
        post: operations["writeMemory"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/mcp/login/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Finish signing in to an MCP server
         * @description The tokens stay on the server's machine, and no route shows them.
         *
         *     Needs the scope `approve`.
         */
        post: operations["finishMcpLogin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/mcp/logout": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Forget the sign-in to an MCP server
         * @description Needs the scope `approve`.
         */
        post: operations["logoutMcp"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/mcp/login": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Get the link that signs in to an MCP server
         * @description It replaces any earlier link for that server. `finishMcpLogin` comes next.
         *
         *     Needs the scope `approve`.
         */
        post: operations["startMcpLogin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/diff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Show all that a session has changed
         * @description With a worktree, that is its base commit against its files as they are. Without, it is the sum of its turns' own changes, less what was rolled back.
         *
         *     Needs the scope `read`.
         */
        get: operations["getSessionDiff"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/turns/{turn_id}/diff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Show what a turn changed in its repository
         * @description By tool or by command, and so far if the turn still runs. A turn that may have changed files which were not recorded, as by a command outside git, is a `conflict` with the reason `no_snapshot`.
         *
         *     Needs the scope `read`.
         */
        get: operations["getTurnDiff"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/files/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download a file from the session's folder
         * @description The file must be inside the session's folder, outside `.git`, no secret file, and one that the guardrails and the session's sandbox would allow unasked. Any other is `forbidden`.
         *
         *     Needs the scope `send`.
         */
        get: operations["downloadFile"];
        /**
         * Create or replace a file in the session's folder
         * @description The body is the file itself, of at most 4 GiB. It appears whole or not at all, with any missing folders, and a file that it replaces keeps its permissions. The file must be inside the session's folder, outside `.git`, no secret file, and one that the guardrails and the session's sandbox would allow unasked. Any other is `forbidden`.
         *
         *     Needs the scope `send`.
         */
        put: operations["uploadFile"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/branch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Name the git branch that is checked out in a folder
         * @description A session with a worktree has its branch in `worktree`.
         *
         *     Needs the scope `send`.
         */
        get: operations["getBranch"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/files": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a folder of the session's, or search it for a file
         * @description Entries come in the order of their names, and matches with the best first.
         *
         *     Needs the scope `send`.
         */
        get: operations["listFiles"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/files": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List or search a folder that has no session yet
         * @description It gives what the caller's new session in `dir` would.
         *
         *     Needs the scope `send`.
         */
        get: operations["listFolderFiles"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/folders": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the folders in which a session may start
         * @description Hidden folders are left out. Without `path`, it gives the places to start from: a confined token's folders, else `server.allowed_dirs`, else the home folder and `/`.
         *
         *     Needs the scope `send`.
         */
        get: operations["listFolders"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/attachments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Upload a file for a later message
         * @description The body is the file itself, of at most 4 GiB. It is kept with the session, outside its folder. A message takes its id in `files`. The same name and content give the same id, so a repeat is harmless.
         *
         *     Needs the scope `send`.
         */
        post: operations["uploadAttachment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/bundle": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download a session's commits as a git bundle
         * @description Uncommitted work is one last commit, without any untracked secret file. The bundle's `HEAD` is the newest commit. Nothing changes in the session's repository.
         *
         *     Needs the scope `send`.
         */
        get: operations["getBundle"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/merge-bundle": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download the changed files, before and after, for a three-way merge
         * @description A git bundle that needs no other commit. Its `HEAD` holds the files that the patch touches as the patch leaves them, and the parent of that holds them as they were.
         *
         *     Needs the scope `send`.
         */
        get: operations["getMergeBundle"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/patch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download all that a session has changed, as a patch for `git apply`
         * @description It is exact, holds binary files, and is never cut. Its paths start at the top of the repository. An untracked secret file is left out.
         *
         *     Needs the scope `send`.
         */
        get: operations["getPatch"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download a session as a file that can be imported
         * @description One JSON document, with every event, image and long output. It is declared as bytes, so that a generated client passes it on without dropping fields that it does not know.
         *
         *     Needs the scope `read`.
         */
        get: operations["exportSession"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/transcript": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download the conversation as Markdown
         * @description Needs the scope `read`.
         */
        get: operations["getTranscript"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import an exported session, or a session file of the samagotchi gem
         * @description The body is the file, of at most 128 MiB. The session keeps its id. Nothing runs: turns, tasks and reminders that were under way are ended.
         *
         *     Needs the scope `admin`.
         */
        post: operations["importSession"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Add up turns, tokens and cost for a period
         * @description Each request to a model counts once, in the session that made it: delegates, recaps and compactions too. What a fork or an import copied does not count, nor does a deleted session.
         *
         *     Needs the scope `read`.
         */
        get: operations["getUsage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get metrics in Prometheus's text format
         * @description Needs the scope `read`.
         */
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sign-in/codes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a code that signs one browser in
         * @description The link is the web page's address followed by `#code=CODE`. It works once, for ten minutes.
         *
         *     Needs the scope `admin`.
         */
        post: operations["createSignInCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sign-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Trade a sign-in code for a token
         * @description Send the code as the bearer token: it is good for this route alone, and stands in for the scope. `chi token ls` lists the new token and `chi token revoke` ends it.
         *
         *     Needs the scope `admin`.
         */
        post: operations["signIn"];
        /**
         * Revoke the calling token, if signing in made it
         * @description Any other token stays as it is.
         *
         *     Needs the scope `read`.
         */
        delete: operations["signOut"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        SessionCreatedEvent: {
            /** @enum {string} */
            type: "session.created";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            /** Format: int64 */
            format: number;
            session_id: string;
            dir: string;
            setup: components["schemas"]["SessionSetup"];
            parent_id?: string;
            continues?: string;
            forked_from?: string;
        };
        Sender: {
            /** @description The name of the token that acted; `local` for a command on the server's machine. */
            token: string;
            scope: string;
            /** @description It acted as another agent, not as the person. */
            parent: boolean;
            /** @description The token's id, if it is a confined token. */
            confined?: string;
        };
        /** @description Hashes of an idempotency key and of its request. */
        Receipt: {
            key: string;
            request: string;
        };
        SessionSetup: {
            title?: string;
            /** @description Written by the model; shown while there is no `title`. */
            auto_title?: string;
            model?: string;
            /** @description The alias by which the model was chosen; empty for none. */
            model_alias?: string;
            /** @description The thinking level. Known values: `default`, `off`, `low`, `medium`, `high`. */
            thinking?: string;
            archived?: boolean;
            metadata?: {
                [key: string]: unknown;
            };
            /** @description The session's own level. Known values: `hard`, `standard`, `soft`. */
            parent_answers?: string;
            /** @description How old tool outputs are dropped. Known values: `none`, `stale`, `forget`. */
            llm_context?: string;
            /** @description When dropping them reaches the prompt. Known values: `payoff`, `next_request`, `turn_end`. */
            llm_context_apply?: string;
            /**
             * Format: int64
             * @description A context size to stay under. 0 is the window.
             */
            llm_context_budget_tokens?: number;
            /** @description What must stay in the model's context. */
            pins?: string[];
            toolkit?: string;
            tools?: string[];
            no_tools?: string[];
            /** @description Text that is added to the session's system prompt. */
            instructions?: string;
            /** @description Tools that the caller runs. A call is a question of the kind `tool_call`. */
            client_tools?: components["schemas"]["ClientTool"][];
            settings?: {
                [key: string]: unknown;
            };
            memories?: string[];
            muted_memories?: string[];
            used_memories?: string[];
            recap?: string;
            continued_by?: string;
            plugin_commands?: components["schemas"]["SlashCommand"][];
            /**
             * Format: int64
             * @description The seconds for which a turn may pause. Absent means 0.
             */
            wait_out?: number;
            /** @description What becomes of a question. Absent means `wait`. Known values: `wait`, `deny`. */
            on_ask?: string;
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description Absent when the session has no sandbox. Known values: `off`, `workspace`, `read_only`. */
            sandbox?: string;
            /** @description The hosts that its sandbox may reach. */
            sandbox_hosts?: string[];
            worktree?: components["schemas"]["Worktree"];
            /** @description Its own MCP servers, by name. */
            mcp_servers?: {
                [key: string]: components["schemas"]["McpServerSummary"];
            };
            schedule?: components["schemas"]["ScheduleMark"];
            token_limits?: components["schemas"]["TokenLimits"];
            /** @description The confined token that made it, and may reach it. */
            owner_token_id?: string;
        };
        ClientTool: {
            name: string;
            /** @description Tells the model what it does, and when to call it. */
            description: string;
            /** @description A JSON Schema of type `object`, which a call's arguments must meet. */
            parameters?: {
                [key: string]: unknown;
            };
        };
        /**
         * @example {
         *       "name": "title",
         *       "usage": "/title [TEXT]",
         *       "summary": "Show or set the title"
         *     }
         */
        SlashCommand: {
            /** @description Without the slash. */
            name: string;
            usage: string;
            summary: string;
        };
        /** @description What one turn may spend, together with its delegates. It then ends as `limit`. */
        Budget: {
            /**
             * Format: double
             * @description In the currency of the model's configured price.
             */
            cost?: number;
            /**
             * Format: int64
             * @description Input and output tokens, summed over all requests.
             */
            tokens?: number;
            /**
             * Format: int64
             * @description Replies from the model.
             */
            steps?: number;
            /**
             * Format: double
             * @description From the turn's start, pauses included.
             */
            seconds?: number;
        };
        /** @description A git worktree that chi made for a session. */
        Worktree: {
            /** @description The top of the worktree, on the server's machine. */
            path: string;
            /** @description The branch that was checked out when it was made. */
            branch: string;
            /** @description The id of the commit that the session's work starts from. */
            base: string;
            /** @description The top of the checkout that it was made from. */
            repository: string;
        };
        /**
         * @example {
         *       "type": "http"
         *     }
         */
        McpServerSummary: {
            /** @description `stdio` or `http`. */
            type: string;
        };
        /** @description The run of a schedule that started this. */
        ScheduleMark: {
            id: string;
            name: string;
            /**
             * Format: int64
             * @description The run's number.
             */
            run: number;
            /** @description It only runs the schedule's `if`, in a session that is deleted afterwards. */
            condition?: boolean;
        };
        /** @description What the sessions of a confined token are held to. */
        TokenLimits: {
            /** @description The token's name. */
            token: string;
            /** @description Tells the token from a later one of the same name. It is no secret. */
            token_id: string;
            /** @description The folders in which its sessions may work. */
            dirs: string[];
            /** @description The hosts that their sandboxes may reach. */
            hosts: string[];
            /**
             * Format: double
             * @description What they may spend together in one day, in UTC.
             */
            daily_cost?: number;
            /** @description The config's MCP servers that they may use. */
            mcp_servers: string[];
        };
        SessionUpdatedEvent: {
            /** @enum {string} */
            type: "session.updated";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            setup: components["schemas"]["SessionSetup"];
        };
        SessionStoppedEvent: {
            /** @enum {string} */
            type: "session.stopped";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
        };
        RestartRequestedEvent: {
            /** @enum {string} */
            type: "restart.requested";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
        };
        RestartFinishedEvent: {
            /** @enum {string} */
            type: "restart.finished";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            from_version: string;
            version: string;
            /** @description Why there is no answer. */
            detail?: string;
        };
        TurnQueuedEvent: {
            /** @enum {string} */
            type: "turn.queued";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            schedule?: components["schemas"]["ScheduleMark"];
            output_schema?: {
                [key: string]: unknown;
            };
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description The message is a slash command or `!CMD`, not text for the model. */
            is_command?: boolean;
            message: components["schemas"]["Message"];
        };
        Message: {
            id: string;
            /** @description Who speaks. Known values: `user`, `assistant`, `tool`. */
            role: string;
            /** @description Set on a user message that is not a turn's prompt. Known values: `steer`, `note`, `turn_note`, `summary`, `shell`, `report`, `reminder`. */
            kind?: string;
            text: string;
            /** @description Where a note came from, or the sender's `client_id`. */
            source?: string;
            images?: components["schemas"]["Image"][];
            files?: components["schemas"]["AttachedFile"][];
            reasoning?: string;
            tool_calls?: components["schemas"]["ToolCall"][];
            /** @description The model was stopped before it finished this message. */
            interrupted?: boolean;
            /** @description The model that wrote it, as `host:model`. */
            model?: string;
            /** @description The model that the host says it used, where that is not the name asked for. */
            served_model?: string;
            /** @description Changes with the config's settings that shape a request's prefix. */
            settings_hash?: string;
            usage?: components["schemas"]["Usage"];
            timing?: components["schemas"]["Timing"];
            /** @description Opaque data that the host wants back, such as signed thinking. */
            host_data?: {
                [key: string]: unknown;
            };
            tool_call_id?: string;
            tool_name?: string;
            /** @description How the call ended. Known values: `ok`, `error`, `denied`, `canceled`, `unknown`. */
            tool_status?: string;
            /** @description What a file tool changed, as a unified diff. The model is not sent it. */
            diff?: string;
            /** @description Names the whole output, when `text` is a cut of it. */
            output_id?: string;
        };
        /**
         * @example {
         *       "id": "9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c",
         *       "mime": "image/png",
         *       "width": 800,
         *       "height": 600,
         *       "bytes": 48211,
         *       "name": "shot.png"
         *     }
         */
        Image: {
            /** @description The SHA-256 of the stored bytes. */
            id: string;
            mime: string;
            /** Format: int64 */
            width: number;
            /** Format: int64 */
            height: number;
            /** Format: int64 */
            bytes: number;
            name: string;
        };
        /** @description An attachment, as a message holds it. */
        AttachedFile: {
            id: string;
            name: string;
            /** Format: int64 */
            bytes: number;
            sha256: string;
            /** @description Where the model is told to read it, on the server's machine. */
            path: string;
        };
        ToolCall: {
            /** @description Unique within the session. */
            id: string;
            name: string;
            arguments: {
                [key: string]: unknown;
            };
            /** @description Why the arguments could not be read. Such a call is never run. */
            error?: string;
        };
        Usage: {
            /**
             * Format: int64
             * @description The whole prompt, cached tokens included.
             */
            input_tokens: number;
            /** Format: int64 */
            output_tokens: number;
            /**
             * Format: int64
             * @description The part of the prompt that the host read from its cache.
             */
            cached_tokens: number;
            /**
             * Format: double
             * @description In the currency of the configured prices, where there are any.
             */
            cost?: number;
        };
        /** @description Measured from the start of the request that succeeded. */
        Timing: {
            /** Format: int64 */
            first_token_ms: number;
            /** Format: int64 */
            total_ms: number;
        };
        TurnStartedEvent: {
            /** @enum {string} */
            type: "turn.started";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            schedule?: components["schemas"]["ScheduleMark"];
            output_schema?: {
                [key: string]: unknown;
            };
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description The message is a slash command or `!CMD`, not text for the model. */
            is_command?: boolean;
            message_id: string;
        };
        TurnResumedEvent: {
            /** @enum {string} */
            type: "turn.resumed";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
        };
        TurnChangedFilesEvent: {
            /** @enum {string} */
            type: "turn.changed_files";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            snapshot: {
                [key: string]: unknown;
            };
        };
        TurnEndedEvent: {
            /** @enum {string} */
            type: "turn.ended";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            /** @description How the turn ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`, `stopped`, `command`. */
            status: string;
            /** @description The answer, or a command's output. */
            text?: string;
            /** @description With an `output_schema`: the answer as a value that is valid against it. */
            output?: unknown;
            /** @description Why there is no answer. */
            detail?: string;
            error?: components["schemas"]["TurnError"];
            /** @description What was refused for want of a person. */
            denied?: components["schemas"]["Denial"][];
            check?: components["schemas"]["Check"];
            usage?: components["schemas"]["Usage"];
            /** @description What went wrong on the way, such as a plugin that did not load. */
            warnings?: string[];
            schedule?: components["schemas"]["ScheduleMark"];
        };
        /** @description Set on every ending but `answered` and `command`. */
        TurnError: {
            /** @description What went wrong. It may also be a problem's code. Known values: `rate_limited`, `quota`, `auth`, `host_down`, `host_misconfigured`, `timeout`, `context_overflow`, `bad_request`, `bad_reply`, `budget`, `check_failed`, `step_limit`, `invalid_output`, `output_limit`, `repetition`, `no_answer`, `canceled`, `stopped`, `worker_gone`, `internal`, `unknown`. */
            code: string;
            /** @description Whether the same message may work later, with no change. */
            retryable: boolean;
            /** @description The model's host, when the failure was there. */
            host?: string;
        };
        /** @description A question that `on_ask: deny` refused. */
        Denial: {
            /** @description What would have been asked. Known values: `question`, `approval`, `continue`. */
            kind: string;
            /** @description The question in words, cut if it is long. */
            text: string;
            tool?: string;
            command?: string;
            paths?: string[];
            rule?: string;
            /** @description The delegate that would have asked. */
            session_id?: string;
        };
        /** @description The last result of a turn's `until` command. */
        Check: {
            passed: boolean;
            /**
             * Format: int64
             * @description How many times it has run in this turn.
             */
            rounds: number;
            /** @description What it printed the last time, cut as a tool's output is. */
            output: string;
        };
        CommandStartedEvent: {
            /** @enum {string} */
            type: "command.started";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            message: components["schemas"]["Message"];
        };
        MessageQueuedEvent: {
            /** @enum {string} */
            type: "message.queued";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            message: components["schemas"]["Message"];
            cut?: boolean;
        };
        MessageAddedEvent: {
            /** @enum {string} */
            type: "message.added";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            message: components["schemas"]["Message"];
            /** Format: int64 */
            window_tokens?: number;
        };
        ToolStartedEvent: {
            /** @enum {string} */
            type: "tool.started";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            call: components["schemas"]["ToolCall"];
        };
        ToolFinishedEvent: {
            /** @enum {string} */
            type: "tool.finished";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            message: components["schemas"]["Message"];
            seen?: components["schemas"]["FileSighting"];
        };
        /** @description A file as a tool showed it or left it. */
        FileSighting: {
            /** @description Relative to the session's folder, when it is inside it. */
            path: string;
            /** @description The SHA-256 of the file after the call. */
            version: string;
            /** @description How the model came to know it. Known values: `read`, `write`, `edit`. */
            by: string;
            /**
             * Format: int64
             * @description The first line that a read showed.
             */
            first_line?: number;
            /**
             * Format: int64
             * @description The last, unless the read reached the end.
             */
            last_line?: number;
            /** @description The SHA-256 before an edit. */
            previous_version?: string;
            /**
             * Format: int64
             * @description The first line whose number an edit changed.
             */
            moved_from?: number;
        };
        QuestionAskedEvent: {
            /** @enum {string} */
            type: "question.asked";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            question: components["schemas"]["Question"];
            asked_by: string;
        };
        Question: {
            id: string;
            turn_id: string;
            /** @description What is asked. Known values: `question`, `approval`, `continue`, `tool_call`. */
            kind: string;
            text: string;
            header?: string;
            /** @description Labels. An approval's first option allows once and its last denies. */
            options: string[];
            effects: string[];
            /** @description For a guardrail's approval, the scope of each option that allows, by its index. */
            scopes?: string[];
            /** @description The options that this caller may choose. */
            allowed_options: string[];
            multi_select: boolean;
            allow_freeform: boolean;
            /** @description No parent may allow this, at any `parent_answers` level. */
            person_only?: boolean;
            approval?: components["schemas"]["Approval"];
            call?: components["schemas"]["ClientToolCall"];
            /** @description The delegate session that asks. */
            relayed_from?: string;
        };
        /** @description What an approval is about. The question's `text` says the same in words. */
        Approval: {
            tool: string;
            command?: string;
            /** @description Where the command would run, if not in the session's folder. */
            cwd?: string;
            paths?: string[];
            /** @description The diff of a file change, or the arguments of another tool. */
            preview?: string;
            rule: string;
            reason: string;
        };
        /** @description The call that a `tool_call` asks for. Its arguments meet the tool's schema. */
        ClientToolCall: {
            name: string;
            arguments: {
                [key: string]: unknown;
            };
        };
        QuestionAnsweredEvent: {
            /** @enum {string} */
            type: "question.answered";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            question_id: string;
            answer: components["schemas"]["Answer"];
        };
        /**
         * @example {
         *       "options": [
         *         "Allow once"
         *       ]
         *     }
         */
        Answer: {
            /** @description Labels of the chosen options. */
            options?: string[];
            /** @description A free answer, a tool call's result, or the reason for a denial or a stop. */
            text?: string;
            /** @description The tool call failed, and `text` says why. */
            is_error?: boolean;
            /** @description Decline to answer. An approval is then denied. */
            dismiss?: boolean;
        };
        QuestionWithdrawnEvent: {
            /** @enum {string} */
            type: "question.withdrawn";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            question_id: string;
        };
        NoticeEvent: {
            /** @enum {string} */
            type: "notice";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            code: string;
            text: string;
            /** @description How urgent it is. Known values: `info`, `warn`. */
            level: string;
        };
        CardEvent: {
            /** @enum {string} */
            type: "card";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            card: components["schemas"]["Card"];
        };
        Card: {
            /** @description A later card with the same id replaces this one. */
            id: string;
            /** @description Empty when the card only takes its namesake away. */
            title: string;
            /** @description Markdown. */
            body: string;
            /** @description How urgent it is. Known values: `info`, `warn`. */
            level: string;
            /** @description Each `command` is a prompt to send with `commands: true`. */
            actions: components["schemas"]["CardAction"][];
        };
        CardAction: {
            label: string;
            command: string;
        };
        UsageAddedEvent: {
            /** @enum {string} */
            type: "usage.added";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            /** @description What the model was asked for. Known values: `recap`, `plugin`. */
            reason: string;
            usage: components["schemas"]["Usage"];
            /** @description The model that was asked, as `host:model`. */
            model?: string;
        };
        TurnPausedEvent: {
            /** @enum {string} */
            type: "turn.paused";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            /**
             * Format: date-time
             * @description When the model will be asked again.
             */
            paused_until: string;
            /** @description What the turn waits out, as in an Outcome's `error`. */
            code: string;
            host?: string;
        };
        TurnUnpausedEvent: {
            /** @enum {string} */
            type: "turn.unpaused";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
        };
        ContextPreparedEvent: {
            /** @enum {string} */
            type: "context.prepared";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            system: string;
            tools: components["schemas"]["ToolSpec"][];
        };
        /** @description A tool as the model is told of it; `parameters` is a JSON Schema. */
        ToolSpec: {
            name: string;
            description: string;
            parameters: {
                [key: string]: unknown;
            };
        };
        ContextRewrittenEvent: {
            /** @enum {string} */
            type: "context.rewritten";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            /** @description Why the next request does not extend the last. Known values: `model`, `thinking`, `tools`, `images`, `stale`, `forget`, `compaction`, `rollback`, `redo`, `folder`, `repair`, `host`, `config`. */
            reason: string;
            stubs?: components["schemas"]["Stub"][];
            /** @description Stands for the messages before `keep_from`. */
            summary?: components["schemas"]["Message"];
            /** @description The first message that stays; with none, only the summary does. */
            keep_from?: string;
            /** @description The conversation is again as it was before this turn. */
            before_turn?: string;
            /** @description The messages of this turn, which was rolled back, are at the end again. */
            redone_turn?: string;
            /**
             * Format: int64
             * @description An estimate of the context's new size.
             */
            used_tokens?: number;
        };
        /** @description What the model sees in place of a message's text, reasoning and images. */
        Stub: {
            message_id: string;
            text: string;
        };
        PlanUpdatedEvent: {
            /** @enum {string} */
            type: "plan.updated";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            /** @description The whole plan. Empty clears it. */
            plan: components["schemas"]["PlanStep"][];
        };
        /**
         * @description One step of the plan that the model keeps.
         * @example {
         *       "step": "Write a failing test",
         *       "status": "in_progress"
         *     }
         */
        PlanStep: {
            step: string;
            /** @description How far the step is. Known values: `pending`, `in_progress`, `completed`. */
            status: string;
        };
        TaskStartedEvent: {
            /** @enum {string} */
            type: "task.started";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            task: components["schemas"]["Task"];
        };
        /**
         * @example {
         *       "id": "k_1",
         *       "command": "make",
         *       "cwd": "/srv/app",
         *       "status": "running",
         *       "output_path": "/…/k_1",
         *       "started_at": "2026-01-15T09:30:00.000Z"
         *     }
         */
        Task: {
            id: string;
            command: string;
            cwd: string;
            /** @description `lost` means that its worker died. Known values: `running`, `exited`, `stopped`, `lost`. */
            status: string;
            exit_code?: number;
            /** @description The signal that ended it, when it has no exit code. */
            signal?: string;
            /** @description On the server's machine. */
            output_path: string;
            /** Format: date-time */
            started_at: string;
            /** Format: date-time */
            ended_at?: string;
            /** @description Its ending has been passed on to the model, or needs not be. */
            reported?: boolean;
        };
        TaskEndedEvent: {
            /** @enum {string} */
            type: "task.ended";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            task: components["schemas"]["Task"];
        };
        TaskReportedEvent: {
            /** @enum {string} */
            type: "task.reported";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            task_id: string;
        };
        ReminderSetEvent: {
            /** @enum {string} */
            type: "reminder.set";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            reminder: components["schemas"]["Reminder"];
        };
        /**
         * @example {
         *       "name": "ci",
         *       "description": "Check the build",
         *       "interval_minutes": 10,
         *       "due_at": "2026-01-15T09:30:00.000Z"
         *     }
         */
        Reminder: {
            name: string;
            description: string;
            /** Format: int64 */
            interval_minutes: number;
            /** Format: date-time */
            due_at: string;
        };
        ReminderCanceledEvent: {
            /** @enum {string} */
            type: "reminder.canceled";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            name: string;
        };
        DelegateStartedEvent: {
            /** @enum {string} */
            type: "delegate.started";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            delegation: components["schemas"]["Delegation"];
        };
        /**
         * @example {
         *       "session_id": "7d1e…",
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "call_id": "a1b2c3d4e"
         *     }
         */
        Delegation: {
            /** @description The child session. */
            session_id: string;
            /** @description The child's turn that does the job. */
            turn_id: string;
            /** @description The parent's tool call that asked for it. */
            call_id: string;
            /** @description The parent's tool call whose result carries the reply. */
            collected_by?: string;
        };
        DelegateAskedEvent: {
            /** @enum {string} */
            type: "delegate.asked";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            delegation: components["schemas"]["Delegation"];
        };
        DelegateReportedEvent: {
            /** @enum {string} */
            type: "delegate.reported";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            delegation: components["schemas"]["Delegation"];
        };
        QuestionDeniedEvent: {
            /** @enum {string} */
            type: "question.denied";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            denial: components["schemas"]["Denial"];
            asked_by: string;
        };
        CheckStartedEvent: {
            /** @enum {string} */
            type: "check.started";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            until: string;
            text?: string;
            output?: unknown;
        };
        CheckFinishedEvent: {
            /** @enum {string} */
            type: "check.finished";
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            check: components["schemas"]["Check"];
        };
        MessageDeltaEvent: {
            /** @enum {string} */
            type: "message.delta";
            turn_id: string;
            message_id: string;
            /** @description Which part of the message grows. Known values: `text`, `reasoning`. */
            channel: string;
            /**
             * Format: int64
             * @description UTF-16 code units already sent on this channel. 0 replaces the text so far.
             */
            offset: number;
            text: string;
        };
        /**
         * @description `x-variants` lists each type's own fields. Only `message.delta` has no `seq` and no `at`.
         * @example {
         *       "seq": 9,
         *       "type": "turn.ended",
         *       "at": "2026-01-15T09:30:00.000Z",
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "status": "answered",
         *       "text": "All 12 tests pass."
         *     }
         */
        Event: {
            /** Format: int64 */
            seq?: number;
            /** Format: date-time */
            at?: string;
            turn_id?: string;
            by?: components["schemas"]["Sender"];
            receipt?: components["schemas"]["Receipt"];
            /** Format: int64 */
            format?: number;
            session_id?: string;
            dir?: string;
            setup?: components["schemas"]["SessionSetup"];
            parent_id?: string;
            continues?: string;
            forked_from?: string;
            from_version?: string;
            version?: string;
            /** @description Why there is no answer. */
            detail?: string;
            schedule?: components["schemas"]["ScheduleMark"];
            output_schema?: {
                [key: string]: unknown;
            };
            budget?: components["schemas"]["Budget"];
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description The message is a slash command or `!CMD`, not text for the model. */
            is_command?: boolean;
            message?: components["schemas"]["Message"];
            message_id?: string;
            snapshot?: {
                [key: string]: unknown;
            };
            /** @description How the turn ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`, `stopped`, `command`. */
            status?: string;
            text?: string;
            output?: unknown;
            error?: components["schemas"]["TurnError"];
            /** @description What was refused for want of a person. */
            denied?: components["schemas"]["Denial"][];
            check?: components["schemas"]["Check"];
            usage?: components["schemas"]["Usage"];
            /** @description What went wrong on the way, such as a plugin that did not load. */
            warnings?: string[];
            cut?: boolean;
            /** Format: int64 */
            window_tokens?: number;
            call?: components["schemas"]["ToolCall"];
            seen?: components["schemas"]["FileSighting"];
            question?: components["schemas"]["Question"];
            asked_by?: string;
            question_id?: string;
            answer?: components["schemas"]["Answer"];
            /** @description What the turn waits out, as in an Outcome's `error`. */
            code?: string;
            /** @description How urgent it is. Known values: `info`, `warn`. */
            level?: string;
            card?: components["schemas"]["Card"];
            /** @description Why the next request does not extend the last. Known values: `model`, `thinking`, `tools`, `images`, `stale`, `forget`, `compaction`, `rollback`, `redo`, `folder`, `repair`, `host`, `config`. */
            reason?: string;
            /** @description The model that was asked, as `host:model`. */
            model?: string;
            /**
             * Format: date-time
             * @description When the model will be asked again.
             */
            paused_until?: string;
            host?: string;
            system?: string;
            tools?: components["schemas"]["ToolSpec"][];
            stubs?: components["schemas"]["Stub"][];
            /** @description Stands for the messages before `keep_from`. */
            summary?: components["schemas"]["Message"];
            /** @description The first message that stays; with none, only the summary does. */
            keep_from?: string;
            /** @description The conversation is again as it was before this turn. */
            before_turn?: string;
            /** @description The messages of this turn, which was rolled back, are at the end again. */
            redone_turn?: string;
            /**
             * Format: int64
             * @description An estimate of the context's new size.
             */
            used_tokens?: number;
            /** @description The whole plan. Empty clears it. */
            plan?: components["schemas"]["PlanStep"][];
            task?: components["schemas"]["Task"];
            task_id?: string;
            reminder?: components["schemas"]["Reminder"];
            name?: string;
            delegation?: components["schemas"]["Delegation"];
            denial?: components["schemas"]["Denial"];
            /** @description Which part of the message grows. Known values: `text`, `reasoning`. */
            channel?: string;
            /**
             * Format: int64
             * @description UTF-16 code units already sent on this channel. 0 replaces the text so far.
             */
            offset?: number;
            /** @description Skip a type that you do not know. Known values: `session.created`, `session.updated`, `session.stopped`, `restart.requested`, `restart.finished`, `turn.queued`, `turn.started`, `turn.resumed`, `turn.changed_files`, `turn.ended`, `command.started`, `message.queued`, `message.added`, `tool.started`, `tool.finished`, `question.asked`, `question.answered`, `question.withdrawn`, `notice`, `card`, `usage.added`, `turn.paused`, `turn.unpaused`, `context.prepared`, `context.rewritten`, `plan.updated`, `task.started`, `task.ended`, `task.reported`, `reminder.set`, `reminder.canceled`, `delegate.started`, `delegate.asked`, `delegate.reported`, `question.denied`, `check.started`, `check.finished`, `message.delta`. */
            type: string;
        };
        SessionChange: {
            /** @description What happened. Known values: `session.changed`, `session.deleted`. */
            type: string;
            session_id: string;
            session?: components["schemas"]["Session"];
        };
        /**
         * @example {
         *       "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *       "title": null,
         *       "preview": "Run the tests and fix what fails.",
         *       "dir": "/srv/app",
         *       "model": "box:qwen3",
         *       "status": "idle",
         *       "worker": {
         *         "pid": 4120,
         *         "version": "0.1.0"
         *       },
         *       "question": null,
         *       "queued": 0,
         *       "last_turn": {
         *         "id": "t_9b1f4c27a6d03e58",
         *         "status": "answered",
         *         "ended_at": "2026-01-15T09:30:00.000Z"
         *       },
         *       "usage": {
         *         "input_tokens": 1840,
         *         "output_tokens": 62,
         *         "cached_tokens": 1710
         *       },
         *       "context": {
         *         "used_tokens": 1902,
         *         "window_tokens": 32768,
         *         "cache_hit_share": 0.93
         *       },
         *       "parent_id": null,
         *       "continues": null,
         *       "archived": false,
         *       "metadata": {},
         *       "cursor": 9,
         *       "created_at": "2026-01-15T09:30:00.000Z",
         *       "updated_at": "2026-01-15T09:30:00.000Z"
         *     }
         */
        Session: {
            id: string;
            title: string | null;
            /** @description The first message on one line, cut at 80 characters. */
            preview: string;
            dir: string;
            /** @description Null until a model is available. */
            model: string | null;
            status: components["schemas"]["SessionStatus"];
            worker: components["schemas"]["Worker"];
            question: components["schemas"]["OpenQuestion"];
            /** @description The turn that is running or waiting. */
            turn_id?: string;
            /**
             * Format: date-time
             * @description When a turn that waits out a rate limit or an outage will ask its model again.
             */
            paused_until?: string;
            /**
             * Format: int64
             * @description How many turns wait in the queue.
             */
            queued: number;
            last_turn: components["schemas"]["LastTurn"];
            /** @description The plan that the model keeps, if it has one. */
            plan?: components["schemas"]["PlanStep"][];
            usage: components["schemas"]["Usage"];
            context: components["schemas"]["ContextUse"];
            /** @description The session that delegated to this one. */
            parent_id: string | null;
            continues: string | null;
            forked_from?: string;
            archived: boolean;
            metadata: {
                [key: string]: unknown;
            };
            /** @description The thinking level. Known values: `default`, `off`, `low`, `medium`, `high`. */
            thinking?: string;
            /** @description How old tool outputs are dropped. Known values: `none`, `stale`, `forget`. */
            llm_context?: string;
            /** @description When dropping them reaches the prompt. Known values: `payoff`, `next_request`, `turn_end`. */
            llm_context_apply?: string;
            /**
             * Format: int64
             * @description A context size to stay under. 0 is the window.
             */
            llm_context_budget_tokens?: number;
            /**
             * Format: int64
             * @description The seconds for which a turn may pause. Absent means 0.
             */
            wait_out?: number;
            /** @description What must stay in the model's context. */
            pins?: string[];
            toolkit?: string;
            tools?: string[];
            no_tools?: string[];
            /** @description Text that is added to the session's system prompt. */
            instructions?: string;
            /** @description Tools that the caller runs. A call is a question of the kind `tool_call`. */
            client_tools?: components["schemas"]["ClientTool"][];
            settings?: {
                [key: string]: unknown;
            };
            memories?: string[];
            muted_memories?: string[];
            used_memories?: string[];
            recap?: string;
            continued_by?: string;
            /** @description What becomes of a question. Absent means `wait`. Known values: `wait`, `deny`. */
            on_ask?: string;
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description Absent when the session has no sandbox. Known values: `off`, `workspace`, `read_only`. */
            sandbox?: string;
            /** @description The hosts that its sandbox may reach. */
            sandbox_hosts?: string[];
            worktree?: components["schemas"]["Worktree"];
            /** @description Its own MCP servers, by name. */
            mcp_servers?: {
                [key: string]: components["schemas"]["McpServerSummary"];
            };
            schedule?: components["schemas"]["ScheduleMark"];
            token_limits?: components["schemas"]["TokenLimits"];
            /** @description The confined token that made it, and may reach it. */
            owner_token_id?: string;
            /** @description The level in force. Known values: `hard`, `standard`, `soft`. */
            parent_answers?: string;
            /** @description Why it cannot run: its folder is gone, or its log is damaged. */
            problem?: string;
            match?: components["schemas"]["SearchMatch"];
            /**
             * Format: int64
             * @description The `seq` of its last event.
             */
            cursor: number;
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            updated_at: string;
        };
        /** @enum {string} */
        SessionStatus: "idle" | "running" | "waiting" | "stopped";
        /**
         * Worker
         * @description Null while the session sleeps.
         */
        Worker: {
            pid: number;
            version: string;
        } | null;
        /** OpenQuestion */
        OpenQuestion: {
            id: string;
            turn_id: string;
            /** @description What is asked. Known values: `question`, `approval`, `continue`, `tool_call`. */
            kind: string;
            text: string;
            header?: string;
            /** @description Labels. An approval's first option allows once and its last denies. */
            options: string[];
            effects: string[];
            /** @description For a guardrail's approval, the scope of each option that allows, by its index. */
            scopes?: string[];
            /** @description The options that this caller may choose. */
            allowed_options: string[];
            multi_select: boolean;
            allow_freeform: boolean;
            /** @description No parent may allow this, at any `parent_answers` level. */
            person_only?: boolean;
            approval?: components["schemas"]["Approval"];
            call?: components["schemas"]["ClientToolCall"];
            /** @description The delegate session that asks. */
            relayed_from?: string;
        } | null;
        /** LastTurn */
        LastTurn: {
            id: string;
            /** @description How it ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`, `stopped`, `command`. */
            status: string;
            /** Format: date-time */
            ended_at: string;
        } | null;
        ContextUse: {
            /** Format: int64 */
            used_tokens: number;
            /** Format: int64 */
            window_tokens?: number;
            /**
             * Format: double
             * @description Of all prompt tokens so far, from 0 to 1.
             */
            cache_hit_share?: number;
        };
        /** @description In a list made with `text`: the first line that has the most of the words. */
        SearchMatch: {
            /** @description Plain text. A long line is cut around the word, with `…`. */
            line: string;
            /** @description Who said it. Known values: `user`, `assistant`. */
            role: string;
            /**
             * Format: int64
             * @description The place in the session's log of the event that has it.
             */
            seq: number;
            turn_id?: string;
            /** @description The message that has it. */
            message_id?: string;
            /** @description Or the question, or its answer, that has it. */
            question_id?: string;
        };
        /** @description What a streamed wait ends with. */
        WaitResult: {
            /** @enum {string} */
            type: "outcome";
            outcome: components["schemas"]["Outcome"];
        };
        /**
         * @example {
         *       "status": "answered",
         *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "cursor": 9,
         *       "text": "All 12 tests pass.",
         *       "usage": {
         *         "input_tokens": 1840,
         *         "output_tokens": 62,
         *         "cached_tokens": 1710
         *       }
         *     }
         */
        Outcome: {
            status: components["schemas"]["OutcomeStatus"];
            session_id: string;
            /** @description Absent only when a wait ran out with no turn to wait for. */
            turn_id?: string;
            /**
             * Format: int64
             * @description The point to wait from next.
             */
            cursor: number;
            /** @description The answer, or a command's output. */
            text?: string;
            /** @description With an `output_schema`: the answer as a value that is valid against it. */
            output?: unknown;
            /** @description Why there is no answer. */
            detail?: string;
            error?: components["schemas"]["TurnError"];
            /** @description What was refused for want of a person. */
            denied?: components["schemas"]["Denial"][];
            check?: components["schemas"]["Check"];
            usage?: components["schemas"]["Usage"];
            /** @description What went wrong on the way, such as a plugin that did not load. */
            warnings?: string[];
            question?: components["schemas"]["Question"];
            /**
             * Format: date-time
             * @description With `running`: the turn is paused until then.
             */
            paused_until?: string;
        };
        /** @enum {string} */
        OutcomeStatus: "answered" | "failed" | "canceled" | "limit" | "no_answer" | "worker_gone" | "stopped" | "command" | "question" | "running";
        /**
         * @example {
         *       "type": "turn.ended",
         *       "timestamp": "2026-01-15T09:30:00.000Z",
         *       "data": {
         *         "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *         "turn_id": "t_9b1f4c27a6d03e58",
         *         "seq": 9,
         *         "metadata": {},
         *         "status": "answered",
         *         "text": "All pass."
         *       }
         *     }
         */
        WebhookPayload: {
            /** @description What happened. Known values: `turn.ended`, `question.asked`. */
            type: string;
            /**
             * Format: date-time
             * @description When it happened.
             */
            timestamp: string;
            data: components["schemas"]["WebhookData"];
        };
        WebhookData: {
            session_id: string;
            turn_id: string;
            /**
             * Format: int64
             * @description The event's place in the session's log.
             */
            seq: number;
            /** @description The session's. */
            metadata: {
                [key: string]: unknown;
            };
            /** @description The session's title, or else its preview. */
            title?: string;
            /** @description Its place on the web page, given `server.public_url`. */
            url?: string;
            /** @description Why it needs a person, if it does. Known values: `question`, `failure`, `long_turn`, `scheduled_turn`. */
            attention?: string;
            schedule?: components["schemas"]["ScheduleMark"];
            /** @description With `turn.ended`: how it ended. Known values: `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`, `stopped`, `command`. */
            status?: string;
            /** @description The answer, or a command's output. */
            text?: string;
            /** @description With an `output_schema`: the answer as a value that is valid against it. */
            output?: unknown;
            /** @description Why there is no answer. */
            detail?: string;
            error?: components["schemas"]["TurnError"];
            /** @description What was refused for want of a person. */
            denied?: components["schemas"]["Denial"][];
            check?: components["schemas"]["Check"];
            usage?: components["schemas"]["Usage"];
            /** @description What went wrong on the way, such as a plugin that did not load. */
            warnings?: string[];
            question?: components["schemas"]["Question"];
        };
        /**
         * @example {
         *       "type": "schedule.disabled",
         *       "timestamp": "2026-01-15T09:30:00.000Z",
         *       "data": {
         *         "schedule_id": "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
         *         "title": "nightly",
         *         "disabled": {
         *           "reason": "failures",
         *           "detail": "Three runs in a row failed.",
         *           "at": "2026-01-15T09:30:00.000Z"
         *         }
         *       }
         *     }
         */
        ScheduleWebhookPayload: {
            /** @description What happened. Known values: `schedule.disabled`. */
            type: string;
            /**
             * Format: date-time
             * @description When it happened.
             */
            timestamp: string;
            data: components["schemas"]["ScheduleWebhookData"];
        };
        ScheduleWebhookData: {
            schedule_id: string;
            /** @description The schedule's name. */
            title: string;
            /** @description Its place on the web page, given `server.public_url`. */
            url?: string;
            disabled: components["schemas"]["ScheduleDisabled"];
        };
        ScheduleDisabled: {
            /** @description Why. Known values: `requested`, `failures`, `token_revoked`. */
            reason: string;
            detail: string;
            /** Format: date-time */
            at: string;
        };
        /**
         * @example {
         *       "type": "test",
         *       "timestamp": "2026-01-15T09:30:00.000Z",
         *       "data": {
         *         "title": "A message from chi",
         *         "text": "This receiver works."
         *       }
         *     }
         */
        TestWebhookPayload: {
            /** @description What happened. Known values: `test`. */
            type: string;
            /** Format: date-time */
            timestamp: string;
            data: components["schemas"]["TestWebhookData"];
        };
        TestWebhookData: {
            title: string;
            text: string;
            /** @description Its place on the web page, given `server.public_url`. */
            url?: string;
        };
        /**
         * @example {
         *       "status": "ok"
         *     }
         */
        Health: {
            status: string;
        };
        Problem: {
            status: number;
            title: string;
            /** @description Stable, for programs. Known values: `invalid_request`, `unauthorized`, `forbidden`, `parent_answers_refused`, `parent_continue_refused`, `not_found`, `method_not_allowed`, `request_timeout`, `ambiguous_id`, `busy`, `already_answered`, `conflict`, `unsaved_work`, `restart_refused`, `damaged`, `newer_format`, `file_changed`, `too_large`, `bad_range`, `bad_path`, `bad_attachment`, `bad_image`, `no_vision`, `no_model`, `bad_dir`, `bad_config`, `sandbox_unavailable`, `mcp_login_failed`, `idempotency_mismatch`, `queue_full`, `internal`, `unavailable`, `storage_full`. */
            code: string;
            /** @description The cause, and what to do. */
            detail: string;
            /** @description With `busy` and `restart_refused`. Known values: `not_running`, `unsupported`, `starting`, `turn_running`, `input_queued`, `continue_offered`, `question_pending`, `command_running`, `relays_open`, `background_tasks`, `failed`, `approval_pending`. */
            reason?: string;
            /** @description With `ambiguous_id`: sessions that match. */
            ids?: string[];
            /** @description With a `reason`: the session that it is about. */
            session_id?: string;
            /** @description With `busy`: the turn that is in the way. */
            turn_id?: string;
            /** @description With a refused answer: the options that would be taken. */
            options?: string[];
            /** @description From the readiness check. */
            obstacles?: string[];
            /** @description Finds the request in the server's log. */
            request_id?: string;
        };
        /**
         * @example {
         *       "version": "0.1.0",
         *       "features": [
         *         "sendTurn"
         *       ],
         *       "limits": {
         *         "prompt_bytes": 4194304,
         *         "json_body_bytes": 8388608,
         *         "json_depth": 64,
         *         "metadata_bytes": 16384,
         *         "note_bytes": 16384,
         *         "instructions_bytes": 262144,
         *         "client_tools_bytes": 262144,
         *         "queued_turns": 1000,
         *         "images_per_turn": 20,
         *         "image_bytes": 50000000,
         *         "image_pixels": 100000000,
         *         "stored_image_side": 1568,
         *         "stored_image_bytes": 3750000,
         *         "files_per_turn": 20,
         *         "file_bytes": 4294967296,
         *         "import_bytes": 134217728,
         *         "wait_seconds": 300
         *       },
         *       "default_model": "box:qwen3",
         *       "scope": "admin",
         *       "token": "main"
         *     }
         */
        Info: {
            version: string;
            /** @description The `operationId` of each operation that this server has. */
            features: string[];
            limits: components["schemas"]["Limits"];
            default_model: string | null;
            /** @description The caller's own scope. */
            scope: string;
            /** @description The name of the caller's token. */
            token?: string;
        };
        Limits: {
            /** Format: int64 */
            prompt_bytes: number;
            /** Format: int64 */
            json_body_bytes: number;
            /** Format: int64 */
            json_depth: number;
            /** Format: int64 */
            metadata_bytes: number;
            /** Format: int64 */
            note_bytes: number;
            /** Format: int64 */
            instructions_bytes: number;
            /** Format: int64 */
            client_tools_bytes: number;
            /** Format: int64 */
            queued_turns: number;
            /** Format: int64 */
            images_per_turn: number;
            /** Format: int64 */
            image_bytes: number;
            /** Format: int64 */
            image_pixels: number;
            /** Format: int64 */
            stored_image_side: number;
            /** Format: int64 */
            stored_image_bytes: number;
            /** Format: int64 */
            files_per_turn: number;
            /** Format: int64 */
            file_bytes: number;
            /** Format: int64 */
            import_bytes: number;
            /** Format: int64 */
            wait_seconds: number;
        };
        /**
         * @example {
         *       "status": "ready"
         *     }
         */
        Readiness: {
            status: string;
        };
        /**
         * @example {
         *       "version": "0.1.0",
         *       "install_dir": "/usr/lib/node_modules/chi",
         *       "config_file": "/home/me/.config/samagotchi/config.yml",
         *       "config_exists": true,
         *       "state_dir": "/home/me/.local/state/chi",
         *       "model": "box:qwen3",
         *       "settings": [
         *         {
         *           "key": "default.model",
         *           "value": "box:qwen3",
         *           "source": "file"
         *         }
         *       ],
         *       "hosts": [
         *         {
         *           "name": "box",
         *           "url": "http://127.0.0.1:8080/v1",
         *           "api": "openai",
         *           "source": "config",
         *           "models": [
         *             "qwen3"
         *           ]
         *         }
         *       ],
         *       "warnings": []
         *     }
         */
        SelfReport: {
            version: string;
            install_dir: string;
            config_file: string;
            config_exists: boolean;
            state_dir: string;
            model: string | null;
            /** @description How the default model was chosen, or why there is none. */
            model_detail?: string;
            /** Format: int64 */
            context_window?: number;
            settings: components["schemas"]["Setting"][];
            hosts: components["schemas"]["Host"][];
            /** @description With `dir`: what a new session there loads, and what it passes over. */
            project_files?: components["schemas"]["ProjectResource"][];
            warnings: string[];
        };
        Setting: {
            key: string;
            value: string;
            /** @description Where it comes from. Known values: `file`, `env`, `default`. */
            source: string;
        };
        Host: {
            name: string;
            url?: string;
            /** @description The wire format. Known values: `llama_cpp`, `openai`, `anthropic`, `script`. */
            api: string;
            /** @description How chi knows of it. Known values: `config`, `discovered`, `built_in`. */
            source: string;
            /** @description The name of the variable that holds its key. */
            api_key_env?: string;
            reachable?: boolean;
            /** @description Why it cannot be reached. */
            detail?: string;
            models: string[];
        };
        /** @description A file of the project's or the user's set-up. */
        ProjectResource: {
            /** @description What the file holds. Known values: `instructions`, `skill`, `command`, `mcp`. */
            kind: string;
            path: string;
            /** @description A skill's or a command's name. */
            name?: string;
            /** @description Whether sessions use it. Known values: `loaded`, `passed_over`. */
            status: string;
            /** @description Why it was passed over, or what of it is not used. */
            detail?: string;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "id": "box:qwen3",
         *           "host": "box",
         *           "name": "qwen3",
         *           "default": true,
         *           "aliases": [],
         *           "context_window": 32768
         *         }
         *       ],
         *       "next_page_token": null,
         *       "hosts": [
         *         {
         *           "name": "box",
         *           "url": "http://127.0.0.1:8080/v1",
         *           "api": "openai",
         *           "source": "config",
         *           "models": [
         *             "qwen3"
         *           ]
         *         }
         *       ]
         *     }
         */
        ModelList: {
            items: components["schemas"]["Model"][];
            next_page_token: string | null;
            hosts: components["schemas"]["Host"][];
        };
        Model: {
            /** @description `host:model`, as `model` takes it. */
            id: string;
            host: string;
            name: string;
            default: boolean;
            aliases: string[];
            /** Format: int64 */
            context_window?: number;
            vision?: boolean;
            reachable?: boolean;
        };
        /**
         * @example {
         *       "session": {
         *         "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *         "title": null,
         *         "preview": "Run the tests and fix what fails.",
         *         "dir": "/srv/app",
         *         "model": "box:qwen3",
         *         "status": "idle",
         *         "worker": {
         *           "pid": 4120,
         *           "version": "0.1.0"
         *         },
         *         "question": null,
         *         "queued": 0,
         *         "last_turn": {
         *           "id": "t_9b1f4c27a6d03e58",
         *           "status": "answered",
         *           "ended_at": "2026-01-15T09:30:00.000Z"
         *         },
         *         "usage": {
         *           "input_tokens": 1840,
         *           "output_tokens": 62,
         *           "cached_tokens": 1710
         *         },
         *         "context": {
         *           "used_tokens": 1902,
         *           "window_tokens": 32768,
         *           "cache_hit_share": 0.93
         *         },
         *         "parent_id": null,
         *         "continues": null,
         *         "archived": false,
         *         "metadata": {},
         *         "cursor": 9,
         *         "created_at": "2026-01-15T09:30:00.000Z",
         *         "updated_at": "2026-01-15T09:30:00.000Z"
         *       },
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "warnings": []
         *     }
         */
        CreatedSession: {
            session: components["schemas"]["Session"];
            turn_id?: string;
            outcome?: components["schemas"]["Outcome"];
            warnings: string[];
        };
        /**
         * @example {
         *       "dir": "/srv/app",
         *       "prompt": "Run the tests and fix what fails."
         *     }
         */
        CreateSessionRequest: {
            /** @description An absolute path on the server's machine, or `~/…`. Give this or `continues`. */
            dir?: string;
            /** @description The session that this one follows in a chain, or `last:ID`. */
            continues?: string;
            /** @description The message. */
            prompt?: string;
            /** @description Run a prompt that is a slash command or `!CMD`. Off, it is only text. */
            commands?: boolean;
            /** @description Ids of this session's attachments. A new session takes those of any other. */
            files?: string[];
            /** @description A JSON Schema that the outcome's `output` will be valid against. */
            output_schema?: {
                [key: string]: unknown;
            };
            on_ask?: components["schemas"]["OnAsk"];
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description `host:model`, a bare model id or an alias. */
            model?: string;
            title?: string;
            thinking?: components["schemas"]["Thinking"];
            toolkit?: string;
            /** @description Tools to add to the toolkit. */
            tools?: string[];
            /** @description Tools to remove from it. */
            no_tools?: string[];
            /** @description Text that is added to the session's system prompt. */
            instructions?: string;
            /** @description Tools that the caller runs. A call is a question of the kind `tool_call`. */
            client_tools?: components["schemas"]["ClientTool"][];
            /** @description `recap.enabled`, `recap.sentences`, or a bundle's session setting. */
            settings?: {
                [key: string]: unknown;
            };
            llm_context?: components["schemas"]["ContextStrategy"];
            llm_context_apply?: components["schemas"]["ContextApply"];
            /** @description A context size to stay under, from 4000. 0 is the model's whole window. */
            llm_context_budget_tokens?: number;
            /** @description The seconds for which a turn may pause, in all, when its model's host limits requests or is down. With 0, the turn fails instead. */
            wait_out?: number;
            parent_answers?: components["schemas"]["ParentAnswers"];
            /** @description Memories to preload. */
            memories?: string[];
            muted_memories?: string[];
            /** @description Yours; chi only stores it. */
            metadata?: {
                [key: string]: unknown;
            };
            sandbox?: components["schemas"]["SandboxMode"];
            /** @description Hosts, as globs with an optional port, that its sandbox may reach. */
            sandbox_hosts?: string[];
            worktree?: components["schemas"]["WorktreeRequest"];
            /** @description MCP servers for this session alone, by name. They are stored apart from its events, and variables in them are not expanded. */
            mcp_servers?: {
                [key: string]: components["schemas"]["McpServerRequest"];
            };
            /** @description Refuse with `no_vision` if the model is known not to see images. */
            expects_images?: boolean;
        };
        /**
         * @description With `deny`, whatever would wait for a person is refused, and the model is told.
         * @enum {string}
         */
        OnAsk: "wait" | "deny";
        /** @enum {string} */
        Thinking: "default" | "off" | "low" | "medium" | "high";
        /** @enum {string} */
        ContextStrategy: "none" | "stale" | "forget";
        /** @enum {string} */
        ContextApply: "payoff" | "next_request" | "turn_end";
        /** @enum {string} */
        ParentAnswers: "hard" | "standard" | "soft";
        /** @enum {string} */
        SandboxMode: "off" | "workspace" | "read_only";
        /**
         * WorktreeRequest
         * @description Work in a new git worktree of `dir`'s repository. `{}` takes the defaults, and null turns off the config's `session.worktree`.
         */
        WorktreeRequest: {
            /** @description A new branch, or one that is not checked out. By default `chi/` and a short id. */
            branch?: string;
            /** @description Where a new branch starts; by default `HEAD`. */
            base?: string;
            /** @description A command to run before the first turn, as a model's would be. Empty for none. */
            setup?: string;
        } | null;
        /**
         * @description An entry of an `mcpServers` block, with a `command` or a `url`.
         * @example {
         *       "url": "https://tracker.example.com/mcp"
         *     }
         */
        McpServerRequest: {
            /** @description A program that speaks over stdio. Needs the scope `approve`. */
            command?: string;
            args?: string[];
            /** @description Variables to add to the program's environment. */
            env?: {
                [key: string]: string;
            };
            /** @description Where the program runs. By default, the session's folder. */
            cwd?: string;
            /** @description Without the scope `approve`, its address must be public. */
            url?: string;
            headers?: {
                [key: string]: string;
            };
            /** @description `stdio`, `http` or `sse`. Only `sse` needs to be stated. */
            type?: string;
            /** @description Globs for the tools to use. */
            tools?: string[];
            /** @description Tells the model what the server is for. */
            description?: string;
        } & {
            [key: string]: unknown;
        };
        /** @example {} */
        ForkRequest: {
            /** @description The last turn to copy; by default the last that ended. */
            turn_id?: string;
        };
        /**
         * @example {
         *       "turns": 1,
         *       "steps": 3,
         *       "tool_calls": 2,
         *       "usage": {
         *         "input_tokens": 1840,
         *         "output_tokens": 62,
         *         "cached_tokens": 1710
         *       },
         *       "context": {
         *         "used_tokens": 1902,
         *         "window_tokens": 32768,
         *         "cache_hit_share": 0.93
         *       },
         *       "first_token_ms": 410
         *     }
         */
        SessionStats: {
            /** Format: int64 */
            turns: number;
            /**
             * Format: int64
             * @description Replies from the model.
             */
            steps: number;
            /** Format: int64 */
            tool_calls: number;
            usage: components["schemas"]["Usage"];
            context: components["schemas"]["ContextUse"];
            /**
             * Format: int64
             * @description The mean time to a reply's first token.
             */
            first_token_ms?: number;
            /**
             * Format: double
             * @description Output speed after the first token.
             */
            tokens_per_second?: number;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "name": "title",
         *           "usage": "/title [TEXT]",
         *           "summary": "Show or set the title"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        SlashCommandList: {
            items: components["schemas"]["SlashCommand"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *           "title": null,
         *           "preview": "Run the tests and fix what fails.",
         *           "dir": "/srv/app",
         *           "model": "box:qwen3",
         *           "status": "idle",
         *           "worker": {
         *             "pid": 4120,
         *             "version": "0.1.0"
         *           },
         *           "question": null,
         *           "queued": 0,
         *           "last_turn": {
         *             "id": "t_9b1f4c27a6d03e58",
         *             "status": "answered",
         *             "ended_at": "2026-01-15T09:30:00.000Z"
         *           },
         *           "usage": {
         *             "input_tokens": 1840,
         *             "output_tokens": 62,
         *             "cached_tokens": 1710
         *           },
         *           "context": {
         *             "used_tokens": 1902,
         *             "window_tokens": 32768,
         *             "cache_hit_share": 0.93
         *           },
         *           "parent_id": null,
         *           "continues": null,
         *           "archived": false,
         *           "metadata": {},
         *           "cursor": 9,
         *           "created_at": "2026-01-15T09:30:00.000Z",
         *           "updated_at": "2026-01-15T09:30:00.000Z"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        SessionList: {
            items: components["schemas"]["Session"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
            /**
             * Format: int64
             * @description On the first page of a search by `q` or `text`: how many archived sessions match too, counted up to 100.
             */
            archived_matches?: number;
        };
        /**
         * @example {
         *       "ids": [
         *         "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10"
         *       ],
         *       "dry_run": true
         *     }
         */
        Pruned: {
            ids: string[];
            dry_run: boolean;
            /** @description Sessions that were kept for the work in their worktrees. */
            unsaved_work?: string[];
        };
        /**
         * @example {
         *       "older_than_days": 30,
         *       "dry_run": true
         *     }
         */
        PruneRequest: {
            /**
             * Format: double
             * @description By default `session.retention_days`.
             */
            older_than_days?: number;
            /**
             * Format: int64
             * @description Delete all but this many, however new. By default `session.max_count`.
             */
            keep?: number;
            dry_run?: boolean;
        };
        /**
         * @example {
         *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *       "from_version": "0.1.0",
         *       "version": "0.2.0",
         *       "deferred": false
         *     }
         */
        Restarted: {
            session_id: string;
            from_version: string;
            /** @description When deferred, the version that is installed now. */
            version: string;
            deferred: boolean;
        };
        /**
         * @example {
         *       "when_idle": true
         *     }
         */
        RestartRequest: {
            /** @description If it cannot be now, do it at the next safe moment. */
            when_idle?: boolean;
        };
        /**
         * @example {
         *       "title": "Flaky test hunt"
         *     }
         */
        UpdateSessionRequest: {
            /** @description Empty removes it. */
            title?: string;
            /** @description `host:model`, a bare model id or an alias. */
            model?: string;
            thinking?: components["schemas"]["Thinking"];
            archived?: boolean;
            parent_answers?: components["schemas"]["ParentAnswers"];
            llm_context?: components["schemas"]["ContextStrategy"];
            /** @description Merged into the session's; null removes a key. */
            metadata?: {
                [key: string]: unknown;
            };
        };
        /**
         * @example {
         *       "turn_id": "t_9b1f4c27a6d03e58"
         *     }
         */
        Answered: {
            turn_id: string;
            outcome?: components["schemas"]["Outcome"];
        };
        /**
         * @example {
         *       "id": "t_9b1f4c27a6d03e58",
         *       "status": "answered",
         *       "prompt": "Run the tests",
         *       "text": "All pass.",
         *       "created_at": "2026-01-15T09:30:00.000Z"
         *     }
         */
        Turn: {
            id: string;
            /** @description Where it stands. Known values: `queued`, `running`, `question`, `answered`, `failed`, `canceled`, `limit`, `no_answer`, `worker_gone`, `stopped`, `command`. */
            status: string;
            prompt: string;
            images?: components["schemas"]["Image"][];
            files?: components["schemas"]["AttachedFile"][];
            client_id?: string;
            /** @description The answer, or a command's output. */
            text?: string;
            /** @description With an `output_schema`: the answer as a value that is valid against it. */
            output?: unknown;
            /** @description Why there is no answer. */
            detail?: string;
            error?: components["schemas"]["TurnError"];
            /** @description What was refused for want of a person. */
            denied?: components["schemas"]["Denial"][];
            check?: components["schemas"]["Check"];
            usage?: components["schemas"]["Usage"];
            /** @description What went wrong on the way, such as a plugin that did not load. */
            warnings?: string[];
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            ended_at?: string;
        };
        /**
         * @example {
         *       "busy": true,
         *       "reason": "turn_running",
         *       "detail": "A turn is running.",
         *       "turn_id": "t_9b1f4c27a6d03e58"
         *     }
         */
        Busy: {
            busy: boolean;
            /** @description Why. Known values: `turn_running`, `question_pending`, `approval_pending`. */
            reason?: string;
            detail?: string;
            turn_id?: string;
            question?: components["schemas"]["Question"];
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "id": "t_9b1f4c27a6d03e58",
         *           "status": "answered",
         *           "prompt": "Run the tests",
         *           "text": "All pass.",
         *           "created_at": "2026-01-15T09:30:00.000Z"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        TurnList: {
            items: components["schemas"]["Turn"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @description `desc` starts from the newest.
         * @enum {string}
         */
        Order: "asc" | "desc";
        /**
         * @example {
         *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *       "cursor": 4,
         *       "live": true,
         *       "running": true,
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "known_turn": true
         *     }
         */
        WaitPoint: {
            session_id: string;
            /** Format: int64 */
            cursor: number;
            /** @description A worker holds the session. */
            live: boolean;
            /** @description A turn is running, waiting for an answer or queued. */
            running: boolean;
            /** @description The named turn if it is known, else the running one. */
            turn_id?: string;
            /** @description False only when a `turn_id` was named that this session does not have. */
            known_turn: boolean;
        };
        /**
         * @example {
         *       "turn_id": "t_9b1f4c27a6d03e58"
         *     }
         */
        PrepareWaitRequest: {
            turn_id?: string;
        };
        /**
         * @example {
         *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "delivery": "started",
         *       "outcome": {
         *         "status": "answered",
         *         "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *         "turn_id": "t_9b1f4c27a6d03e58",
         *         "cursor": 9,
         *         "text": "All 12 tests pass.",
         *         "usage": {
         *           "input_tokens": 1840,
         *           "output_tokens": 62,
         *           "cached_tokens": 1710
         *         }
         *       }
         *     }
         */
        SentTurn: {
            session_id: string;
            turn_id: string;
            /** @description What happened. Known values: `started`, `steered`, `cut`, `queued`. */
            delivery: string;
            outcome?: components["schemas"]["Outcome"];
        };
        /**
         * @example {
         *       "prompt": "Run the tests and fix what fails."
         *     }
         */
        SendTurnRequest: {
            /** @description The message. */
            prompt: string;
            /** @description Run a prompt that is a slash command or `!CMD`. Off, it is only text. */
            commands?: boolean;
            /** @description Ids of this session's attachments. A new session takes those of any other. */
            files?: string[];
            /** @description A JSON Schema that the outcome's `output` will be valid against. */
            output_schema?: {
                [key: string]: unknown;
            };
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description Ids of uploaded images. */
            images?: string[];
            delivery?: components["schemas"]["Delivery"];
            /** @description Refuse with `busy` where `getBusy` would say so. */
            unless_busy?: boolean;
            /** @description A label for the sender. It carries no authority. */
            client_id?: string;
        };
        /** @enum {string} */
        Delivery: "steer" | "queue" | "cut";
        /**
         * @example {
         *       "id": "m_41d7",
         *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10"
         *     }
         */
        Note: {
            id: string;
            session_id: string;
        };
        /**
         * @example {
         *       "text": "The deploy finished.",
         *       "source": "ci"
         *     }
         */
        NoteRequest: {
            text: string;
            /** @description Told to the model, such as `ci`. */
            source?: string;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "id": "m_41d7",
         *           "role": "assistant",
         *           "text": "All 12 tests pass.",
         *           "seq": 8,
         *           "at": "2026-01-15T09:30:00.000Z",
         *           "turn_id": "t_9b1f4c27a6d03e58"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        MessageList: {
            items: components["schemas"]["SessionMessage"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "id": "m_41d7",
         *       "role": "assistant",
         *       "text": "All 12 tests pass.",
         *       "seq": 8,
         *       "at": "2026-01-15T09:30:00.000Z",
         *       "turn_id": "t_9b1f4c27a6d03e58"
         *     }
         */
        SessionMessage: {
            id: string;
            /** @description Who speaks. Known values: `user`, `assistant`, `tool`. */
            role: string;
            /** @description Set on a user message that is not a turn's prompt. Known values: `steer`, `note`, `turn_note`, `summary`, `shell`, `report`, `reminder`. */
            kind?: string;
            text: string;
            /** @description Where a note came from, or the sender's `client_id`. */
            source?: string;
            images?: components["schemas"]["Image"][];
            files?: components["schemas"]["AttachedFile"][];
            reasoning?: string;
            tool_calls?: components["schemas"]["ToolCall"][];
            /** @description The model was stopped before it finished this message. */
            interrupted?: boolean;
            /** @description The model that wrote it, as `host:model`. */
            model?: string;
            /** @description The model that the host says it used, where that is not the name asked for. */
            served_model?: string;
            usage?: components["schemas"]["Usage"];
            timing?: components["schemas"]["Timing"];
            tool_call_id?: string;
            tool_name?: string;
            /** @description How the call ended. Known values: `ok`, `error`, `denied`, `canceled`, `unknown`. */
            tool_status?: string;
            /** @description What a file tool changed, as a unified diff. The model is not sent it. */
            diff?: string;
            /** @description Names the whole output, when `text` is a cut of it. */
            output_id?: string;
            /** Format: int64 */
            seq: number;
            /** Format: date-time */
            at: string;
            turn_id?: string;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "seq": 9,
         *           "type": "turn.ended",
         *           "at": "2026-01-15T09:30:00.000Z",
         *           "turn_id": "t_9b1f4c27a6d03e58",
         *           "status": "answered",
         *           "text": "All 12 tests pass."
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        EventList: {
            items: components["schemas"]["Event"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "index": 0,
         *           "host": "ntfy.sh",
         *           "delivered": true
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        WebhookTestResultList: {
            items: components["schemas"]["WebhookTestResult"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "index": 0,
         *       "host": "ntfy.sh",
         *       "delivered": true
         *     }
         */
        WebhookTestResult: {
            /**
             * Format: int64
             * @description The receiver's place in the config's `webhooks`.
             */
            index: number;
            host: string;
            delivered: boolean;
            /** @description Why it was not. */
            detail?: string;
        };
        /**
         * @example {
         *       "index": 0
         *     }
         */
        TestWebhooksRequest: {
            /** @description Only this receiver. The first is 0. */
            index?: number;
        };
        /**
         * @example {
         *       "verdict": "ask",
         *       "rule": "git-push",
         *       "parts": [
         *         {
         *           "text": "git push",
         *           "verdict": "ask",
         *           "rule": "git-push"
         *         }
         *       ]
         *     }
         */
        Verdict: {
            /** @description What would happen. Known values: `allow`, `ask`, `deny`. */
            verdict: string;
            rule?: string;
            reason?: string;
            /** @description Where the rule is written. */
            source?: string;
            parts: components["schemas"]["PartVerdict"][];
        };
        PartVerdict: {
            text: string;
            /** @description What would happen. Known values: `allow`, `ask`, `deny`. */
            verdict: string;
            rule?: string;
            reason?: string;
        };
        /**
         * @example {
         *       "command": "npm test && git push",
         *       "dir": "/srv/app"
         *     }
         */
        CheckCommandRequest: {
            command: string;
            /** @description The folder that it would run in; the home folder by default. */
            dir?: string;
        };
        /**
         * @description What a project asks for that chi does only once a person trusts it.
         * @example {
         *       "project": "/srv/app",
         *       "trusted": false,
         *       "digest": "5f1d3a9c0b7e4d26",
         *       "mcp_file": "/srv/app/.mcp.json",
         *       "mcp_servers": [
         *         {
         *           "name": "docs",
         *           "entry": "{\"command\":\"node\",\"args\":[\"docs-server.js\"]}"
         *         }
         *       ],
         *       "outside_files": []
         *     }
         */
        ProjectTrust: {
            /** @description The top of the repository, which stands for its worktrees too. */
            project: string;
            /** @description Whether a person has trusted all that is listed here. */
            trusted: boolean;
            /** @description Changes whenever what is listed here does. */
            digest: string;
            mcp_file?: string;
            /** @description The servers of `mcp_file`. */
            mcp_servers: components["schemas"]["ProjectServer"][];
            /** @description Files outside the project that its set-up imports or links to. */
            outside_files: string[];
        };
        ProjectServer: {
            name: string;
            /** @description As JSON, with what looks like a key hidden. */
            entry: string;
        };
        /**
         * @example {
         *       "dir": "/srv/app"
         *     }
         */
        TrustRequest: {
            /** @description A folder of the project, on the server's machine. */
            dir: string;
            /** @description The `digest` that the person saw. If it has changed, nothing is trusted. */
            digest?: string;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "name": "ci",
         *           "description": "Check the build",
         *           "interval_minutes": 10,
         *           "due_at": "2026-01-15T09:30:00.000Z"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        ReminderPage: {
            items: components["schemas"]["Reminder"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "id": "k_1",
         *           "command": "make",
         *           "cwd": "/srv/app",
         *           "status": "running",
         *           "output_path": "/…/k_1",
         *           "started_at": "2026-01-15T09:30:00.000Z"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        TaskPage: {
            items: components["schemas"]["Task"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "id": "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
         *       "name": "nightly",
         *       "cron": "0 3 * * *",
         *       "timezone": "Europe/Berlin",
         *       "prompt": "Update the dependencies, and commit.",
         *       "session": {
         *         "dir": "/srv/app"
         *       },
         *       "enabled": true,
         *       "next_times": [
         *         "2026-01-16T02:00:00.000Z",
         *         "2026-01-17T02:00:00.000Z",
         *         "2026-01-18T02:00:00.000Z"
         *       ],
         *       "failures": 0,
         *       "token": "main",
         *       "created_at": "2026-01-15T09:30:00.000Z",
         *       "updated_at": "2026-01-15T09:30:00.000Z"
         *     }
         */
        Schedule: {
            id: string;
            /** @description A route takes it in place of the id, in upper or lower case. */
            name: string;
            /** @description Minute, hour, day, month and weekday. With six fields, the first is the second. */
            cron?: string;
            /** Format: date-time */
            at?: string;
            /** @description An IANA name, such as `Europe/Berlin`. */
            timezone: string;
            prompt: string;
            if?: string;
            session?: components["schemas"]["ScheduleSession"];
            session_id?: string;
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            enabled: boolean;
            disabled?: components["schemas"]["ScheduleDisabled"];
            /** @description The next three due times. One that is past waits for a server to start. */
            next_times: string[];
            /**
             * Format: int64
             * @description How many runs in a row have failed.
             */
            failures: number;
            /**
             * @description The last one that was started, or is about to be.
             * @example {
             *       "number": 1,
             *       "trigger": "due",
             *       "due_at": "2026-01-15T09:30:00.000Z",
             *       "due_count": 1,
             *       "status": "running",
             *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
             *       "turn_id": "t_9b1f4c27a6d03e58",
             *       "created_at": "2026-01-15T09:30:00.000Z"
             *     }
             */
            last_run?: {
                /**
                 * Format: int64
                 * @description Counts the schedule's runs from 1.
                 */
                number: number;
                /** @description What started it. Known values: `due`, `catch_up`, `manual`. */
                trigger: string;
                /**
                 * Format: date-time
                 * @description The due time that it stands for, or the first of several.
                 */
                due_at?: string;
                /**
                 * Format: date-time
                 * @description It stands for every due time from `due_at` to this.
                 */
                merged_until?: string;
                /**
                 * Format: int64
                 * @description How many due times those are. Absent past 1,000.
                 */
                due_count?: number;
                /** @description `checking` runs the `if`, and `waiting` has a question open. Known values: `starting`, `checking`, `running`, `waiting`, `succeeded`, `failed`, `canceled`, `skipped`. */
                status: string;
                /** @description Why it was skipped. Known values: `overlap`, `condition`, `disabled`. */
                reason?: string;
                /** @description Why it did not succeed, or that its worktree's set-up failed, in words. */
                detail?: string;
                condition?: components["schemas"]["ScheduleCondition"];
                /** @description While it is checking, the session of the `if`. */
                session_id?: string;
                turn_id?: string;
                /** @description With long texts cut, and no `output`. The turn has all. */
                outcome?: components["schemas"]["Outcome"];
                /** Format: date-time */
                created_at: string;
                /** Format: date-time */
                ended_at?: string;
            };
            /** @description The name of the token whose rights it has. */
            token: string;
            /** @description In the answer to a creation or a change, such as that no server is running. */
            warnings?: string[];
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            updated_at: string;
        };
        /** @description The session that each run starts. Of its MCP servers, only the types are shown. */
        ScheduleSession: {
            /** @description An absolute path on the server's machine, or `~/…`. */
            dir: string;
            /** @description A JSON Schema that the outcome's `output` will be valid against. */
            output_schema?: {
                [key: string]: unknown;
            };
            on_ask?: components["schemas"]["OnAsk"];
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description `host:model`, a bare model id or an alias. */
            model?: string;
            title?: string;
            thinking?: components["schemas"]["Thinking"];
            toolkit?: string;
            /** @description Tools to add to the toolkit. */
            tools?: string[];
            /** @description Tools to remove from it. */
            no_tools?: string[];
            /** @description Text that is added to the session's system prompt. */
            instructions?: string;
            /** @description Tools that the caller runs. A call is a question of the kind `tool_call`. */
            client_tools?: components["schemas"]["ClientTool"][];
            /** @description `recap.enabled`, `recap.sentences`, or a bundle's session setting. */
            settings?: {
                [key: string]: unknown;
            };
            llm_context?: components["schemas"]["ContextStrategy"];
            llm_context_apply?: components["schemas"]["ContextApply"];
            /** @description A context size to stay under, from 4000. 0 is the model's whole window. */
            llm_context_budget_tokens?: number;
            /** @description The seconds for which a turn may pause, in all, when its model's host limits requests or is down. With 0, the turn fails instead. */
            wait_out?: number;
            parent_answers?: components["schemas"]["ParentAnswers"];
            /** @description Memories to preload. */
            memories?: string[];
            muted_memories?: string[];
            /** @description Yours; chi only stores it. */
            metadata?: {
                [key: string]: unknown;
            };
            sandbox?: components["schemas"]["SandboxMode"];
            /** @description Hosts, as globs with an optional port, that its sandbox may reach. */
            sandbox_hosts?: string[];
            worktree?: components["schemas"]["WorktreeRequest"];
            /** @description Its own MCP servers, by name. */
            mcp_servers?: {
                [key: string]: components["schemas"]["McpServerSummary"];
            };
            /** @description Refuse with `no_vision` if the model is known not to see images. */
            expects_images?: boolean;
        };
        /** @description The `if`, and its result once it has run. */
        ScheduleCondition: {
            command: string;
            passed?: boolean;
            output?: string;
        };
        /**
         * @example {
         *       "name": "nightly",
         *       "cron": "0 3 * * *",
         *       "timezone": "Europe/Berlin",
         *       "prompt": "Update the dependencies, and commit.",
         *       "session": {
         *         "dir": "/srv/app"
         *       }
         *     }
         */
        CreateScheduleRequest: {
            /** @description A route takes it in place of the id, in upper or lower case. */
            name: string;
            /** @description Minute, hour, day, month and weekday. With six fields, the first is the second. */
            cron?: string;
            /** @description In place of `cron`, run once: at a time in ISO 8601, or at the next `HH:MM`. */
            at?: string;
            /** @description For `cron`, and for an `at` with no offset. UTC if none. */
            timezone?: string;
            /** @description The message. */
            prompt: string;
            /** @description A shell command. The job runs only if it exits 0, and the model is given its output. */
            if?: string;
            session?: components["schemas"]["ScheduleSessionRequest"];
            /** @description In place of `session`: each run queues a turn in this one. */
            session_id?: string;
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            enabled?: boolean;
        };
        /** @description The session that each run starts. */
        ScheduleSessionRequest: {
            /** @description An absolute path on the server's machine, or `~/…`. */
            dir: string;
            /** @description A JSON Schema that the outcome's `output` will be valid against. */
            output_schema?: {
                [key: string]: unknown;
            };
            on_ask?: components["schemas"]["OnAsk"];
            budget?: components["schemas"]["Budget"];
            /** @description A shell command that must exit 0 before the turn ends. On a session, for its first turn. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            /** @description `host:model`, a bare model id or an alias. */
            model?: string;
            title?: string;
            thinking?: components["schemas"]["Thinking"];
            toolkit?: string;
            /** @description Tools to add to the toolkit. */
            tools?: string[];
            /** @description Tools to remove from it. */
            no_tools?: string[];
            /** @description Text that is added to the session's system prompt. */
            instructions?: string;
            /** @description Tools that the caller runs. A call is a question of the kind `tool_call`. */
            client_tools?: components["schemas"]["ClientTool"][];
            /** @description `recap.enabled`, `recap.sentences`, or a bundle's session setting. */
            settings?: {
                [key: string]: unknown;
            };
            llm_context?: components["schemas"]["ContextStrategy"];
            llm_context_apply?: components["schemas"]["ContextApply"];
            /** @description A context size to stay under, from 4000. 0 is the model's whole window. */
            llm_context_budget_tokens?: number;
            /** @description The seconds for which a turn may pause, in all, when its model's host limits requests or is down. With 0, the turn fails instead. */
            wait_out?: number;
            parent_answers?: components["schemas"]["ParentAnswers"];
            /** @description Memories to preload. */
            memories?: string[];
            muted_memories?: string[];
            /** @description Yours; chi only stores it. */
            metadata?: {
                [key: string]: unknown;
            };
            sandbox?: components["schemas"]["SandboxMode"];
            /** @description Hosts, as globs with an optional port, that its sandbox may reach. */
            sandbox_hosts?: string[];
            worktree?: components["schemas"]["WorktreeRequest"];
            /** @description MCP servers for this session alone, by name. They are stored apart from its events, and variables in them are not expanded. */
            mcp_servers?: {
                [key: string]: components["schemas"]["McpServerRequest"];
            };
            /** @description Refuse with `no_vision` if the model is known not to see images. */
            expects_images?: boolean;
        };
        /**
         * @example {
         *       "number": 1,
         *       "trigger": "due",
         *       "due_at": "2026-01-15T09:30:00.000Z",
         *       "due_count": 1,
         *       "status": "running",
         *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "created_at": "2026-01-15T09:30:00.000Z"
         *     }
         */
        ScheduleRun: {
            /**
             * Format: int64
             * @description Counts the schedule's runs from 1.
             */
            number: number;
            /** @description What started it. Known values: `due`, `catch_up`, `manual`. */
            trigger: string;
            /**
             * Format: date-time
             * @description The due time that it stands for, or the first of several.
             */
            due_at?: string;
            /**
             * Format: date-time
             * @description It stands for every due time from `due_at` to this.
             */
            merged_until?: string;
            /**
             * Format: int64
             * @description How many due times those are. Absent past 1,000.
             */
            due_count?: number;
            /** @description `checking` runs the `if`, and `waiting` has a question open. Known values: `starting`, `checking`, `running`, `waiting`, `succeeded`, `failed`, `canceled`, `skipped`. */
            status: string;
            /** @description Why it was skipped. Known values: `overlap`, `condition`, `disabled`. */
            reason?: string;
            /** @description Why it did not succeed, or that its worktree's set-up failed, in words. */
            detail?: string;
            condition?: components["schemas"]["ScheduleCondition"];
            /** @description While it is checking, the session of the `if`. */
            session_id?: string;
            turn_id?: string;
            /** @description With long texts cut, and no `output`. The turn has all. */
            outcome?: components["schemas"]["Outcome"];
            /** Format: date-time */
            created_at: string;
            /** Format: date-time */
            ended_at?: string;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "number": 1,
         *           "trigger": "due",
         *           "due_at": "2026-01-15T09:30:00.000Z",
         *           "due_count": 1,
         *           "status": "running",
         *           "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *           "turn_id": "t_9b1f4c27a6d03e58",
         *           "created_at": "2026-01-15T09:30:00.000Z"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        ScheduleRunPage: {
            items: components["schemas"]["ScheduleRun"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "id": "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
         *           "name": "nightly",
         *           "cron": "0 3 * * *",
         *           "timezone": "Europe/Berlin",
         *           "prompt": "Update the dependencies, and commit.",
         *           "session": {
         *             "dir": "/srv/app"
         *           },
         *           "enabled": true,
         *           "next_times": [
         *             "2026-01-16T02:00:00.000Z",
         *             "2026-01-17T02:00:00.000Z",
         *             "2026-01-18T02:00:00.000Z"
         *           ],
         *           "failures": 0,
         *           "token": "main",
         *           "created_at": "2026-01-15T09:30:00.000Z",
         *           "updated_at": "2026-01-15T09:30:00.000Z"
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        SchedulePage: {
            items: components["schemas"]["Schedule"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @description Each field replaces the schedule's whole, and `cron` replaces an `at` too.
         * @example {
         *       "enabled": false
         *     }
         */
        UpdateScheduleRequest: {
            /** @description A route takes it in place of the id, in upper or lower case. */
            name?: string;
            /** @description Minute, hour, day, month and weekday. With six fields, the first is the second. */
            cron?: string;
            /** @description In place of `cron`, run once: at a time in ISO 8601, or at the next `HH:MM`. */
            at?: string;
            /** @description For `cron`, and for an `at` with no offset. UTC if none. */
            timezone?: string;
            /** @description The message. */
            prompt?: string;
            /** @description Empty removes it. */
            if?: string;
            session?: components["schemas"]["ScheduleSessionRequest"];
            /** @description In place of `session`: each run queues a turn in this one. */
            session_id?: string;
            budget?: components["schemas"]["Budget"];
            /** @description Empty removes it. */
            until?: string;
            /**
             * Format: int64
             * @description How many times `until` is run at most.
             */
            until_rounds?: number;
            enabled?: boolean;
        };
        /**
         * @example {
         *       "name": "release",
         *       "scope": "system",
         *       "path": "/home/me/.config/samagotchi/memories/release.md",
         *       "text": "Tag, then publish.\n"
         *     }
         */
        Memory: {
            name: string;
            /** @description `system` is seen in every project. Known values: `project`, `system`. */
            scope: string;
            /** @description Its file, on the server's machine. */
            path: string;
            text: string;
        };
        /** @enum {string} */
        MemoryScope: "project" | "system";
        /**
         * @example {
         *       "items": [
         *         {
         *           "name": "release",
         *           "scope": "system",
         *           "path": "/home/me/.config/samagotchi/memories/release.md",
         *           "bytes": 19,
         *           "description": "How to release",
         *           "overlays": [],
         *           "indexed": true,
         *           "file": true
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        MemoryPage: {
            items: components["schemas"]["MemoryEntry"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "name": "release",
         *       "scope": "system",
         *       "path": "/home/me/.config/samagotchi/memories/release.md",
         *       "bytes": 19,
         *       "description": "How to release",
         *       "overlays": [],
         *       "indexed": true,
         *       "file": true
         *     }
         */
        MemoryEntry: {
            name: string;
            /** @description `system` is seen in every project. Known values: `project`, `system`. */
            scope: string;
            /** @description Its file, on the server's machine. */
            path: string;
            /** Format: int64 */
            bytes: number;
            /** @description The day of its last change. */
            date?: string;
            description: string;
            /** @description The bundle that installed it. */
            bundle?: string;
            /** @description The model keys that it has an overlay for. */
            overlays: string[];
            /** @description False for a file without an index line, which the model is not told of. */
            indexed: boolean;
            /** @description False for an index line without a file. */
            file: boolean;
        };
        /**
         * @example {
         *       "name": "release",
         *       "scope": "system",
         *       "path": "/home/me/.config/samagotchi/memories/release.md",
         *       "message": "Saved the system memory release."
         *     }
         */
        MemoryChange: {
            name: string;
            /** @description `system` is seen in every project. Known values: `project`, `system`. */
            scope: string;
            /** @description Its file, on the server's machine. */
            path: string;
            /** @description What was done, with any warning. */
            message: string;
        };
        /**
         * @example {
         *       "name": "release",
         *       "scope": "system",
         *       "content": "Tag, then publish.\n",
         *       "description": "How to release"
         *     }
         */
        WriteMemoryRequest: {
            name: string;
            scope: components["schemas"]["MemoryScope"];
            /** @description A folder of the project. Without it, only `system` is in reach. */
            dir?: string;
            /** @description Markdown, at most 1 MiB. */
            content?: string;
            /** @description Its line in the index, at most 200 characters. */
            description?: string;
            /** @description Saves `content` as this model's overlay. */
            model?: string;
        };
        /**
         * @example {
         *       "server": "tracker",
         *       "url": "https://tracker.example.com/mcp"
         *     }
         */
        McpSignIn: {
            server: string;
            /** @description The URL that the sign-in is for. */
            url: string;
        };
        /**
         * @example {
         *       "redirect_url": "http://127.0.0.1:33418/callback?code=c0de&state=5e1f"
         *     }
         */
        FinishMcpLoginRequest: {
            /** @description The whole address that the browser ended at. */
            redirect_url: string;
        };
        /**
         * @example {
         *       "server": "tracker"
         *     }
         */
        LogoutMcpRequest: {
            /** @description Its name in the config, or its URL. */
            server: string;
        };
        /**
         * @example {
         *       "authorization_url": "https://tracker.example.com/authorize?state=…",
         *       "redirect_uri": "http://127.0.0.1:33418/callback",
         *       "expires_in": 900
         *     }
         */
        McpLogin: {
            /** @description The link that the user opens in a browser. */
            authorization_url: string;
            /** @description Where the browser is sent afterwards, with a query added. */
            redirect_uri: string;
            /**
             * Format: int64
             * @description The seconds for which the link works.
             */
            expires_in: number;
        };
        /**
         * @example {
         *       "server": "tracker"
         *     }
         */
        StartMcpLoginRequest: {
            /** @description Its name in the config, or its URL. */
            server: string;
            /** @description The loopback port to send the browser to, unless the config names one. */
            port?: number;
        };
        /**
         * @example {
         *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *       "files": [
         *         {
         *           "path": "a.txt",
         *           "status": "modified",
         *           "additions": 1,
         *           "deletions": 1,
         *           "binary": false
         *         }
         *       ],
         *       "patch": "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-helo\n+hello\n",
         *       "truncated": false,
         *       "skipped": [],
         *       "final": true
         *     }
         */
        SessionDiff: {
            session_id: string;
            files: components["schemas"]["ChangedFile"][];
            /** @description A unified diff, as `git apply` reads it. Binary files are only named. */
            patch: string;
            /** @description `patch` stops at 1 MiB. `files` is always whole. */
            truncated: boolean;
            /** @description Some of the paths whose changes are not known or, as for a secret, not shown. */
            skipped: components["schemas"]["SkippedFile"][];
            /** @description Files that someone else changed meanwhile. Their changes are left out. */
            others?: string[];
            /** @description False while the turn runs, or if its end was not recorded: it is then up to now. */
            final: boolean;
        };
        ChangedFile: {
            /** @description From the top of the repository. */
            path: string;
            /** @description What happened to it. Known values: `added`, `modified`, `deleted`. */
            status: string;
            /** Format: int64 */
            additions: number;
            /** Format: int64 */
            deletions: number;
            binary: boolean;
            /** @description On an added file, the deleted one that it was. */
            renamed_from?: string;
        };
        SkippedFile: {
            path: string;
            /** @description Why. Known values: `too_large`, `too_many_files`, `unreadable`, `nested_repository`, `filtered`, `outside_folder`, `not_a_repository`, `unrecorded_turn`, `secret`, `content_gone`. */
            reason: string;
        };
        /**
         * @example {
         *       "turn_id": "t_9b1f4c27a6d03e58",
         *       "files": [
         *         {
         *           "path": "a.txt",
         *           "status": "modified",
         *           "additions": 1,
         *           "deletions": 1,
         *           "binary": false
         *         }
         *       ],
         *       "patch": "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-helo\n+hello\n",
         *       "truncated": false,
         *       "skipped": [],
         *       "final": true
         *     }
         */
        TurnDiff: {
            turn_id: string;
            files: components["schemas"]["ChangedFile"][];
            /** @description A unified diff, as `git apply` reads it. Binary files are only named. */
            patch: string;
            /** @description `patch` stops at 1 MiB. `files` is always whole. */
            truncated: boolean;
            /** @description Some of the paths whose changes are not known or, as for a secret, not shown. */
            skipped: components["schemas"]["SkippedFile"][];
            /** @description Files that someone else changed meanwhile. Their changes are left out. */
            others?: string[];
            /** @description False while the turn runs, or if its end was not recorded: it is then up to now. */
            final: boolean;
        };
        /**
         * @example {
         *       "branch": "main"
         *     }
         */
        Branch: {
            /** @description Null outside git, or when HEAD is detached. */
            branch: string | null;
        };
        /**
         * @example {
         *       "items": [
         *         {
         *           "name": "report.md",
         *           "path": "out/report.md",
         *           "type": "file",
         *           "bytes": 1840,
         *           "modified_at": "2026-01-15T09:30:00.000Z",
         *           "etag": "\"5d0b7a9c4e103f6c2a1e8b4d\""
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        FileList: {
            items: components["schemas"]["FileEntry"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "name": "report.md",
         *       "path": "out/report.md",
         *       "type": "file",
         *       "bytes": 1840,
         *       "modified_at": "2026-01-15T09:30:00.000Z",
         *       "etag": "\"5d0b7a9c4e103f6c2a1e8b4d\""
         *     }
         */
        FileEntry: {
            name: string;
            /** @description From the session's folder. */
            path: string;
            /** @description What it is. A link is not followed. Known values: `file`, `folder`, `link`, `other`. */
            type: string;
            /**
             * Format: int64
             * @description A file's size.
             */
            bytes?: number;
            /** Format: date-time */
            modified_at: string;
            /** @description A file's `ETag`, which changes when it does. */
            etag?: string;
        };
        /**
         * @example {
         *       "path": "/srv",
         *       "parent": "/",
         *       "items": [
         *         {
         *           "name": "app",
         *           "path": "/srv/app",
         *           "repository": true
         *         }
         *       ],
         *       "next_page_token": null
         *     }
         */
        FolderList: {
            /** @description The folder that was listed, with its links resolved. */
            path?: string;
            /** @description The folder above it, if the caller may work there. */
            parent?: string;
            items: components["schemas"]["Folder"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
        };
        /**
         * @example {
         *       "name": "app",
         *       "path": "/srv/app",
         *       "repository": true
         *     }
         */
        Folder: {
            name: string;
            /** @description What a new session takes as `dir`. */
            path: string;
            /** @description Whether it is the top of a git repository. */
            repository: boolean;
        };
        /**
         * @example {
         *       "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10_9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c",
         *       "name": "build.log",
         *       "bytes": 48211
         *     }
         */
        Attachment: {
            id: string;
            name: string;
            /** Format: int64 */
            bytes: number;
        };
        /**
         * @example {
         *       "session": {
         *         "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *         "title": null,
         *         "preview": "Run the tests and fix what fails.",
         *         "dir": "/srv/app",
         *         "model": "box:qwen3",
         *         "status": "idle",
         *         "worker": {
         *           "pid": 4120,
         *           "version": "0.1.0"
         *         },
         *         "question": null,
         *         "queued": 0,
         *         "last_turn": {
         *           "id": "t_9b1f4c27a6d03e58",
         *           "status": "answered",
         *           "ended_at": "2026-01-15T09:30:00.000Z"
         *         },
         *         "usage": {
         *           "input_tokens": 1840,
         *           "output_tokens": 62,
         *           "cached_tokens": 1710
         *         },
         *         "context": {
         *           "used_tokens": 1902,
         *           "window_tokens": 32768,
         *           "cache_hit_share": 0.93
         *         },
         *         "parent_id": null,
         *         "continues": null,
         *         "archived": false,
         *         "metadata": {},
         *         "cursor": 9,
         *         "created_at": "2026-01-15T09:30:00.000Z",
         *         "updated_at": "2026-01-15T09:30:00.000Z"
         *       },
         *       "warnings": []
         *     }
         */
        ImportedSession: {
            session: components["schemas"]["Session"];
            warnings: string[];
        };
        /**
         * @description `total` is the sum of the items of all pages.
         * @example {
         *       "items": [
         *         {
         *           "key": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
         *           "title": "Flaky test hunt",
         *           "turns": 1,
         *           "input_tokens": 1840,
         *           "output_tokens": 62,
         *           "cached_tokens": 1710,
         *           "cost": 0.0031,
         *           "cache_hit_share": 0.929
         *         }
         *       ],
         *       "next_page_token": null,
         *       "total": {
         *         "turns": 1,
         *         "input_tokens": 1840,
         *         "output_tokens": 62,
         *         "cached_tokens": 1710,
         *         "cost": 0.0031,
         *         "cache_hit_share": 0.929
         *       }
         *     }
         */
        UsageReport: {
            /** @description Days in their order; anything else, the costliest first. */
            items: components["schemas"]["UsageGroupTotal"][];
            /** @description Null on the last page. */
            next_page_token: string | null;
            total: components["schemas"]["UsageTotal"];
        };
        UsageGroupTotal: {
            /** @description The session's id, the model, the folder, the day as `2026-01-15`, or the token's name. Empty where the log does not say. */
            key: string;
            /** @description By session: its title, or else its preview. */
            title?: string;
            /** @description By session: the one that delegated to it. */
            parent_id?: string;
            /**
             * Format: int64
             * @description Turns that started, without slash commands.
             */
            turns: number;
            /**
             * Format: int64
             * @description The whole prompt, cached tokens included.
             */
            input_tokens: number;
            /** Format: int64 */
            output_tokens: number;
            /**
             * Format: int64
             * @description The part of the prompt that the host read from its cache.
             */
            cached_tokens: number;
            /**
             * Format: double
             * @description In the currency of the configured prices, where there are any.
             */
            cost?: number;
            /**
             * Format: double
             * @description `cached_tokens` over `input_tokens`, from 0 to 1.
             */
            cache_hit_share?: number;
        };
        UsageTotal: {
            /**
             * Format: int64
             * @description Turns that started, without slash commands.
             */
            turns: number;
            /**
             * Format: int64
             * @description The whole prompt, cached tokens included.
             */
            input_tokens: number;
            /** Format: int64 */
            output_tokens: number;
            /**
             * Format: int64
             * @description The part of the prompt that the host read from its cache.
             */
            cached_tokens: number;
            /**
             * Format: double
             * @description In the currency of the configured prices, where there are any.
             */
            cost?: number;
            /**
             * Format: double
             * @description `cached_tokens` over `input_tokens`, from 0 to 1.
             */
            cache_hit_share?: number;
        };
        /**
         * @default session
         * @enum {string}
         */
        UsageGrouping: "session" | "model" | "dir" | "day" | "token";
        /**
         * @example {
         *       "code": "code_5be1…",
         *       "expires_at": "2026-01-15T09:30:00.000Z"
         *     }
         */
        SignInCode: {
            code: string;
            /** Format: date-time */
            expires_at: string;
        };
        /**
         * @description The scope is `admin` by default.
         * @example {
         *       "scope": "approve"
         *     }
         */
        SignInCodeRequest: {
            scope?: components["schemas"]["Scope"];
        };
        /** @enum {string} */
        Scope: "read" | "send" | "approve" | "admin";
        /**
         * @example {
         *       "token": "chi_0c4e…",
         *       "name": "web-7f3a9c",
         *       "scope": "admin"
         *     }
         */
        SignedIn: {
            token: string;
            name: string;
            scope: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Check that the server is up */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "ok"
                     *     }
                     */
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getInfo: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get the version, features and limits */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "version": "0.1.0",
                     *       "features": [
                     *         "sendTurn"
                     *       ],
                     *       "limits": {
                     *         "prompt_bytes": 4194304,
                     *         "json_body_bytes": 8388608,
                     *         "json_depth": 64,
                     *         "metadata_bytes": 16384,
                     *         "note_bytes": 16384,
                     *         "instructions_bytes": 262144,
                     *         "client_tools_bytes": 262144,
                     *         "queued_turns": 1000,
                     *         "images_per_turn": 20,
                     *         "image_bytes": 50000000,
                     *         "image_pixels": 100000000,
                     *         "stored_image_side": 1568,
                     *         "stored_image_bytes": 3750000,
                     *         "files_per_turn": 20,
                     *         "file_bytes": 4294967296,
                     *         "import_bytes": 134217728,
                     *         "wait_seconds": 300
                     *       },
                     *       "default_model": "box:qwen3",
                     *       "scope": "admin",
                     *       "token": "main"
                     *     }
                     */
                    "application/json": components["schemas"]["Info"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Check that the server can do new work */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "ready"
                     *     }
                     */
                    "application/json": components["schemas"]["Readiness"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSelf: {
        parameters: {
            query?: {
                /** @description Also report the set-up of this folder. */
                dir?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get the configuration in force and the state of each host */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "version": "0.1.0",
                     *       "install_dir": "/usr/lib/node_modules/chi",
                     *       "config_file": "/home/me/.config/samagotchi/config.yml",
                     *       "config_exists": true,
                     *       "state_dir": "/home/me/.local/state/chi",
                     *       "model": "box:qwen3",
                     *       "settings": [
                     *         {
                     *           "key": "default.model",
                     *           "value": "box:qwen3",
                     *           "source": "file"
                     *         }
                     *       ],
                     *       "hosts": [
                     *         {
                     *           "name": "box",
                     *           "url": "http://127.0.0.1:8080/v1",
                     *           "api": "openai",
                     *           "source": "config",
                     *           "models": [
                     *             "qwen3"
                     *           ]
                     *         }
                     *       ],
                     *       "warnings": []
                     *     }
                     */
                    "application/json": components["schemas"]["SelfReport"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listModels: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List each host's models */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "box:qwen3",
                     *           "host": "box",
                     *           "name": "qwen3",
                     *           "default": true,
                     *           "aliases": [],
                     *           "context_window": 32768
                     *         }
                     *       ],
                     *       "next_page_token": null,
                     *       "hosts": [
                     *         {
                     *           "name": "box",
                     *           "url": "http://127.0.0.1:8080/v1",
                     *           "api": "openai",
                     *           "source": "config",
                     *           "models": [
                     *             "qwen3"
                     *           ]
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["ModelList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listSessions: {
        parameters: {
            query?: {
                /** @description True: only those that a worker holds. False: only those that sleep. */
                live?: boolean;
                /** @description Only those in this absolute path or below it, or in worktrees of it. */
                dir?: string;
                /** @description List the archived ones instead. */
                archived?: boolean;
                status?: components["schemas"]["SessionStatus"];
                /** @description Only this session's delegates. */
                parent_id?: string;
                /** @description Words that must all be in the id, title, folder, recap or first message, of which 20000 characters are searched. */
                q?: string;
                /** @description Words that must all be in what a person or the model said, in any case and also as parts of longer words. Each session then has a `match`. */
                text?: string;
                /** @description Only those updated since an age such as `30m`, `24h`, `7d` or `2w`, a date in UTC such as `2026-01-15`, or a time such as `2026-01-15T09:30:00Z`. */
                since?: string;
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List sessions, last updated first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *           "title": null,
                     *           "preview": "Run the tests and fix what fails.",
                     *           "dir": "/srv/app",
                     *           "model": "box:qwen3",
                     *           "status": "idle",
                     *           "worker": {
                     *             "pid": 4120,
                     *             "version": "0.1.0"
                     *           },
                     *           "question": null,
                     *           "queued": 0,
                     *           "last_turn": {
                     *             "id": "t_9b1f4c27a6d03e58",
                     *             "status": "answered",
                     *             "ended_at": "2026-01-15T09:30:00.000Z"
                     *           },
                     *           "usage": {
                     *             "input_tokens": 1840,
                     *             "output_tokens": 62,
                     *             "cached_tokens": 1710
                     *           },
                     *           "context": {
                     *             "used_tokens": 1902,
                     *             "window_tokens": 32768,
                     *             "cache_hit_share": 0.93
                     *           },
                     *           "parent_id": null,
                     *           "continues": null,
                     *           "archived": false,
                     *           "metadata": {},
                     *           "cursor": 9,
                     *           "created_at": "2026-01-15T09:30:00.000Z",
                     *           "updated_at": "2026-01-15T09:30:00.000Z"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["SessionList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createSession: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the turn's outcome. Running out is no error. */
                wait?: number;
            };
            header?: {
                /** @description A repeat with this key does nothing again, and answers the same. */
                "Idempotency-Key"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "dir": "/srv/app",
                 *       "prompt": "Run the tests and fix what fails."
                 *     }
                 */
                "application/json": components["schemas"]["CreateSessionRequest"];
            };
        };
        responses: {
            /** @description Create a session */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "session": {
                     *         "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *         "title": null,
                     *         "preview": "Run the tests and fix what fails.",
                     *         "dir": "/srv/app",
                     *         "model": "box:qwen3",
                     *         "status": "idle",
                     *         "worker": {
                     *           "pid": 4120,
                     *           "version": "0.1.0"
                     *         },
                     *         "question": null,
                     *         "queued": 0,
                     *         "last_turn": {
                     *           "id": "t_9b1f4c27a6d03e58",
                     *           "status": "answered",
                     *           "ended_at": "2026-01-15T09:30:00.000Z"
                     *         },
                     *         "usage": {
                     *           "input_tokens": 1840,
                     *           "output_tokens": 62,
                     *           "cached_tokens": 1710
                     *         },
                     *         "context": {
                     *           "used_tokens": 1902,
                     *           "window_tokens": 32768,
                     *           "cache_hit_share": 0.93
                     *         },
                     *         "parent_id": null,
                     *         "continues": null,
                     *         "archived": false,
                     *         "metadata": {},
                     *         "cursor": 9,
                     *         "created_at": "2026-01-15T09:30:00.000Z",
                     *         "updated_at": "2026-01-15T09:30:00.000Z"
                     *       },
                     *       "turn_id": "t_9b1f4c27a6d03e58",
                     *       "warnings": []
                     *     }
                     */
                    "application/json": components["schemas"]["CreatedSession"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `busy`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Session is busy",
                     *       "code": "busy",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `idempotency_mismatch`, `bad_dir`, `sandbox_unavailable`, `no_model`, `no_vision`, `bad_attachment` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSession: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get a session */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "title": null,
                     *       "preview": "Run the tests and fix what fails.",
                     *       "dir": "/srv/app",
                     *       "model": "box:qwen3",
                     *       "status": "idle",
                     *       "worker": {
                     *         "pid": 4120,
                     *         "version": "0.1.0"
                     *       },
                     *       "question": null,
                     *       "queued": 0,
                     *       "last_turn": {
                     *         "id": "t_9b1f4c27a6d03e58",
                     *         "status": "answered",
                     *         "ended_at": "2026-01-15T09:30:00.000Z"
                     *       },
                     *       "usage": {
                     *         "input_tokens": 1840,
                     *         "output_tokens": 62,
                     *         "cached_tokens": 1710
                     *       },
                     *       "context": {
                     *         "used_tokens": 1902,
                     *         "window_tokens": 32768,
                     *         "cache_hit_share": 0.93
                     *       },
                     *       "parent_id": null,
                     *       "continues": null,
                     *       "archived": false,
                     *       "metadata": {},
                     *       "cursor": 9,
                     *       "created_at": "2026-01-15T09:30:00.000Z",
                     *       "updated_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteSession: {
        parameters: {
            query?: {
                /** @description Delete it even if its worktree holds work that is nowhere else. */
                discard_work?: boolean;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `busy`, `unsaved_work` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateSession: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "title": "Flaky test hunt"
                 *     }
                 */
                "application/json": components["schemas"]["UpdateSessionRequest"];
            };
        };
        responses: {
            /** @description Change a session's title, model or other settings */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "title": null,
                     *       "preview": "Run the tests and fix what fails.",
                     *       "dir": "/srv/app",
                     *       "model": "box:qwen3",
                     *       "status": "idle",
                     *       "worker": {
                     *         "pid": 4120,
                     *         "version": "0.1.0"
                     *       },
                     *       "question": null,
                     *       "queued": 0,
                     *       "last_turn": {
                     *         "id": "t_9b1f4c27a6d03e58",
                     *         "status": "answered",
                     *         "ended_at": "2026-01-15T09:30:00.000Z"
                     *       },
                     *       "usage": {
                     *         "input_tokens": 1840,
                     *         "output_tokens": 62,
                     *         "cached_tokens": 1710
                     *       },
                     *       "context": {
                     *         "used_tokens": 1902,
                     *         "window_tokens": 32768,
                     *         "cache_hit_share": 0.93
                     *       },
                     *       "parent_id": null,
                     *       "continues": null,
                     *       "archived": false,
                     *       "metadata": {},
                     *       "cursor": 9,
                     *       "created_at": "2026-01-15T09:30:00.000Z",
                     *       "updated_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `parent_answers_refused` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `no_model` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    forkSession: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["ForkRequest"];
            };
        };
        responses: {
            /** @description Copy a session's finished turns into a new session */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "title": null,
                     *       "preview": "Run the tests and fix what fails.",
                     *       "dir": "/srv/app",
                     *       "model": "box:qwen3",
                     *       "status": "idle",
                     *       "worker": {
                     *         "pid": 4120,
                     *         "version": "0.1.0"
                     *       },
                     *       "question": null,
                     *       "queued": 0,
                     *       "last_turn": {
                     *         "id": "t_9b1f4c27a6d03e58",
                     *         "status": "answered",
                     *         "ended_at": "2026-01-15T09:30:00.000Z"
                     *       },
                     *       "usage": {
                     *         "input_tokens": 1840,
                     *         "output_tokens": 62,
                     *         "cached_tokens": 1710
                     *       },
                     *       "context": {
                     *         "used_tokens": 1902,
                     *         "window_tokens": 32768,
                     *         "cache_hit_share": 0.93
                     *       },
                     *       "parent_id": null,
                     *       "continues": null,
                     *       "archived": false,
                     *       "metadata": {},
                     *       "cursor": 9,
                     *       "created_at": "2026-01-15T09:30:00.000Z",
                     *       "updated_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `busy` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `sandbox_unavailable` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSessionStats: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get a session's tokens, speed and cost */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "turns": 1,
                     *       "steps": 3,
                     *       "tool_calls": 2,
                     *       "usage": {
                     *         "input_tokens": 1840,
                     *         "output_tokens": 62,
                     *         "cached_tokens": 1710
                     *       },
                     *       "context": {
                     *         "used_tokens": 1902,
                     *         "window_tokens": 32768,
                     *         "cache_hit_share": 0.93
                     *       },
                     *       "first_token_ms": 410
                     *     }
                     */
                    "application/json": components["schemas"]["SessionStats"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listBuiltInCommands: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
                /** @description Add the skills and command files that a session in this folder would have. */
                dir?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the slash commands that every session takes */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "title",
                     *           "usage": "/title [TEXT]",
                     *           "summary": "Show or set the title"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["SlashCommandList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listCommands: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the slash commands that a session takes */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "title",
                     *           "usage": "/title [TEXT]",
                     *           "summary": "Show or set the title"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["SlashCommandList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pruneSessions: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "older_than_days": 30,
                 *       "dry_run": true
                 *     }
                 */
                "application/json": components["schemas"]["PruneRequest"];
            };
        };
        responses: {
            /** @description Delete old sessions */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "ids": [
                     *         "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10"
                     *       ],
                     *       "dry_run": true
                     *     }
                     */
                    "application/json": components["schemas"]["Pruned"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    restartSession: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "when_idle": true
                 *     }
                 */
                "application/json": components["schemas"]["RestartRequest"];
            };
        };
        responses: {
            /** @description Move a session to a fresh worker on the installed version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "from_version": "0.1.0",
                     *       "version": "0.2.0",
                     *       "deferred": false
                     *     }
                     */
                    "application/json": components["schemas"]["Restarted"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `restart_refused` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stopSession: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Stop a session */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "title": null,
                     *       "preview": "Run the tests and fix what fails.",
                     *       "dir": "/srv/app",
                     *       "model": "box:qwen3",
                     *       "status": "idle",
                     *       "worker": {
                     *         "pid": 4120,
                     *         "version": "0.1.0"
                     *       },
                     *       "question": null,
                     *       "queued": 0,
                     *       "last_turn": {
                     *         "id": "t_9b1f4c27a6d03e58",
                     *         "status": "answered",
                     *         "ended_at": "2026-01-15T09:30:00.000Z"
                     *       },
                     *       "usage": {
                     *         "input_tokens": 1840,
                     *         "output_tokens": 62,
                     *         "cached_tokens": 1710
                     *       },
                     *       "context": {
                     *         "used_tokens": 1902,
                     *         "window_tokens": 32768,
                     *         "cache_hit_share": 0.93
                     *       },
                     *       "parent_id": null,
                     *       "continues": null,
                     *       "archived": false,
                     *       "metadata": {},
                     *       "cursor": 9,
                     *       "created_at": "2026-01-15T09:30:00.000Z",
                     *       "updated_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    answerQuestion: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the turn's outcome. Running out is no error. */
                wait?: number;
            };
            header?: {
                /** @description A repeat with this key does nothing again, and answers the same. */
                "Idempotency-Key"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The question's id. */
                question_id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "options": [
                 *         "Allow once"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Answer"];
            };
        };
        responses: {
            /** @description Answer a question, an approval or the offer to continue */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "turn_id": "t_9b1f4c27a6d03e58"
                     *     }
                     */
                    "application/json": components["schemas"]["Answered"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `parent_answers_refused`, `parent_continue_refused` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `already_answered` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `idempotency_mismatch` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancelTurn: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The turn's id. */
                turn_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Cancel a running turn, or withdraw a queued one */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t_9b1f4c27a6d03e58",
                     *       "status": "answered",
                     *       "prompt": "Run the tests",
                     *       "text": "All pass.",
                     *       "created_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Turn"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getBusy: {
        parameters: {
            query?: {
                /** @description Count only an open question as busy. */
                queue?: boolean;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Ask whether a message would have to wait */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "busy": true,
                     *       "reason": "turn_running",
                     *       "detail": "A turn is running.",
                     *       "turn_id": "t_9b1f4c27a6d03e58"
                     *     }
                     */
                    "application/json": components["schemas"]["Busy"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getTurn: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The turn's id. */
                turn_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get a turn */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "t_9b1f4c27a6d03e58",
                     *       "status": "answered",
                     *       "prompt": "Run the tests",
                     *       "text": "All pass.",
                     *       "created_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Turn"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listTurns: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
                /** @description `desc` starts from the newest. */
                order?: components["schemas"]["Order"];
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a session's turns, queued ones too */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "t_9b1f4c27a6d03e58",
                     *           "status": "answered",
                     *           "prompt": "Run the tests",
                     *           "text": "All pass.",
                     *           "created_at": "2026-01-15T09:30:00.000Z"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["TurnList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sendTurn: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the turn's outcome. Running out is no error. */
                wait?: number;
            };
            header?: {
                /** @description A repeat with this key does nothing again, and answers the same. */
                "Idempotency-Key"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "prompt": "Run the tests and fix what fails."
                 *     }
                 */
                "application/json": components["schemas"]["SendTurnRequest"];
            };
        };
        responses: {
            /** @description Send a message */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "turn_id": "t_9b1f4c27a6d03e58",
                     *       "delivery": "started",
                     *       "outcome": {
                     *         "status": "answered",
                     *         "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *         "turn_id": "t_9b1f4c27a6d03e58",
                     *         "cursor": 9,
                     *         "text": "All 12 tests pass.",
                     *         "usage": {
                     *           "input_tokens": 1840,
                     *           "output_tokens": 62,
                     *           "cached_tokens": 1710
                     *         }
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["SentTurn"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden`, `parent_answers_refused`, `parent_continue_refused` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `busy` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `idempotency_mismatch`, `bad_attachment`, `no_model`, `no_vision`, `bad_image`, `bad_dir`, `sandbox_unavailable` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `queue_full` */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 429,
                     *       "title": "Queue is full",
                     *       "code": "queue_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    prepareWait: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "turn_id": "t_9b1f4c27a6d03e58"
                 *     }
                 */
                "application/json": components["schemas"]["PrepareWaitRequest"];
            };
        };
        responses: {
            /** @description Get the point to wait from */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "cursor": 4,
                     *       "live": true,
                     *       "running": true,
                     *       "turn_id": "t_9b1f4c27a6d03e58",
                     *       "known_turn": true
                     *     }
                     */
                    "application/json": components["schemas"]["WaitPoint"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    waitForOutcome: {
        parameters: {
            query?: {
                /** @description By default, now. One past the end of the log is refused. */
                cursor?: number;
                /** @description The turn to wait for. */
                turn_id?: string;
                /** @description Seconds. */
                timeout?: number;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Wait for a turn's ending or a question */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": "answered",
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "turn_id": "t_9b1f4c27a6d03e58",
                     *       "cursor": 9,
                     *       "text": "All 12 tests pass.",
                     *       "usage": {
                     *         "input_tokens": 1840,
                     *         "output_tokens": 62,
                     *         "cached_tokens": 1710
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["Outcome"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    addNote: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with this key does nothing again, and answers the same. */
                "Idempotency-Key"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "text": "The deploy finished.",
                 *       "source": "ci"
                 *     }
                 */
                "application/json": components["schemas"]["NoteRequest"];
            };
        };
        responses: {
            /** @description Leave context for the next turn, without starting one */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "m_41d7",
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10"
                     *     }
                     */
                    "application/json": components["schemas"]["Note"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `idempotency_mismatch` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `queue_full` */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 429,
                     *       "title": "Queue is full",
                     *       "code": "queue_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getImage: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The id that the upload returned. */
                image_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download an image */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /** @example (the image's bytes) */
                    "application/octet-stream": string;
                    /** @example (the image's bytes) */
                    "image/*": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getOutput: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The `output_id` of a tool message. */
                output_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download the whole of a tool output that was cut */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /** @example PASS test/app.test.js */
                    "text/plain": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listMessages: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
                /** @description `desc` starts from the newest. */
                order?: components["schemas"]["Order"];
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the conversation */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "m_41d7",
                     *           "role": "assistant",
                     *           "text": "All 12 tests pass.",
                     *           "seq": 8,
                     *           "at": "2026-01-15T09:30:00.000Z",
                     *           "turn_id": "t_9b1f4c27a6d03e58"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["MessageList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    uploadImage: {
        parameters: {
            query?: {
                /** @description A name to show. */
                name?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Upload an image for a later message */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c",
                     *       "mime": "image/png",
                     *       "width": 800,
                     *       "height": 600,
                     *       "bytes": 48211,
                     *       "name": "shot.png"
                     *     }
                     */
                    "application/json": components["schemas"]["Image"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_image`, `no_vision` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listEvents: {
        parameters: {
            query?: {
                /** @description Only events with a higher `seq`. */
                after?: number;
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
                /** @description `desc` starts from the newest. */
                order?: components["schemas"]["Order"];
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a session's events */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "seq": 9,
                     *           "type": "turn.ended",
                     *           "at": "2026-01-15T09:30:00.000Z",
                     *           "turn_id": "t_9b1f4c27a6d03e58",
                     *           "status": "answered",
                     *           "text": "All 12 tests pass."
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["EventList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    streamEvents: {
        parameters: {
            query?: {
                /** @description 0 replays the whole log. By default, only what happens from now. */
                after?: number;
            };
            header?: {
                /** @description The `seq` of the last event received. */
                "Last-Event-ID"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Follow a session's events */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example id: 9
                     *     event: turn.ended
                     *     data: {"seq":9,"type":"turn.ended","status":"answered"}
                     */
                    "text/event-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    streamSessionChanges: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Follow the status of all sessions */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example event: session.deleted
                     *     data: {"type":"session.deleted","session_id":"3f6c2a1e-…"}
                     */
                    "text/event-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    streamWait: {
        parameters: {
            query?: {
                /** @description The turn to wait for. By default, the first to end after `after`. */
                turn_id?: string;
                /** @description By default, from the named turn's first event on; with no `turn_id`, from now. */
                after?: number;
            };
            header?: {
                /** @description The `seq` of the last event received. */
                "Last-Event-ID"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Follow a turn until its outcome */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example event: outcome
                     *     data: {"type":"outcome","outcome":{"status":"answered","text":"Done.",…}}
                     */
                    "text/event-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    testWebhooks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "index": 0
                 *     }
                 */
                "application/json": components["schemas"]["TestWebhooksRequest"];
            };
        };
        responses: {
            /** @description Send a test message to the config's webhooks */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "index": 0,
                     *           "host": "ntfy.sh",
                     *           "delivered": true
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["WebhookTestResultList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    checkCommand: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "command": "npm test && git push",
                 *       "dir": "/srv/app"
                 *     }
                 */
                "application/json": components["schemas"]["CheckCommandRequest"];
            };
        };
        responses: {
            /** @description Explain what the guardrails say to a shell command */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "verdict": "ask",
                     *       "rule": "git-push",
                     *       "parts": [
                     *         {
                     *           "text": "git push",
                     *           "verdict": "ask",
                     *           "rule": "git-push"
                     *         }
                     *       ]
                     *     }
                     */
                    "application/json": components["schemas"]["Verdict"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getTrust: {
        parameters: {
            query: {
                /** @description A folder of the project, on the server's machine. */
                dir: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Show what a project asks to be trusted with */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "project": "/srv/app",
                     *       "trusted": false,
                     *       "digest": "5f1d3a9c0b7e4d26",
                     *       "mcp_file": "/srv/app/.mcp.json",
                     *       "mcp_servers": [
                     *         {
                     *           "name": "docs",
                     *           "entry": "{\"command\":\"node\",\"args\":[\"docs-server.js\"]}"
                     *         }
                     *       ],
                     *       "outside_files": []
                     *     }
                     */
                    "application/json": components["schemas"]["ProjectTrust"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    trustProject: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "dir": "/srv/app"
                 *     }
                 */
                "application/json": components["schemas"]["TrustRequest"];
            };
        };
        responses: {
            /** @description Trust a project's MCP servers and outside files, as they are now */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "project": "/srv/app",
                     *       "trusted": false,
                     *       "digest": "5f1d3a9c0b7e4d26",
                     *       "mcp_file": "/srv/app/.mcp.json",
                     *       "mcp_servers": [
                     *         {
                     *           "name": "docs",
                     *           "entry": "{\"command\":\"node\",\"args\":[\"docs-server.js\"]}"
                     *         }
                     *       ],
                     *       "outside_files": []
                     *     }
                     */
                    "application/json": components["schemas"]["ProjectTrust"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Conflict",
                     *       "code": "conflict",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    revokeTrust: {
        parameters: {
            query: {
                /** @description A folder of the project, on the server's machine. */
                dir: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Take back all trust in a project */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "project": "/srv/app",
                     *       "trusted": false,
                     *       "digest": "5f1d3a9c0b7e4d26",
                     *       "mcp_file": "/srv/app/.mcp.json",
                     *       "mcp_servers": [
                     *         {
                     *           "name": "docs",
                     *           "entry": "{\"command\":\"node\",\"args\":[\"docs-server.js\"]}"
                     *         }
                     *       ],
                     *       "outside_files": []
                     *     }
                     */
                    "application/json": components["schemas"]["ProjectTrust"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    cancelReminder: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description Its name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getTask: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The task's id. */
                task_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get a background task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "k_1",
                     *       "command": "make",
                     *       "cwd": "/srv/app",
                     *       "status": "running",
                     *       "output_path": "/…/k_1",
                     *       "started_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Task"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getTaskOutput: {
        parameters: {
            query?: {
                /** @description Bytes to skip. */
                offset?: number;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The task's id. */
                task_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read what a background task has printed so far */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /** @example compiled 12 files */
                    "text/plain": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listReminders: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a session's reminders */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "ci",
                     *           "description": "Check the build",
                     *           "interval_minutes": 10,
                     *           "due_at": "2026-01-15T09:30:00.000Z"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["ReminderPage"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listTasks: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
                /** @description `desc` starts from the newest. */
                order?: components["schemas"]["Order"];
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a session's background tasks, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "k_1",
                     *           "command": "make",
                     *           "cwd": "/srv/app",
                     *           "status": "running",
                     *           "output_path": "/…/k_1",
                     *           "started_at": "2026-01-15T09:30:00.000Z"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["TaskPage"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stopTask: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The task's id. */
                task_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Stop a background task */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "k_1",
                     *       "command": "make",
                     *       "cwd": "/srv/app",
                     *       "status": "running",
                     *       "output_path": "/…/k_1",
                     *       "started_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Task"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listSchedules: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List schedules, oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "id": "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
                     *           "name": "nightly",
                     *           "cron": "0 3 * * *",
                     *           "timezone": "Europe/Berlin",
                     *           "prompt": "Update the dependencies, and commit.",
                     *           "session": {
                     *             "dir": "/srv/app"
                     *           },
                     *           "enabled": true,
                     *           "next_times": [
                     *             "2026-01-16T02:00:00.000Z",
                     *             "2026-01-17T02:00:00.000Z",
                     *             "2026-01-18T02:00:00.000Z"
                     *           ],
                     *           "failures": 0,
                     *           "token": "main",
                     *           "created_at": "2026-01-15T09:30:00.000Z",
                     *           "updated_at": "2026-01-15T09:30:00.000Z"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["SchedulePage"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with this key does nothing again, and answers the same. */
                "Idempotency-Key"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "nightly",
                 *       "cron": "0 3 * * *",
                 *       "timezone": "Europe/Berlin",
                 *       "prompt": "Update the dependencies, and commit.",
                 *       "session": {
                 *         "dir": "/srv/app"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["CreateScheduleRequest"];
            };
        };
        responses: {
            /** @description Create a schedule */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
                     *       "name": "nightly",
                     *       "cron": "0 3 * * *",
                     *       "timezone": "Europe/Berlin",
                     *       "prompt": "Update the dependencies, and commit.",
                     *       "session": {
                     *         "dir": "/srv/app"
                     *       },
                     *       "enabled": true,
                     *       "next_times": [
                     *         "2026-01-16T02:00:00.000Z",
                     *         "2026-01-17T02:00:00.000Z",
                     *         "2026-01-18T02:00:00.000Z"
                     *       ],
                     *       "failures": 0,
                     *       "token": "main",
                     *       "created_at": "2026-01-15T09:30:00.000Z",
                     *       "updated_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `conflict`, `ambiguous_id` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Conflict",
                     *       "code": "conflict",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `idempotency_mismatch`, `bad_dir`, `no_model`, `no_vision`, `sandbox_unavailable` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSchedule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The schedule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get a schedule */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
                     *       "name": "nightly",
                     *       "cron": "0 3 * * *",
                     *       "timezone": "Europe/Berlin",
                     *       "prompt": "Update the dependencies, and commit.",
                     *       "session": {
                     *         "dir": "/srv/app"
                     *       },
                     *       "enabled": true,
                     *       "next_times": [
                     *         "2026-01-16T02:00:00.000Z",
                     *         "2026-01-17T02:00:00.000Z",
                     *         "2026-01-18T02:00:00.000Z"
                     *       ],
                     *       "failures": 0,
                     *       "token": "main",
                     *       "created_at": "2026-01-15T09:30:00.000Z",
                     *       "updated_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deleteSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The schedule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    updateSchedule: {
        parameters: {
            query?: never;
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The schedule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "enabled": false
                 *     }
                 */
                "application/json": components["schemas"]["UpdateScheduleRequest"];
            };
        };
        responses: {
            /** @description Change, enable or disable a schedule */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "7c1d9e52-40ab-4f36-8d17-b2e6a05c93f4",
                     *       "name": "nightly",
                     *       "cron": "0 3 * * *",
                     *       "timezone": "Europe/Berlin",
                     *       "prompt": "Update the dependencies, and commit.",
                     *       "session": {
                     *         "dir": "/srv/app"
                     *       },
                     *       "enabled": true,
                     *       "next_times": [
                     *         "2026-01-16T02:00:00.000Z",
                     *         "2026-01-17T02:00:00.000Z",
                     *         "2026-01-18T02:00:00.000Z"
                     *       ],
                     *       "failures": 0,
                     *       "token": "main",
                     *       "created_at": "2026-01-15T09:30:00.000Z",
                     *       "updated_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["Schedule"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `no_model`, `no_vision`, `sandbox_unavailable` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getScheduleRun: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the run to end, or to ask a question. */
                wait?: number;
            };
            header?: never;
            path: {
                /** @description The schedule's id or name. */
                id: string;
                /** @description The run's number. */
                number: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get a run, or wait for it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "number": 1,
                     *       "trigger": "due",
                     *       "due_at": "2026-01-15T09:30:00.000Z",
                     *       "due_count": 1,
                     *       "status": "running",
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "turn_id": "t_9b1f4c27a6d03e58",
                     *       "created_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["ScheduleRun"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listScheduleRuns: {
        parameters: {
            query?: {
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
                /** @description `desc` starts from the newest. */
                order?: components["schemas"]["Order"];
            };
            header?: never;
            path: {
                /** @description The schedule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a schedule's runs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "number": 1,
                     *           "trigger": "due",
                     *           "due_at": "2026-01-15T09:30:00.000Z",
                     *           "due_count": 1,
                     *           "status": "running",
                     *           "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *           "turn_id": "t_9b1f4c27a6d03e58",
                     *           "created_at": "2026-01-15T09:30:00.000Z"
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["ScheduleRunPage"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    runSchedule: {
        parameters: {
            query?: {
                /** @description Seconds to wait for the run to end, or to ask a question. */
                wait?: number;
            };
            header?: {
                /** @description A repeat with this key does nothing again, and answers the same. */
                "Idempotency-Key"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The schedule's id or name. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Run a schedule now */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "number": 1,
                     *       "trigger": "due",
                     *       "due_at": "2026-01-15T09:30:00.000Z",
                     *       "due_count": 1,
                     *       "status": "running",
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "turn_id": "t_9b1f4c27a6d03e58",
                     *       "created_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["ScheduleRun"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `busy` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `idempotency_mismatch` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getMemory: {
        parameters: {
            query?: {
                /** @description A folder of the project. Without it, only `system` is in reach. */
                dir?: string;
                scope?: components["schemas"]["MemoryScope"];
                /** @description Adds this model's overlay. */
                model?: string;
            };
            header?: never;
            path: {
                /** @description Its name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Read a memory */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "release",
                     *       "scope": "system",
                     *       "path": "/home/me/.config/samagotchi/memories/release.md",
                     *       "text": "Tag, then publish.\n"
                     *     }
                     */
                    "application/json": components["schemas"]["Memory"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `no_model` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    removeMemory: {
        parameters: {
            query?: {
                /** @description A folder of the project. Without it, only `system` is in reach. */
                dir?: string;
                scope?: components["schemas"]["MemoryScope"];
            };
            header?: never;
            path: {
                /** @description Its name. */
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Move a memory and its overlays to the trash */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "release",
                     *       "scope": "system",
                     *       "path": "/home/me/.config/samagotchi/memories/release.md",
                     *       "message": "Saved the system memory release."
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryChange"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listMemories: {
        parameters: {
            query?: {
                /** @description A folder of the project. Without it, only `system` is in reach. */
                dir?: string;
                scope?: components["schemas"]["MemoryScope"];
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List memories */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "release",
                     *           "scope": "system",
                     *           "path": "/home/me/.config/samagotchi/memories/release.md",
                     *           "bytes": 19,
                     *           "description": "How to release",
                     *           "overlays": [],
                     *           "indexed": true,
                     *           "file": true
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryPage"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    writeMemory: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "release",
                 *       "scope": "system",
                 *       "content": "Tag, then publish.\n",
                 *       "description": "How to release"
                 *     }
                 */
                "application/json": components["schemas"]["WriteMemoryRequest"];
            };
        };
        responses: {
            /** @description Save a memory, or its description */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "release",
                     *       "scope": "system",
                     *       "path": "/home/me/.config/samagotchi/memories/release.md",
                     *       "message": "Saved the system memory release."
                     *     }
                     */
                    "application/json": components["schemas"]["MemoryChange"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `no_model` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    finishMcpLogin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "redirect_url": "http://127.0.0.1:33418/callback?code=c0de&state=5e1f"
                 *     }
                 */
                "application/json": components["schemas"]["FinishMcpLoginRequest"];
            };
        };
        responses: {
            /** @description Finish signing in to an MCP server */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "server": "tracker",
                     *       "url": "https://tracker.example.com/mcp"
                     *     }
                     */
                    "application/json": components["schemas"]["McpSignIn"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `mcp_login_failed` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    logoutMcp: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "server": "tracker"
                 *     }
                 */
                "application/json": components["schemas"]["LogoutMcpRequest"];
            };
        };
        responses: {
            /** @description Forget the sign-in to an MCP server */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "server": "tracker",
                     *       "url": "https://tracker.example.com/mcp"
                     *     }
                     */
                    "application/json": components["schemas"]["McpSignIn"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    startMcpLogin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "server": "tracker"
                 *     }
                 */
                "application/json": components["schemas"]["StartMcpLoginRequest"];
            };
        };
        responses: {
            /** @description Get the link that signs in to an MCP server */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "authorization_url": "https://tracker.example.com/authorize?state=…",
                     *       "redirect_uri": "http://127.0.0.1:33418/callback",
                     *       "expires_in": 900
                     *     }
                     */
                    "application/json": components["schemas"]["McpLogin"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `mcp_login_failed` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getSessionDiff: {
        parameters: {
            query?: {
                /** @description Only this file, as `files` names it. So a file past the cut can be read. */
                path?: string;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Show all that a session has changed */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "session_id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *       "files": [
                     *         {
                     *           "path": "a.txt",
                     *           "status": "modified",
                     *           "additions": 1,
                     *           "deletions": 1,
                     *           "binary": false
                     *         }
                     *       ],
                     *       "patch": "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-helo\n+hello\n",
                     *       "truncated": false,
                     *       "skipped": [],
                     *       "final": true
                     *     }
                     */
                    "application/json": components["schemas"]["SessionDiff"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getTurnDiff: {
        parameters: {
            query?: {
                /** @description Only this file, as `files` names it. So a file past the cut can be read. */
                path?: string;
            };
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
                /** @description The turn's id. */
                turn_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Show what a turn changed in its repository */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "turn_id": "t_9b1f4c27a6d03e58",
                     *       "files": [
                     *         {
                     *           "path": "a.txt",
                     *           "status": "modified",
                     *           "additions": 1,
                     *           "deletions": 1,
                     *           "binary": false
                     *         }
                     *       ],
                     *       "patch": "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-helo\n+hello\n",
                     *       "truncated": false,
                     *       "skipped": [],
                     *       "final": true
                     *     }
                     */
                    "application/json": components["schemas"]["TurnDiff"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    downloadFile: {
        parameters: {
            query: {
                /** @description From the session's folder, or an absolute path inside it. */
                path: string;
            };
            header?: {
                /** @description One range of bytes, such as `bytes=0-1023`. The answer is then a 206. */
                Range?: string;
                /** @description An `ETag`. If the file has another, `Range` is ignored. */
                "If-Range"?: string;
                /** @description Refuse with `file_changed` unless the file has this `ETag`. */
                "If-Match"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download a file from the session's folder */
            200: {
                headers: {
                    /** @description Changes when the file does. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /** @example (the file's bytes) */
                    "application/octet-stream": string;
                };
            };
            /** @description The range that was asked for. */
            206: {
                headers: {
                    /** @description Changes when the file does. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /** @example (the file's bytes) */
                    "application/octet-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `file_changed` */
            412: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 412,
                     *       "title": "File is not as expected",
                     *       "code": "file_changed",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_range` */
            416: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 416,
                     *       "title": "Range not satisfiable",
                     *       "code": "bad_range",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `bad_path` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    uploadFile: {
        parameters: {
            query: {
                /** @description From the session's folder, or an absolute path inside it. */
                path: string;
            };
            header?: {
                /** @description Refuse with `file_changed` unless the file has this `ETag`. */
                "If-Match"?: string;
                /** @description `*` refuses with `file_changed` if the file exists. */
                "If-None-Match"?: string;
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Create or replace a file in the session's folder */
            200: {
                headers: {
                    /** @description That of the file as it was written. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "name": "report.md",
                     *       "path": "out/report.md",
                     *       "type": "file",
                     *       "bytes": 1840,
                     *       "modified_at": "2026-01-15T09:30:00.000Z",
                     *       "etag": "\"5d0b7a9c4e103f6c2a1e8b4d\""
                     *     }
                     */
                    "application/json": components["schemas"]["FileEntry"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `file_changed` */
            412: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 412,
                     *       "title": "File is not as expected",
                     *       "code": "file_changed",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `bad_path` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getBranch: {
        parameters: {
            query: {
                /** @description A folder in which the caller may start a session. */
                dir: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Name the git branch that is checked out in a folder */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "branch": "main"
                     *     }
                     */
                    "application/json": components["schemas"]["Branch"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listFiles: {
        parameters: {
            query?: {
                /** @description From the session's folder, or an absolute path inside it. */
                path?: string;
                /** @description Fuzzily matches the paths of all files below the folder that git does not ignore. */
                q?: string;
                /** @description Only what starts so, in any letter case. */
                prefix?: string;
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List a folder of the session's, or search it for a file */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "report.md",
                     *           "path": "out/report.md",
                     *           "type": "file",
                     *           "bytes": 1840,
                     *           "modified_at": "2026-01-15T09:30:00.000Z",
                     *           "etag": "\"5d0b7a9c4e103f6c2a1e8b4d\""
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["FileList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `bad_path` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listFolderFiles: {
        parameters: {
            query: {
                /** @description A folder in which the caller may start a session. */
                dir: string;
                /** @description From the session's folder, or an absolute path inside it. */
                path?: string;
                /** @description Fuzzily matches the paths of all files below the folder that git does not ignore. */
                q?: string;
                /** @description Only what starts so, in any letter case. */
                prefix?: string;
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List or search a folder that has no session yet */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "name": "report.md",
                     *           "path": "out/report.md",
                     *           "type": "file",
                     *           "bytes": 1840,
                     *           "modified_at": "2026-01-15T09:30:00.000Z",
                     *           "etag": "\"5d0b7a9c4e103f6c2a1e8b4d\""
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["FileList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Conflict",
                     *       "code": "conflict",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `bad_path` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    listFolders: {
        parameters: {
            query?: {
                /** @description The folder to look into: an absolute path, or one that starts with `~/`. */
                path?: string;
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description List the folders in which a session may start */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "path": "/srv",
                     *       "parent": "/",
                     *       "items": [
                     *         {
                     *           "name": "app",
                     *           "path": "/srv/app",
                     *           "repository": true
                     *         }
                     *       ],
                     *       "next_page_token": null
                     *     }
                     */
                    "application/json": components["schemas"]["FolderList"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    uploadAttachment: {
        parameters: {
            query?: {
                /** @description The name that the model is told. */
                name?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Upload a file for a later message */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10_9f2c9f2c9f2c9f2c9f2c9f2c9f2c9f2c",
                     *       "name": "build.log",
                     *       "bytes": 48211
                     *     }
                     */
                    "application/json": components["schemas"]["Attachment"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getBundle: {
        parameters: {
            query?: {
                /** @description Commits that the caller has, with commas between. Their history is left out. */
                have?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download a session's commits as a git bundle */
            200: {
                headers: {
                    /** @description The first few files that are left out, as a query string of `REASON=PATH`. The reason is `secret`, or that of a `SkippedFile`. `more=N` counts the rest. */
                    "Chi-Left-Out"?: string;
                    /** @description `false` while a turn runs, and may change more. */
                    "Chi-Final"?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example # v2 git bundle
                     *     …
                     */
                    "application/octet-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getMergeBundle: {
        parameters: {
            query?: {
                /** @description Only this turn's changes. */
                turn_id?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download the changed files, before and after, for a three-way merge */
            200: {
                headers: {
                    /** @description The first few files that are left out, as a query string of `REASON=PATH`. The reason is `secret`, or that of a `SkippedFile`. `more=N` counts the rest. */
                    "Chi-Left-Out"?: string;
                    /** @description `false` while a turn runs, and may change more. */
                    "Chi-Final"?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example # v2 git bundle
                     *     …
                     */
                    "application/octet-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getPatch: {
        parameters: {
            query?: {
                /** @description Only this turn's changes. */
                turn_id?: string;
            };
            header?: {
                /** @description `parent` lowers the caller to another agent's rights. `person` changes nothing. */
                "Chi-Actor"?: string;
            };
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download all that a session has changed, as a patch for `git apply` */
            200: {
                headers: {
                    /** @description The first few files that are left out, as a query string of `REASON=PATH`. The reason is `secret`, or that of a `SkippedFile`. `more=N` counts the rest. */
                    "Chi-Left-Out"?: string;
                    /** @description `false` while a turn runs, and may change more. */
                    "Chi-Final"?: string;
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example diff --git a/a.txt b/a.txt
                     *     …
                     */
                    "application/octet-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format`, `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    exportSession: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download a session as a file that can be imported */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /** @example {"format":"chi-session","events":[…],"blobs":[…]} */
                    "application/octet-stream": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getTranscript: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The session's UUID, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Download the conversation as Markdown */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example # Flaky test hunt
                     *
                     *     ## User
                     *
                     *     Run the tests.
                     */
                    "text/markdown": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 404,
                     *       "title": "Not found",
                     *       "code": "not_found",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `ambiguous_id`, `damaged`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Ambiguous id",
                     *       "code": "ambiguous_id",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    importSession: {
        parameters: {
            query?: {
                /** @description The session's folder on this machine, if it is another path. */
                dir?: string;
                /** @description The model to go on with, if not the file's. */
                model?: string;
                /** @description Give it a new id, so that it can stand beside the original. */
                new_id?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Import an exported session, or a session file of the samagotchi gem */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "session": {
                     *         "id": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *         "title": null,
                     *         "preview": "Run the tests and fix what fails.",
                     *         "dir": "/srv/app",
                     *         "model": "box:qwen3",
                     *         "status": "idle",
                     *         "worker": {
                     *           "pid": 4120,
                     *           "version": "0.1.0"
                     *         },
                     *         "question": null,
                     *         "queued": 0,
                     *         "last_turn": {
                     *           "id": "t_9b1f4c27a6d03e58",
                     *           "status": "answered",
                     *           "ended_at": "2026-01-15T09:30:00.000Z"
                     *         },
                     *         "usage": {
                     *           "input_tokens": 1840,
                     *           "output_tokens": 62,
                     *           "cached_tokens": 1710
                     *         },
                     *         "context": {
                     *           "used_tokens": 1902,
                     *           "window_tokens": 32768,
                     *           "cache_hit_share": 0.93
                     *         },
                     *         "parent_id": null,
                     *         "continues": null,
                     *         "archived": false,
                     *         "metadata": {},
                     *         "cursor": 9,
                     *         "created_at": "2026-01-15T09:30:00.000Z",
                     *         "updated_at": "2026-01-15T09:30:00.000Z"
                     *       },
                     *       "warnings": []
                     *     }
                     */
                    "application/json": components["schemas"]["ImportedSession"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `conflict`, `newer_format` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Conflict",
                     *       "code": "conflict",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config`, `bad_dir`, `sandbox_unavailable`, `no_model` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getUsage: {
        parameters: {
            query?: {
                /** @description The start of the period: an age such as `30m`, `24h`, `7d` or `2w`, a date in UTC such as `2026-01-15`, or a time such as `2026-01-15T09:30:00Z`. */
                since?: string;
                /** @description Its end, in the same forms. */
                before?: string;
                by?: components["schemas"]["UsageGrouping"];
                /** @description Where the days of `by=day` begin and end, such as `Europe/Berlin`. */
                timezone?: string;
                /** @description The most items to return. */
                limit?: number;
                /** @description The `next_page_token` of the page before. */
                page_token?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Add up turns, tokens and cost for a period */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "items": [
                     *         {
                     *           "key": "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10",
                     *           "title": "Flaky test hunt",
                     *           "turns": 1,
                     *           "input_tokens": 1840,
                     *           "output_tokens": 62,
                     *           "cached_tokens": 1710,
                     *           "cost": 0.0031,
                     *           "cache_hit_share": 0.929
                     *         }
                     *       ],
                     *       "next_page_token": null,
                     *       "total": {
                     *         "turns": 1,
                     *         "input_tokens": 1840,
                     *         "output_tokens": 62,
                     *         "cached_tokens": 1710,
                     *         "cost": 0.0031,
                     *         "cache_hit_share": 0.929
                     *       }
                     *     }
                     */
                    "application/json": components["schemas"]["UsageReport"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Get metrics in Prometheus's text format */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example # TYPE chi_sessions gauge
                     *     chi_sessions{status="running"} 2
                     */
                    "text/plain": string;
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    createSignInCode: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "scope": "approve"
                 *     }
                 */
                "application/json": components["schemas"]["SignInCodeRequest"];
            };
        };
        responses: {
            /** @description Make a code that signs one browser in */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "code": "code_5be1…",
                     *       "expires_at": "2026-01-15T09:30:00.000Z"
                     *     }
                     */
                    "application/json": components["schemas"]["SignInCode"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 408,
                     *       "title": "Request timeout",
                     *       "code": "request_timeout",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 413,
                     *       "title": "Too large",
                     *       "code": "too_large",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    signIn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Trade a sign-in code for a token */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "token": "chi_0c4e…",
                     *       "name": "web-7f3a9c",
                     *       "scope": "admin"
                     *     }
                     */
                    "application/json": components["schemas"]["SignedIn"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 409,
                     *       "title": "Conflict",
                     *       "code": "conflict",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    signOut: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 400,
                     *       "title": "Invalid request",
                     *       "code": "invalid_request",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 401,
                     *       "title": "Unauthorized",
                     *       "code": "unauthorized",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 403,
                     *       "title": "Forbidden",
                     *       "code": "forbidden",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `bad_config` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 422,
                     *       "title": "Mistake in the configuration",
                     *       "code": "bad_config",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 503,
                     *       "title": "Unavailable",
                     *       "code": "unavailable",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `storage_full` */
            507: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    /**
                     * @example {
                     *       "status": 507,
                     *       "title": "Storage is full",
                     *       "code": "storage_full",
                     *       "detail": "…"
                     *     }
                     */
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
