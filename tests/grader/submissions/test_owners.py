"""Whose file is it, and what happens to files that cannot be read."""

import io
import json
import os
import shutil
import tempfile
import unicodedata
import zipfile
from pathlib import Path

import pytest
from helpers import LESSONS, ex1, notebook, write, zipped
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from errorlab_tools import Refusal
from errorlab_tools.grader import Layout
from errorlab_tools.grader.gradebooks import read_gradebook
from errorlab_tools.grader.scheme import COURSE, Scheme
from errorlab_tools.grader.submissions import uploads
from errorlab_tools.grader.submissions.deliveries import read_delivery
from errorlab_tools.grader.submissions.notebooks import Store, Unreadable, digest_of, read_notebook
from errorlab_tools.grader.submissions.students import students_of

SCHEME = Scheme([COURSE["1"], COURSE["2"]])
NB, EX2 = ex1(), notebook("best_degree = 5")
BB = "Errors_HW_{}_attempt_2026-12-05-11-49-00"
# The paths in a download called "class", and each student's id, name and number of notebooks.
LAYOUTS = {
    "folders": (
        ["ann/ex1.ipynb", "ann/deep/er/x.ipynb", "bo/hw_1_2_final.ipynb", "cy/", "roster.csv"],
        [("ann", "ann", 2), ("bo", "bo", 1), ("cy", "cy", 0)],
    ),
    "wrapped folders": (
        ["class/week 1/ann/a.ipynb", "class/week 1/bo/exercises/b.ipynb", "class/README.txt"],
        [("ann", "ann", 1), ("bo", "bo", 1)],
    ),
    "any folder is a student": (
        [f"{name}/work/a.ipynb" for name in ("Group 1", "late", "Sam Class", "submission_7")],
        [(name, name, 1) for name in ("Group 1", "late", "Sam Class", "submission_7")],
    ),
    "wrapped, beside a PDF": (
        ["all/ann/a.ipynb", "all/bo/a.ipynb", "cy.pdf"],
        [("ann", "ann", 1), ("bo", "bo", 1), ("cy", "cy", 0)],
    ),
    "numbers in loose names": (
        ["V00812_ex1.ipynb", "V00899_ex1_v2.ipynb", "ed_ex1.tar.gz"],
        [("ed", "ed", 0), ("V00812", "V00812", 1), ("V00899", "V00899", 1)],
    ),
    "case, separators and copies": (
        ["Ana Ruiz ex1.ipynb", "ana_ruiz-EX2 (2).ipynb", "ex1 - Bo.ipynb", "BO (1)/x.ipynb"],
        [("Ana Ruiz", "Ana Ruiz", 2), ("BO", "BO", 2)],
    ),
    "a class of one": (["class/ann/mine.ipynb", "class/ann/ex2.ipynb"], [("ann", "ann", 2)]),
    "one student's exercise folders": (
        ["ann/ex1/ex1.ipynb", "ann/ex2/Untitled.ipynb"],
        [("ann", "ann", 2)],
    ),
    "a folder for each exercise": (
        ["ex1/ann.ipynb", "ex1/bo.ipynb", "ex2/ann.ipynb"],
        [("ann", "ann", 2), ("bo", "bo", 1)],
    ),
    "loose": (
        [
            *("ann_ex1_by_hand.ipynb", "ex3_mape_Ann (1).ipynb", "Copy of ex1_by_hand - bo.ipynb"),
            *("bo_ex2_polynomial_overfitting-1.ipynb", "s-1.ipynb", "s-2.IPYNB", "Alex1.ipynb.txt"),
            *("cy_ex1_2026_12_05.ipynb", "di_ex1_12_11_2026_a.ipynb", "ed.pdf", "index.html"),
        ],
        [
            *(("Alex1", "Alex1", 1), ("ann", "ann", 2), ("bo", "bo", 2)),
            *(("cy", "cy", 1), ("di", "di", 1), ("ed", "ed", 0)),
            *(("s-1", "s-1", 1), ("s-2", "s-2", 1)),
        ],
    ),
    "loose and wrapped": (
        ["class/ann.ipynb", "class/bo.ipynb"],
        [("ann", "ann", 1), ("bo", "bo", 1)],
    ),
    "nothing left of the name": (
        ["ex1_by_hand.ipynb", "ex3_mape-Copy1.ipynb", "ex1_by_hand (2).ipynb", "Copy of ex2.ipynb"]
        + ["ex1_by_hand-2.ipynb", "ex1 2.ipynb"],
        [("class", "class", 6)],
    ),
    "Canvas": (
        [
            *("de_la_cruzana_11_900_ex1.ipynb", "de_la_cruzana_11_901_ex1-1.ipynb"),
            *("leesam_LATE_12_902_2026_12_05_work.ipynb", "leesam_13_903_1_2_3.ipynb"),
            *("王芳_14_904_作业.ipynb", "poeed_15_link.html", "_16_905_a.ipynb"),
        ],
        [
            *(("16", "16", 1), ("11", "de_la_cruzana", 2), ("12", "leesam", 1)),
            *(("13", "leesam", 1), ("15", "poeed", 0), ("14", "王芳", 1)),
        ],
    ),
    "Canvas, anonymous": (
        ["anon_Xy12z_900_a.ipynb", "LATE_anon_77_901_1_2_a.ipynb"],
        [("77", "anon_77", 1), ("Xy12z", "anon_Xy12z", 1)],
    ),
    "Canvas, in sections": (
        ["a/ann_1_9_x.ipynb", "a/bo_2_8_x.ipynb", "b/cy_3_7_x.ipynb", "b/di_4_6_x.ipynb"],
        [("1", "ann", 1), ("2", "bo", 1), ("3", "cy", 1), ("4", "di", 1)],
    ),
    "Moodle": (
        [
            "Sam Lee_21_assignsubmission_file/a_1_2_b.ipynb",
            "Sam Lee_22_assignsubmission_file_/sub/ex1.ipynb",
            "Ольга П_23_assignsubmission_file_ex1_by_hand.ipynb",
            "Ed Poe_24_assignsubmission_onlinetext/onlinetext.html",
        ],
        [("24", "Ed Poe", 0), ("21", "Sam Lee", 1), ("22", "Sam Lee", 1), ("23", "Ольга П", 1)],
    ),
    "Blackboard, with no receipts": (
        [BB.format("a_lee") + "_1_2_x.ipynb", BB.format("b_lee") + "_x.ipynb"],
        [("a_lee", "a_lee", 1), ("b_lee", "b_lee", 1)],
    ),
    "Brightspace": (
        [
            "31-500 - Sam Lee - Dec 5, 2026 1149 AM - ex1.ipynb",
            "32-500 - Sam Lee - Dec 5, 2026 149 PM/ex1.ipynb",
            "33-500 - Ana Ruiz-Paz - Dec 5, 2026 1149 AM - work/ex1.ipynb",
            "index.html",
        ],
        [("33", "Ana Ruiz-Paz", 1), ("31", "Sam Lee", 1), ("32", "Sam Lee", 1)],
    ),
    "a course's number in every name": (
        [f"STAT_301_{id}_ex1.ipynb" for id in (4711, 4712)],
        [(f"STAT_301_{id}",) * 2 + (1,) for id in (4711, 4712)],
    ),
    "the same in small letters": (
        [f"stat_301_{id}_ex1.ipynb" for id in (4711, 4712, 4713)],
        [(f"stat_301_{id}",) * 2 + (1,) for id in (4711, 4712, 4713)],
    ),
    "dates in one student's folder": (
        ["alice/ex2_12_05_2026.ipynb", "alice/ex4_12_05_2026.ipynb"],
        [("alice", "alice", 2)],
    ),
    "names like Canvas's in students' folders": (
        ["alice/mse_1_2_a.ipynb", "bob/stat_301_4711_ex1.ipynb"],
        [("alice", "alice", 1), ("bob", "bob", 1)],
    ),
    "titles after the exercise": (
        ["cy_ex2_polynomial.ipynb", "cy_ex4_cv.ipynb", "di_ex2.ipynb"],
        [("cy", "cy", 2), ("di", "di", 1)],
    ),
    "names that hold the word team": (
        ["whiteamy_41_900_ex1.ipynb", "teamedawit_42_901_ex1.ipynb"],
        [("42", "teamedawit", 1), ("41", "whiteamy", 1)],
    ),
    "clutter": (
        [
            *("ann/a.ipynb", "__MACOSX/ann/._a.ipynb", "ann/._a.ipynb", ".DS_Store", "bo/a.ipynb"),
            *("ann/.ipynb_checkpoints/a-checkpoint.ipynb", "ann/.venv/share/b.ipynb"),
        ],
        [("ann", "ann", 1), ("bo", "bo", 1)],
    ),
    "accents as macOS writes them": (
        [unicodedata.normalize("NFD", "José/a.ipynb"), "Zoë/a.ipynb"],
        [("José", "José", 1), ("Zoë", "Zoë", 1)],
    ),
}


