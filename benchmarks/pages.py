"""Each page with the default models, opened twice on one server: its seconds, and the app's peak memory."""

import time
from concurrent.futures import ThreadPoolExecutor, wait

from benchmarks.measuring import empty_home, megabytes
from benchmarks.visiting import Server, Visitor, served

# Each page as it opens, and then the tabs that do most work.
VIEWS = (
    *("", "lesson", "results", "importance", "swaps", "dial", "data", "bias", "errors", "impact", "report"),
    "importance?importance=Faithfulness",
    "bias?terms=Ledger&counted=Current+corpus",
    "bias?terms=Probe",
)


def opened(server: Server, view: str) -> float:
    start = time.perf_counter()
    Visitor(server, *view.split("?")).leave()
    return time.perf_counter() - start


def main() -> tuple[dict[str, float], float]:
    """Returns each view's first seconds, and the peak megabytes."""
    times, peak = {}, 0.0
    with (
        empty_home() as environment,
        served(environment=environment) as server,
        ThreadPoolExecutor(1) as thread,
    ):
        for view in VIEWS:
            first = thread.submit(opened, server, view)
            while wait([first], 0.1).not_done:
                peak = max(peak, megabytes(server.pid))
            times[view] = first.result()
            print(
                f"/{view}: {first.result():.2f} s, again {opened(server, view):.2f} s; {peak:.0f} MB",
                flush=True,
            )
    return times, peak


if __name__ == "__main__":
    main()
