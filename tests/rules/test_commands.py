"""Rules that name commands and paths, against the ways in which those are spelled."""

import json
import os
import subprocess
import sys

import pytest

from agent_memory_blocks import Refused
from agent_memory_blocks.operations.rules import try_command
from agent_memory_blocks.service.opening import open_store
from rules import RULES, SETS, spellings, store_with
from support.hook_client import decision


@pytest.fixture
def verdict(project):
    store = open_store(project, None)
    return lambda command, **how: try_command(store, command, str(project), is_powershell=bool(how)).verdict


@pytest.mark.parametrize(
    ("rule", "stopped", "passed"),
    [
        (
            "git push --force",
            [
                "git push -f",
                "git push origin +main",
                "git -C app push -uf origin x",
                "git push origin main \\\n  --force",
                "sudo git push -f",
                "env A=1 git push -f",
                "timeout 5 /usr/bin/git push -f",
                "bash -lc 'git push -f'",
                "make && git push -f",
                "echo $(git push -f)",
                "cat <<EOF\n  $(git push -f)\nEOF",
                "bash <<'EOF' 2>&1 | tail\ngit push -f\nEOF",
                "git push 2>/dev/null --force",
            ],
            [
                "git push origin main && rm -f build.log",
                "git push --force-with-lease",
                'git commit -m "why push --force is banned"',
                "grep -rn 'git push --force' docs",
                "cat > a.md <<EOF\ngit push --force\nEOF",
                "git stash push -f",
                "python - <<'EOF' 2>&1 | tail -5\nprint('git push --force')\nEOF",
                "cat > a.md <<'EOF'; echo done\nnever git push --force\nEOF",
                "git push -f --dry-run",
            ],
        ),
        (
            "git commit --no-verify",
            ["git commit -nm x", "git commit --no-verif"],
            ["git commit -m -n", "git commit -mno"],
        ),
        (
            "git push origin main",
            ["git push -u origin HEAD:main"],
            ["git push origin main:dev", "git push origin maint"],
        ),
        ("git branch -D", ["git branch --delete --force x"], ["git branch -d x"]),
        ("rm -rf", ["rm -r -f a", "rm a --force -R", "Remove-Item a -Recurse -Force"], ["rm -r a", "git rm -rf a"]),
        ("rm -rf /", ["rm -fr a /", "rm -rf /*"], ["rm -rf /tmp/a"]),
        ("gh pr merge", ["gh -R a/b pr merge 1"], ["gh pr list --label merge"]),
        ("kubectl delete -n prod", ["kubectl --namespace=prod delete pod a"], ["kubectl -n dev delete pod prod"]),
        ("deploy --env prod", ["./bin/deploy --env=prod -v"], ["deploy --env dev"]),
        ("docker-compose down -v", ["docker compose -f a.yml down --volumes"], ["docker compose down"]),
        ("npm install", ["npm i left-pad"], ["npm run install", "pnpm install"]),
        ("curl | sh", ["curl -sL x | sudo bash"], ["curl x | jq . && sh a.sh"]),
        ("prisma migrate reset", ["pnpm prisma migrate reset", "npx prisma migrate reset"], ["pnpm add prisma"]),
        ("python manage.py flush", ["./manage.py flush", "uv run python src/manage.py flush"], ["cat manage.py flush"]),
        ("./deploy.sh", ["bash deploy.sh"], ["bash -n deploy.sh"]),
        ("HUSKY=0 git commit", ["env HUSKY=0 git commit", "export HUSKY=0; git commit"], ["git commit"]),
        ("npm run deploy", ["npm run -s deploy"], ["npm run build -- deploy"]),
        ("ssh prod", ["ssh deploy@prod ls"], ["ssh dev prod"]),
        ("cargo publish", ["cargo +nightly publish"], []),
        ("kill -9", ["kill -s 9 1", "kill -KILL 1"], ["kill 9"]),
        ("chmod 777", ["chmod -R 0777 a"], ["chmod 755 a"]),
        ("irm | iex", ["Invoke-RestMethod a | Invoke-Expression"], ["irm a"]),
        ("sudo", ["ls && sudo ls"], ["man sudo"]),
        ("Bash(terraform apply:*)", ["terraform -chdir=a apply"], ["terraform plan -out apply"]),
        ("git push —force", ["git push -f"], ["git push"]),
    ],
)
def test_a_named_command(memory, verdict, rule, stopped, passed):
    memory.note("Rule", "Never.", action="deny", commands=[rule])
    assert [command for command in stopped if verdict(command) != "deny"] == []
    assert [command for command in passed if verdict(command) != "none"] == []


def test_path_rules_see_what_a_command_writes(memory, verdict, project):
    memory.note("Infra", "Never.", action="deny", paths="infra/**")
    (project / "infra").mkdir()
    (project / "infra/main.tf").touch()
    stopped = [
        "sed -i 's|a|b|' infra/main.tf",
        "sed -Ei s/a/b/ infra/main.tf",
        "cp a infra/main.tf 2>/dev/null",
        "/bin/rm infra/a",
        "cd infra && rm a",
        "git checkout -- infra",
        "Remove-Item infra\\a",
        "Set-Content infra/a x",
        "sudo git rm infra/a",
        "git -C infra rm a",
        "rm -r inf*",
        "rm -r in{fra,x}",
        "curl -oinfra/a b",
        "git checkout infra",
        "D=$(pwd); cd /tmp; echo x > $D/infra/a",
        "f() { cd /tmp; }; rm infra/a",
        "find . -name '*.tf' -delete",
        'rm "$(git rev-parse --show-toplevel)/infra/a"',
    ]
    passed = [
        'git commit -m "move schema.sql -> infra/001.sql"',
        "cat infra/main.tf",
        "cp infra/main.tf /tmp/a",
        "sed -i s/infra/x/ a",
        "(cd infra && ls); rm a",
        "cd /tmp && rm infra/a",
        "git checkout -b infra/new",
        "git checkout infra/fix-1.2",
        "find . -name '*.pyc' -delete",
    ]
    if os.name == "posix":  # on Windows, a link needs a privilege
        (project / "link").symlink_to("infra")
        stopped.append("echo x > link/a")
    assert [command for command in stopped if verdict(command) != "deny"] == []
    assert [command for command in passed if verdict(command) != "none"] == []
    assert verdict("ri infra\\a", powershell=True) == "deny"