def intake(paths, layout=None, book=None):
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder, "kept"), Path(folder), SCHEME)
        deliveries = [read_delivery(path, store, layout) for path in dict.fromkeys(paths)]
    files = [file for delivery in deliveries for file in delivery.files]
    return students_of(files, book and read_gradebook("book.csv", book, None, None))


def from_zip(tmp_path, files, layout=None):
    return intake([write(tmp_path, {"class.zip": zipped(files)}) / "class.zip"], layout)


def who(students):
    return [(s.id, s.name, sum(bool(file.notebook) for file in s.files)) for s in students]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_zip_and_its_folder_give_the_same_students(tmp_path, layout):
    names, expected = LAYOUTS[layout]
    assert who(from_zip(tmp_path, dict.fromkeys(names, NB))) == expected
    zipfile.ZipFile(tmp_path / "class.zip").extractall(tmp_path / "class")
    assert who(intake([tmp_path / "class"])) == expected


def test_a_blackboard_receipt_gives_the_name(tmp_path):
    stem = BB.format("s_lee")
    files = {f"{stem}.txt": "Name: Sam Lee (s_lee)\r\nAssignment: Errors_HW", f"{stem}_a.ipynb": NB}
    assert who(from_zip(tmp_path, files)) == [("s_lee", "Sam Lee", 1)]


