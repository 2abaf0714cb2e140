"""Language models: any OpenAI-compatible server, Anthropic's API, and an embedded one."""
