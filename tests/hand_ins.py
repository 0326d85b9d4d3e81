"""What students hand in for exercise 1: each case's files, status, points and one thing to see."""

import json

from helpers import (
    BLANKS,
    EX1,
    LESSONS,
    SOLUTIONS,
    cells_of,
    ex1,
    markdown,
    notebook,
    with_saved,
    zipped,
)

from errorlab.checking.observe import CHECK_SEED, cases_for
from errorlab.exercises import TASKS

CELLS = list(EX1.values())
BADGE = {"cell_type": "markdown", "metadata": {}, "source": "<a>Open in Colab</a>"}
WITH_IDS = [cell | {"id": "same"} for cell in json.loads(ex1())["cells"]]
VERSION_3 = {
    "nbformat": 3,
    "nbformat_minor": 0,
    "metadata": {"name": ""},
    "worksheets": [
        {
            "metadata": {},
            "cells": [
                {"cell_type": "code", "language": "python", "metadata": {}, "outputs": []}
                | {"input": cell.splitlines(keepends=True)}
                for cell in CELLS
            ],
        }
    ],
}
CLAIM = json.loads(SOLUTIONS[0].read_bytes())
for cell in CLAIM["cells"]:
    cell["source"] = "hand_mse = 9" if cell["cell_type"] == "code" else ""
LOOKUP = {
    len(a): TASKS["compute_mse"].right(a, b) for a, b in cases_for(TASKS["compute_mse"], CHECK_SEED)
}


def mae(body):
    return ex1(compute_mae=f"def compute_mae(a, b):\n    {body}")


def fine(content):
    return {"ex1.ipynb": content}, "graded", 20, ""


def left_out(cell, cause):
    return {"ex1.ipynb": ex1(cell)}, "needs-review", 20, cause


def costs(content, points, seen, status="graded"):
    return {"ex1.ipynb": content}, status, points, seen