def test_zips_inside_the_zip_are_opened(tmp_path):
    inner = zipped({"work/hw_1_2_a.ipynb": NB, "more.zip": zipped({"b.ipynb": NB})})
    assert who(from_zip(tmp_path, {"ann_1_9_w.zip": inner})) == [("1", "ann", 2)]
    assert who(from_zip(tmp_path, {"ann_ex1.zip": inner, "bo.zip": inner})) == [
        ("ann", "ann", 2),
        ("bo", "bo", 2),
    ]
    download = zipped({"ann_1_9_a.ipynb": NB, "bo_2_8_a.ipynb": NB})
    assert who(from_zip(tmp_path, {"all.zip": download})) == [("1", "ann", 1), ("2", "bo", 1)]


def test_a_zip_may_list_its_folder_as_if_it_were_a_file(tmp_path):
    files = {"class": "", "class/ann/a.ipynb": NB, "class/bo/a.ipynb": NB}
    assert who(from_zip(tmp_path, files)) == [("ann", "ann", 1), ("bo", "bo", 1)]


def test_several_paths_join_by_student(tmp_path):
    write(tmp_path, {"a/ann/ex1.ipynb": NB, "a/bo/x.ipynb": NB, "Ann_ex3_mape.ipynb": NB})
    write(tmp_path, {"cy/exercises/ex1_by_hand.ipynb": NB})
    paths = [
        tmp_path / p for p in ("a", "a", "Ann_ex3_mape.ipynb", "cy/exercises/ex1_by_hand.ipynb")
    ]
    assert who(intake(paths)) == [("ann", "ann", 2), ("bo", "bo", 1), ("cy", "cy", 1)]


