# @package _global_
# A GRU along the window
model:
  _target_: softsensor_cli.models.recurrent.RecurrentSensor
  width: 24
train:
  epochs: 150
  learning_rate: 0.003
  epoch_steps: 50
