from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.core.management.commands import makemessages
from jinja2 import Environment
from jinja2.ext import extract_from_ast


class BuildFile(makemessages.BuildFile):
    def preprocess(self) -> None:
        """Django's reader would miss most of the strings in a Jinja template."""
        source = Path(self.path).read_text(encoding="utf-8")
        if self.is_templatized and "{% macro " in source:
            Path(self.work_path).write_text("\n".join(_calls_in(source)), encoding="utf-8")
        else:
            super().preprocess()


def _calls_in(jinja: str) -> Iterator[str]:
    for _line, function, arguments in extract_from_ast(Environment().parse(jinja)):
        yield f"{function}{arguments!r}" if isinstance(arguments, tuple) else f"_({arguments!r})"


class Command(makemessages.Command):
    help = "Brings the .po files in line with the source. Run it in the checkout's top folder."

    build_file_class = BuildFile
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=stock_phrase"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(no_wrap=True, no_obsolete=True, add_location="file")

    def handle(self, *args: Any, **options: Any) -> None:
        options["ignore_patterns"] += ["tests", "benchmarks", "build", "requirements*", "static"]
        super().handle(*args, **options)