def test_a_file_sent_by_email_joins_the_download_by_its_id(tmp_path):
    write(tmp_path, {"in.zip": zipped({"ann_11_9_a.ipynb": NB, "bo_12_8_a.ipynb": NB})})
    write(tmp_path, {"more/11/a.ipynb": NB, "more/12_ex1.ipynb": NB})
    students = intake([tmp_path / "in.zip", tmp_path / "more"])
    assert who(students) == [("11", "ann", 2), ("12", "bo", 2)]


BOOK = """Student,ID,SIS Login ID,Section,Errors (7)
"Ruiz, Ana",4711,aruiz,A,
"Poe, Ed",301,epoe,A,
"Lee, Sam",12,slee,A,
"Lee, Sam",13,slee2,A,
"""
DOWNLOAD = {"ruizana_4711_9_a.ipynb": NB, "poeed_301_8_a.ipynb": NB}


@pytest.mark.parametrize("book", [None, BOOK], ids=["download", "gradebook"])
@pytest.mark.parametrize(
    ("file", "is_anas"),
    [
        ("4711/ex1_by_hand_fixed.ipynb", True),
        ("4711/stat_301_2027_ex2.ipynb", True),
        ("4711/my-course/exercises/ex2.ipynb", True),
        ("Ana Ruiz ex2.ipynb", True),
        ("RUIZ-ANA_ex2 (2).ipynb", True),
        ("ex2_4711.ipynb", True),
        ("ruizana_4711_10_ex2.ipynb", True),
        ("Ana Ruiz STAT301 ex2.ipynb", False),
        ("STAT_301_4711_ex2.ipynb", False),
        ("ana_301_2027_ex2.ipynb", False),
        ("ana_12_11_2026_ex2.ipynb", False),
        ("Ana ex2.ipynb", False),
        ("301_ex2_Ana_Ruiz.ipynb", False),
        ("Ana Ruiz/301/ex2.ipynb", True),
        ("301 Ana/ex2.ipynb", False),
        ("Sam Lee/ex2.ipynb", False),
    ],
)
def test_only_a_whole_id_or_name_joins_a_student(tmp_path, book, file, is_anas):
    write(tmp_path, {"in.zip": zipped(DOWNLOAD), f"emailed/{file}": EX2})
    students = intake([tmp_path / "in.zip", tmp_path / "emailed"], book=book)
    (holder,) = [s for s in students if digest_of(EX2.encode()) in [f.notebook for f in s.files]]
    if is_anas:
        assert holder.id == "4711" and not holder.doubt
    else:
        assert len(holder.files) == 1 and not holder.entry.id
        assert "a folder named with the student's id" in holder.doubt.sentence()


def test_vowel_signs_tell_two_names_apart(tmp_path):
    write(tmp_path, {"in/राम शर्मा/a.ipynb": NB, "in/रमा शर्मा/a.ipynb": NB})
    students = intake([tmp_path / "in"], book="Student,ID,Section,Errors (7)\nराम शर्मा,1,A,\n")
    assert {s.id: (len(s.files), bool(s.doubt)) for s in students} == {
        "1": (1, False),
        "रमा शर्मा": (1, True),
    }


def test_lessons_and_copies_do_not_use_up_a_students_notebooks(tmp_path, grade):
    files = {f"{n}/ann/{path.name}": path for n in "abcd" for path in LESSONS}
    write(tmp_path, files | {f"d/ann/work{n}.ipynb": NB for n in range(60)})
    (mark,) = grade(*"abcd", exercises=[1]).results.marks
    assert (mark.points, mark.held) == (20, False)


