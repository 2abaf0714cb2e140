"""Language models: any OpenAI-compatible server, and an embedded one."""