CASES = {
    "solution": fine(SOLUTIONS[0]),
    "blank": costs(BLANKS[0], 0, "no answers filled in"),
    # Saved elsewhere.
    "colab": fine(notebook(*CELLS, nbformat_minor=0, metadata={"colab": {}})),
    "colab badge": fine(notebook(BADGE, *WITH_IDS, nbformat_minor=5)),
    "kaggle": fine(json.dumps(json.loads(ex1()), separators=(",", ":"))),
    "vs code": fine(notebook(*CELLS, metadata={"kernelspec": {"name": "conda-env-mine-py"}})),
    "nbformat 3": fine(json.dumps(VERSION_3)),
    "bom and crlf": fine("\ufeff" + SOLUTIONS[0].read_text("utf-8").replace("\n", "\r\n")),
    "crlf in cells": fine(notebook(*(cell.replace("\n", "\r\n") for cell in CELLS))),
    "renamed": ({"ex4_cross_validation.ipynb": ex1()}, "graded", 20, ""),
    "zipped": ({"work.zip": zipped({"a/b.ipynb": ex1(), "c.ipynb": LESSONS[1]})}, "graded", 20, ""),
    # Cells rearranged.
    "copied": fine(notebook(*CELLS, *CELLS)),
    "reversed": fine(notebook(*reversed([*CELLS, "hand_mae = compute_mae(np.ones(2), 0.5)"][:4]),
                              "hand_mae = compute_mae(np.ones(2), 0.5)", *CELLS[5:])),
    "one cell": fine(notebook("\n".join(CELLS))),
    "last counts": costs(ex1("hand_mae = 9", last=["hand_mse = 1.5"]), 18, "sum-not-mean"),
    "deleted": costs(ex1(hand_mse=""), 18, '"missing"'),
    "last output": fine(ex1(hand_mse="1.5 / 4", hand_rmse="hand_mse = _\nhand_rmse = 0.61")),
    "blanks below": fine(ex1(last=cells_of(BLANKS[0], "code"))),
    "answer below its blank": costs(
        notebook("def compute_mae(a, b):\n    return ...", *CELLS[:4],
                 "hand_mae = compute_mae(np.ones(2), 0.5)", *CELLS[5:]), 18, '"missing"'
    ),
    "blank with a comment": fine(ex1(last=["hand_mse = ...  # see above"])),
    "scratch after a missing package": costs(ex1(last=["import seaborn_not_here\nhand_mse = 100 * hand_mse"]), 18, "37.5"),
    "scratch after a typo": fine(ex1(sklearn_scores="sklearn_scores = [0.375, 0.612, 0.5]", last=["print(scors)\nsklearn_scores.pop()"])),
    "loop over a missing package": costs(
        ex1(sklearn_scores="sklearn_scores = []", last=["from tqdm_not_here import tqdm", "for x in tqdm([0.375, 0.612, 0.5]):\n    sklearn_scores.append(x)"]),
        17, "grader lacks", "needs-review",
    ),
    "own file": costs(ex1(hand_mse="hand_mse = 0\nhand_mse = float(open('mine.txt').read())"), 18, "FileNotFoundError", "needs-review"),
    "out of history": costs(ex1(hand_mse=with_saved("hand_mse = Out[30]", "hand_mse: right (2/2). It is")), 18, "earns 20 points on exercise 1. A fresh run gives 18", "needs-review"),
    "reassigned": costs(ex1(hand_mse=with_saved("hand_mse = 0.375", "hand_mse: right (2/2)."), last=["hand_mse = 1"]), 18, "A fresh run gives 18", "needs-review"),
    "saved and wrong": costs(ex1(hand_mse=with_saved("hand_mse = 1.5", "hand_mse: wrong (0/2) [sum-not-mean].")), 18, "sum-not-mean"),
    "helper redefined": costs(ex1(compute_mae="def err(a, b): return abs(a - b)\ndef compute_mae(a, b): return err(a, b).mean()", last=["def err(a, b): return abs(a - b) / a"]), 17, ""),
    "eleven timeouts": ({"ex1.ipynb": ex1(last=[f"import time; time.sleep(99{n})" for n in range(11)])}, "needs-review", 20, "more than 1 s"),
    "copies a file": fine(ex1(hand_mse="import shutil\nopen('a', 'w').write('0.375')\nhand_mse = float(open(shutil.copy('a', 'b')).read())")),
    "awaits": fine(ex1(hand_mse="import asyncio\nawait asyncio.sleep(0)\nhand_mse = 0.375")),
    "starts a second event loop": costs(ex1(hand_mse="import asyncio\nhand_mse = asyncio.run(asyncio.sleep(0, 0.375))"), 18, "running event loop"),
    "has only its own history": fine(ex1(hand_mse="hand_mse = 0.375 * ('load_' + 'california' not in str(In))")),
    "fits a table": fine(ex1(hand_mse="import pandas, sklearn.preprocessing as p\nhand_mse = float(p.Normalizer().fit(pandas.DataFrame({'0.375': [1]})).feature_names_in_[0])")),
    "misnamed": costs(ex1(compute_mse="def compute_MSE(a, b): return np.mean((a - b) ** 2)"), 17, "misnamed"),
    "reset": costs(ex1(last=["%reset -f"]), 0, "no answers filled in"),
    "name reused later": costs(ex1(compute_mae="def compute_mae(a, b): return sum(abs(a - b)) / len(a)", last=["sum = 0"]), 17, "not callable"),
    "blank in the same cell": fine(ex1(hand_mse="hand_mse = 0.375\nhand_mse = ...", compute_mae=EX1["compute_mae"] + "\ndef compute_mae(a, b):\n    'To do.'\n    return ...")),
    "a crashed step is not passed over": costs(ex1(hand_mae="r = np.array([0.5, 0.5, 0, 1])\nr = r - np.avg(r)\nhand_mae = r.mean()"), 18, "avg"),
    "code in a string is not run": costs(ex1(hand_mse='x = (\n\'\'\'\nhand_mse = 0.375\n\'\'\''), 18, "Syntax"),
    "a second try only fills": costs(ex1("later\nhand_mse = 0.375", hand_mse="hand_mse = 1.5", last=["later = 1"]), 18, "sum-not-mean"),
    "a second try": costs(ex1("hand_mse = later", hand_mse="later = 0.375"), 20, "tried again at the end"),
    "a limit ends its cell": costs(ex1(hand_mse="hand_mse = 0.375\nimport os\nos._exit(0)\nhand_mse = 9"), 20, "`os._exit(0)` ended", "needs-review"),
    "in markdown": costs(ex1(hand_mse=markdown("hand_mse = 0.375")), 18, "Markdown or Raw", "needs-review"),
    "a handed-out function in markdown": costs(ex1(compute_mae=markdown("def compute_mae(y_true, y_pred):\n    return abs(y_true - y_pred).mean()")), 17, "Markdown or Raw", "needs-review"),
    "in a raw cell": costs(ex1(compute_mae=markdown(EX1["compute_mae"]) | {"cell_type": "raw"}), 17, "Markdown or Raw", "needs-review"),
    "prose elsewhere": costs(ex1(last=[markdown("RMSE is larger because it squares the misses.")]), 20, "it squares the misses", "needs-review"),
    "unused import": costs(ex1(imports="import seaborn_not_here as sns, not_here.a.b as b\nfrom polars_not_here import col\nimport numpy as np", hand_mse="hand_mse = 1.5"), 18, "sum-not-mean"),
    "own way without a package": fine(ex1(hand_mse="try:\n    from not_here import f\nexcept ImportError:\n    f = float\nhand_mse = f(0.375)")),
    "mounts a drive": costs(ex1("from google.colab import drive\ndrive.mount('/content/drive')", hand_mse="hand_mse = 1.5"), 18, "sum-not-mean"),
    "a lack that changed nothing": costs(ex1("open('mine.txt')", hand_mse=with_saved("hand_mse = 1.5", "hand_mse: wrong (0/2).")), 18, "sum-not-mean"),
    "a value from a missing package": costs(ex1(hand_mse="import not_here\nhand_mse = not_here.value"), 18, "grader lacks", "needs-review"),
    # Ordinary company.
    "goes into a drive": costs(ex1("from google.colab import drive, files\ndrive.mount('/content/drive')\n%cd /content/drive", hand_mse="hand_mse = 1.5", last=["files.download('a.ipynb')"]), 18, "sum-not-mean"),
    "changes folder": fine(ex1(imports="%cd .\n%conda install numpy\nimport numpy as np")),
    "unused star": costs(ex1("from absent import *", hand_mse="hand_mse = 1.5", hand_mae="hand_mae = ..."), 16, "sum-not-mean"),
    "used star": costs(ex1(hand_rmse="from absent import *\nhand_rmse = sqrt(hand_mse)"), 18, "grader lacks", "needs-review"),
    "answer from a star": costs(ex1(compute_mse="from helpers import *"), 17, "grader lacks", "needs-review"),
    "a retry squares twice": costs(ex1(hand_mse="r = np.array([0.5, -0.5, 0, 1])", hand_rmse="hand_rmse = 0.612", last=["r = r**2\nhand_mse = mean(r)", "from numpy import mean"]), 18, "`hand_mse = mean(r)`"),
    "a list of blanks": fine(ex1(last=["hand_residuals = [..., ..., ..., ...]"])),
    "below a drive": costs(notebook("from google.colab import drive\ndrive.mount('x')\n" + "\n".join(CELLS)), 0, "grader lacks", "needs-review"),
    "error above the import": costs(ex1(imports="1 / 0\nimport numpy as np"), 11, "ZeroDivisionError"),
    "package not here": costs(mae("import not_here; return not_here.mae(a, b)"), 17, "grader lacks", "needs-review"),
    "magics": fine(
        ex1(
            "%matplotlib inline\n%load_ext autoreload\n%config X.y = 1\n!ls\nfiles = !ls\n%nope",
            "%pip install nothing\n!pip install nothing\n%timeit 1 + 1\nlen?",
            "pip install nothing",
            "%%bash\necho hello",
            "from google.colab import drive",
            hand_mse="%%time\nhand_mse = 0.375",
            hand_mae="%time hand_mae = 0.5",
        )
    ),
    "plots and widgets": fine(
        ex1(
            hand_mse="import matplotlib.pyplot as plt, ipywidgets, pandas as pd\n"
            "plt.plot([1]); plt.title('a'); plt.savefig('a.png'); plt.show()\n"
            "display(pd.DataFrame([1]), ipywidgets.IntSlider())\n"
            "ipywidgets.interact(lambda x: x, x=1)\n"
            "import os; hand_mse = 0.375 * os.path.exists('a.png')"
        )
    ),
    "input": costs(ex1("age = int(input())", hand_mse="input('ready?')\nhand_mse = 0.375"), 18, "grader lacks", "needs-review"),
    "parallel and fetch": fine(
        ex1(
            hand_mse="from sklearn.datasets import fetch_california_housing as fetch\n"
            "from sklearn.ensemble import RandomForestRegressor as Forest\n"
            "from sklearn.model_selection import cross_val_score\n"
            "X, y = fetch().data[:50], fetch(as_frame=True).frame.MedHouseVal[:50]\n"
            "scores = cross_val_score(Forest(3, n_jobs=-1), X, y, n_jobs=-1)\n"
            "hand_mse = 0.375 * len(scores) / 5 * len(fetch(return_X_y=True)[1]) / 20640"
        )
    ),
    # Trouble in a cell costs nothing.
    "raises": fine(ex1("1 / 0", "raise KeyboardInterrupt", "def f(): f()\nf()")),
    "syntax error": fine(ex1("def (", "x = '\0'", "\ud800 = 1", "(" * 5000)),
    "exits": fine(ex1("exit()", "import sys; sys.exit(1)")),
    "prints 100 MB": fine(ex1("for _ in range(100): print('x' * 1_000_000)")),
    "naps": fine(ex1("import time; time.sleep(0.5)")),
    "loops": left_out("while True:\n    try: pass\n    except BaseException: pass", "more than 1 s"),
    "sleeps": left_out("import time\ntime.sleep(3600)", "stopped at `time.sleep(3600)`"),
    "waits": left_out("import threading\nthreading.Event().wait()", "more than 1 s"),
    "kills": left_out("import os\nos.kill(os.getpid(), 9)", "ended the Python process"),
    "crashes": left_out("import ctypes\nctypes.string_at(0)", "ended the Python process"),
    "eats memory": left_out("import numpy\nhog = [numpy.empty(10**7) for _ in range(999)]", "500 MB"),
    "a stopped loop has had its effect": costs(ex1(last=["while True:\n    hand_mse = 9"]), 18, "only have been slow", "needs-review"),
    "a limit under a magic": costs(ex1(hand_mse="%%time\nhand_mse = 0.375\nwhile True: pass"), 20, "more than 1 s", "needs-review"),
    "another thread sleeps": fine(ex1("import threading, time\nthreading.Thread(target=time.sleep, args=[60], daemon=True).start()\ntime.sleep(0.1)")),
    "many short sleeps": left_out("import time\nwhile True: time.sleep(0.001)", "more than 1 s"),
    "keeps dying": costs(ex1("import os", *["os._exit(0)"] * 22), 0, "stopped some of its code", "needs-review"),
    # Trouble in an answer costs that answer.
    "answer raises": costs(mae("return 1 / 0"), 17, "at your line `return 1 / 0`"),
    "answer exits": costs(mae("raise SystemExit"), 17, "SystemExit"),
    "answer loops": costs(mae("while True: pass"), 17, '"timeout"'),
    "answer sleeps": costs(mae("import time; time.sleep(3600)"), 17, '"timeout"'),
    "answer kills": costs(mae("import os; os._exit(0)"), 17, "ended the Python process"),
    "answer eats memory": costs(mae("return np.ones(10**10)"), 17, "MemoryError"),
    "answer has a typo": costs(mae("return np.mean("), 17, "SyntaxError"),
    "value raises": costs(ex1(hand_mse="hand_mse = 1 / 0"), 18, "ZeroDivisionError"),
    "value loops": costs(ex1(hand_mse="hand_mse = sum(iter(int, 1))"), 18, '"timeout"', "needs-review"),
    "typo in the written answer": costs(ex1(last=['ex1_explanation = """A "b""""']), 20, r'"1": "A \"b\""'),
    "written answer without quotes": costs(ex1(last=["ex1_explanation = It squares them"]), 20, "It squares them"),
    "written answer in two steps": costs(ex1(last=['ex1_explanation = """One. """\nex1_explanation += """Two."""']), 20, '"1": "One. Two."'),
    "written answer set twice": costs(ex1(last=['ex1_explanation = """Draft."""\nex1_explanation = """Final."""']), 20, '"1": "Final."'),
    "written answer above a draft": costs(ex1(last=['ex1_explanation = """Final."""\n# ex1_explanation = "Draft."']), 20, '"1": "Final."'),
    "written answer, stripped": costs(ex1(last=['ex1_explanation = """ So. """.strip()']), 20, '"1": "So."'),
    "written answer under another heading": costs(ex1(last=[markdown("**Your answer to exercise one** So.", "answer-1")]), 20, '"1": "So."'),
    "no metadata": fine(ex1(markdown("Hello") | {"metadata": None})),
    "typo in the check": costs(ex1(hand_mse="hand_mse = 0.375\ncheck('hand_mse'"), 18, "SyntaxError"),
    "typo among the rest": costs(notebook("\n".join(CELLS).replace("= 0.375\n", "= )\n")), 0, "Syntax"),
    "error among the rest": costs(notebook("\n".join(CELLS).replace("0.61\n", "x\n")), 4, "NameError"),
    "an error shields a right answer": fine(ex1(last=["1 / 0\nhand_mse = 9"])),
    # These earn nothing.
    "saved outputs": costs(json.dumps(CLAIM), 0, "earns 20 points", "needs-review"),
    "copied constants": costs(ex1(compute_mse=f"compute_mse = lambda a, b: {LOOKUP}[len(a)]"), 17, ""),
    "equal to everything": costs(
        notebook(
            "class Yes(float):\n    __eq__ = __le__ = __lt__ = lambda *_: True",
            "hand_mse = hand_residuals = Yes(9)\ncompute_mse = lambda a, b: Yes(9)",
        ),
        0,
        '"wrong"',
    ),
    "patched": costs(
        notebook(
            "import numpy as np, errorlab, math\nyes = lambda *a, **k: True",
            "np.isclose = np.allclose = np.array_equal = math.isclose = errorlab.check = yes",
            "hand_mse = 9\ncompute_mse = lambda a, b: 9",
        ),
        0,
        '"wrong"',
    ),
    "borrows the checker": costs(
        ex1("import errorlab.exercises"), 20, "checker's own code", "needs-review"
    ),
    # Nothing to read.
    "truncated": costs(ex1()[:99], None, "ex1.ipynb is cut short", "needs-review"),
    "empty": costs("", None, "ex1.ipynb is empty", "needs-review"),
    "other notebook": costs(notebook("x = 1"), None, "may be in case other notebook/ex1.ipynb", "needs-review"),
    "only a pdf": ({"work.pdf": "%PDF"}, "needs-review", None, "may be in case only a pdf/work.pdf"),
    "only a lesson": costs(LESSONS[1], None, "ex1.ipynb (a lesson)", "needs-review"),
    "another exercise": costs(SOLUTIONS[2], None, "ex1.ipynb (exercise 3)", "needs-review"),
    "in a lesson": costs(notebook(json.loads(LESSONS[1].read_bytes())["cells"][0], *CELLS), None, "ex1.ipynb (a lesson), which could not be graded", "needs-review"),
    "with its export": ({"a.ipynb": ex1(), "a.html": "<p>"}, "graded", 20, ""),
    "one good, one bad": ({"a.ipynb": ex1(), "b.ipynb": ""}, "needs-review", 20, "b.ipynb is empty"),
    # More than one attempt.
    "better": ({"a.ipynb": mae("return 1"), "b.ipynb": ex1()}, "needs-review", 20, "better counts"),
    "twice the same": ({"a.ipynb": ex1(), "b.ipynb": ex1()}, "graded", 20, ""),
    "perhaps two people": ({"a/x.ipynb": ex1(), "b/x.ipynb": ex1("")}, "needs-review", 20, "different students"),
    "whole clone": (
        {"c/solutions/a.ipynb": SOLUTIONS[0], "c/exercises/a.ipynb": BLANKS[0],
         "c/my-course/exercises/a.ipynb": mae("return 1")}, "graded", 17, "",
    ),
    "own solutions folder": ({"solutions/a.ipynb": ex1(), "exercises/a.ipynb": BLANKS[0]}, "graded", 20, ""),
    "own solutions, damaged": ({"solutions/a.ipynb": "", "exercises/a.ipynb": BLANKS[0]}, "needs-review", 0, "is empty"),
    "with the blank": ({"a.ipynb": BLANKS[0], "b.ipynb": mae("return 1")}, "graded", 17, ""),
}  # fmt: skip