def test_a_file_that_names_nobody_beside_others_is_held(tmp_path):
    ed, nameless = from_zip(tmp_path, {"ed_ex2.ipynb": EX2, "ex1_by_hand.ipynb": NB})
    assert not ed.doubt and "does not say whose" in nameless.doubt.sentence()


def test_the_layout_can_be_named(tmp_path):
    files = dict.fromkeys(["mine/ann.ipynb", "mine/bo.ipynb"], NB)
    assert who(from_zip(tmp_path, files)) == [("mine", "mine", 2)]
    assert who(from_zip(tmp_path, files, Layout.FILES)) == [("ann", "ann", 1), ("bo", "bo", 1)]
    files = dict.fromkeys(["Lee_Sam_11_900_a.ipynb"], NB)
    assert who(from_zip(tmp_path, files, Layout.CANVAS)) == [("11", "Lee_Sam", 1)]
    files = dict.fromkeys(["a/ann_1_9_x.ipynb", "a/bo_2_8_x.ipynb"], NB)
    assert who(from_zip(tmp_path, files, Layout.FOLDERS)) == [("a", "a", 2)]


PEOPLE = {
    301: "Ana Ruiz", 12: "Amy White", 2027: "Dawit Teame", 4711: "José O'Neil", 11: "Bo Li",
    101: "王 芳", 5: "Alex Ruiz",
}  # fmt: skip
CLASS_LIST = "Student,ID,Section,Errors (7)\n" + "".join(f"{n},{i},A,\n" for i, n in PEOPLE.items())
EXTRAS = ["STAT301", "stat_301", "101", "2027", "12_11_2026", "2027-01-05", "5_11", "final", "(2)"]


@st.composite
def file_names(draw, id):
    """As a student may name a file: who they are, the exercise, and perhaps a course or a date."""
    name = PEOPLE[id]
    who = draw(st.sampled_from([str(id), name, name.lower(), name.split()[0].lower()]))
    words = draw(
        st.permutations([who, "ex1", *draw(st.lists(st.sampled_from(EXTRAS), max_size=2))])
    )
    # A course or a date that stands alone where the owner does, and is an id, is that id.
    before, after = words[: words.index("ex1")], words[words.index("ex1") + 1 :]
    assume([word for word in before if word != "(2)"] not in [["101"], ["2027"]])
    gap = draw(st.sampled_from("_ -"))
    return gap.join([*before, "ex1", *after]).replace(" ", gap) + ".ipynb"


@settings(max_examples=300)
@given(st.data(), st.booleans())
def test_no_students_row_holds_anothers_work(tmp_path_factory, data, has_a_gradebook):
    files, authors = {}, {}
    for id, name in PEOPLE.items():
        canvas = "".join(filter(str.isalpha, "".join(reversed(name.split())))).lower()
        places = [f"download/{canvas}_{id}_90{id}_ex1.ipynb"]
        if data.draw(st.booleans()):
            folder = data.draw(st.sampled_from(["", "", f"{id}/", f"{name}/"]))
            places.append(f"emailed/{folder}{data.draw(file_names(id))}")
        for place in places:
            files[place] = notebook(f"hand_mse = {len(files)}  # {id}")
            authors[digest_of(files[place].encode())] = str(id)
    folder = write(tmp_path_factory.mktemp("class"), files)
    students = intake(sorted(folder.iterdir()), book=CLASS_LIST if has_a_gradebook else None)
    assert sum(len(student.files) for student in students) == len(files)
    for student in students:
        if not student.doubt and int(student.id) in PEOPLE:
            assert {authors[file.notebook] for file in student.files} == {student.id}, files.keys()


def test_a_started_course_is_one_student(tmp_path):
    write(
        tmp_path / "ann", {"notebooks/01_mse.ipynb": LESSONS[1], "exercises/ex1_by_hand.ipynb": NB}
    )
    assert who(intake([tmp_path / "ann"])) == [("ann", "ann", 2)]


