# @package _global_
# H2S in the tail gas of a sulphur recovery unit, 5 tags
data:
  _target_: softsensor_cli.data.public.sru
  gas: H2S
  window: 30
split:
  test_start: 7000
labels:
  every: 10
  delay: 5
