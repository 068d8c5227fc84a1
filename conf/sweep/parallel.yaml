# @package _global_
# Run a sweep's jobs side by side, with the cores shared out among them
defaults:
  - override /hydra/launcher: joblib

sweep:
  workers: -1  # -1: one for each core
hydra:
  mode: MULTIRUN
  launcher:
    n_jobs: ${sweep.workers}
    batch_size: 1
