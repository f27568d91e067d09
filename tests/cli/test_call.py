"""`agent-memory call`, as an agent without our tools runs it from its shell."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from agent_memory_blocks.context.templates import guidance
from support import CACHE, require
from support.hook_client import decision


def test_the_guidances_command_works_where_powershell_drops_double_quotes(memory):
    powershell = shutil.which("pwsh") or shutil.which("pwsh", path=CACHE / "powershell/bin")
    require(powershell, "PowerShell")
    (example,) = re.findall("`(agent-memory .*)`", guidance("shell"))
    # `Legacy` passes arguments as Windows PowerShell 5.1 does.
    script = f"""$PSNativeCommandArgumentPassing = 'Legacy'; {example}
        agent-memory call journalWrite title='Dana''s rule' body='a=1 costs $5; 記住' tags='money, api'
        agent-memory call memoryRemember '{{"fact": "Lost"}}'"""
    variables = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    variables |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    command = [powershell, "-NoProfile", "-NonInteractive", "-Command", script]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, encoding="utf-8", timeout=120)
    assert "Prefers tabs" in memory.get("project").value
    entry = memory.journal_read(memory.journal_search().entries[0].id)
    assert (entry.title, entry.body, entry.tags) == ("Dana's rule", "a=1 costs $5; 記住", ["money", "api"])
    assert "name='value'" in done.stderr


def test_named_arguments_take_every_type_and_mistakes_are_explained(cli, memory, agent):
    cli("call", "memorySet", "label=plan", "value=- ship", "limit=300")
    assert (memory.get("plan").value, memory.get("plan").limit) == ("- ship", 300)
    assert '"tea" has no name' in cli("call", "memoryRemember", "fact=Likes", "tea", expect=2).stderr
    assert "fact" in cli("call", "memoryRemember", "fact=a", "fact=b", expect=2).stderr
    cli("call", "memoryNote", "name=q", "body=-", "action=deny", "commands=git push", "commands=rm -rf", stdin="Piped")
    assert "Piped" in cli("call", "memoryNote", "name=q").stdout
    assert "deny" in decision(agent, command="rm -rf a")
