# Settings for openapi-python-client, which does not know that these responses are text.
content_type_overrides:
  application/graphml+xml: text/plain
  application/openmetrics-text: text/plain
# Tidying the generated code would need ruff on PATH.
post_hooks: []
