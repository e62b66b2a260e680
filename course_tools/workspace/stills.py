"""Save an explorer as its still picture.

A widget lives only as long as its kernel. Saved as a widget, an explorer would greet its reader
the next day with "Error displaying widget: model not found".
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_stills(model: dict[str, Any], **_: Any) -> None:
    """JupyterLab's `pre_save_hook`: drop the widget from each output that also has a still."""
    if model["type"] != "notebook" or "content" not in model:
        return
    for cell in model["content"].get("cells", []):
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output["data"].pop(WIDGET, None)
