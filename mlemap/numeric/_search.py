"""The three steps in order: climb, verify, diagnose."""

from mlemap._inputs import Floats
from mlemap.numeric._climb import SAFETY, climb
from mlemap.numeric._diagnose import UNFINISHED, diagnose, look_for_hidden_ridge
from mlemap.numeric._hill import LEAST_GAIN, Hill
from mlemap.numeric._rough import climb_rough_ground
from mlemap.numeric._verify import misjudged_noise, verify

ATTEMPTS = 10
KINK = "the maximum is at a kink, an edge or a flat top, or on a sharply bent ridge"


def search(hill: Hill) -> Floats | str:
    """Take the hill to a maximum. Return the covariance there, or the reason why it has none."""
    rough, parameters = False, hill.model.parameters
    for _ in range(ATTEMPTS):
        before = hill.value
        (climb_rough_ground if rough else climb)(hill)
        smooth, reached = verify(hill), hill.value
        settled = smooth or (rough and reached - before < max(LEAST_GAIN, SAFETY * hill.noise()))
        if not smooth:
            diagnose(hill, thorough=settled)
        if settled:
            look_for_hidden_ridge(hill)
        if hill.value > reached or (not smooth and misjudged_noise(hill)):
            hill.reset_axes()  # it may yet be smooth, so start afresh
            rough = False
        elif not settled:
            rough = True
        elif on_bounds := list(filter(hill.on_bound, hill.movable)):
            return f"{parameters.names[on_bounds[0]]} is on a bound"
        else:
            return hill.axes.T @ hill.axes if smooth else KINK
    raise parameters.refusal(hill.theta, UNFINISHED)
