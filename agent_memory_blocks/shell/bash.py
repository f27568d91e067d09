"""Walk the syntax tree of a Bash script, and have a `Shell` record each program in it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from agent_memory_blocks.shell.output import printed_text, printed_words
from agent_memory_blocks.shell.program import Program
from agent_memory_blocks.shell.state import MAX_VALUES, Shell

_LANGUAGE = Language(tree_sitter_bash.language())
_MAX_ROUNDS = 6
_HEREDOC_START = r"""(?<!<)<<-? ?(['"\\]?(\w+)['"]?)"""
# A command substitution in a heredoc, with at most one level of brackets inside.
_HEREDOC_SUBSTITUTION = r"`([^`]+)`|\$\((?!\()((?:[^()]|\([^()]*\)){1,2000})\)"
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_VARIABLES = ("simple_expansion", "expansion")


def _text(node: Node | None) -> str:
    return node.text.decode("utf-8", "replace") if node and node.text else ""


def _unescaped(text: str, escapable: str) -> str:
    return re.sub(rf"\\\n|\\({escapable})", r"\1", text) if "\\" in text else text


def _product(parts: Sequence[list[str]]) -> list[str]:
    return ["".join(each) for each in itertools.islice(itertools.product(*parts), MAX_VALUES)]


def _with_braces_expanded(word: str) -> list[str]:
    pieces = re.split(r"(?<!\$)\{([^{},]*,[^{}]*)\}", word)
    return _product([piece.split(",") if index % 2 else [piece] for index, piece in enumerate(pieces)])


class BashScript:
    def __init__(self, shell: Shell, script: str) -> None:
        self._shell = shell
        self._source = script.replace("\r\n", "\n").encode("utf-8", "replace")
        self._root = Parser(_LANGUAGE).parse(self._source).root_node
        self._heredocs: dict[str, tuple[str, str]] = {}
        """The delimiter and the text of each heredoc that was taken out of the source, by what stands in its place."""
        if self._root.has_error and b"<<" in self._source:
            # The grammar rejects some of what may follow a delimiter, such as `2>&1 | tail` or `; echo done`.
            self._source = self._without_heredocs(self._source.decode()).encode()
            self._root = Parser(_LANGUAGE).parse(self._source).root_node
        self.has_error = self._root.has_error

    def _without_heredocs(self, script: str) -> str:
        kept = []
        lines = iter(script.split("\n"))
        for line in lines:
            for start in list(re.finditer(_HEREDOC_START, line)):
                body = []
                for body_line in lines:
                    if body_line.strip() == start[2]:
                        break
                    body.append(body_line)
                else:
                    return script  # it has no end, so it may be no heredoc
                name = f"heredoc-{len(self._heredocs)}"
                self._heredocs[name] = start[1], "\n".join(body)
                line = line.replace(start[0], f"<{name}", 1)
            kept.append(line)
        return "\n".join(kept)

    def run(self) -> None:
        self._run(self._root)

    def _run(self, node: Node, source: Program | None = None, redirects: Sequence[Node] = ()) -> Program | None:
        """Go through a statement whose input comes from `source`. Returns its last program."""
        self._shell.count_step()
        kind, children = node.type, node.named_children
        if kind == "command":
            return self._run_command(children, source, redirects)
        if kind == "redirected_statement":
            own = [child for child in children if child.type in _REDIRECTS]
            body = node.child_by_field_name("body")
            return self._run(body, source, [*own, *redirects]) if body else self._run_command([], source, own)
        if kind in ("list", "pipeline", "negated_command") and children:
            # The grammar puts a redirection around the whole list, where the shell gives it to the last command.
            for child in children[:-1]:
                if kind == "pipeline" and child.type == "command":
                    with self._shell.subshell():
                        source = self._run(child, source)
                else:
                    last = self._run(child, source)
                    source = last if kind == "pipeline" else source
            return self._run(children[-1], source, redirects)
        if redirects:
            self._run_command([], source, redirects)
        if kind == "variable_assignment":
            value = node.child_by_field_name("value")
            self._shell.variables[_text(node.child_by_field_name("name"))] = self._expand(value) if value else []
            return None
        if kind == "for_statement":
            return self._run_loop(node, source)
        if kind == "declaration_command":
            words = [_text(child).partition("=")[0] for child in node.children]
            declaration = Program(words, self._shell.folder)
            declaration.text = _text(node)
            self._shell.run(declaration)
        if kind in _SUBSTITUTIONS:
            with self._shell.subshell(), self._shell.nested():
                return self._run_all(children, source)
        if kind in ("subshell", "function_definition"):
            with self._shell.subshell():
                return self._run_all(children, source)
        return self._run_all(children, source)

    def _run_loop(self, loop: Node, source: Program | None) -> Program | None:
        """Go through the body once for each of a few values. With more, the variable has them all in one round."""
        values = self._words(loop.children_by_field_name("value"))[:MAX_VALUES]
        last = None
        for round_values in [[value] for value in values] if 0 < len(values) <= _MAX_ROUNDS else [values]:
            self._shell.variables[_text(loop.child_by_field_name("variable"))] = round_values
            last = self._run_all(loop.children_by_field_name("body"), source)
        return last

    def _run_all(self, nodes: Sequence[Node], source: Program | None) -> Program | None:
        last = None
        for node in nodes:
            last = self._run(node, source) or last
        return last

    def _run_command(self, nodes: Sequence[Node], source: Program | None, redirects: Sequence[Node]) -> Program | None:
        word_nodes: list[Node] = []
        redirected_to: list[str] = []
        redirected_from: list[str] = []
        text_input = ""
        following: list[Node] = []
        pending = [*reversed(redirects), *reversed(nodes)]
        while pending:
            node = pending.pop()
            if node.type == "file_redirect":
                # The grammar takes the arguments after a redirection for further destinations.
                destinations = node.children_by_field_name("destination")
                operator = next((child.type for child in node.children if not child.is_named), "")
                paths = [path for path in self._words(destinations[:1]) if path != "/dev/null"]
                if heredoc := self._heredocs.get("".join(paths)):
                    text_input = self._heredoc_text(*heredoc)
                elif not (operator.endswith("&") and "".join(paths).isdigit()):
                    (redirected_to if ">" in operator else redirected_from).extend(paths)
                word_nodes += destinations[1:]
            elif node.type == "herestring_redirect":
                text_input = " ".join(self._words(node.named_children))
            elif node.type == "heredoc_redirect":
                # It also holds whatever stands on the line after its delimiter.
                parts = {child.type: _text(child) for child in node.children}
                text_input = self._heredoc_text(parts.get("heredoc_start", ""), parts.get("heredoc_body", ""))
                word_nodes += node.children_by_field_name("argument")
                pending += reversed(node.children_by_field_name("redirect"))
                following += [child for child in node.children if child.type == "pipeline"]
                following += node.children_by_field_name("right")
            elif node.type in ("variable_assignment", "subshell"):
                self._run(node)
            else:
                word_nodes.append(node)
        program = Program(
            self._words(word_nodes),
            self._shell.folder,
            redirected_to=redirected_to,
            redirected_from=redirected_from,
            text_input=text_input,
            piped_from=source,
        )
        program.assignments = [_text(node) for node in nodes if node.type == "variable_assignment"]
        program.text = " ".join(map(_text, nodes))
        last = self._shell.run(program) if program.words or redirected_to or redirected_from else None
        return self._run_all(following, last) or last

    def _heredoc_text(self, delimiter: str, body: str) -> str:
        """Unless a heredoc's delimiter is quoted, the substitutions in it are run. The grammar misses some of those."""
        for found in re.finditer(_HEREDOC_SUBSTITUTION, re.sub(r"\\.", "", body)) if delimiter.isidentifier() else ():
            with self._shell.subshell(), self._shell.nested():
                self._shell.read_script(self._shell, found[1] or found[2], False)
        return body

    def _words(self, nodes: Sequence[Node]) -> list[str]:
        words: list[str] = []
        end = 0
        for node in nodes:
            values = self._expand(node)
            if node.type in (*_VARIABLES, *_SUBSTITUTIONS, "command_name") and _text(node).startswith(("$", "`")):
                values = [word for value in values for word in ([value] if "$" in value else value.split())]
            # The grammar ends a word at a continuation line, and the shell does not.
            if words and values and self._source[end : node.start_byte] == b"\\\n":
                words[-1] += values.pop(0)
            self._shell.count_step(values)
            words += values
            end = node.end_byte
        return words

    def _expand(self, node: Node) -> list[str]:
        """The values of a word. What cannot be known, such as a variable from outside, stays as it is written."""
        kind, text = node.type, _text(node)
        if kind == "word":
            return [_unescaped(text, ".")]
        if kind == "raw_string":
            return [text[1:-1]]
        if kind == "ansi_c_string":
            return [_unescaped(text[2:-1].replace("\\n", "\n"), "['\"]")]
        if kind == "string":
            return self._expand_string(node)
        if kind == "array":
            return self._words(node.named_children)[:MAX_VALUES]
        if kind in ("concatenation", "command_name"):
            values = _product(list(map(self._expand, node.children)))
            has_braces = any(child.type == "word" and _text(child) == "{" for child in node.children)
            return _with_braces_expanded(values[0]) if has_braces and len(values) == 1 else values
        last = self._run(node)
        if kind == "command_substitution":
            printed = printed_text(last).strip()
            return [printed] if printed else printed_words(last)[:MAX_VALUES] or [text]
        if kind in _VARIABLES:
            name, _, default = text.strip("${}").removesuffix("[@]").partition(":-")
            return self._shell.value_of(name) or [default or text]
        return [text]

    def _expand_string(self, node: Node) -> list[str]:
        parts = []
        end = node.start_byte + 1
        for child in [*(child for child in node.named_children if child.type != "string_content"), None]:
            literal = self._source[end : child.start_byte if child else node.end_byte - 1].decode("utf-8", "replace")
            parts.append([_unescaped(literal, r'[$`"\\]')])
            if child:
                # The grammar counts the spaces before a substitution as part of it.
                space = _text(child).removesuffix(_text(child).lstrip())
                parts += [[space], [value.lstrip() for value in self._expand(child)]]
                end = child.end_byte
        return _product(parts)
