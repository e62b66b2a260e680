# From the top of the checkout:
#   conda env create -f environment.yml && conda activate gradient-descent-course
name: gradient-descent-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.10.7,<4
  - notebook>=7.4,<8  # nbgrader needs it; pip's would replace conda's JupyterLab
  - numpy>=2.2,<3
  - pip
  - pip:
      # The course, and the rest of pyproject.toml. conda-forge has no nbgrader 0.9.6.
      - -e .[dev]