def test_one_id_under_two_names_stays_two_students(tmp_path):
    students = from_zip(tmp_path, {"ann_1_2_a.ipynb": NB, "bo_1_3_b.ipynb": NB})
    assert [s.id for s in students] == ["1", "1#1"] and "not that student's" in students[
        1
    ].doubt.sentence()


def test_utf8_names_without_the_flag(tmp_path):
    data = zipped({"XXXXX/a.ipynb": NB, "bo/a.ipynb": NB}).replace(b"XXXXX", "José".encode())
    assert intake([write(tmp_path, {"c.zip": data}) / "c.zip"])[1].name == "José"


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_link_to_a_classmate_is_not_followed(tmp_path):
    write(tmp_path, {"ann/a.ipynb": NB, "bo/notes.txt": ""})
    (tmp_path / "bo/a.ipynb").symlink_to("../ann/a.ipynb")
    (tmp_path / "bo/loop").symlink_to("..")
    assert who(intake([tmp_path])) == [("ann", "ann", 1), ("bo", "bo", 0)]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.ipynb": NB})


def declaring(size, count):
    """A zip whose entries claim a size. It must be refused on the claim, before any unpacking."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.ipynb", NB)
            archive.filelist[-1].file_size = size
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", "", "is empty"),
        ("a.ipynb", NB[:200], "cut short"),
        ("a.ipynb", b"%PDF-1.7 \xff\xfe", "not a notebook"),
        ("a.ipynb", '{"a": 1}', "not a notebook"),
        ("a.ipynb", "[" * 100_000, "not a notebook"),
        ("a.ipynb", notebook("#" * 1_000_001), "1,000,000 characters"),
        ("a.zip", "junk", "not a zip"),
        ("a.zip", nested(3), "nested more than 3"),
        ("a.zip", declaring(201 * 10**6, 1), "larger than 200 MB"),
        ("a.zip", declaring(199 * 10**6, 6), "more than 1,000 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_named_and_the_batch_goes_on(tmp_path, name, content, cause):
    ann, bo = from_zip(tmp_path, {f"ann/{name}": content, "bo/a.ipynb": NB})
    assert cause in ann.files[0].problem and bo.files[0].notebook


def test_a_bad_download_is_refused(tmp_path, monkeypatch):
    write(tmp_path, {"junk.zip": "junk", "bomb.zip": declaring(199 * 10**6, 101), "no/a.txt": ""})
    write(tmp_path, {"many.zip": zipped({f"{n}.txt": "" for n in range(11)})})
    for name, cause in [("junk.zip", "not a zip"), ("bomb.zip", "20,000 MB")]:
        with pytest.raises(Refusal, match=cause):
            intake([tmp_path / name])
    with pytest.raises(Refusal, match="nobody's work"):
        intake([tmp_path / "no"])
    monkeypatch.setattr(uploads, "BATCH_LIMITS", (10, 1))
    with pytest.raises(Refusal, match="more than 10 files"):
        intake([tmp_path / "many.zip"])


def test_the_limits_lie_above_real_use(tmp_path):
    picture = {"cell_type": "markdown", "metadata": {}, "source": "x" * 50_000_000}
    files = {f"s_{n}_{n}{e}_ex{e}.ipynb": NB for n in range(3000, 5000) for e in range(5)}
    students = from_zip(tmp_path, files | {"big_1_1_a.ipynb": ex1(picture)})
    assert len(students) == 2001 and all(file.notebook for s in students for file in s.files)


json_values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "hand_mse = 1", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cells", "cell_type", "source", "worksheets", "nbformat", "input"]),
            inner,
        )
    ),
)


def damaged(data):
    cuts = st.tuples(st.integers(0, len(data)), st.integers(0, 30), st.binary(max_size=8))
    return cuts.map(lambda cut: data[: cut[0]] + cut[2] + data[cut[0] + cut[1] :])


@given(damaged(NB.encode()) | st.binary() | json_values.map(lambda v: json.dumps(v).encode()))
def test_any_bytes_are_read_or_named_unreadable(data):
    try:
        assert all(isinstance(cell, str) for cell in read_notebook(data, SCHEME).code)
    except Unreadable as error:
        assert str(error).startswith("is ")


pieces = ["_1_2_", "_LATE", "/", "\\", "../", ".zip", ".ipynb", "ex1", "anon_", "exercises/", " - "]
pieces += ["_3_assignsubmission_file", "_attempt_2026-01-01-00-00-00", "1-2 - A - May 5, 2026 1 AM"]
letters = st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1, max_size=4)
odd_names = st.lists(st.sampled_from(pieces) | letters, min_size=1, max_size=7).map("".join)
GOOD_ZIP = zipped({"ann/a.ipynb": NB, "bo/in.zip": nested(0)})


@pytest.mark.filterwarnings("ignore:Duplicate name")
@given(
    damaged(GOOD_ZIP)
    | st.dictionaries(odd_names, st.sampled_from([NB, "", GOOD_ZIP]), max_size=5).map(zipped)
)
def test_any_zip_gives_students_or_a_refusal(tmp_path_factory, data):
    path = write(tmp_path_factory.mktemp("odd"), {"class.zip": data}) / "class.zip"
    try:
        students = intake([path])
    except Refusal as refusal:
        assert "class.zip" in str(refusal)
    else:
        assert len({s.id for s in students}) == len(students)
        assert all(s.id and s.name and "\x1b" not in s.name for s in students)


def test_a_results_folder_is_no_hand_in(tmp_path, grade):
    grade(write(tmp_path / "in", {"ann/a.ipynb": NB}))
    for path in ("out", "out/notebooks"):
        with pytest.raises(Refusal, match="holds results, not hand-ins"):
            grade(path, out="other")
    shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "out")
    with pytest.raises(Refusal, match="nobody's work"):
        grade("packed.zip", out="other")


def test_with_no_class_a_loose_student_who_lacks_an_exercise_is_listed(tmp_path, grade):
    files = {"ana_ex1.ipynb": NB, "ana_ex2.ipynb": EX2, "bo_ex1.ipynb": NB, "bo b_ex2.ipynb": EX2}
    marks = grade(write(tmp_path / "in", files), exercises=[1, 2]).results.marks
    assert [mark.standing for mark in marks] == ["graded", "needs-review", "needs-review"]
    (tmp_path / "in/bo b_ex2.ipynb").rename(tmp_path / "in/bo_ex2.ipynb")
    assert [(m.id, m.standing) for m in grade("in").results.marks] == [
        ("ana", "graded"),
        ("bo", "graded"),
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["STAT301_ex1_cy.ipynb", "STAT301_ex2_di.ipynb"],
        ["Monday/cy_ex1.ipynb", "Monday/di_ex2.ipynb"],
        ["Section A/cy/a.ipynb", "Section A/di/a.ipynb"],
    ],
)
def test_with_no_class_a_row_that_may_join_two_students_is_held_until_they_are_parted(
    tmp_path, grade, names
):
    files = dict(zip(names, [NB, EX2], strict=True))
    files |= {"ed/ex1_2026-10-03.ipynb": ex1(""), "ed/ex2_2026-10-10.ipynb": EX2}
    marks = grade(write(tmp_path / "in", files), exercises=[1, 2]).results.marks
    assert [mark.held for mark in marks] == [False, True]
    for name, student in zip(names, ["cy", "di"], strict=True):
        os.renames(tmp_path / "in" / name, tmp_path / "in" / student / "work.ipynb")
    assert [mark.id for mark in grade("in").results.marks] == ["cy", "di", "ed"]


def test_a_path_that_is_read_by_another_layout_leaves_no_old_rows(tmp_path, grade):
    grade(write(tmp_path / "in", {"Monday/ana_ex1.ipynb": NB, "Tuesday/bo_ex1.ipynb": ex1("")}))
    assert [m.id for m in grade("in", layout=Layout.FILES).results.marks] == ["ana", "bo"]
