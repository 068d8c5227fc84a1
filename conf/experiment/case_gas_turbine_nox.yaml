# @package _global_
# Accuracy case: gas_turbine_nox with a result every 24 rows, known 4 rows late
defaults:
  - override /data: gas_turbine_nox

data:
  window: 4
split:
  test_start: 22191
labels:
  fraction: null
  every: 24
  delay: 4