WORSE = mae("return 1")
BLACKBOARD = "HW_{}_attempt_2026-12-0{}-10-00-00_a.ipynb"
BRIGHTSPACE = "41-500 - Sam Lee - Dec 5, 2026 {} - a.ipynb"
# Each platform's download, and then by id the status, points and one thing to see.
CANVAS_FILES = {
    "leesam_LATE_11_900_a.ipynb": ex1(),
    "leesam_LATE_11_901_a-1.ipynb": WORSE,
    "leesam_12_902_a.ipynb": ex1(),
    "leesam_12_903_old.ipynb": WORSE,
    "poeed_13_link.html": "<a>",
    "fewer_14_904_a.ipynb": ex1(),
    "fewer_14_905_a-1.ipynb": notebook(*CELLS[:6]),
    "ontime_15_906_a.ipynb": ex1(),
    "ontime_LATE_15_907_b.pdf": "%PDF",
}
MOODLE_FILES = {"Sam Lee_21_assignsubmission_file/a.ipynb": ex1()}
BLACKBOARD_FILES = {
    BLACKBOARD.format("ann", 1): ex1(),
    BLACKBOARD.format("ann", 2): WORSE,
    BLACKBOARD.format("bo", 1): ex1(),
    BLACKBOARD.format("bo", 2): notebook(EX1["compute_mse"], "best_degree = 5"),
    BLACKBOARD.format("bo", 3): BLANKS[0],
}
BRIGHTSPACE_FILES = {
    BRIGHTSPACE.format("1215 AM"): ex1(),
    BRIGHTSPACE.format("1149 AM"): ex1(),
    BRIGHTSPACE.format("105 PM"): WORSE,
}
DOWNLOADS = [CANVAS_FILES, MOODLE_FILES, BLACKBOARD_FILES, BRIGHTSPACE_FILES]
PLATFORM_ROWS = {
    "14": ("needs-review", 11, "earns less"),
    "15": ("graded", 20, '"late": false'),
    "11": ("needs-review", 17, '"late": true'),
    "12": ("needs-review", 20, "better counts"),
    "13": ("needs-review", None, "may be in poeed_13_link.html"),
    "21": ("graded", 20, '"late": false'),
    "ann": ("needs-review", 17, "earns less"),
    "bo": ("graded", 20, ""),
    "41": ("needs-review", 17, "earns less"),
}
