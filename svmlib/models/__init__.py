"""scikit-learn's face on the core's machines: checks, labels, weights, many classes."""

from svmlib.models.linear_svc import LinearSVC
from svmlib.models.linear_svr import LinearSVR
from svmlib.models.nu_svc import NuSVC
from svmlib.models.nu_svr import NuSVR
from svmlib.models.one_class import OneClassSVM
from svmlib.models.svc import SVC
from svmlib.models.svr import SVR

__all__ = ["SVC", "SVR", "LinearSVC", "LinearSVR", "NuSVC", "NuSVR", "OneClassSVM"]
