"""The chapters' explorers in Jupyter: each function shows one of `svmlib.scenes`."""

import sys

from svmlib.widgets import play as _play
from svmlib.widgets.explorer import Explorer
from svmlib.widgets.host import hosted
from svmlib.widgets.play import Playground, playground
from svmlib.widgets.workbench import Workbench

__all__ = [
    "Explorer",
    "Playground",
    "Workbench",
    "accepted_region",
    "alpha_paths",
    "balance_the_forces",
    "beat_the_margin",
    "c_and_gamma",
    "climb_the_dual",
    "close_the_gap",
    "first_svm",
    "kernel_and_gram",
    "lift_the_circles",
    "many_classes",
    "move_the_threshold",
    "one_multiplier",
    "one_outlier",
    "pick_a_cell",
    "playground",
    "price_of_slack",
    "random_features",
    "remove_a_point",
    "ridge_effect",
    "score_a_sentence",
    "sgd_epochs",
    "shatter",
    "step_through_smo",
    "support_share",
    "taylor_terms",
    "tube",
    "useless_columns",
]

accepted_region = hosted("accepted_region")
alpha_paths = hosted("alpha_paths")
balance_the_forces = hosted("balance_the_forces")
beat_the_margin = hosted("beat_the_margin")
c_and_gamma = hosted("c_and_gamma")
climb_the_dual = hosted("climb_the_dual")
close_the_gap = hosted("close_the_gap")
first_svm = hosted("first_svm")
kernel_and_gram = hosted("kernel_and_gram")
lift_the_circles = hosted("lift_the_circles")
many_classes = hosted("many_classes")
move_the_threshold = hosted("move_the_threshold")
one_multiplier = hosted("one_multiplier")
one_outlier = hosted("one_outlier")
pick_a_cell = hosted("pick_a_cell")
price_of_slack = hosted("price_of_slack")
random_features = hosted("random_features")
remove_a_point = hosted("remove_a_point")
ridge_effect = hosted("ridge_effect")
score_a_sentence = hosted("score_a_sentence")
sgd_epochs = hosted("sgd_epochs")
shatter = hosted("shatter")
step_through_smo = hosted("step_through_smo")
support_share = hosted("support_share")
taylor_terms = hosted("taylor_terms")
tube = hosted("tube")
useless_columns = hosted("useless_columns")

# Version 0.1 offered `from svmlib.widgets.playground import Playground`.
sys.modules[f"{__name__}.playground"] = _play