def test_a_projects_globs_end_at_the_project_and_copying_from_a_file_is_no_write(memory, verdict):
    memory.note("Env", "Never.", action="deny", paths=".env", scope="project")
    assert verdict("touch api/.env") == verdict("cp /tmp/.env .") == "deny"
    passed = ["cd /tmp && touch .env", "cd $(mktemp -d) && touch .env", "cp .env envbak"]
    assert [verdict(command) for command in passed] == ["none"] * 3
    memory.note("Any env", "Never.", action="deny", paths=".env", scope="global")
    assert verdict(passed[0]) == "deny"


def test_a_rule_on_reading_sees_scripts_but_not_messages(memory, verdict):
    memory.note("Env", "Never.", action="deny", paths=".env", tools="Read")
    for command in ('python - <<EOF\nopen(".env").read()\nEOF', "ENV_FILE=.env ./show", "grep .env .env"):
        assert verdict(command) == "deny"
    assert verdict("git commit -m 'ignore .env'") == verdict("grep -rn .env src") == "none"


@pytest.mark.parametrize(
    "endless",
    ["for a in 1 2 3 4 5 6; do " * 12 + "x=1; " + "done; " * 12, "A=aaaa; " + "A=$A$A; " * 60, 'echo > "\ud800"; '],
    ids=["loops", "doubling", "surrogate"],
)
def test_no_command_or_rule_keeps_the_others_from_firing(agent, note, endless):
    note("hard", "Odd.", f"action: deny\ntriggers:\n  commands: [{json.dumps(endless)}]\n  paths: ['*a*.x']")
    note("push", "Never.", "action: deny\ntriggers: {commands: [git push --force]}")
    assert decision(agent, command=f"{endless} git push -f") == "deny"


def test_a_shell_tools_own_folder_counts(agent, memory):
    memory.note("Infra", "Never.", action="deny", paths="infra/**")
    assert decision(agent, command="rm a", workdir="infra") == "deny"
    assert decision(agent, "shell", command=["bash", "-c", "rm infra/a"]) == "deny"


def test_what_does_not_parse_is_stopped_but_sets_off_no_reminder(memory, verdict):
    memory.note("Push", "Never.", action="deny", commands="git push --force")
    memory.note("Apply", "Plan first.", commands="terraform apply")
    assert verdict("echo 'a; git push -f") == "deny"
    assert verdict("(" * 3000 + "git push -f" + ")" * 3000) == "deny"
    assert verdict("echo \"a 'terraform apply'") == verdict("echo 'git push") == "none"


@pytest.mark.parametrize(
    "command",
    [r"git\s+push.*-f", "--force", "git add . && git push", "echo 'a", "echo a > b", "DROP TABLE", "never push"],
)
def test_a_command_that_could_not_fire_is_refused(memory, command):
    with pytest.raises(Refused, match="never fires"):
        memory.note("Rule", "Never.", action="deny", commands=[command])


@pytest.mark.parametrize(
    "triggers",
    ["commands: [“npm publish”]", "commands: yarn publish, npm publish", "command_pattern: “npm\\s+publish”"],
)
def test_triggers_as_people_type_them(agent, note, triggers):
    note("rule", "CI publishes.", f"action: deny\ntriggers:\n  {triggers}")
    assert decision(agent, command="npm publish") == "deny"


@pytest.mark.usefixtures("default_model")
@pytest.mark.parametrize(
    "header",
    [
        "command_pattern: npm publish",
        "actions: deny\ntriggers: {commands: [npm publish]}",
        "action: deny\ncommands: [npm publish]\ntriggers: {paths: [dist]}",
        "action: deny\ntriggers: {commands: ['npm\\s+publish']}",
        "action: deny\ntriggers: {tools: ['Bash(npm publish)']}",
    ],
)
def test_a_rule_that_cannot_fire_is_named(note, cli, memory, header):
    note("dead", "CI publishes.", header)
    listed = cli("rule", "list")
    for text in (str(memory.lint()), cli("doctor").stdout, listed.stderr):
        assert "dead.md" in text
        assert "never fires" in text


def test_a_command_that_shares_no_word_with_a_rule_loads_no_parser(agent, memory):
    memory.note("Push", "Never.", action="deny", commands="git push --force", paths="infra/**")
    agent.start()

    def loads_parser(command):
        payload = json.dumps(agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": command}))
        hook = [sys.executable, "-X", "importtime", "-m", "agent_memory_blocks", "hook", "claude-code"]
        return "tree_sitter" in subprocess.run(hook, input=payload, capture_output=True, encoding="utf-8").stderr

    unrelated = [
        "git status",
        "pytest -q 2>&1 | tail",
        "rm -rf build *.o",
        "export A=1 && ls > a",
        "find . -name '*.py'",
    ]
    assert list(filter(loads_parser, unrelated)) == []
    assert loads_parser("git push")


@pytest.mark.quality
def test_spellings_written_apart_from_the_code(tmp_path):
    store = store_with(RULES, tmp_path / "set")
    for name in SETS:
        totals, wrong = spellings(name, store)
        assert len(wrong["stop"]) <= 0.05 * totals["stop"]
        assert wrong["pass"] == []
