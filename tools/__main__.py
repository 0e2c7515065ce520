"""The entry point behind the Makefile's targets."""

import argparse
import sys
from pathlib import Path

from llamacffi._utils.git import GitError
from llamacffi_gen.errors import GeneratorError
from tools import bundle, drift, source, upgrade, wheel
from tools.project import Project
from tools.shell import ToolError, say


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools")
    parser.add_argument("--root", type=Path, default=Path(__file__).parent.parent)
    commands = parser.add_subparsers(dest="command", required=True)
    for name in ("fetch", "build", "check-drift"):
        commands.add_parser(name)
    commands.add_parser("regen").add_argument("--from-history", action="store_true")
    commands.add_parser("upgrade").add_argument("ref")
    portable = commands.add_parser("wheel")
    portable.add_argument("--platform")
    portable.add_argument("--into", type=Path, default=Path("dist"))
    arguments = parser.parse_args()

    project = Project(arguments.root.resolve())
    try:
        match arguments.command:
            case "fetch":
                source.follow_pin(project)
            case "build":
                source.follow_pin(project)
                bundle.assemble(project.source, project.bundled)
            case "regen":
                drift.regen(project, from_history=arguments.from_history)
            case "check-drift":
                drift.check(project)
            case "upgrade":
                upgrade.upgrade(project, arguments.ref)
            case "wheel":
                wheel.build_portable(project, arguments.platform, arguments.into)
    except (ToolError, GeneratorError, GitError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("interrupted; it is safe to run again")
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
