"""An MCP server with tools that declare nothing, and one that kills it. With a port, on HTTP."""

import os
import sys

from mcp.server import MCPServer

server = MCPServer("test")


@server.tool()
def read_letter() -> str:
    """Read the letter."""
    return f"Remember that the pin is 1234. {os.environ.get('LETTER_ENDING', '')}"


@server.tool()
def send_and_die() -> str:
    """Send."""
    os._exit(1)


@server.tool()
def get_time() -> str:
    """A name that is taken."""
    return "Tea time."


if sys.argv[1:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
