// The scenarios of the MCP conformance suite that do not apply to this server, by reason. An entry of the form
// `scenario:check` excuses that one check. Everything else must pass, and so a scenario that the suite adds must too.

export const NOT_APPLICABLE = {
  "It reads a resource that only the suite's own server has.": [
    "resources-read-binary",
    "resources-read-text",
    "resources-templates-read",
  ],
  "Our only resources are the views, which never change while a server runs.": [
    "resources-subscribe",
    "resources-unsubscribe",
  ],
  "We declare neither logging nor completions.": ["logging-set-level", "tools-call-with-logging", "completion-complete"],
  "None of our tools takes a parameter from a header.": ["http-custom-header-server-validation"],
  "It gets a prompt that only the suite's own server has.": [
    "prompts-get-embedded-resource",
    "prompts-get-simple",
    "prompts-get-with-args",
    "prompts-get-with-image",
    "input-required-result-non-tool-request",
  ],
  "It calls a tool that only the suite's own server has.": [
    "elicitation-sep1034-defaults",
    "elicitation-sep1330-enums",
    "input-required-result-basic-elicitation",
    "input-required-result-basic-list-roots",
    "input-required-result-basic-sampling",
    "input-required-result-capability-check",
    "input-required-result-missing-input-response",
    "input-required-result-multi-round",
    "input-required-result-multiple-input-requests",
    "input-required-result-request-state",
    "input-required-result-result-type",
    "input-required-result-tampered-state",
    "input-required-result-validate-input",
    "json-schema-2020-12",
    "server-sse-polling",
    "server-stateless:sep-2575-missing-capability-http-400",
    "server-stateless:sep-2575-server-rejects-undeclared-capability",
    "tools-call-audio",
    "tools-call-elicitation",
    "tools-call-embedded-resource",
    "tools-call-image",
    "tools-call-mixed-content",
    "tools-call-sampling",
    "tools-call-with-progress",
  ],
};
