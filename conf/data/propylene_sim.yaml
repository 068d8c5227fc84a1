# @package _global_
# Propane in the product of a simulated propylene splitter, a result every 8 minutes
data:
  _target_: softsensor_cli.data.simulators.propylene.propylene_sim
  rows: 8000
  seed: 0
  window: 48
labels:
  every: 8
  delay: 8
