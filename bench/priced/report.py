"""Prints the tables for a folder of records, and draws them: FOLDER PLOT."""
import sys
from pathlib import Path
from statistics import geometric_mean

from matplotlib import rcParams
from matplotlib.figure import Figure

from price import CASES, floor, generated, load, reading, seconds, without_idle
from scenarios import SCENARIOS

DELEGATED = ("S1", "S2", "S3")
DROVER, WARMED, FLOOR = "drover", "drover, warmed while idle", "floor"


def table(title, head, lines):
    print(f"\n### {title}\n")
    for cells in [head, ["---"] * len(head), *lines]:
        print("| " + " | ".join(map(str, cells)) + " |")


def pair(figure, digits):
    return " / ".join(f"{figure(restate):.{digits}f}" for restate in (True, False))


def complete(rows, key):
    return {name: runs for name, runs in rows.items() if key in runs and SCENARIOS[key].after in runs}


def print_tables(rivals, ours):
    for key, scenario in SCENARIOS.items():
        table(f"{key}: {scenario.title} (restate / brief; the last four are seconds)",
              ["", "Requests", "Uncached, CPU cold", "Swaps", "Generated", *CASES],
              [[name, sum(not r.idle for r in runs[key]), *reading(runs, key, CASES["CPU cold"]),
                pair(lambda restate: generated(runs, key, restate), 0),
                *(pair(lambda restate: seconds(runs, key, case, restate), 1) for case in CASES.values())]
               for name, runs in complete(rivals | ours, key).items()])

    def gain(runs, keys, case, restate):
        return geometric_mean(min(seconds(rival, key, case, restate) for rival in complete(rivals, key).values()) /
                              seconds(runs, key, case, restate) for key in keys)

    for name, runs in ours.items():
        table(f"The fastest rival's time over that of {name} (restate / brief)", ["", *CASES],
              [[", ".join(keys), *(pair(lambda restate: gain(runs, keys, case, restate), 2) for case in CASES.values())]
               for keys in [DELEGATED, *([key] for key in runs)]])


def draw(rows, path):
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "drover", "font.size": 9})
    figure = Figure(figsize=(8.4, 1.1 + 0.3 * len(rows)), layout="constrained")
    names = sorted(rows, key=lambda name: -sum(seconds(rows[name], key, CASES["CPU cold"], True) for key in DELEGATED))
    for axes, title in zip(figure.subplots(1, 3, sharey=True), ("CPU cold", "Laptop warm", "GPU warm"), strict=True):
        def means(restate):
            return [geometric_mean(seconds(rows[name], key, CASES[title], restate) for key in DELEGATED) for name in names]
        colours = [{DROVER: "#d97706", FLOOR: "#334155"}.get(name, "#94a3b8") for name in names]
        axes.bar_label(axes.barh(names, means(True), color=colours, alpha=0.45), fmt="%.1f", padding=3)
        axes.barh(names, means(False), color=colours)
        axes.set(title=title, xticks=[], xmargin=0.22)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    axes.invert_yaxis()
    figure.supxlabel("Computed seconds, geometric mean of S1 to S3. The pale part is a lead that restates the reports.", fontsize=9)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main(folder, plot):
    rivals = load(Path(folder))
    warmed = rivals.pop(DROVER)
    ours = {DROVER: without_idle(warmed), WARMED: warmed, FLOOR: {key: floor(key) for key in (*DELEGATED, "S4")}}
    print_tables(rivals, ours)
    draw({name: runs for name, runs in (rivals | ours).items() if name != WARMED and all(key in runs for key in DELEGATED)}, plot)


if __name__ == "__main__":
    main(*sys.argv[1:])
