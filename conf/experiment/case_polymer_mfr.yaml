# @package _global_
# Accuracy case: polymer_mfr with a result in every row, known 1 row late
defaults:
  - override /data: polymer_mfr

data:
  window: 4
  evenly: true
split:
  test_start: 1794
labels:
  fraction: null
  every: 1
  delay: 1
