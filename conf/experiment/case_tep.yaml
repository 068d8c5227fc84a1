# @package _global_
# Accuracy case: simulated tep with a result every 10 rows, known 2 rows late
defaults:
  - override /data: tep

data:
  window: 10
  evenly: true
split:
  test_start: 1000
labels:
  fraction: null
  every: 10
  delay: 2
