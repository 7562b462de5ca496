"""Runs atheris on one parser: TARGET TALLY_FILE [arguments for libFuzzer]."""

import mmap
import sys
from pathlib import Path
from random import Random

import atheris

from .reshaping import ODD_VALUES, ODD_WORDS, with_odd_value, with_odd_word, words_of
from .targets import TARGETS, check_of

target = sys.argv[1]
with atheris.instrument_imports(include=["autoloop_core", "autoloop_plugins"]):
    from .samples import SAMPLES

    check = check_of(target)
if TARGETS[target] == "words":
    reshape, odd = with_odd_word, [*ODD_WORDS, *words_of(b" ".join(SAMPLES[target]))]
else:
    reshape, odd = with_odd_value, ODD_VALUES
# No Python runs at libFuzzer's exit, so the counts are kept in a mapped file.
with Path(sys.argv[2]).open("r+b") as file:
    tally = memoryview(mmap.mmap(file.fileno(), 0)).cast("Q")


def mutate(body, longest, seed):
    chance = Random(seed)
    forms = list(reshape(body, chance.choice(odd))) if chance.random() < 0.3 else []
    return chance.choice(forms)[:longest] if forms else atheris.Mutate(body, longest)


def feed(body):
    tally[check(body) == "accepted"] += 1


atheris.Setup([sys.argv[0], *sys.argv[3:]], feed, custom_mutator=mutate)
atheris.Fuzz()
