"""pyBKT and py-fsrs on a log: peers.py bkt|fsrs|fitted-fsrs < rows.json > one probability for each row, before it is seen."""
import contextlib, json, sys
from datetime import datetime


def bkt(rows):
    """The probability that the skill is known. Fitted by skill to the training learners, or to all if there is no split."""
    import pandas
    from pyBKT.models import Model

    frame = pandas.DataFrame(
        {"order_id": at, "user_id": row["learner"], "skill_name": row["topic"], "correct": int(row["score"])}
        for at, row in enumerate(rows)
        if row.get("split") != "test"
    )
    model = Model(seed=1, num_fits=1, parallel=False)
    model.fit(data=frame)
    fitted = {}
    for (skill, name, _), value in model.params()["value"].items():
        fitted.setdefault(skill, {})[name] = float(value)
    known, found = {}, []
    for row in rows:
        skill, key = fitted.get(row["topic"]), (row["learner"], row["topic"])
        before = known.get(key, skill["prior"]) if skill else 0
        found.append(before if before == before else 0)
        if skill:
            right, lucky = 1 - skill["slips"], skill["guesses"]
            if not row["score"]:
                right, lucky = 1 - right, 1 - lucky
            after = before * right / max(1e-12, before * right + (1 - before) * lucky)
            known[key] = after + (1 - after) * skill["learns"]
    return found


def time_of(row):
    return datetime.fromisoformat(row["at"].replace("Z", "+00:00"))


def fsrs(rows, **options):
    """The probability of recall, with default parameters unless others are given. A pass is rated Good."""
    from fsrs import Card, Rating, Scheduler

    scheduler, cards, found = Scheduler(enable_fuzzing=False, **options), {}, []
    for row in rows:
        at, key = time_of(row), (row["learner"], row["item"])
        card = cards.get(key) or Card(card_id=len(cards))
        found.append(scheduler.get_card_retrievability(card, at))
        cards[key], _ = scheduler.review_card(card, Rating.Good if row["score"] else Rating.Again, at)
    return found


def fitted_fsrs(rows):
    """The same, with the parameters that fsrs-rs fits to the whole log. It has then seen the answers that it is judged on."""
    from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS
    from fsrs_rs_python import DEFAULT_PARAMETERS, FSRS, FSRSItem, FSRSReview

    histories, last, cases = {}, {}, []
    for row in rows:
        at, key = time_of(row), (row["learner"], row["item"])
        days = (at - last.get(key, at)).days
        last[key] = at
        histories.setdefault(key, []).append(FSRSReview(3 if row["score"] else 1, days))
        if days > 0:
            cases.append(FSRSItem(histories[key]))
    fitted = FSRS(DEFAULT_PARAMETERS).compute_parameters(cases)
    # In single precision, a parameter at its bound can lie just outside it.
    bounded = [min(max(*pair), high) for *pair, high in zip(fitted, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS)]
    return fsrs(rows, parameters=bounded)


with contextlib.redirect_stdout(sys.stderr):
    result = {"bkt": bkt, "fsrs": fsrs, "fitted-fsrs": fitted_fsrs}[sys.argv[1]](json.load(sys.stdin))
json.dump(result, sys.stdout)
