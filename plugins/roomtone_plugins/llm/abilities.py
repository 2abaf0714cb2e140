"""Asks a chat server what its model can do. Each kind of server tells in a place of its own."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import trio

from roomtone import HttpStatusError, NoAnswerError, RoomtoneError, WebService

SECONDS = 5
# vLLM, OpenRouter, Mistral and Groq.
_CONTEXT_FIELDS = ("max_model_len", "context_length", "max_context_length", "context_window")
_DOWN_OR_LOCKED = {401, 500, 502, 503, 504}
_UNUSABLE_ANSWER = (
    RoomtoneError,
    LookupError,
    TypeError,
    AttributeError,
    ValueError,
    StopIteration,
)


@dataclass(frozen=True)
class Abilities:
    context_tokens: int
    takes_tools: bool = True
    """Its chat template has a place for them."""
    billions: float | None = None
    has_template_switch: bool = False
    """Thinking is turned off through `chat_template_kwargs`."""
    failure: RoomtoneError | None = field(default=None, compare=False)
    """The error from asking, if the server is down or refuses its key."""


async def ask(server: WebService, base_url: str, name: str, known: Abilities) -> Abilities:
    """Whatever the server does not tell stays as it was `known`."""
    root = base_url.rstrip("/").removesuffix("/v1")
    failure: RoomtoneError | None = NoAnswerError(f"{server.title} does not answer.")
    with trio.move_on_after(SECONDS):
        owner, (models, failure) = "", await _list_models(server)
        with suppress(*_UNUSABLE_ANSWER):
            listed = models["data"]
            model = next((each for each in listed if each["id"] == name), listed[0])
            owner = model.get("owned_by")
            if model["id"] == name or len(listed) == 1:
                known = _from_list(model, known)
        questions = {"llamacpp": _ask_llama_cpp, "organization_owner": _ask_lm_studio}
        # Ollama names the model's publisher as its owner.
        if question := questions.get(owner, _ask_ollama if root.startswith("http:") else None):
            with suppress(*_UNUSABLE_ANSWER):
                known = await question(server, root, name, known)
    return replace(known, failure=failure)


async def _list_models(server: WebService) -> tuple[Any, RoomtoneError | None]:
    """A missing list is no failure, since such a server may still answer chat requests."""
    try:
        return await server.json("GET", "models"), None
    except HttpStatusError as error:
        return None, error if error.status in _DOWN_OR_LOCKED else None
    except RoomtoneError as error:
        return None, error if isinstance(error, NoAnswerError) else None


def _from_list(model: dict[str, Any], known: Abilities) -> Abilities:
    context = next(filter(None, map(model.get, _CONTEXT_FIELDS)), known.context_tokens)
    parameters = (model.get("meta") or {}).get("n_params")
    takes_tools = "tools" in model.get("supported_parameters", ["tools"])
    if isinstance(capabilities := model.get("capabilities"), dict):
        takes_tools = capabilities.get("function_calling", takes_tools)
    has_switch = model.get("owned_by") in {"llamacpp", "vllm"}
    return Abilities(int(context), takes_tools, parameters and parameters / 1e9, has_switch)


async def _ask_llama_cpp(server: WebService, root: str, name: str, known: Abilities) -> Abilities:
    properties = await server.json("GET", f"{root}/props")
    return replace(
        known,
        context_tokens=int(properties["default_generation_settings"]["n_ctx"]),
        # Some chat templates silently leave tools out, and the model then invents results.
        takes_tools=properties.get("chat_template_caps", {}).get("supports_tools", True),
    )


async def _ask_lm_studio(server: WebService, root: str, name: str, known: Abilities) -> Abilities:
    listed = (await server.json("GET", f"{root}/api/v0/models"))["data"]
    (context,) = (each["loaded_context_length"] for each in listed if each["id"] == name)
    return replace(known, context_tokens=int(context))


async def _ask_ollama(server: WebService, root: str, name: str, known: Abilities) -> Abilities:
    """Its context is not the model's own but a setting of the server's, which shows once loaded."""
    shown = await server.json("POST", f"{root}/api/show", json={"model": name})
    parameters = shown.get("model_info", {}).get("general.parameter_count")
    own = re.search(r"^num_ctx +(\d+)", shown.get("parameters", ""), re.MULTILINE)
    context = int(own[1]) if own else known.context_tokens
    with suppress(*_UNUSABLE_ANSWER):
        loaded = (await server.json("GET", f"{root}/api/ps"))["models"]
        (context,) = (
            int(m["context_length"]) for m in loaded if m["name"] in {name, f"{name}:latest"}
        )
    return Abilities(context, "tools" in shown["capabilities"], parameters and parameters / 1e9)
