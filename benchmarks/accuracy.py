"""The tables of benchmarks/papers.md: python -m benchmarks.accuracy DATA_DIR [--write]

A stopped run resumes. The slow methods run at the sizes that the tables state, to suit one slow core.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks import class_embedding_scripts as scripts
from benchmarks.accuracy_runs import SETS, Lab
from monitor.evaluation.metrics import MEASURES, calibration_error
from monitor.evaluation.protocol import Protocol
from monitor.evaluation.report import Row, interval, markdown
from monitor.logs import configure_logs
from monitor.settings import load_settings

PAPERS = Path(__file__).with_name("papers.md")
MANUAL = Path(__file__).parents[1] / "docs/explanation/accuracy.md"
NOT_RUN = "not run"
FIGURES = ["F1", "Precision", "Recall", "Average precision"]
TWO = {"paper": "The paper's method", "no-starter": "Ours, no starter"}
TEST = Protocol(labels=None, split="test")
COUNTS = (25, 50, 100, 400, None)
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def f1(row: Row | None) -> str:
    return interval(row.figures["f1"]) if row else NOT_RUN


def figures(row: Row | None) -> list[str]:
    return [f1(row), *(f"{row.figures[name].mean:.3f}" if row else "" for name in MEASURES[1:])]


def headline(lab: Lab) -> str:
    lines = [["*Published Co-Decomp*", "0.630", "0.809", "0.765", "0.259"]]
    lines += [[title, *(f1(lab.row(name, method)) for name in SETS)] for method, title in TWO.items()]
    return markdown(["F1", *SETS], lines)


def details(lab: Lab) -> str:
    rows = [(name, method, lab.row(name, method)) for name in SETS for method in TWO]
    lines = [
        [name, f"`{method}`", *figures(row), f"{calibration_error(row.outcomes):.3f}" if row else ""]
        for name, method, row in rows
    ]
    return markdown(["Set", "Method", *FIGURES, "Calibration error"], lines)


def topics(lab: Lab) -> str:
    published = {"alzheimer": "0.676", "heart attack": "0.534", "parkinson": "0.560"}
    published |= {"cancer": "0.627", "depression": "0.711", "stroke": "0.673"}
    rows = [lab.row("phm2017", method) for method in TWO]
    lines = [
        [topic, theirs, *(f1(row and row.topics[topic]) for row in rows)]
        for topic, theirs in published.items()
    ]
    return markdown(["F1", "Published", *TWO.values()], lines)


def curve(lab: Lab) -> str:
    rows = {name: [lab.row(name, "no-starter", Protocol(count)) for count in COUNTS] for name in SETS}
    lines = [
        [name, *(f"{row.figures['f1'].mean:.3f}" if row else NOT_RUN for row in line)]
        for name, line in rows.items()
    ]
    return markdown(["F1", *(str(count or "All") for count in COUNTS)], lines)


def _against(
    lab: Lab, protocol: Protocol, topic: tuple[str, ...], methods: Sequence[tuple[str, str, str]]
) -> str:
    lines = []
    for title, method, published in methods:
        cells = []
        for name, theirs in zip(SETS, published.split() or [""] * 4, strict=True):
            ask = method.replace("bert-tw", "bert-dr") if name == "adr" else method
            row = lab.row(name, ask, replace(protocol, topics=topic if name == "phm2017" else ()))
            ours = f"{f1(row)}, AP {row.figures['average_precision'].mean:.2f}" if row else NOT_RUN
            cells.append(f"{ours} *[{theirs}]*" if theirs else ours)
        lines.append([title, *cells])
    return markdown(["F1", " ".join([SETS[0], *topic]), *SETS[1:]], lines)


def baselines_ten_folds(lab: Lab) -> str:
    methods = [
        ("NB", "nb", "0.304 0.752 0.545 0.020"),
        ("EM", "em", "0.407 0.766 0.568 0.072"),
        ("Class embeddings", "class-embeddings", ""),
    ]
    return _against(lab, Protocol(), (), methods)


def baselines_three_folds(lab: Lab) -> str:
    methods = [
        ("FastText", "fasttext", "0.278 0.747 0.382 0.004"),
        ("WESPAD", "wespad", "0.336 0.763 0.607 0.016"),
    ]
    return _against(lab, Protocol(folds=(3, 4, 5)), (), methods)


def baselines_one_fold(lab: Lab) -> str:
    methods = [
        ("BERT-BASE", "bert-base:epochs=5", "0.570 0.757 0.710 0.082"),
        ("BERT-TW; BERT-DR on adr", "bert-tw:encoder={bert-tw},epochs=5", "0.534 0.786 0.732 0.098"),
        ("Co-BE-LE", "co-be-le", "0.569 0.771 0.609 0.184"),
        ("SetFit", f"setfit:encoder={MINILM},iterations=5", ""),
        (TWO["paper"], "paper", "0.627 0.809 0.765 0.259"),
        (TWO["no-starter"], "no-starter", ""),
    ]
    return _against(lab, Protocol(folds=(3,)), ("cancer",), methods)


def ablation(lab: Lab) -> str:
    steps = [
        ("Person view", "paper:view=person,rounds=0", "0.390 0.326 0.521"),
        ("Disease view", "paper:view=disease,rounds=0", "0.541 0.707 0.469"),
        ("Combined", "paper:rounds=0", "0.557 0.733 0.489"),
        ("13 rounds", "paper:rounds=13", "0.608 0.705 0.565"),
        ("25 rounds", "paper", "0.630 0.674 0.617"),
        ("50 rounds", "paper:rounds=50", "0.637 0.587 0.715"),
        ("75 rounds", "paper:rounds=75", "0.627 0.545 0.768"),
    ]
    return _beside_published(lab, "phm2017", Protocol(folds=(3, 4, 5)), steps)


def adaptation(lab: Lab) -> str:
    encoders = {"Not adapted": "paper", "Adapted": "paper:encoder={adapted}"}
    encoders |= {"Adapted, with HUM_TOK and DRUG_TOK": "paper:encoder={masked}"}
    protocol = Protocol(topics=("cancer",))
    lines = [[title, *figures(lab.row("phm2017", method, protocol))] for title, method in encoders.items()]
    return markdown(["phm2017 cancer", *FIGURES], lines)


def domains(lab: Lab) -> str:
    bert = "bert-tw:encoder={adapted},epochs=5"
    asked = [(TWO[method], method, (), "0.810" if method == "paper" else "") for method in TWO]
    asked += [("BERT-TW's method, fold 3", bert, (3,), "0.803")]
    lines = [
        [
            title,
            *(
                f1(lab.row("flu", method, Protocol(folds=folds, out_of_domain=other)))
                for other in ((), lab.examples("phm2017"))
            ),
            theirs,
        ]
        for title, method, folds, theirs in asked
    ]
    return markdown(["F1 on flu", "100 labels", "1,000 of phm2017 first", "Published"], lines)


def smm4h_adr(lab: Lab) -> str:
    run = "class-embeddings:refined=no,one_class=negative,weighting={}".format
    systems = [
        ("Run 1: counts", run("counts"), "0.071 0.057 0.093"),
        ("Run 2: TF-IDF", run("tfidf"), "0.074 0.056 0.109"),
        ("Run 3: counts, SVD", run("counts") + ",svd=200", "0.121 0.087 0.204"),
        ("Run 4: TF-IDF, SVD", run("tfidf") + ",svd=200", "0.268 0.186 0.481"),
        ("Run 4 as its script has it", scripts.RUN_4, "0.268 0.186 0.481"),
        ("Class embeddings, refined", "class-embeddings", ""),
    ]
    return _beside_published(lab, "smm4h2017_adr", TEST, systems)


def smm4h_intake(lab: Lab) -> str:
    systems = [
        ("Run 1: counts", "class-embeddings:refined=no,weighting=counts", "0.462 0.569 0.390"),
        ("Run 1 as its script has it", scripts.INTAKE, "0.462 0.569 0.390"),
        ("Class embeddings, refined", "class-embeddings", ""),
    ]
    return _beside_published(lab, "smm4h2017_intake", TEST, systems)


def _beside_published(lab: Lab, name: str, protocol: Protocol, methods: Sequence[tuple]) -> str:
    lines = [
        [title, *figures(lab.row(name, method, protocol))[:3], ", ".join(theirs.split())]
        for title, method, theirs in methods
    ]
    return markdown([name, *FIGURES[:3], "Published F1, P, R"], lines)


def people(lab: Lab) -> str:
    command = [sys.executable, Path(__file__).with_name("people.py"), lab.data]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return markdown(
        ["", "Precision", "Recall"], re.findall(r"(\w+): precision ([\d.]+), recall ([\d.]+)", printed)
    )


TABLES = {
    table.__name__: table
    for table in (
        *(headline, details, topics, curve, baselines_ten_folds, baselines_three_folds, baselines_one_fold),
        *(ablation, adaptation, domains, smm4h_adr, smm4h_intake, people),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES, help="these tables alone")
    parser.add_argument("--cache", type=Path, help="as for monitor evaluate")
    parser.add_argument("--stored", action="store_true", help='train nothing; what is missing says "not run"')
    parser.add_argument("--write", action="store_true", help="update papers.md and the manual")
    arguments, settings = parser.parse_args(), load_settings()
    configure_logs(settings.log)
    lab = Lab(arguments.data_dir, arguments.cache or settings.state / "evaluation", arguments.stored)
    for name in arguments.only:
        table = TABLES[name](lab)
        print(f"{name}\n\n{table}\n", flush=True)
        if arguments.write:
            page = MANUAL if name == "headline" else PAPERS
            start, end = f"<!-- {name} -->\n", f"\n<!-- /{name} -->"
            before, rest = page.read_text("utf-8").split(start)
            page.write_text(f"{before}{start}\n{table}\n{rest[rest.index(end) :]}", "utf-8")


if __name__ == "__main__":
    main()
