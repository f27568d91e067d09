"""`uninstall` removes or names everything that `install` made, wherever it is run."""

import json
import shutil

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.install.registry import INSTALLERS
from support import files_under, make_repository


def everything_in(user):
    """Every file and folder, except the state and the cache, which `uninstall` names."""
    return {path for path in user.rglob("*") if not {".local", ".cache"} & set(path.relative_to(user).parts)}


def test_installs_in_other_projects_are_named_and_then_removed_with_their_folders(cli, user, project):
    other = make_repository(user / "other")
    (user / ".codex").mkdir()
    before = everything_in(user)
    cli("install", *INSTALLERS, "--project")
    cli("install", *INSTALLERS, cwd=other)
    said = cli("uninstall", cwd=user).stdout
    assert f"Still installed for {project}; add --everywhere to remove: {', '.join(INSTALLERS)}." in said
    assert f"Still installed for {other}; add --everywhere to remove: git." in said
    assert "would remove" in cli("uninstall", "--everywhere", "--dry-run", cwd=user).stdout
    assert (project / ".mcp.json").exists()
    said = cli("uninstall", "--everywhere", cwd=user).stdout
    assert "Still installed" not in said
    assert everything_in(user) == before
    assert all(str(folder) in said for folder in (*user.glob(".local/*/*"), *user.glob(".cache/*")))


def test_an_install_that_was_never_recorded_is_found_in_a_project_that_was_used(cli, user, project, agent):
    cli("install", "claude-code", "--project")
    (Paths().state.parent / "installs.json").unlink()
    agent.turn("Fix the invoice tests", "Done.")
    assert f"Still installed for {project}" in cli("uninstall", cwd=user).stdout
    cli("uninstall", "claude-code", "--everywhere", cwd=user)
    assert not (project / ".claude").exists()


def test_what_is_not_ours_to_remove_is_named(cli, put, user, project):
    moved_away = make_repository(user / "old")
    cli("install", "gemini", "--project", cwd=moved_away)
    shutil.move(moved_away, user / "new")
    hook = put(project / ".git/hooks/post-commit", "#!/usr/bin/env python3\n")
    cli("install", "git", "claude-code", "codex")
    put(hook, hook.read_bytes() + b"echo mine\n")
    # The hooks are gone, while the server and the commands are still there.
    put(user / ".claude/settings.json", json.dumps({"enabledPlugins": {"agent-memory@agent-memory-blocks": True}}))
    trust = f"[hooks.state.'{user / '.codex/hooks.json'}:stop:0:0']\ntrusted_hash = 'x'\n"
    put(user / ".codex/config.toml", (user / ".codex/config.toml").read_bytes() + trust.encode())
    said = cli("uninstall").stdout
    assert f"{moved_away} had an install and is gone" in said
    assert f"Your earlier hook is still at {hook}.before-agent-memory" in said
    assert "names the agent-memory plugin" in said
    assert "Codex's record that you trusted the hooks stays" in said
    assert not (user / ".claude.json").exists()
    assert not (user / ".claude/commands").exists()


def test_the_home_folder_as_a_project_does_not_take_the_users_install(cli, user):
    cli("install", "claude-code", "zcode")
    before = files_under(user / ".claude") | files_under(user / ".zcode")
    assert str(user) + ";" not in cli("uninstall", "--project", cwd=user).stdout
    cli("uninstall", "claude-code", "--project", cwd=user)
    assert files_under(user / ".claude") | files_under(user / ".zcode") == before


def test_an_install_for_another_store_is_recognised_and_taken_back(cli, put, user, tmp_path):
    config = put(user / ".zcode/cli/config.json", '{"hooks": {"enabled": false}}')
    cli("--home", tmp_path / "other", "install", "zcode")
    assert "Give that folder as `--home`" in cli("doctor").stdout
    assert "no longer name a store" in cli("install", "zcode", "--dry-run").stdout
    cli("uninstall", "zcode")
    assert json.loads(config.read_bytes()) == {"hooks": {"enabled": False}}
