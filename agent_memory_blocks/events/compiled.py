"""What a hook needs of the settings, kept as plain JSON for as long as the files behind it stay the same."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from agent_memory_blocks import __version__
from agent_memory_blocks.base.cheap import NamedTuple
from agent_memory_blocks.base.files import read_json, stamp, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_memory_blocks.memory import Store


class Compiled(NamedTuple):
    capture: bool
    max_days: float
    max_bytes: int
    allowed_secrets: list[str]
    tools: list[str]
    features: list[str]
    project_id: str


def _compile(store: Store) -> Compiled:
    from agent_memory_blocks.tools import briefing, registry

    settings, logs = store.settings, store.logs
    return Compiled(
        capture=settings.capture.enabled,
        max_days=logs.max_days,
        max_bytes=logs.max_bytes,
        allowed_secrets=settings.secrets.allow,
        tools=list(registry.TOOLS),
        features=sorted(briefing.features(store)),
        project_id=store.identity().id,
    )


def load(paths: Paths, project: Project, open_store: Callable[[], Store]) -> Compiled:
    path = paths.compiled / f"{short_hash(str(project.root))}.json"
    sources = [paths.settings, project.settings, __file__]
    sources += [project.checkout.common_dir / "config"] if project.checkout else []
    # Taken first, so that an edit made meanwhile shows as a change the next time.
    stamps = [__version__, *(stamp(str(source)) for source in sources)]
    stored = read_json(path)
    if stored.get("stamps") == stamps:
        with contextlib.suppress(TypeError, KeyError):
            return Compiled(**stored["compiled"])
    compiled = _compile(open_store())
    with contextlib.suppress(OSError):
        write_json(path, {"stamps": stamps, "compiled": compiled._asdict()})
    return compiled
