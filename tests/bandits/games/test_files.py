import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from bandits.games import Game, classify, named_game, read_game
from shatter import InputError

LOSS, FEEDBACK = "0,1\n1,0\n0.5,0.5", "-,-\n-,-\nham,spam"
NAMED_LOSS = "action,ham,spam\nkeep,0,1\ndelete,1,0\nask,1/2,1/2"
NAMED_FEEDBACK = "action,ham,spam\nkeep,-,-\ndelete,-,-\nask,ham,spam"


def test_the_stored_format(tmp_path):
    sample = Path(__file__).with_name("version-1.json")
    assert read_game(sample) == named_game("spam")
    named_game("spam").save(tmp_path / "spam.json")
    assert (tmp_path / "spam.json").read_text() == sample.read_text()


@pytest.mark.parametrize(
    ("loss", "feedback"),
    [
        (LOSS, FEEDBACK),
        ("Losses\n\n0;1\n1;0\n0,5;0,5", "Signals\n\n-\t-\n-\t-\nham\tspam"),
        (NAMED_LOSS, NAMED_FEEDBACK),
        (LOSS, "Signals of run 3\n- -\n- -\nham spam"),
        (NAMED_LOSS, FEEDBACK),
        (LOSS, NAMED_FEEDBACK),
        (NAMED_LOSS, ",Spam,Ham\nask,spam,ham\nKeep,-,-\ndelete,-,-"),
        (NAMED_LOSS, "ham spam\nkeep - -\ndelete - -\nask ham spam"),
        (",0,1\n0,0,1\n1,1,0\n2,0.5,0.5", ",0,1\n0,-,-\n1,-,-\n2,ham,spam"),
        ("action,1,2\nk,0,1\nd,1,0\na,.5,.5", "action,1,2\nk,-,-\nd,-,-\na,ham,spam"),
        ("k: 0 1\nd: 1 0\na: .5 .5", "k: - -\nd: - -\na: ham spam"),
        ("yes,no\n" + LOSS, "yes,no\n" + FEEDBACK),
        (",0,1\n,1,0\n,0.5,0.5", ",-,-\n,-,-\n,ham,spam"),
    ],
)
def test_tables(file, loss, feedback):
    game, spam = read_game(file(loss, "l"), file(feedback, "f")), named_game("spam", cost=0.5)
    assert (game.loss, game.feedback) == (spam.loss, spam.feedback)


@pytest.mark.parametrize(
    ("loss", "feedback", "cause"),
    [
        (LOSS, ",\n,\nham,spam", "write - where"),
        (LOSS, "-,-\n-\nham,spam", "line 2"),
        (LOSS, FEEDBACK + "\na,b", "4 rows"),
        ("0 1\n1 0", "a a\na b\nc c\nd d", "4 rows"),
        (LOSS, "a,b,c\na,b,c\na,b,c", "3 columns"),
        (LOSS, "-,-\nYes,yes\nham,spam", "both 'Yes' and 'yes'"),
        (FEEDBACK, LOSS, "a number is missing"),
        (NAMED_LOSS, "ham,spam\n-,-\nham,spam", "could be a header"),
        (NAMED_LOSS, NAMED_FEEDBACK + "\nmore,-,-", "5 rows"),
        (NAMED_LOSS, NAMED_FEEDBACK.replace("ask", "query"), "the actions are"),
        (NAMED_LOSS.replace("keep", "ask"), FEEDBACK, "two actions are named"),
        ("1,2,3\n0,1,2\n2,0,1", "1,2,3\ny,y,y\nn,y,y", "open with this row"),
        ("p,a,b\n1,0,1\n2,1,0\n3,1,1", "p,a,b\n1,y,y\n2,n,y\n3,n,n", "open with this column"),
    ],
)
def test_tables_that_do_not_match(file, loss, feedback, cause):
    with pytest.raises(InputError, match=cause):
        read_game(file(loss, "l"), file(feedback, "f"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LOSS, "give the table of feedback"),
        ("[[0, 1]]", 'needs "loss" and "feedback"'),
        ('{"version": 2, "loss": [[0]], "feedback": [[0]]}', "version '2'"),
        ('{"loss": [], "feedback": []}', "empty"),
        ('{"loss": [0, 1], "feedback": [0, 1]}', "list of rows"),
        ('{"loss": [[0, 1], [1]], "feedback": [[0]]}', "row 2 of the loss matrix has 1 entry"),
        ('{"loss": [[0, 1]], "feedback": [[0], [1]]}', "1×2, but the feedback matrix is 2×1"),
        ('{"loss": [[NaN]], "feedback": [[0]]}', "'NaN'"),
        ('{"loss": [[1e999999999]], "feedback": [[0]]}', "exponent"),
        ('{"loss": [[0, 1]], "feedback": [["no", "no."]]}', "spell one signal"),
        ('{"loss": [[0]], "feedback": [[{}]]}', "a signal is"),
        ('{"loss": [[0]], "feedback": [[0]], "actions": ["a", "b"]}', "list of 1, not 2"),
        (f'{{"loss": {[[0]] * 501}, "feedback": [[0]]}}', "limited to 500"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_json(file, text, cause):
    with pytest.raises(InputError, match=cause):
        read_game(file(text, "game"))


def test_one_signal_however_it_is_spelt(file):
    text = '{"Loss": [[0,0,0,0,0,0]], "Feedback": [[1, 1.0, " 1", null, "", [0, 1]]]}'
    assert read_game(file(text)).feedback == (("1", "1", "1", "-", "-", "[0, 1]"),)


def test_arrays():
    assert Game(~np.eye(2, dtype=bool), np.eye(2)) == Game([[0, 1], [1, 0]], [[1, 0], [0, 1]])


def test_damaged_files_are_classified_or_refused(file):
    rng, read = random.Random(0), 0
    stored = Path(__file__).with_name("version-1.json").read_text()
    for _ in range(300):
        texts = [list(text) for text in rng.choice([[stored], [NAMED_LOSS, NAMED_FEEDBACK]])]
        for text in rng.choices(texts, k=rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 8)] = rng.choice(',\n "01-[]{')
        with suppress(InputError):
            paths = [file("".join(text), str(i)) for i, text in enumerate(texts)]
            read += classify(read_game(*paths)).kind != "unknown"
    assert read > 5
