"""The revisions of the models that Dinecast downloads from Hugging Face."""

_PINNED = {
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
}


def revision_of(model: str) -> str:
    """Return the tested commit of a default model. Any other follows its main branch."""
    return _PINNED.get(model, "main")
