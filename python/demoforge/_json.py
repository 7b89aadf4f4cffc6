import json
import os
from typing import Any

import numpy as np

Json = dict[str, Any]
StrPath = str | os.PathLike[str]


def _plain(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else np.asarray(value).tolist()


def dumps(value: Any) -> str:
    """Takes NumPy's values and paths too. Raises ValueError for a number that is not finite."""
    return json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)


def loads(text: str) -> Json:
    value: Json = json.loads(text)
    return value


def assignments(settings: Json | None) -> list[str]:
    """As --set takes them. These JSON values are TOML too."""
    flat = []
    for key, value in (settings or {}).items():
        if isinstance(value, dict):
            flat += [f"{key}.{inner}" for inner in assignments(value)]
        else:
            flat.append(f"{key}={dumps(value)}")
    return flat
