# @package _global_
# Accuracy case: sru_so2 with a result every 10 rows, known 5 rows late
defaults:
  - override /data: sru_so2

data:
  window: 30
split:
  test_start: 7000
labels:
  fraction: null
  every: 10
  delay: 5
