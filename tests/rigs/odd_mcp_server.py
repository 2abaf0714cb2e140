"""An MCP server on stdio, written without the SDK, so that it can be as odd as real ones are."""

import json
import os
import sys

TOOLS = [
    {"name": "delete_event", "inputSchema": {}},
    {"name": "echo", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
    {
        "name": "flood",
        "inputSchema": {},
        "annotations": {"readOnlyHint": True, "destructiveHint": True},
    },
    {"name": "add_note", "inputSchema": {}, "annotations": {"destructiveHint": False}},
]
given = f"{sys.argv[1:]} {os.environ.get('ODD', '')}"
print(given, file=sys.stderr, flush=True)

for line in sys.stdin:
    request = json.loads(line)
    method, name = request.get("method"), request.get("params", {}).get("name")
    text = "x" * 100_000_000 if name == "flood" else given
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}, "prompts": {}},
            "serverInfo": {"name": "odd", "version": "1"},
        },
        "tools/list": {"tools": TOOLS},
        "tools/call": {"content": [{"type": "text", "text": text}]},
        "prompts/list": {"prompts": [{"name": "Assist"}]},
        "prompts/get": {
            "messages": [
                {"role": "assistant", "content": {"type": "text", "text": "There is a Bed Light."}}
            ]
        },
    }
    unknown = {"error": {"code": -32601, "message": "Unknown."}}
    if "id" in request:
        answer = {"result": results[method]} if method in results else unknown
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
