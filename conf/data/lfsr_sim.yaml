# @package _global_
# A simulated nonlinear system driven by two shift registers, a result every 5 rows
data:
  _target_: softsensor_cli.data.simulators.lfsr.lfsr_sim
  rows: 3000
  seed: 0
  window: 10
labels:
  every: 5
  delay: 1
