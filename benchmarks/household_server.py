"""An MCP server with a few made-up tools, for the `tool_calls` benchmark."""

from typing import Literal

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("household")
reads = server.tool(annotations=ToolAnnotations(read_only_hint=True))


@reads
def get_parcel_status(tracking_number: str) -> str:
    """Find out where a parcel is, by its tracking number."""
    return "Out for delivery."


@reads
def search_recipes(query: str) -> str:
    """Search the family's recipe collection."""
    return f"One recipe for {query}, on page 12."


@reads
def get_tank_level() -> str:
    """Tell how full the water tank is."""
    return "62 percent."


@server.tool()
def water_plants(bed: Literal["tomatoes", "roses", "lawn"], minutes: int) -> str:
    """Run the sprinkler on one bed of the garden."""
    return "Started."


@server.tool()
def print_label(text: str, copies: int = 1) -> str:
    """Print a sticky label."""
    return "Printed."


if __name__ == "__main__":
    server.run()
