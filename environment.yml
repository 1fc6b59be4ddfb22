# From this folder: conda env create -f environment.yml
name: svmlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - charset-normalizer>=3.3
  - contourpy>=1.2
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - matplotlib-base>=3.10
  - mistune>=3.0
  - nbconvert>=7.16.5
  - nbgrader>=0.9.5
  - nh3>=0.2.18
  - numba>=0.60
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.1
  - psutil>=5.9
  - quadprog>=0.1.13
  - scikit-learn>=1.7
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - python-calamine>=0.12  # conda-forge's is older
      - -e .
