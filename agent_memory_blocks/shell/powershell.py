"""Walk the syntax tree of a PowerShell script, and have a `Shell` record each program in it."""

from __future__ import annotations

import re

import tree_sitter_powershell
from tree_sitter import Language, Node, Parser

from agent_memory_blocks.shell.output import printed_words
from agent_memory_blocks.shell.program import Program
from agent_memory_blocks.shell.state import MAX_VALUES, Shell
from agent_memory_blocks.shell.words import CMDLET_NAMES, program_name

_LANGUAGE = Language(tree_sitter_powershell.language())
# The grammar rejects much that is common in arguments: a lone `--`, `./script`, `$folder\file`, `stash@{0}`,
# `--name=value` and `a,b`.
# So it is given a copy with letters or spaces in their place, and words are read from the original.
_AS_LETTERS = rb"(?<=\s)--(?=\s)|(?<![^\s;|&(])\.\.?/|(?<=\s)\$(?=[\w:]+[/\\])|(?<=\w)@\{\w*\}"
_OPTION_WITH_VALUE = rb"(\s--?[\w-]+)="
_ITEM_SEPARATOR = rb"(?<=[\w*]),"
_REDIRECT = r"[\d*]?>>?(&\d)?"
_VARIABLE = r"\$\{?((?:env:)?\w+)\}?(?:\.FullName\b)?"
# The methods of .NET that scripts use in place of a cmdlet, with a program that does the same to its first argument.
_FILE_METHOD = r"(?i)\[(?:System\.)?IO\.(?:File|Directory)\]::(?:(Delete)|Write|Append)"


def is_cmdlet(word: str) -> bool:
    return bool(
        re.fullmatch(
            r"(?i)(?:get|set|new|add|remove|copy|move|rename|clear|out|write|push|invoke|start|stop|join|expand|export)-[a-z]+",
            word,
        )
    )


class PowerShellScript:
    def __init__(self, shell: Shell, script: str) -> None:
        self._shell = shell
        self._source = script.encode("utf-8", "replace")
        masked = re.sub(_AS_LETTERS, lambda match: b"x" * len(match[0]), self._source)
        masked = re.sub(_OPTION_WITH_VALUE, rb"\1 ", masked)
        self._root = min(
            (
                Parser(_LANGUAGE).parse(text + b"\n").root_node
                for text in (masked, re.sub(_ITEM_SEPARATOR, b" ", masked))
            ),
            key=lambda root: root.has_error,
        )
        self.has_error = self._root.has_error

    def run(self) -> None:
        self._run(self._root)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def _run(self, node: Node, source: Program | None = None) -> Program | None:
        """Go through a statement whose input comes from `source`. Returns its last program."""
        kind, children = node.type, node.named_children
        if kind == "command":
            return self._run_command(node, source)
        if kind in ("assignment_expression", "foreach_statement") and len(children) > 2:
            value = children[-1] if kind == "assignment_expression" else children[1]
            self._shell.variables[self._text(children[0]).lstrip("$").upper()] = self._expand(value)[:MAX_VALUES]
            return self._run(children[-1]) if kind == "foreach_statement" else None
        if kind == "redirection":  # after an expression
            return self._record(self._text(node).replace(">", "> ").replace("> >", ">>").split(maxsplit=1), source)
        if kind == "invokation_expression" and (method := re.match(_FILE_METHOD, self._text(node))):
            path = re.search(r"""\(\s*["']([^"']+)""", self._text(node))
            return self._record(["rm" if method[1] else "set-content", path[1]], None) if path else None
        last = None
        for child in children:
            if kind == "pipeline_chain" and child.type != "command" and child == children[0] and len(children) > 1:
                last = Program(["echo", *self._expand(child)])  # a value at the start of a pipeline
            else:
                last = self._run(child, last if kind == "pipeline_chain" else source) or last
        return last

    def _run_command(self, node: Node, source: Program | None) -> Program | None:
        if piped := printed_words(source):
            self._shell.variables["_"] = piped
        words: list[str] = []
        end = -1
        for child in node.named_children:
            elements = child.named_children if child.type == "command_elements" else [child]
            for element in elements:
                if element.type == "redirection":
                    operator, *target = element.named_children
                    words += [self._text(operator).strip(), *(word for each in target for word in self._expand(each))]
                elif element.type not in ("command_argument_sep", "command_invokation_operator"):
                    values = self._expand(element)
                    gap = self._source[end : element.start_byte] if end >= 0 else b" "
                    if words and values and gap in (b"", b":", b"="):  # `-Path:x` and `--message="x"` are one word each
                        words[-1] += gap.decode() + values.pop(0)
                    words += values
                    end = element.end_byte
        return self._record(words, source, self._text(node))

    def _record(self, given: list[str], source: Program | None, text: str = "") -> Program | None:
        words, redirected_to = [], []
        remaining = iter(given)
        for word in remaining:
            if not (redirect := re.match(_REDIRECT, word)):
                words.append(word)
            elif not redirect[1] and (path := word[redirect.end() :] or next(remaining, "$null")) != "$null":
                redirected_to.append(path.strip("\"'"))
        if not (words or redirected_to):
            return None
        name = "".join(words[:1])
        takes_parameters = is_cmdlet(name) or program_name(name) in CMDLET_NAMES.values()
        folder = self._shell.folder
        program = Program(words, folder, is_cmdlet=takes_parameters, redirected_to=redirected_to, piped_from=source)
        program.text = text
        return self._shell.run(program)

    def _expand(self, node: Node) -> list[str]:
        """The values of an argument. What cannot be known stays as it is written."""
        text = self._text(node).strip()
        children = node.named_children
        if node.type == "string_literal":
            self._run(node)
            content = text[2:-2].strip("\r\n") if text.startswith("@") else text[1:-1]
            if text.lstrip("@").startswith("'"):
                return [content.replace("''", "'")]
            return self._with_variables(re.sub(r'`(.)|"(")', r"\1\2", content.replace("`n", "\n")))
        if node.type == "command":
            return printed_words(self._run(node)) or [text]
        if not children or re.fullmatch(_VARIABLE, text, re.IGNORECASE):
            return self._with_variables(text.replace("`", ""))
        if node.type in ("array_literal_expression", "array_expression", "parenthesized_expression", "sub_expression"):
            return [value for child in children for value in self._expand(child)]
        if len(children) == 1 and node.type != "script_block_expression":
            return self._expand(children[0])
        return printed_words(self._run(node)) or [text]

    def _with_variables(self, text: str) -> list[str]:
        values = [text]
        for variable in re.finditer(_VARIABLE, text, re.IGNORECASE) if "$" in text else ():
            if known := self._shell.value_of(variable[1].upper()):
                values = [value.replace(variable[0], each, 1) for value in values for each in known][:MAX_VALUES]
                self._shell.count_step(values)
        return values
