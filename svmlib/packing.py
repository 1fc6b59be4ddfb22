"""The machines of many classes, stored as LIBSVM stores them (chapter 6).

Against one other class at a time, a point of class c is in only k − 1 of the machines.
So their coefficients fit a table with k − 1 lines and a column a point: the one against
class j is on line j, or j − 1 if j > c. Against the rest, each machine has a line.
"""

import numpy as np

from svmlib import multiclass
from svmlib._arrays import Array
from svmlib.machine import Machine
from svmlib.multiclass import Task, Tasks


class Packed:
    """Room for the machines of these tasks. Each f is positive for its +1 side."""

    def __init__(self, tasks: Tasks) -> None:
        self.tasks = tasks
        self.coef = np.zeros((len(tasks.classes) - tasks.in_pairs, tasks.n_rows))
        self.b = np.zeros(len(tasks))
        self.proofs = np.zeros((len(tasks), 7))  # see `multiclass.as_row`
        self.w: dict[int, Array] = {}  # where it is more precise than Σ coefᵢ xᵢ
        self.collapsed = False  # whether any ν-classifier's margin has

    def put(self, number: int, task: Task, machine: Machine) -> None:
        line = number
        if self.tasks.in_pairs:
            i, j = multiclass.pairs(len(self.tasks.classes))[number]
            line = np.where(machine.coef > 0, i, j - 1)
        self.coef[line, task.rows[machine.support]] = machine.coef
        self.b[number] = machine.b
        self.proofs[number] = multiclass.as_row(machine.certificate)
        if getattr(machine, "collapsed", False):
            self.collapsed = True


def machine_numbers(n_classes: int, in_pairs: bool) -> Array:
    """Which machine each line stands for, with a row for each class."""
    if not in_pairs:
        return np.tile(np.arange(n_classes), (n_classes, 1))
    i, j = multiclass.pairs(n_classes).T
    numbers = np.empty((n_classes, n_classes - 1), dtype=int)
    numbers[i, j - 1] = numbers[j, i] = np.arange(len(i))
    return numbers


def join_pairs(parts: Array) -> Array:
    """A column a machine, from parts[c, line]: what class c adds on each line."""
    i, j = multiclass.pairs(len(parts)).T
    scores = parts[i, j - 1]
    scores += parts[j, i]
    return scores.T
