"""Run a study for a command: directly or as a flow, and then save and announce its result."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polyseme.results import Result
    from polyseme_flows.services import Endpoints
    from polyseme_flows.settings import Settings
    from polyseme_flows.study import Study


def endpoints(args: argparse.Namespace) -> Endpoints:
    from polyseme_flows.services import Endpoints

    return Endpoints(
        args.store, args.device, args.embedder, args.analyzer, args.generator, args.backend
    )


def run_study(args: argparse.Namespace, study: Study[Settings], settings: Settings) -> Result:
    if args.out:
        from polyseme_flows.destination import check_destination

        check_destination(Path(args.out).expanduser(), study, study.write_settings(settings))
    if args.as_flow:
        from polyseme_flows.orchestration import run_as_flow

        result = run_as_flow(study, settings, endpoints(args))
    else:
        result = study.run(settings, endpoints(args))
    report = result.save(args.out) if args.out else None
    print(result.finding)
    if report:
        print(f"Report: {report}")
    return result
