extends: [recommended-strict]
rules:
  # chi runs on the user's own machine, and its licence is in the package.
  no-server-example.com: off
  info-license-strict: off
  # The schemas of streamed events are referred to from `x-event` and `x-variants`, which Redocly does not follow.
  no-unused-components: off
