"""Writes the record of a tool's answers, in the format of docs/evidence.md."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from oracles.probes import MODEL_KEYS, Probe

LONGEST_WORDS = 100


@dataclass(frozen=True)
class Answer:
    kind: Literal["fits", "doubt", "split", "fails", "crash"]
    tensors: tuple[str, ...] = ()  # the first results of the nodes that are left, or doubted
    words: str = ""  # the tool's own

    def __str__(self) -> str:
        verdict = " ".join([self.kind, *sorted(self.tensors)])
        without_paths = re.sub(r"(?<!\w)/\S+/", "", self.words)
        words = " ".join(without_paths.replace("|", "/").split())[:LONGEST_WORDS]
        return f"{verdict}: {words}" if words else verdict


# Takes a probe of one model, and gives an answer for each target.
Ask = Callable[[Probe], Sequence[Answer]]


def _joined(answers: Sequence[Answer]) -> str:
    return str(answers[0]) if len(set(answers)) == 1 else " | ".join(map(str, answers))


def _entry(probe: Probe, ask: Ask) -> dict[str, object]:
    plain = Probe(probe.name, inputs="?", nodes="?")
    entry: dict[str, object] = {"name": probe.name}
    for key in MODEL_KEYS:
        if getattr(probe, key) != getattr(plain, key):
            entry[key] = " ".join(getattr(probe, key).split())
    if not probe.each:
        return entry | {"answer": _joined(ask(probe))}
    answers: dict[str, list[str]] = {}
    for each, case in zip(probe.each, probe.cases(), strict=True):
        answers.setdefault(_joined(ask(case)), []).append(each)
    return entry | {"answers": answers}


@dataclass(frozen=True)
class Record:
    path: Path
    tool: str  # with its version, as the spec's `follows` has it
    how: str  # the machine and the settings that it was asked with
    targets: Sequence[str]

    def write(self, probes: Iterable[Probe], ask: Ask) -> None:
        """A probe on each line, so that a tool's new answers show in a diff."""
        lines: dict[str, str] = {}
        for probe in probes:
            if probe.name in lines:
                raise ValueError(f"two probes are named {probe.name}")
            lines[probe.name] = json.dumps(_entry(probe, ask), separators=(",", ":"))
        heading = {"schema": 1, "tool": self.tool, "how": self.how, "targets": list(self.targets)}
        body = ",\n".join(lines.values())
        self.path.write_text(f'{json.dumps(heading)[:-1]}, "probes": [\n{body}\n]}}\n')
