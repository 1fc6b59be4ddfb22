"""The sentence under the picture: what is odd about this fit, and what to try."""

import numpy as np

from svmlib.scenes.common import called
from svmlib.scenes.playground.fitting import Fit

COLLAPSED = "The fit has collapsed"
LEVEL = (
    f"{COLLAPSED}: f is the same at every point, as when w = 0. Move a point, or try "
    "another kernel."
)
UNSEEN = "The boundary is out of view, or too close round the points to be drawn."
# The models' refusals name arguments, where the playground has controls.
IN_CONTROLS = {
    "Use a finite C, or": 'Untick "hard margin", or use',
    "Use a finite C, which allows": 'Untick "hard margin" to allow',
    "Use a finite C": 'Untick "hard margin"',
    "use a finite C": 'untick "hard margin"',
    'balance the classes with class_weight="balanced"': 'tick "balanced"',
    'Use solver="quadprog" or "smo"': "Choose another solver",
    'Use solver="auto"': "Choose another solver",
    'solver="smo"': "another solver",
    'solver="quadprog_primal"': "quadprog_primal",
    'kernel="linear"': "the linear kernel",
    "Scale X, change": "Change",
    "nu=": "ν = ",
    "Lower nu": "Lower ν",
    "gamma": "γ",
}


def note(fit: Fit, has_boundary: bool) -> str:
    if fit.refusal:
        text = fit.refusal
        for argument, control in IN_CONTROLS.items():
            text = text.replace(argument, control)
        return text
    if fit.progress and not fit.progress.finished:
        sentences = [_under_way(fit), _kernel(fit)]
    else:
        trouble = _collapse(fit, has_boundary) or _solver(fit)
        sentences = ["SMO has finished." * bool(fit.progress), trouble, _kernel(fit)]
    return " ".join(sentence for sentence in sentences if sentence)


def _under_way(fit: Fit) -> str:
    assert fit.progress is not None
    step, last, finishes, _ = fit.progress
    each = ", in each machine" if len(fit.views) > 1 else ""
    of = f"{last}" if finishes else f"the first {last}"
    text = f"SMO has not finished: step {step} of {of}{each}."
    if not fit.alpha.any():
        return f"{text} Every α is 0, so w = 0 and f is the same everywhere."
    if fit.lacks_margin:
        return f"{text} There is no margin yet."
    if fit.certificate.gap == np.inf:
        return f"{text} A hard margin has no gap until it parts the classes, if it can."
    return text


def _collapse(fit: Fit, has_boundary: bool) -> str:
    if fit.shown["model"] == "SVR":
        if not fit.alpha.any():
            return f"{COLLAPSED} to w = 0: a level tube holds every point. Lower ε."
        return LEVEL if fit.is_flat else ""
    trouble = _classifier(fit) if fit.classifies else _one_class(fit, has_boundary)
    return trouble or ("" if has_boundary else UNSEEN)


def _classifier(fit: Fit) -> str:
    if fit.lacks_margin:
        which = "a machine" if len(fit.views) > 1 else "it"
        return (
            f"{COLLAPSED}: {which} found no margin, so its boundary may be noise. "
            "Raise ν, as the classes may overlap more than it allows."
        )
    if fit.is_flat:
        return LEVEL
    if len(answers := set(called(fit.f, fit.data.X))) == 1:
        name, cure = fit.data.classes[answers.pop()], " Raise C." * ("C" in fit.shown)
        return f"{COLLAPSED} to one answer: it calls every point {name}.{cure}"
    flat = [view.name for view in fit.views if view.is_flat]
    return f"The machine for {flat[0]} has collapsed to a constant." if flat else ""


def _one_class(fit: Fit, has_boundary: bool) -> str:
    if fit.is_flat and fit.kernel.known_psd:
        return (
            f"{COLLAPSED} to w = 0: no plane parts these points from the origin. "
            "Try the RBF kernel."
        )
    accepts_all = (fit.views[0].value >= 0).all()
    if accepts_all and not has_boundary and fit.shown["kernel"] != "rbf":
        return f"{COLLAPSED}: it accepts the whole picture. Try the RBF kernel."
    return ""


def _solver(fit: Fit) -> str:
    ascends = fit.shown.get("solver") == "gradient_ascent"
    if fit.certificate.converged is False and not fit.progress:
        cure = "Choose another solver." if ascends else "Try less extreme settings."
        return f"The solver did not converge, so this may not be the best fit. {cure}"
    if ascends:
        return "Gradient ascent regularises the bias, and the gap is for that problem."
    return ""


def _kernel(fit: Fit) -> str:
    if fit.kernel.known_psd:
        return ""
    return "This kernel is indefinite: it has no feature space, and a gap is no proof."
