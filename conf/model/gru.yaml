# @package _global_
# A GRU along the window
model:
  _target_: softsensor_cli.models.recurrent.RecurrentSensor
  width: 24
train:
  epochs: 150
  learning_rate: 0.003
  epoch_steps: 50
search:
  - train.learning_rate=tag(log,interval(3e-4,2e-2))
  - train.weight_decay=tag(log,interval(1e-3,2))
  - model.width=8,16,24,48
