# Settings for openapi-python-client, which does not know that /metrics answers with text.
content_type_overrides:
  application/openmetrics-text: text/plain
# Tidying the generated code would need ruff on PATH.
post_hooks: []
