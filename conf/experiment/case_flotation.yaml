# @package _global_
# Accuracy case: flotation with a result in every row, known 2 rows late
defaults:
  - override /data: flotation

data:
  window: 4
  evenly: true
split:
  test_start: 2763
labels:
  fraction: null
  every: 1
  delay: 2
